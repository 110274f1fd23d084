//! A script that is given as `-ConfigurationFile`.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use indexmap::IndexMap;
use pipeline_model::host::Script;
use pipeline_model::redaction::each_secret_by_name;
use pipeline_model::{
    Category, Diagnostic, Entry, Map, Origin, Result, Text, Value, caseless, map,
};
use pipeline_plan::keys::DEFAULT_TARGET;
use pipeline_plan::list_copied_secrets;

use super::expansion::Expansion;
use super::passwords::passwords_at_hand;
use super::source::{Call, Configuration, Source};
use super::{Importer, maps_in, text_in};
use crate::file::no_resources;
use crate::{Node, Request};

const SEVERAL: &str = "The script has several configurations.";

impl Importer<'_> {
    pub(crate) fn read_script(
        &self,
        path: &Path,
        text: &str,
        request: &Request,
    ) -> Result<Vec<Node>> {
        let whole_file = Origin::whole_file(path);
        let read = || {
            let source = Source::parse(self, path, text.to_owned(), None)?;
            let wanted = choose(&source, request.name.as_deref())?;
            let result = source.run(self, &wanted, &self.call_for(&source, &wanted, request)?);
            let result =
                result.map_err(|it| it.at(Some(&source.origin_in(wanted[0].outline()))))?;
            check_calls(&source, &result)?;
            self.note_what_did_not_run(&source, &result);
            self.nodes_of(&source, &result)
        };
        let location = self.enter(path.parent().unwrap_or(path))?;
        let nodes = self.keeping_the_session(text, read);
        self.leave(&location);
        nodes.map_err(|error| error.at(Some(&whole_file)))
    }

    /// What one script leaves behind would change the next, such as the other side of a comparison.
    fn keeping_the_session<T>(&self, text: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let saved =
            self.host.call(Script::Private("Dsc/Save-Session"), &map! { "Text" => text })?;
        let outcome = work();
        for restore in saved.iter().filter_map(Value::as_object) {
            self.host.call(Script::Block(restore), &Map::new())?;
        }
        outcome
    }

    /// A parameter goes to the script, to the configuration, or to both: whichever has it.
    fn call_for(
        &self,
        source: &Source,
        wanted: &[&Configuration],
        request: &Request,
    ) -> Result<Call> {
        let given = &request.parameters;
        given.values().chain(&request.data).try_for_each(|it| self.keep_secrets_in(it))?;
        for entry in given.entries() {
            each_secret_by_name(entry, &mut |secret| self.host.keep_secret(secret));
        }
        let is_for_file = |it: &&Entry| source.has_parameter(&it.key);
        let is_for_block = |it: &&Entry| {
            wanted.iter().any(|block| block.has_parameter(&it.key)) || !is_for_file(it)
        };
        Ok(Call {
            parameters: given.entries().filter(is_for_block).cloned().collect(),
            file_parameters: given.entries().filter(is_for_file).cloned().collect(),
            data: request.data.clone(),
            is_left_to_file: request.name.is_none() && wanted[0].is_called(),
            surroundings: None,
        })
    }

    fn keep_secrets_in(&self, value: &Value) -> Result<()> {
        self.host.copy_collections(value).map(|copy| self.host.keep_secrets_in(&copy))
    }

    /// A script may call its configuration several times, as in a loop over computers.
    fn nodes_of(&self, source: &Source, result: &Map) -> Result<Vec<Node>> {
        let mut nodes = IndexMap::<String, Node>::new();
        for call in maps_in(result, "Calls") {
            let passwords = [passwords_at_hand(self.host, source, result, call)];
            let data = maps_in(call, "Inputs").flat_map(|it| maps_in(it, "AllNodes"));
            let mut data: HashMap<_, _> = data
                .filter_map(|it| Some((caseless::fold(&text_in(it, "NodeName")?), it)))
                .collect();
            for (name, expanded) in Expansion::of_script(self, source, call)? {
                let mut node = expanded.into_computer(self.host, name, &source.path);
                node.keys = data.remove(&caseless::fold(&node.name)).cloned().unwrap_or_default();
                // As the layers of a hierarchy may, the data can give a node a way of its own.
                if let Some(target) = node.keys.entry(DEFAULT_TARGET.name) {
                    node.document
                        .insert_entry(Entry { key: DEFAULT_TARGET.name.into(), ..target.clone() });
                }
                list_copied_secrets(&mut node.document, &passwords);
                if nodes
                    .insert(caseless::fold(&node.name), node.clone())
                    .is_some_and(|it| it.document != node.document)
                {
                    let message = format!(
                        "The script compiles the node '{}' more than once, in different ways.",
                        node.name
                    );
                    return Err(Diagnostic::error("DuplicateNode", message).help(
                        "Say which is meant with -ConfigurationData or -ConfigurationParameter.",
                    ));
                }
            }
        }
        if nodes.is_empty() {
            return Err(no_resources(
                &source.path,
                "The configuration declares no resource for any node.",
            )
            .help("If its Node block reads $AllNodes, pass -ConfigurationData."));
        }
        Ok(nodes.into_values().collect())
    }

    fn note_what_did_not_run(&self, source: &Source, result: &Map) {
        for meta in source.configurations.iter().filter(|it| it.is_meta()) {
            let name = format!("the configuration {}", meta.name).into();
            self.note_lcm_settings([name], Some(&source.origin_in(meta.outline())));
        }
        let skipped = result.get("Skipped").map_or(&[][..], Value::items);
        let skipped: BTreeSet<Text> = skipped.iter().filter_map(Value::scalar_text).collect();
        if !skipped.is_empty() {
            let message = format!(
                "The script calls commands that are never run: {}.",
                Vec::from_iter(skipped).join(", ")
            );
            let warning = Diagnostic::warning("CommandNotRun", message);
            self.warn(warning.at(Some(&Origin::whole_file(source.path.clone()))));
        }
    }
}

