//! Embedding the files that a node's `fileText` and `template` calls name.

use std::collections::BTreeMap;
use std::path::Path;

use pipeline_expression::{Reads, may_read};
use pipeline_model::{Diagnostic, Map, Text};
use pipeline_plan::{Analysis, FileRead, texts_in};
use pipeline_policy::FilesRead;
use pipeline_template::{EMBEDDED_FILES, embedding_of, real_path};

/// The files of one node.
#[derive(Default)]
pub(crate) struct Embedding {
    /// For each path that a call names, that file and those that it includes.
    sources: BTreeMap<Text, BTreeMap<String, Text>>,
    /// One for each call whose file cannot be had.
    pub errors: Vec<Diagnostic>,
}

/// False for most nodes, which then need not be parsed.
pub(crate) fn may_name_a_file(document: &Map) -> bool {
    document.entries().flat_map(texts_in).any(|it| may_read(it.text, &Reads::FILES))
}

impl Embedding {
    /// A text that does not parse is left to the check and the run, which explain it.
    pub(crate) fn of(analysis: Analysis<'_>) -> Self {
        let mut embedding = Self::default();
        for site in analysis.configuration.sites() {
            for FileRead { call, content, .. } in analysis.files_read(&site) {
                match (call.literal_argument, content) {
                    (Some(path), Some(Ok(content))) => {
                        embedding.sources.entry(path).or_default().extend(content.sources.clone());
                    }
                    (_, Some(Err(error))) => embedding.errors.push(error.at(site.origin)),
                    _ => embedding.errors.push(computed_path(call.function.name()).at(site.origin)),
                }
            }
        }
        embedding
    }

    pub(crate) fn add_to(&self, document: &mut Map) {
        if !self.sources.is_empty() {
            document.insert(
                EMBEDDED_FILES,
                embedding_of(self.sources.values().flat_map(BTreeMap::clone).collect()),
            );
        }
    }

    /// What each call comes to in the repository at `root`, as a policy needs it.
    pub(crate) fn files_read(&self, root: &Path) -> BTreeMap<Text, FilesRead> {
        let follow = |sources: &BTreeMap<String, Text>| {
            sources.keys().map(|it| real_path(root, it)).collect()
        };
        self.sources.iter().map(|(written, sources)| (written.clone(), follow(sources))).collect()
    }
}

fn computed_path(function: &str) -> Diagnostic {
    Diagnostic::error(
        "ComputedFilePath",
        format!("The path given to {function} must be a constant."),
    )
    .help("Let a layer, a composite's parameter or a Datum handler choose the path.")
}
