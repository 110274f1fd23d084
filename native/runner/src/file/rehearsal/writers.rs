//! Two built-in resources of different types that write one file, so that each Set undoes the other.

use std::collections::HashMap;
use std::path::PathBuf;

use pipeline_model::{Diagnostic, Map, Value};
use pipeline_plan::{Address, NamedSource, Resource};

/// For each computer, the first resource that says what is in each file.
#[derive(Default)]
pub(super) struct Writers<'a>(Vec<(Address, HashMap<PathBuf, &'a Resource>)>);

impl<'a> Writers<'a> {
    /// Returns a warning if an earlier one writes a file of `resource`. `known` are its known properties.
    pub(super) fn add(
        &mut self,
        resource: &'a Resource,
        known: &Map,
        source: Option<&NamedSource>,
        address: Address,
    ) -> Option<Diagnostic> {
        let name = &resource.built_in()?.name;
        let path = known.get("Path").and_then(Value::as_str)?;
        let files = match source {
            Some(source) => source.content.files(path).into_iter().map(|(file, _)| file).collect(),
            None if ["Content", "Line"]
                .iter()
                .any(|it| resource.properties.present(it).is_some()) =>
            {
                vec![path.to_owned()]
            }
            None => Vec::new(),
        };
        let place = self.0.iter().position(|(other, _)| other.is_same_route(&address));
        let (_, writers) = match place {
            Some(place) => &mut self.0[place],
            None => self.0.push_mut((address, HashMap::new())),
        };
        let mut clash = None;
        for file in files {
            let first = *writers.entry(PathBuf::from(&file)).or_insert(resource);
            if first.built_in().is_some_and(|it| it.name != *name) {
                clash = clash.or(Some((first, file)));
            }
        }
        let (first, file) = clash?;
        let message = format!(
            "Resources [{}] and [{}] both write '{file}', so each Set may undo the other.",
            first.identity, resource.identity
        );
        let warning = Diagnostic::warning("ConflictingResources", message)
            .help("Let one of them write all of it.");
        Some(resource.locate("name", warning))
    }
}
