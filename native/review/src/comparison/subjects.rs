//! A node as the things that can change: its resources, its default target and the settings.

use std::path::Path;

use indexmap::IndexMap;
use pipeline_model::redaction::Redactor;
use pipeline_model::{Entry, Host, Map, Result, Text, Value};
use pipeline_plan::{Imported, Kind, Part, Resource, ScriptKey, keys, refuse_for_errors};
use pipeline_runner::{Draft, NodeFile, Runner, preview};

use super::fields::{Fields, Reader, Treatment};

pub(super) struct Node {
    pub name: Text,
    /// By identity, in declaration order.
    pub resources: IndexMap<Text, Fields>,
    /// What holds for all of its resources.
    pub common: Fields,
    pub secrets: Redactor,
}

impl Node {
    pub(super) fn of(
        host: &dyn Host,
        runner: &Runner,
        file: &NodeFile,
        settings: &Map,
        root: &Path,
    ) -> Result<Self> {
        let Draft { findings, plan } = Draft::of(file, runner);
        let configuration = plan?.configuration;
        refuse_for_errors(&findings)?;
        let document = file.read()?;
        let default_target = document.as_map().and_then(|it| it.entry(keys::DEFAULT_TARGET.name));
        preview(host, runner, file, &configuration, || {
            let mut reader = Reader::new(runner.analysis(host, &configuration), root);
            let mut resources = IndexMap::new();
            for resource in &configuration.resources {
                let identity = resource.identity.clone();
                resources.entry(identity).or_insert_with(|| {
                    fields_of(&mut reader, resource, configuration.imported.keeps_order)
                });
            }
            let mut common = Fields::default();
            for entry in settings.entries() {
                let name = format!("PipelineRunnerSettings.{}", entry.key);
                reader.read(&mut common, &name, entry, Treatment::Setting);
            }
            if let Some(entry) = default_target {
                reader.read(
                    &mut common,
                    keys::DEFAULT_TARGET.name,
                    entry,
                    Treatment::Expanded(Part::Target),
                );
            }
            let Imported { computer_name, modules, .. } = &configuration.imported;
            let computer =
                Entry { key: "NodeName".into(), value: computer_name.clone().into(), origin: None };
            if computer_name.as_ref().is_some_and(|name| *name != file.name) {
                reader.read(&mut common, "NodeName", &computer, Treatment::Setting);
            }
            for version in modules.entries() {
                reader.read(
                    &mut common,
                    &format!("ModuleVersion.{}", version.key),
                    version,
                    Treatment::Setting,
                );
            }
            Self { name: file.name.clone(), resources, common, secrets: reader.into_secrets() }
        })
    }
}

/// The properties under their own names, and the other keys in parentheses.
fn fields_of(reader: &mut Reader<'_>, resource: &Resource, is_imported: bool) -> Fields {
    let mut fields = Fields::default();
    for entry in resource.properties.entries() {
        let is_literal = resource.is_literal(&entry.key);
        let treatment =
            if is_literal { Treatment::Literal } else { Treatment::Expanded(Part::Property) };
        reader.read(&mut fields, &entry.key, entry, treatment);
        if resource.target.is_on_runner() {
            reader.read_exported(&mut fields, entry);
        }
    }
    reader.read_source(&mut fields, resource);
    let conditions = resource.conditions().map(|it| (it.key, it.site()));
    let scripts =
        ScriptKey::BOTH.into_iter().filter_map(|it| Some((it.key(), resource.script_site(it)?)));
    let code: Vec<_> = conditions.chain(scripts).collect();
    for entry in resource.written().entries().filter(|entry| !entry.value.is_null()) {
        let key = keys::find(keys::RESOURCE, &entry.key);
        let name = key.map_or(&*entry.key, |key| key.name);
        let shown = format!("({name})");
        match (key.map(|key| &key.kind), code.iter().find(|(key, _)| *key == name)) {
            // These are its identity and its properties.
            (Some(Kind::Name | Kind::Type | Kind::Mapping), _) => {}
            // It would only repeat which properties there are.
            _ if name == "literal" && is_imported && resource.templates().is_empty() => {}
            (_, Some((_, site))) => reader.read_code(&mut fields, &shown, entry, *site),
            (Some(Kind::Links | Kind::Names), _) => {
                let set = Entry { value: as_set(&entry.value), ..entry.clone() };
                reader.read(&mut fields, &shown, &set, Treatment::Setting);
            }
            _ => reader.read(&mut fields, &shown, entry, Treatment::Setting),
        }
    }
    fields
}

/// One name means the same as a list of it, and their order means nothing.
fn as_set(names: &Value) -> Value {
    let mut names = names.items().to_vec();
    names.sort_by_cached_key(Value::scalar_text);
    Value::from_output(names)
}
