//! Composite resources: parameterised groups that are expanded after the merge.

mod definition;
mod early_values;
mod expansion;
mod in_code;
mod installed;
mod instance;
mod links;
mod tokens;

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use pipeline_model::{Diagnostic, Entry, Map, Origin, Result, Text, Value, caseless, suggest};

use definition::Composite;
use expansion::Expansion;
pub(crate) use installed::{Installed, surroundings};

use crate::problems::{Problems, with_help};
use crate::tree::{self, Item};

pub(crate) const FOLDER: &str = "Composites";

/// The definitions, under their folded names.
#[derive(Default)]
pub(crate) struct Composites(BTreeMap<String, Composite>);

impl Composites {
    pub(crate) fn read(root: &Path, problems: &Problems) -> Self {
        let mut composites = Self::default();
        if let Some(folder) = problems.ok(tree::subfolder(root, FOLDER)).flatten() {
            for item in problems.ok(folder.children()).unwrap_or_default() {
                problems.ok(folder.child(&item.name).and_then(|_| composites.add(item, problems)));
            }
        }
        composites
    }

    /// What `instances` give their composites, and the defaults of those.
    pub(crate) fn arguments_of<'a>(&'a self, instances: &'a [Map]) -> impl Iterator<Item = Entry> {
        instances.iter().flat_map(|instance| {
            let name = instance.get("type").and_then(composite_name).unwrap_or_default();
            let defaults = self.0.get(&caseless::fold(name)).map(|it| it.defaults.entries());
            instance.entry("properties").into_iter().chain(defaults.into_iter().flatten()).cloned()
        })
    }

    /// Replaces the instances among the resources of `document` with their members, and returns them.
    /// Without `installed`, those of modules stay as they are.
    pub(crate) fn expand(
        &self,
        document: &mut Map,
        node: &Text,
        installed: Option<&Installed<'_>>,
        problems: &Problems,
    ) -> Vec<Map> {
        let resources = document.get("resources").map_or(&[][..], Value::items);
        if !resources.iter().filter_map(Value::as_map).any(|it| {
            mentions_composite(it) || installed.is_some_and(|known| known.may_be_instance(it))
        }) {
            return Vec::new();
        }
        match Expansion::run(self, installed, document, resources) {
            Ok((expanded, instances)) => {
                links::set(document, "resources", expanded);
                instances
            }
            Err(errors) => {
                problems.extend(errors.into_iter().map(|error| error.on_node(node.clone())));
                Vec::new()
            }
        }
    }

    fn add(&mut self, item: &Item, problems: &Problems) -> Result<()> {
        let skipped = |why: &str| {
            let message =
                format!("[Expand-CompositeResource] '{}' is skipped: {why}.", item.path.display());
            problems.add(Diagnostic::warning("SkippedComposite", message).at(Some(&item.origin())));
        };
        if item.is_folder() {
            skipped("definitions lie directly in the Composites folder, not in a sub-folder");
        } else if item.is_data_file() {
            match item.value()?.as_map() {
                Some(map) => drop(
                    self.0.insert(caseless::fold(&item.name), Composite::read(&item.name, map)?),
                ),
                None => skipped("a definition is a map with 'resources'"),
            }
        }
        Ok(())
    }

    fn find(&self, instance: &Identity, name: &str, origin: Option<&Origin>) -> Result<&Composite> {
        self.0.get(&caseless::fold(name)).ok_or_else(|| {
            let names: Vec<_> = self.0.values().map(|composite| &*composite.name).collect();
            let listed = if names.is_empty() { "(none)".into() } else { names.join(", ") };
            let reason = format!(
                "Resource [{instance}] refers to composite '{name}', which is not defined. Defined composites: {listed}."
            );
            let help = suggest::did_you_mean(name, names);
            mistake("UnknownComposite", &reason, origin).help(help.unwrap_or_else(|| format!("Add {FOLDER}/{name}.yml.")))
        })
    }
}

/// What follows `Composite/` in a type or a link.
fn composite_name(value: &Value) -> Option<&str> {
    caseless::strip_prefix(value.as_str()?.trim(), "Composite/")
}

fn mentions_composite(resource: &Map) -> bool {
    let values = ["type"].iter().chain(&links::KEYS).filter_map(|key| resource.get(key));
    values.flat_map(Value::items).any(|value| composite_name(value).is_some())
}

struct Identity {
    kind: Text,
    name: Text,
}

impl Identity {
    fn of(resource: &Map) -> Option<Self> {
        let text = |key| resource.get(key)?.scalar_text().filter(|text| !text.trim().is_empty());
        Some(Self { kind: text("type")?, name: text("name")? })
    }
}

impl fmt::Display for Identity {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.kind, self.name)
    }
}

fn mistake(code: &'static str, reason: &str, origin: Option<&Origin>) -> Diagnostic {
    Diagnostic::error(code, format!("[Expand-CompositeResource] {reason}")).at(origin)
}

fn refuse_unknown_keys(subject: &str, map: &Map, known: &[&str]) -> Result<()> {
    let Some(key) = map.keys().find(|key| !known.iter().any(|name| caseless::eq(name, key))) else {
        return Ok(());
    };
    let reason =
        format!("{subject} has the unknown key '{key}'. Its keys are: {}.", known.join(", "));
    let error = mistake("UnknownCompositeKey", &reason, map.origin_of(key));
    Err(with_help(error, suggest::did_you_mean(key, known.iter().copied())))
}
