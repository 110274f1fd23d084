//! A script that is given as `-ConfigurationFile`.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use indexmap::IndexMap;
use pipeline_model::{Category, Diagnostic, Entry, Map, Origin, Result, Text, Value, caseless};
use pipeline_plan::list_copied_secrets;

use super::expansion::Expansion;
use super::source::{Call, Configuration, Source};
use super::{Importer, maps_in, text_in};
use crate::file::no_resources;
use crate::{Node, Request};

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
            let result = source.run(self, wanted, &self.call_for(&source, wanted, request)?);
            let result = result.map_err(|it| it.at(Some(&source.origin_in(wanted.outline()))))?;
            self.note_what_did_not_run(&source, &result);
            self.nodes_of(&source, &result)
        };
        let location = self.enter(path.parent().unwrap_or(path))?;
        let nodes = read();
        self.leave(&location);
        nodes.map_err(|error| error.at(Some(&whole_file)))
    }

    /// A parameter goes to the script, to the configuration, or to both: whichever has it.
    fn call_for(&self, source: &Source, wanted: &Configuration, request: &Request) -> Result<Call> {
        let given = &request.parameters;
        given.values().chain(&request.data).try_for_each(|it| self.keep_secrets_in(it))?;
        let is_for_file = |it: &&Entry| source.has_parameter(&it.key);
        let is_for_block = |it: &&Entry| wanted.has_parameter(&it.key) || !is_for_file(it);
        Ok(Call {
            parameters: given.entries().filter(is_for_block).cloned().collect(),
            file_parameters: given.entries().filter(is_for_file).cloned().collect(),
            data: request.data.clone(),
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
            let inputs: Vec<_> = maps_in(call, "Inputs").flat_map(Map::entries).cloned().collect();
            inputs.iter().for_each(|input| self.host.keep_secrets_in(&input.value));
            let data = maps_in(call, "Inputs").flat_map(|it| maps_in(it, "AllNodes"));
            let mut data: HashMap<_, _> = data
                .filter_map(|it| Some((caseless::fold(&text_in(it, "NodeName")?), it)))
                .collect();
            for (name, expanded) in Expansion::of_script(self, source, call)? {
                let mut node = expanded.into_computer(self.host, name, &source.path);
                node.keys = data.remove(&caseless::fold(&node.name)).cloned().unwrap_or_default();
                list_copied_secrets(&mut node.document, &inputs);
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

/// The one that is named, or that the script itself compiles, or that no other uses.
fn choose<'a>(source: &'a Source, name: Option<&str>) -> Result<&'a Configuration> {
    let all: Vec<_> = source.configurations.iter().filter(|it| !it.is_meta()).collect();
    let is_any_called = all.iter().any(|it| it.is_called());
    let fits = |it: &&&Configuration| match name {
        Some(name) => caseless::eq(&it.name, name),
        None if is_any_called => it.is_called(),
        None => !it.is_used(),
    };
    let message = match (Vec::from_iter(all.iter().filter(fits)).as_slice(), name) {
        ([only], _) => return Ok(only),
        _ if all.is_empty() => {
            return Err(no_resources(
                &source.path,
                "The script has no Configuration block that declares resources.",
            )
            .help("Give the file in which the block is written."));
        }
        ([], Some(name)) => format!("The script has no configuration '{name}'."),
        _ => "The script has several configurations.".to_owned(),
    };
    let names = Vec::from_iter(all.iter().map(|it| &*it.name)).join(", ");
    Err(Diagnostic::error("ConfigurationNotChosen", message)
        .category(Category::InvalidArgument)
        .help(format!("Pass -ConfigurationName with one of: {names}.")))
}
