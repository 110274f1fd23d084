//! `Test-ResourcesForIncorrectProperties`: what can be known to be wrong before anything runs.

use std::collections::HashMap;
use std::collections::hash_map::Entry as Slot;
use std::rc::Rc;

use pipeline_model::caseless::{self, Caseless};
use pipeline_model::redaction::{REDACTED, is_sensitive_name};
use pipeline_model::{Category, Diagnostic, Entry, Host, Map, Result, Value, suggest};

use crate::powershell::Found;
use crate::powershell::schema::{Property, Schema};
use crate::{Declared, ResourceType};

const RULE: &str = "[Test-ResourcesForIncorrectProperties]";

/// What an engine knows about a resource type.
pub(crate) enum Knowledge {
    Schema(Rc<Schema>),
    /// The type checks its own properties when it runs, or cannot be looked into.
    Opaque,
    /// The type is not installed, or nothing here can run it.
    Unusable(Diagnostic),
}

impl Knowledge {
    /// What holds on any machine, not only on this one with the modules that it happens to have.
    pub(crate) fn certain(wanted: ResourceType<'_>, found: Found<Rc<Schema>>) -> Self {
        match found {
            Found::Resource(schema) => Self::Schema(schema),
            Found::Misspelt { suggestion } => Self::Unusable(not_found(wanted, Some(suggestion))),
            Found::Nothing => Self::Opaque,
        }
    }
}

