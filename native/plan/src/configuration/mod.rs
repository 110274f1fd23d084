//! What one node declares, before anything is expanded or run.

mod dsc_document;
mod file;
mod secrets;
mod variables;

use std::cell::OnceCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

pub use dsc_document::refuse_winget;
pub use file::ConfigurationFile;
use pipeline_model::{Diagnostic, Map, Text, Value, caseless};
use secrets::FileSecrets;
pub use variables::{MODE_VARIABLE, check_names, published_name};

use crate::analysis::{Library, NodeValue};
use crate::resource::Resource;
use crate::target::Target;

pub struct Configuration {
    pub variables: Map,
    /// Each defined parameter's `defaultValue`.
    pub parameters: Map,
    /// Of the resources that name none.
    pub target: Arc<Target>,
    /// What `fileText` and `template` read.
    pub library: Rc<Library>,
    /// In declaration order, until a run puts them in the order of execution.
    pub resources: Vec<Resource>,
    pub secrets: FileSecrets,
    /// For each PowerShell variable, folded: whether a parameter gives it, and that value's own name.
    published: OnceCell<HashMap<String, (bool, Text)>>,
}

impl Configuration {
    /// Parses whatever of `document` has its shape, and adds what is wrong with that to `findings`.
    pub fn of(
        document: &Map,
        target: Target,
        library: Rc<Library>,
        findings: &mut Vec<Diagnostic>,
    ) -> Self {
        let section =
            |name| document.get(name).and_then(Value::as_map).cloned().unwrap_or_default();
        let target = Arc::new(target.of_node(document, findings));
        let parse = |item| Resource::parse(item, document.origin_of("resources"), &target);
        let resources: Vec<_> = resource_items(document).iter().map(parse).collect();
        let variables = section("variables");
        let parameters = variables::default_values(&section("parameters"), findings);
        let secrets = FileSecrets::of(document, [&variables, &parameters], &resources, findings);
        findings.extend(check_names(&variables).chain(check_names(&parameters)));
        Self {
            variables,
            parameters,
            target,
            library,
            resources,
            secrets,
            published: OnceCell::new(),
        }
    }

    /// The variables and then the parameters, in the order in which they are published.
    pub fn values(&self) -> impl Iterator<Item = NodeValue<'_>> {
        let variables =
            self.variables.entries().map(|entry| NodeValue { entry, is_parameter: false });
        variables
            .chain(self.parameters.entries().map(|entry| NodeValue { entry, is_parameter: true }))
    }

    pub fn variable(&self, name: &str) -> Option<NodeValue<'_>> {
        Some(NodeValue { entry: self.variables.entry(name)?, is_parameter: false })
    }

    pub fn parameter(&self, name: &str) -> Option<NodeValue<'_>> {
        Some(NodeValue { entry: self.parameters.entry(name)?, is_parameter: true })
    }

    /// What `$name` gives. `a.b` and `a_b` are one variable, of which the last value stands.
    pub fn published(&self, name: &str) -> Option<NodeValue<'_>> {
        let index = self.published.get_or_init(|| {
            let place = |NodeValue { entry, is_parameter }: NodeValue<'_>| {
                Some((
                    caseless::fold(&published_name(&entry.key)?),
                    (is_parameter, entry.key.clone()),
                ))
            };
            self.values().filter_map(place).collect()
        });
        let (is_parameter, key) = index.get(&caseless::fold(name))?;
        if *is_parameter { self.parameter(key) } else { self.variable(key) }
    }
}

fn resource_items(document: &Map) -> &[Value] {
    match document.get("resources") {
        Some(Value::List(items)) => items,
        // The script module compiles a list of one resource to that resource alone.
        Some(lone @ Value::Map(keys)) if keys.contains_key("type") => lone.items(),
        _ => &[],
    }
}