/// The one that is named, or those that the script itself may compile, or the one that no other uses.
fn choose<'a>(source: &'a Source, name: Option<&str>) -> Result<Vec<&'a Configuration>> {
    if candidates(source).next().is_none() {
        let message = "The script has no Configuration block that declares resources.";
        return Err(no_resources(&source.path, message)
            .help("Give the file in which the block is written."));
    }
    let is_any_called = candidates(source).any(Configuration::is_called);
    let fits = |it: &&Configuration| match name {
        Some(name) => caseless::eq(&it.name, name),
        None if is_any_called => it.is_called(),
        None => !it.is_used(),
    };
    let chosen: Vec<_> = candidates(source).filter(fits).collect();
    match name {
        Some(name) if chosen.is_empty() => {
            Err(not_chosen(source, &format!("The script has no configuration '{name}'.")))
        }
        None if !is_any_called && chosen.len() != 1 => Err(not_chosen(source, SEVERAL)),
        _ => Ok(chosen),
    }
}

/// A script that has passed over its own call means that nothing is to be applied.
fn check_calls(source: &Source, result: &Map) -> Result<()> {
    let called: BTreeSet<_> =
        maps_in(result, "Calls").map(|it| text_in(it, "Configuration")).collect();
    match called.len() {
        0 => Err(not_chosen(source, "The script has ended without calling its configuration.")),
        1 => Ok(()),
        _ => Err(not_chosen(source, SEVERAL)),
    }
}

fn candidates(source: &Source) -> impl Iterator<Item = &Configuration> {
    source.configurations.iter().filter(|it| !it.is_meta())
}

fn not_chosen(source: &Source, message: &str) -> Diagnostic {
    let names = candidates(source).map(|it| &*it.name).collect::<Vec<_>>().join(", ");
    Diagnostic::error("ConfigurationNotChosen", message)
        .category(Category::InvalidArgument)
        .help(format!("To run one, pass -ConfigurationName with one of: {names}."))
}
