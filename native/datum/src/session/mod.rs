//! One compile: what its nodes share, and the steps for each.

mod configurations;
mod node_list;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use configurations::Listed;
use pipeline_expression::Evaluator;
use pipeline_import::Importer;
use pipeline_model::{Category, Diagnostic, Entry, Host, Map, Result, Text, Value, limits};
use pipeline_plan::{
    Analysis, Configuration, Imported, Library, NamedSource, NodeList, Sources, TargetDefaults,
    list_copied_secrets,
};
use pipeline_policy::{Governance, Lineage};
use pipeline_template::Files;

use crate::applied_policy::AppliedPolicy;
use crate::composites::Installed;
use crate::embedding::{Embedding, may_need_embedding};
use crate::handlers::{self, Handlers, Interpreter, Properties};
use crate::listing::Listing;
use crate::merge::Merger;
use crate::nodes::{Node, Store};
use crate::precedence::Layer;
use crate::problems::Problems;
use crate::repository::Repository;
use crate::{DEFAULT_TARGET, DOCUMENT_KEYS, data};

#[derive(Debug)]
pub struct Compilation {
    /// The nodes that met no error.
    pub nodes: Vec<CompiledNode>,
    /// Errors and warnings, each once.
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Debug)]
pub struct CompiledNode {
    pub name: Text,
    /// Equal to what reading the compiled file gives, but its origins are in the layers.
    pub document: Map,
    /// Present under a policy, which the document has passed.
    pub governance: Option<Governance>,
    /// Present when the document names it.
    pub node_list: Option<Rc<NodeList>>,
    pub sources: Vec<Arc<NamedSource>>,
}

impl Repository {
    /// Compiles these nodes in memory, carrying on past errors. It writes nothing, not even to the streams.
    pub fn compile(&self, host: &dyn Host, nodes: &[Text]) -> Compilation {
        let problems = Problems::default();
        let session = Session::new(host, self, &problems);
        if self.nodes.is_empty() {
            problems.add(self.no_nodes());
        }
        let mut compiled = Vec::with_capacity(nodes.len());
        for name in nodes {
            if problems.ok(host.cancellation().check()).is_none() {
                break;
            }
            compiled.extend(problems.ok(self.node(name)).and_then(|node| session.compile(node)));
        }
        session.finish();
        Compilation { nodes: compiled, diagnostics: problems.into_vec() }
    }

    /// `$Node.<key>` for each of these nodes, or null. No layer is read.
    pub fn node_values(&self, host: &dyn Host, key: &str, nodes: &[Text]) -> Result<Vec<Value>> {
        let problems = Problems::default();
        let interpreter = Interpreter::new(
            host,
            &self.definition,
            &self.tree,
            self.applied_policy.as_ref(),
            &problems,
        );
        let value_of = |name: &Text| {
            host.cancellation().check()?;
            let node = self.node(name)?;
            let data = node.data(&self.tree)?;
            let Some(entry) = node.properties(&data).remove(key) else { return Ok(Value::Null) };
            let handlers = Handlers::new(&interpreter, &self.handlers, node, &data);
            let resolve = |item| handlers.try_resolve(item, entry.origin.as_ref());
            let items = entry.value.items().iter().map(resolve).collect::<Result<Vec<_>>>()?;
            Ok(Value::from_output(items.iter().flat_map(Value::items).cloned().collect()))
        };
        let located =
            |name: &Text| value_of(name).map_err(|it: Diagnostic| it.on_node(name.clone()));
        nodes.iter().map(located).collect()
    }
}

pub(crate) struct Session<'a> {
    host: &'a dyn Host,
    repository: &'a Repository,
    problems: &'a Problems,
    interpreter: Interpreter<'a>,
    /// The repository's files, which are the same for every node.
    library: Rc<Library>,
    targets: TargetDefaults,
    importer: Importer<'a>,
    /// Parses expressions, to find the files that they name and for the policy.
    evaluator: Evaluator,
    /// Made for the first node that lists the others. `None` when one of those has an error.
    listing: OnceCell<Option<Listing>>,
}

/// What the layers of one node have come to.
struct Merged {
    document: Map,
    lineage: Lineage,
    keys: Properties,
    listed: Vec<Listed>,
}

impl<'a> Session<'a> {
    pub(crate) fn new(
        host: &'a dyn Host,
        repository: &'a Repository,
        problems: &'a Problems,
    ) -> Self {
        problems.extend(repository.warnings.iter().cloned());
        let interpreter = Interpreter::new(
            host,
            &repository.definition,
            &repository.tree,
            repository.applied_policy.as_ref(),
            problems,
        );
        let root = &repository.root;
        let library =
            Library::new(Files::Folder(root.clone()), Sources::in_folder(root.clone())).into();
        Self {
            host,
            repository,
            problems,
            interpreter,
            library,
            targets: TargetDefaults::new(&repository.settings, [].into()),
            importer: Importer::new(host, repository.import.clone()),
            evaluator: Evaluator::new(),
            listing: OnceCell::new(),
        }
    }

