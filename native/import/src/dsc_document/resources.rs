//! Reading a document's resources, with groups and adapters replaced by their members.

use std::path::Path;

use pipeline_model::{Map, Result, Text, Value, caseless};

use super::keys::{self, Block, list, mapping};
use super::links::{self, Instance, Order};
use super::problems::{Problems, invalid};
use super::scope::Scope;
use super::{Source, directives, parameters};
use crate::LiteralResource;

const GROUP: &str = "Microsoft.DSC/Group";
const ASSERTION: &str = "Microsoft.DSC/Assertion";
const INCLUDE: &str = "Microsoft.DSC/Include";
const ADAPTERS: [&str; 2] = ["Microsoft.DSC/PowerShell", "Microsoft.Windows/WindowsPowerShell"];

/// The properties of an [`INCLUDE`] that dsc finds from the document's folder.
const INCLUDED_FILES: [&str; 2] = ["configurationFile", "parametersFile"];

pub(super) struct Reader<'a> {
    source: Source<'a>,
    problems: Problems,
}

/// What the resources of one list have in common.
#[derive(Clone, Copy)]
struct Context<'a> {
    scope: &'a Scope<'a>,
    keys: &'a Block,
    order: Order,
    /// The names of the groups around them, each followed by `::`, as in a composite.
    prefix: &'a str,
}

impl<'a> Reader<'a> {
    pub(super) fn read(
        source: Source<'a>,
        document: &Map,
        given: &Map,
    ) -> Result<Vec<LiteralResource>> {
        let mut reader = Self { source, problems: Problems::default() };
        let resources = reader.document(document, Some(given), "");
        links::check_identities(&resources, &mut reader.problems);
        reader.problems.into_result().map(|()| resources)
    }

    /// A group's properties are a document too, which sees nothing of the one around it.
    fn document(
        &mut self,
        document: &Map,
        given: Option<&Map>,
        prefix: &str,
    ) -> Vec<LiteralResource> {
        let problems = &mut self.problems;
        keys::DOCUMENT.check(document, problems);
        problems.extend(directives::refusals_of_document(self.source.dialect, document));
        let mut scope = Scope::new(self.source);
        parameters::define(&mut scope, &mapping(document, "parameters"), given, problems);
        scope.define_variables(&mapping(document, "variables"), problems);
        let context =
            Context { scope: &scope, keys: &keys::RESOURCE, order: Order::ByLinks, prefix };
        self.resources_of(document, context)
    }

    fn adapter(
        &mut self,
        properties: &Map,
        scope: &Scope<'_>,
        prefix: &str,
    ) -> Vec<LiteralResource> {
        keys::ADAPTER.check(properties, &mut self.problems);
        let context =
            Context { scope, keys: &keys::ADAPTED_RESOURCE, order: Order::Written, prefix };
        self.resources_of(properties, context)
    }

    fn resources_of(&mut self, holder: &Map, context: Context<'_>) -> Vec<LiteralResource> {
        let items = list(holder, "resources");
        if items.iter().any(|item| item.as_map().is_none()) {
            let help = "Give each a 'name', a 'type' and its 'properties'.";
            let problem = invalid("An item of 'resources' is not a mapping.", help);
            self.problems.add(problem.at(holder.origin_of("resources")));
        }
        let written = items.iter().filter_map(Value::as_map);
        let instances: Vec<_> = written.filter_map(|it| self.instance(it, context)).collect();
        links::flatten(&instances, context.order, self.source.dialect, &mut self.problems)
    }

    fn instance(&mut self, written: &Map, context: Context<'_>) -> Option<Instance> {
        context.keys.check(written, &mut self.problems);
        self.problems.extend(directives::refusals_of_resource(self.source.dialect, written));
        let scope = context.scope;
        let type_name = self.problems.note(type_of(written)?)?;
        let name = written.get("name").filter(|name| name.as_str().is_some())?;
        let name = self.problems.note(plain_text(scope, written, "name", name))?;
        let links = list(written, "dependsOn").iter();
        let links = links.map(|link| plain_text(scope, written, "dependsOn", link));
        let links = links.filter_map(|link| self.problems.note(link)).collect();
        let resource = LiteralResource {
            type_name: type_name.clone(),
            name: format!("{}{name}", context.prefix).into(),
            properties: mapping(written, "properties"),
            depends_on: Vec::new(),
            origin: written.origin().cloned(),
        };
        // As in dsc, the properties of what is skipped need not evaluate.
        let is_wanted = self.problems.note(meets_condition(scope, written)).unwrap_or(true);
        Some(Instance {
            type_name,
            name,
            links,
            origin: written.origin().cloned(),
            origin_of_links: written.origin_of("dependsOn").cloned(),
            resources: if is_wanted { self.expand(resource, scope) } else { Vec::new() },
        })
    }