/// Logs the outcome, and fails when anything is wrong.
pub(crate) fn check(
    host: &dyn Host,
    resources: &[Declared<'_>],
    look_up: impl FnMut(ResourceType<'_>) -> Result<Knowledge>,
) -> Result<()> {
    conclude(host, problems(resources, look_up, &|line| host.verbose(|| line))?)
}

/// `detail` gets the lines that suit the verbose stream only.
pub(crate) fn problems(
    resources: &[Declared<'_>],
    mut look_up: impl FnMut(ResourceType<'_>) -> Result<Knowledge>,
    detail: &dyn Fn(String),
) -> Result<Vec<Diagnostic>> {
    let mut types = HashMap::new();
    let mut problems = Vec::new();
    for declared in resources.iter().filter(|declared| declared.is_local) {
        let wanted = declared.resource_type();
        let knowledge = match types.entry(Caseless(wanted.to_string())) {
            Slot::Occupied(known) => known.into_mut(),
            Slot::Vacant(slot) => slot.insert(look_up(wanted).map_err(|error| {
                error.at(declared.resource.origin_of("type")).on_resource(declared.identity)
            })?),
        };
        let found = problems_of(declared, knowledge, detail);
        problems.extend(found.into_iter().map(|problem| problem.on_resource(declared.identity)));
    }
    Ok(problems)
}

fn conclude(host: &dyn Host, problems: Vec<Diagnostic>) -> Result<()> {
    let Some(first) = problems.first() else {
        host.info(&format!("{RULE} Tests Passed"));
        return Ok(());
    };
    for problem in &problems {
        host.info(&format!("[Dsc.PipelineRunner] {problem}"));
        if let Some(advice) = problem.advice() {
            host.info(&format!("    {advice}"));
        }
    }
    let message = format!("{RULE} Tests Failed ({} issue(s)). Stopping runner.", problems.len());
    let help = format!("{first}. {}", first.help.as_deref().unwrap_or_default());
    Err(Diagnostic::error("IncorrectProperties", message)
        .help(help.trim_end())
        .at(first.origin.as_ref())
        .gathering(problems))
}

fn problems_of(
    declared: &Declared<'_>,
    knowledge: &Knowledge,
    detail: &dyn Fn(String),
) -> Vec<Diagnostic> {
    let Declared { identity, module_name, name, resource, .. } = *declared;
    let missing_keys = || {
        let missing =
            ["Properties", "Name"].into_iter().filter(|key| resource.present(key).is_none());
        missing.map(|key| {
            let message = format!("'{key}' key does not exist for resource: [{identity}]");
            Diagnostic::error("MissingResourceKey", message).at(resource.origin())
        })
    };
    match (knowledge, resource.get("properties")) {
        (Knowledge::Opaque, _) => Vec::new(),
        _ if missing_keys().next().is_some() => missing_keys().collect(),
        (Knowledge::Unusable(why), _) => vec![why.clone().at(resource.origin_of("type"))],
        (Knowledge::Schema(schema), Some(Value::Map(given))) => {
            let subject = Subject { module_name, name, properties: &schema.properties };
            let wrong = given.entries().filter_map(|entry| subject.check_written(entry, detail));
            let supplied = supplied_by_credential(resource);
            let omitted = subject
                .omitted(given)
                .filter(|property| supplied.is_none_or(|name| !caseless::eq(name, &property.name)))
                .map(|property| subject.mandatory(property).at(resource.origin_of("properties")));
            wrong.chain(omitted).collect()
        }
        (Knowledge::Schema(_), _) => Vec::new(),
    }
}

fn supplied_by_credential(resource: &Map) -> Option<&str> {
    let block = resource.get("resourceCredential")?.as_map()?;
    Some(block.get("propertyName").and_then(Value::as_str).unwrap_or("Credential"))
}

pub(crate) fn not_found(wanted: ResourceType<'_>, suggestion: Option<String>) -> Diagnostic {
    let message =
        format!("Resource [{}] was not found in module [{}]", wanted.name, wanted.module_name);
    let help =
        suggestion.unwrap_or_else(|| "Check the type's spelling, and that it is installed.".into());
    Diagnostic::error("ResourceTypeNotFound", message).category(Category::ObjectNotFound).help(help)
}

/// A resource type's properties, and the wording of what can be wrong with them.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub module_name: &'a str,
    pub name: &'a str,
    pub properties: &'a [Property],
}

impl<'a> Subject<'a> {
    pub(crate) fn named(&self, key: &str) -> Option<&'a Property> {
        self.properties.iter().find(|property| caseless::eq(&property.name, key))
    }

    pub(crate) fn find(&self, key: &str) -> Result<&'a Property> {
        self.named(key).ok_or_else(|| {
            let names: Vec<_> = self.properties.iter().map(|property| &*property.name).collect();
            let help = suggest::did_you_mean(key, names.iter().copied())
                .unwrap_or_else(|| format!("Its properties are {}.", names.join(", ")));
            Diagnostic::error("UnknownProperty", format!("Property [{key}] does not exist {self}"))
                .help(help)
        })
    }

    pub(crate) fn omitted(&self, given: &Map) -> impl Iterator<Item = &'a Property> {
        self.properties.iter().filter(|known| known.mandatory && !given.contains_key(&known.name))
    }

    pub(crate) fn mandatory(&self, property: &Property) -> Diagnostic {
        let message = format!("Property [{}] is mandatory {self}", property.name);
        Diagnostic::error("MandatoryProperty", message).help("Give it a value.")
    }

    /// The message leaves the value out, as it may be a secret.
    pub(crate) fn not_permitted(&self, key: &str, property: &Property) -> Diagnostic {
        let message = format!(
            "Property [{key}] does not match the selected values in resource [{}][{key}]. Permitted values: {}",
            self.name,
            property.permitted.join(", ")
        );
        Diagnostic::error("ValueNotPermitted", message)
    }

    fn check_written(&self, entry: &Entry, detail: &dyn Fn(String)) -> Option<Diagnostic> {
        let problem = match self.find(&entry.key) {
            Err(unknown) => unknown,
            Ok(property) if property.mandatory && entry.value.is_null() => self.mandatory(property),
            Ok(property) => {
                let mut texts = entry.value.items().iter().filter_map(Value::scalar_text);
                let value = texts.find(|text| !is_calculated(text) && !property.permits(text))?;
                let shown = if is_sensitive_name(&entry.key) { REDACTED } else { &value };
                detail(format!(
                    "[Dsc.PipelineRunner] Property [{}] provided value: {shown}",
                    entry.key
                ));
                self.not_permitted(&entry.key, property)
            }
        };
        Some(problem.at(entry.origin.as_ref()))
    }
}

impl std::fmt::Display for Subject<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "in resource [{}] in module [{}]", self.name, self.module_name)
    }
}

/// Whether the value is only known once the resource runs.
fn is_calculated(text: &str) -> bool {
    text.contains('$') || caseless::contains(text, "<params=")
}