    /// Adds the warnings that concern all its nodes together.
    pub(crate) fn finish(self) {
        self.problems.extend(self.importer.warnings());
    }

    /// `None` when the node met an error.
    pub(crate) fn compile(&self, node: &Node) -> Option<CompiledNode> {
        let mut passed_over = Vec::new();
        let merged = self
            .problems
            .unless_failed(|| self.merge_layers(node, &DOCUMENT_KEYS, &mut passed_over));
        let read = self.interpreter.sensitive_reads.take();
        let finished = self.problems.unless_failed(|| {
            self.problems.extend(passed_over);
            let mut merged = merged??;
            let imported = self.expand_composites(node, &mut merged)?;
            let Merged { mut document, lineage, keys, listed } = merged;
            imported.write(&mut document);
            let arguments = self.repository.composites.arguments_of(&lineage.instances);
            let listed = listed.into_iter().map(|it| it.parameters);
            let copied = read.into_iter().chain(arguments).chain(listed).collect::<Vec<_>>();
            self.check_nesting(&document, node);
            self.warn_if_empty(&document, node);
            let (sources, governance) = self.embed_and_govern(node, &keys, &mut document, lineage);
            list_copied_secrets(&mut document, &copied);
            let node_list = self.node_list_of(&document);
            Some(CompiledNode { name: node.name.clone(), document, governance, node_list, sources })
        });
        finished.flatten()
    }

    /// No command gets a node that its policy refuses, since every command compiles it here.
    fn embed_and_govern(
        &self,
        node: &Node,
        keys: &Properties,
        document: &mut Map,
        mut lineage: Lineage,
    ) -> (Vec<Arc<NamedSource>>, Option<Governance>) {
        let Repository { applied_policy, root, .. } = self.repository;
        if applied_policy.is_none() && !may_need_embedding(document) {
            return (Vec::new(), None);
        }
        // What else is wrong with the node is for the check and the run to say.
        let configuration = Configuration::of(
            document,
            &self.targets.for_node(&node.name),
            self.library.clone(),
            &mut Vec::new(),
        );
        let analysis =
            Analysis { host: self.host, evaluator: &self.evaluator, configuration: &configuration };
        let embedding = Embedding::of(analysis);
        self.problems
            .ok(embedding.add_to(document, keys).map_err(|it| it.on_node(node.name.clone())));
        self.problems
            .extend(embedding.errors.iter().map(|it| it.clone().on_node(node.name.clone())));
        self.name_node_list(node, &embedding, document);

        let sources = embedding.sources.values().cloned().collect();
        let Some(AppliedPolicy { file_owners, choice }) = applied_policy else {
            return (sources, None);
        };
        if let Some(file) = document.origin() {
            self.problems.ok(file_owners
                .permit_computer(&configuration, file)
                .map_err(|it| it.on_node(node.name.clone())));
        }
        lineage.files = embedding.files_read(root);
        lineage.includes = embedding.includes(root);
        lineage.borrowings.clone_from(&configuration.borrowings);
        let governance = file_owners.attribute(&node.name, document, &lineage);
        self.problems.extend(governance.judge(analysis, choice.engine.as_deref()));
        let Repository { modules, settings, .. } = self.repository;
        let refusals = modules.refusals(&configuration, &settings.modules).into_iter();
        self.problems.extend(refusals.map(|it| it.on_node(node.name.clone())));
        (sources, Some(governance))
    }

    /// The handlers that see this node as `$Node`, and its layers from the highest down.
    pub(crate) fn layers_of(&'a self, node: &'a Node) -> Option<(Handlers<'a>, Vec<Layer<'a>>)> {
        let data =
            node.data(&self.repository.tree).map_err(|error| error.on_node(node.name.clone()));
        let Some(data) = self.problems.ok(data) else {
            self.repository.precedence.check_fixed_layers(&self.repository.tree, self.problems);
            return None;
        };
        let handlers = Handlers::new(&self.interpreter, &self.repository.handlers, node, &data);
        let layers = self.repository.precedence.layers(&handlers);
        Some((handlers, layers))
    }