    /// What runs for `resource`, whose properties are still as written.
    fn expand(&mut self, mut resource: LiteralResource, scope: &Scope<'_>) -> Vec<LiteralResource> {
        let is = |type_name: &str| caseless::eq(type_name, &resource.type_name);
        let prefix = format!("{}::", resource.name);
        if is(GROUP) {
            return self.document(&resource.properties, None, &prefix);
        }
        if ADAPTERS.into_iter().any(is) {
            return self.adapter(&resource.properties, scope, &prefix);
        }
        if is(ASSERTION) || holds_resources(&resource.properties) {
            let what = format!("resources inside a {}", resource.type_name);
            let remedy = if is(ASSERTION) { "Remove it" } else { "Move them out of it" };
            self.problems
                .add(self.source.dialect.refusal(&what, remedy).at(resource.origin.as_ref()));
            return Vec::new();
        }
        resource.properties = scope.evaluate_properties(&resource.properties, &mut self.problems);
        if is(INCLUDE) {
            resource.properties = with_full_paths(&resource.properties, self.source.folder);
        }
        vec![resource]
    }
}

/// `None` when it is absent or no text, which [`Block::check`] reports.
fn type_of(resource: &Map) -> Option<Result<Text>> {
    let type_name = resource.get("type")?.as_str()?;
    let is_word = |it: &str| !it.is_empty() && it.chars().all(|c| c.is_alphanumeric() || c == '_');
    let halves = type_name.split_once('/');
    if halves.is_some_and(|(owner, name)| owner.split('.').all(is_word) && is_word(name)) {
        return Some(Ok(type_name.into()));
    }
    let help = "Write it as '<owner>/<name>', such as Microsoft.Windows/Registry.";
    let problem = invalid(format!("'{type_name}' is not a resource type."), help);
    Some(Err(problem.at(resource.origin_of("type"))))
}

/// Evaluates `value`, which stands under `key`, to a text that reports may show.
fn plain_text(scope: &Scope<'_>, resource: &Map, key: &str, value: &Value) -> Result<Text> {
    let text = scope.evaluate(value).and_then(|value| match value {
        Value::String(text) if !text.trim().is_empty() => Ok(text),
        _ => Err(invalid(
            format!("A resource's '{key}' is blank, secret or no text."),
            "Write a text, or an expression that gives one.",
        )),
    });
    text.map_err(|problem| problem.at(resource.origin_of(key)))
}

/// dsc skips a resource for any value but `true`, even for the text 'true', which is a mistake.
fn meets_condition(scope: &Scope<'_>, resource: &Map) -> Result<bool> {
    let Some(condition) = resource.present("condition") else { return Ok(true) };
    let verdict = scope.evaluate(condition).and_then(|value| {
        let message = format!("The 'condition' gives a value of the type {}.", value.type_name());
        value.as_bool().ok_or_else(|| invalid(message, "Write one that gives true or false."))
    });
    verdict.map_err(|problem| problem.at(resource.origin_of("condition")))
}

/// Whether these are the properties of some other group or adapter, which has rules of its own.
fn holds_resources(properties: &Map) -> bool {
    let mut members = list(properties, "resources").iter().filter_map(Value::as_map);
    members.any(|it| it.contains_key("name") && matches!(type_of(it), Some(Ok(_))))
}

fn with_full_paths(properties: &Map, folder: &Path) -> Map {
    properties.map_values(|entry| match entry.value.as_str() {
        Some(file) if INCLUDED_FILES.contains(&&*entry.key) => {
            folder.join(file).display().to_string().into()
        }
        _ => entry.value.clone(),
    })
}
