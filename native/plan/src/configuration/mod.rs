//! What one node declares, before anything is expanded or run.

mod copied_secrets;
mod dsc_document;
mod file;
mod imported;
mod node_list;
mod plain_secrets;
mod references;
mod secrets;
mod variables;

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;
use std::sync::Arc;

pub use copied_secrets::list_copied_secrets;
pub use dsc_document::refuse_dsc_document;
pub use file::ConfigurationFile;
pub use imported::Imported;
pub use node_list::{NODE_LIST, NodeList, NodeLists};
use pipeline_expression::Provided;
use pipeline_model::caseless::Caseless;
use pipeline_model::{Diagnostic, Entry, Map, Text, Value, caseless};
pub use plain_secrets::PlainSecrets;
pub use references::{Borrowing, refers_to_node};
use secrets::FileSecrets;
pub use variables::{MODE_VARIABLE, check_names, published_name};

use crate::analysis::{Library, NodeValue};
use crate::resource::Resource;
use crate::target::{Target, TargetDefaults};

/// The key of a compiled file that holds [`Configuration::node_keys`].
pub const EMBEDDED_NODE: &str = "embeddedNode";

/// The key of a compiled file that holds [`Configuration::copied_secrets`].
pub const COPIED_SECRETS: &str = "copiedSecrets";

pub struct Configuration {
    /// What all the rest was parsed from.
    pub document: Map,
    pub variables: Map,
    /// Each defined parameter's `defaultValue`.
    pub parameters: Map,
    /// Those of a source come before any that borrows from it.
    pub borrowings: Vec<Borrowing>,
    /// Of the resources that name none.
    pub target: Arc<Target>,
    /// What the reader of another format has noted. It is empty for a document of our own.
    pub imported: Imported,
    /// What `fileText` and `template` read.
    pub library: Rc<Library>,
    /// The keys of the node's own file that its templates read, under the name by which they do.
    pub node_keys: Option<Entry>,
    /// Every node, likewise, if a text of this one lists them. It is absent during the compile.
    pub nodes: Option<Entry>,
    /// In declaration order, until a run puts them in the order of execution.
    pub resources: Vec<Resource>,
    pub secrets: FileSecrets,
    /// Plain texts that had a sensitive name until the compile copied them.
    pub copied_secrets: Vec<Text>,
    /// For each PowerShell variable, folded: whether a parameter gives it, and that value's own name.
    published: OnceCell<HashMap<String, (bool, Text)>>,
}

impl Configuration {
    /// Parses whatever of `document` has its shape, and adds what is wrong with that to `findings`.
    pub fn of(
        document: &Map,
        defaults: &TargetDefaults,
        library: Rc<Library>,
        findings: &mut Vec<Diagnostic>,
    ) -> Self {
        let section =
            |name| document.get(name).and_then(Value::as_map).cloned().unwrap_or_default();
        let imported = Imported::read(document, findings);
        let target = Arc::new(defaults.of_node(document, &imported, findings));
        let parse = |item| Resource::parse(item, document.origin_of("resources"), &target);
        let resources: Vec<_> = resource_items(document).iter().map(parse).collect();
        let parameters = variables::default_values(&section("parameters"), findings);
        let (variables, borrowings) =
            references::resolve(section("variables"), &parameters, findings);
        let secrets = FileSecrets::of(document, [&variables, &parameters], &resources, findings);
        findings.extend(check_names(&variables).chain(check_names(&parameters)));
        Self {
            document: document.clone(),
            variables,
            parameters,
            borrowings,
            target,
            imported,
            library,
            node_keys: document
                .entry(EMBEDDED_NODE)
                .map(|it| Entry { key: Provided::Node.name().into(), ..it.clone() }),
            nodes: None,
            resources,
            secrets,
            copied_secrets: document
                .get(COPIED_SECRETS)
                .map_or(&[][..], Value::items)
                .iter()
                .filter_map(Value::scalar_text)
                .collect(),
            published: OnceCell::new(),
        }
    }

    /// Why the node can be checked and rehearsed, but not run.
    pub fn obstacle(&self) -> Option<Diagnostic> {
        let is_unreachable = self.resources.iter().any(|it| it.target.is_undecided());
        let computer = self.imported.computer_name.as_deref().filter(|_| is_unreachable);
        let first =
            computer.map(Target::unreachable).or_else(|| self.imported.unresolved.first().cloned());
        first.map(|obstacle| obstacle.at(self.document.origin()))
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

    /// The variables and parameters whose value some variable has taken.
    pub fn borrowed_values(&self) -> impl Iterator<Item = NodeValue<'_>> {
        self.borrowings.iter().flat_map(|it| self.named(&it.source))
    }

    fn named(&self, name: &str) -> impl Iterator<Item = NodeValue<'_>> {
        self.variable(name).into_iter().chain(self.parameter(name))
    }

    /// `value`, and all that it borrows from, however indirectly.
    pub fn sources_of<'a>(&'a self, value: NodeValue<'a>) -> Vec<NodeValue<'a>> {
        let mut found = vec![value];
        let mut names = HashSet::from([Caseless(&*value.entry.key)]);
        for Borrowing { variable, source } in self.borrowings.iter().rev() {
            if names.contains(&Caseless(variable)) {
                names.insert(Caseless(source));
                found.extend(self.named(source));
            }
        }
        found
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