    /// `passed_over` gets the violation of each handler that the policy kept from running.
    fn merge_layers(
        &self,
        node: &Node,
        sections: &[&str],
        passed_over: &mut Vec<Diagnostic>,
    ) -> Option<Merged> {
        let (handlers, layers) = self.layers_of(node)?;
        let merger = Merger::new(&handlers, &self.repository.rules);
        let look_up = |key: &&str| {
            let nothing = match *key {
                "variables" => Some(Map::new().into()),
                DEFAULT_TARGET => None,
                _ => Some(Value::Null),
            };
            let nothing = nothing.map(|value| Entry { key: (*key).into(), value, origin: None });
            merger.look_up(key, &layers, None).or(nothing)
        };
        let file = node.file(&self.repository.tree).ok().flatten();
        let document: Map = sections.iter().filter_map(look_up).collect();
        self.problems
            .extend(stray_target(&document, &layers).map(|it| it.on_node(node.name.clone())));
        let has_composites = node.store == Store::AllNodes && sections.contains(&"resources");
        let listed = if has_composites { self.listed(&merger, &layers) } else { Vec::new() };
        let lineage = handlers.watch.as_ref().map(|watch| {
            *passed_over = watch.passed_over();
            let keys = ["variables", "parameters", DEFAULT_TARGET];
            let offers =
                layers.iter().flat_map(|layer| keys.map(|key| layer.offer(key).ok().flatten()));
            Lineage {
                layers: layers.iter().map(|layer| (layer.name.clone(), layer.origin())).collect(),
                offers: offers.flatten().collect(),
                merges: merger.merged_resources.take(),
                handlers: watch.records(),
                ..Lineage::default()
            }
        });
        Some(Merged {
            document: document.with_origin(file.map(crate::tree::Item::origin)),
            lineage: lineage.unwrap_or_default(),
            keys: handlers.properties.clone(),
            listed,
        })
    }

    /// Replaces every instance with its members, and returns what the composites of modules have noted.
    fn expand_composites(&self, node: &Node, merged: &mut Merged) -> Option<Imported> {
        let Merged { document, lineage, keys, listed } = merged;
        let (written, notes) = (document.clone(), RefCell::new(Imported::default()));
        if node.store == Store::AllNodes {
            let added = self.add_members((node, keys), listed, lineage, document);
            notes.replace(self.problems.ok(added.map_err(|it| on_each_part(it, node)))?);
        }
        let applied_policy = self.repository.applied_policy.as_ref();
        let installed = Installed {
            importer: &self.importer,
            document: &written,
            node_name: &node.name,
            node: &|| keys.only(|_| true),
            permit: &|name, instance, read| {
                applied_policy.map_or(Ok(()), |AppliedPolicy { file_owners, .. }| {
                    file_owners.permit_composite(name, instance, read, lineage)?;
                    file_owners.permit_node_keys(&keys.only(|_| true)?)
                })
            },
            notes: &notes,
            values: OnceCell::new(),
        };
        let instances = self.repository.composites.expand(
            document,
            &node.name,
            Some(&installed),
            self.problems,
        );
        drop(installed);
        lineage.instances = instances;
        let [before, after] =
            [&written, &*document].map(|it| it.get("resources").unwrap_or(&Value::Null));
        if !std::ptr::eq(after.items(), before.items()) {
            self.problems.ok(handlers::refuse_in_members(after, None));
        }
        Some(notes.take())
    }

    fn warn_if_empty(&self, document: &Map, node: &Node) {
        let resources = document.get("resources").map_or(&[][..], Value::items);
        if resources.iter().all(|item| item.is_null() || item.as_map().is_some_and(Map::is_empty)) {
            let message = format!("The node '{}' compiles to no resources.", node.name);
            let warning = Diagnostic::warning("NoResources", message)
                .help("Give it some under 'resources:', or see which layers it has with Trace-DscRunnerValue.");
            self.problems.add(warning.at(document.origin()).on_node(node.name.clone()));
        }
    }

    /// Folders, handlers and composites can nest values deeper than any one file may.
    fn check_nesting(&self, document: &Map, node: &Node) {
        for entry in document.entries() {
            if data::is_deeper_than(&entry.value, limits::NESTING - 1) {
                let message =
                    format!("'{}' is nested more than {} levels deep.", entry.key, limits::NESTING);
                let error =
                    Diagnostic::error("NestedTooDeep", message).category(Category::LimitsExceeded);
                self.problems.add(error.at(entry.origin.as_ref()).on_node(node.name.clone()));
            }
        }
    }
}

fn on_each_part(error: Diagnostic, node: &Node) -> Diagnostic {
    let parts = error.clone().into_parts().into_iter().map(|it| it.on_node(node.name.clone()));
    error.gathering(parts.collect())
}

/// A layer's own `target` is only data. Where nothing else says where to run, it is a slip that would
/// have the runner itself changed.
fn stray_target(document: &Map, layers: &[Layer<'_>]) -> Option<Diagnostic> {
    let has_action =
        |entry: &Entry| entry.value.as_map().is_some_and(|it| it.contains_key("action"));
    let stray = layers.iter().filter_map(|layer| layer.offer("target").ok()?).find(has_action)?;
    let mut resources = document.get("resources")?.items().iter().filter_map(Value::as_map);
    if document.contains_key(DEFAULT_TARGET) || resources.any(|it| it.contains_key("target")) {
        return None;
    }
    let message =
        "A layer's 'target' is not used, so its resources would be applied to the runner.";
    let error = Diagnostic::error("MisspeltKey", message).help("Did you mean 'defaultTarget'?");
    Some(error.at(stray.origin.as_ref()))
}
