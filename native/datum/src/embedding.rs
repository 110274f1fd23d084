//! Embedding the files that a node's `fileText` and `template` calls name, the keys of the node that
//! those templates read, and the hashes of its sources. It also finds where the node lists the others.

use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use pipeline_expression::{Provided, Reads, may_read, spots};
use pipeline_model::{Diagnostic, Entry, Map, Result, Text, Value};
use pipeline_plan::{
    Analysis, Content, EMBEDDED_NODE, EMBEDDED_SOURCES, FileRead, NamedSource, Part, SOURCE,
    texts_in,
};
use pipeline_policy::FilesRead;
use pipeline_secrets::uses_secret;
use pipeline_template::{EMBEDDED_FILES, NameUse, embedding_of, real_path};

use crate::handlers::Properties;
use crate::listing::NodeRead;

/// The files of one node.
#[derive(Default)]
pub(crate) struct Embedding {
    /// For each path that a call names, what it comes to as a text, as a template, or as both.
    contents: BTreeMap<Text, Vec<Rc<Content>>>,
    /// By their paths as written.
    pub sources: BTreeMap<Text, Arc<NamedSource>>,
    /// Where the templates read `Node`.
    node_uses: Vec<NameUse>,
    /// One for each text that lists the nodes.
    pub node_reads: Vec<NodeRead>,
    /// One for each call whose file cannot be had.
    pub errors: Vec<Diagnostic>,
}

/// False for most nodes, which then need not be parsed.
pub(crate) fn may_need_embedding(document: &Map) -> bool {
    let mut resources = document.get("resources").map_or(&[][..], Value::items).iter();
    resources
        .any(|it| it.as_map().and_then(|it| it.get("properties")?.as_map()?.get(SOURCE)).is_some())
        || document.entries().flat_map(texts_in).any(|it| may_read(it.text, &Reads::EMBEDDED))
}

impl Embedding {
    /// A text that does not parse is left to the check and the run, which explain it.
    pub(crate) fn of(analysis: Analysis<'_>) -> Self {
        let mut embedding = Self::default();
        let is_node_hidden =
            analysis.configuration.value_in_template(Provided::Node.name()).is_some();
        for site in analysis.configuration.sites().filter(|it| may_read(it.text, &Reads::EMBEDDED))
        {
            let Ok(mut inputs) = analysis.inputs(&site) else { continue };
            if inputs.reads_nodes() {
                // A script has all kinds of things in its variables.
                inputs
                    .usage
                    .node_keys
                    .retain(|it| it.is_certain || !matches!(site.part, Part::Script(_)));
                let templates =
                    inputs.files.iter().filter(|it| it.reads_nodes).filter_map(FileRead::opened);
                embedding.node_reads.push(NodeRead {
                    origin: site.origin.cloned(),
                    templates: templates.flat_map(|it| it.sources.values().cloned()).collect(),
                    keys: inputs.usage.node_keys,
                });
            }
            for file in inputs.files {
                let node_uses = file.uses_of(Provided::Node).filter(|_| !is_node_hidden);
                embedding.node_uses.extend(node_uses.cloned());
                let FileRead { call, content, .. } = file;
                match (call.literal_argument, content) {
                    (Some(path), Some(Ok(content))) => {
                        let known = embedding.contents.entry(path).or_default();
                        if !known.iter().any(|it| Rc::ptr_eq(it, &content)) {
                            known.push(content);
                        }
                    }
                    (_, Some(Err(error))) => embedding.errors.push(error.at(site.origin)),
                    _ => embedding.errors.push(computed_path(call.function.name()).at(site.origin)),
                }
            }
        }
        for source in analysis.sources() {
            match source {
                Ok(source) => _ = embedding.sources.insert(source.path.clone(), source),
                Err(error) => embedding.errors.push(error),
            }
        }
        embedding
    }

    /// `keys` are those of `$Node`.
    pub(crate) fn add_to(&self, document: &mut Map, keys: &Properties) -> Result<()> {
        if !self.contents.is_empty() {
            let sources = self.contents.values().flatten().flat_map(|it| it.sources.clone());
            document.insert(EMBEDDED_FILES, embedding_of(sources.collect()));
        }
        if !self.sources.is_empty() {
            document.insert(
                EMBEDDED_SOURCES,
                self.sources.values().map(|it| it.to_value()).collect::<Value>(),
            );
        }
        if !self.node_uses.is_empty() {
            let read = keys.only(|key| self.node_uses.iter().any(|it| it.may_read(key)))?;
            if let Some(secret) = read.entries().find(|entry| uses_secret(&entry.value)) {
                return Err(secret_in_key(secret));
            }
            let is_named = |key: &str| self.node_uses.iter().any(|it| it.names(key));
            if let Some(unexpanded) = read.entries().find(|it| is_named(&it.key) && holds_call(it))
            {
                return Err(expression_in_key(unexpanded));
            }
            document.insert(EMBEDDED_NODE, read);
        }
        Ok(())
    }

    /// What each call and each source comes to in the repository at `root`, as a policy needs it.
    pub(crate) fn files_read(&self, root: &Path) -> BTreeMap<Text, FilesRead> {
        let follow = |contents: &[Rc<Content>]| {
            contents.iter().flat_map(|it| it.sources.keys()).map(|it| real_path(root, it)).collect()
        };
        let copied =
            self.sources.iter().map(|(written, it)| (written.clone(), it.real_paths.clone()));
        // What a template includes must not be lost where it is a source too.
        copied
            .chain(self.contents.iter().map(|(written, it)| (written.clone(), follow(it))))
            .collect()
    }

    /// What each template includes at any depth, likewise.
    pub(crate) fn includes(&self, root: &Path) -> BTreeMap<String, FilesRead> {
        let mut includes = BTreeMap::<_, FilesRead>::new();
        for template in self.contents.values().flatten().filter_map(|it| it.template.as_ref()) {
            for (outer, inner) in template.includes() {
                includes.entry(real_path(root, outer)).or_default().insert(real_path(root, inner));
            }
        }
        includes
    }
}

fn secret_in_key(Entry { key, origin, .. }: &Entry) -> Diagnostic {
    let message =
        format!("A template may read the node's key '{key}', whose secret is not opened there.");
    Diagnostic::error("SecretOutOfPlace", message)
        .help("Put it in a variable, and use that.")
        .at(origin.as_ref())
}

pub(crate) fn holds_call(entry: &Entry) -> bool {
    let mut found = texts_in(entry).into_iter().flat_map(|it| spots(it.text));
    found.any(|spot| spot.meaning.is_call())
}

fn expression_in_key(Entry { key, origin, .. }: &Entry) -> Diagnostic {
    let message = format!(
        "A template may read the node's key '{key}', whose expression is not expanded there."
    );
    Diagnostic::error("InvalidNodeKey", message)
        .help("Use a handler, or put it in a variable.")
        .at(origin.as_ref())
}

fn computed_path(function: &str) -> Diagnostic {
    Diagnostic::error(
        "ComputedFilePath",
        format!("The path given to {function} must be a constant."),
    )
    .help("Let a layer, a composite's parameter or a Datum handler choose the path.")
}
