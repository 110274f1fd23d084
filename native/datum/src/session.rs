//! One compile: what its nodes share, and the steps for each.

use std::cell::OnceCell;

use pipeline_expression::Evaluator;
use pipeline_model::{Category, Diagnostic, Entry, Host, Map, Result, Value, limits};

use crate::handlers::Handlers;
use crate::merge::Merger;
use crate::nodes::Node;
use crate::precedence::Layer;
use crate::problems::Problems;
use crate::{CompiledNode, DOCUMENT_KEYS, Repository, data};

pub(crate) struct Session<'a> {
    pub(crate) host: &'a dyn Host,
    pub(crate) repository: &'a Repository,
    pub(crate) evaluator: Evaluator,
    pub(crate) problems: Problems,
    pub(crate) pinned_datum: OnceCell<Result<Value>>,
}

impl<'a> Session<'a> {
    pub(crate) fn new(host: &'a dyn Host, repository: &'a Repository) -> Self {
        let problems = Problems::default();
        problems.extend(repository.warnings.iter().cloned());
        Self {
            host,
            repository,
            evaluator: Evaluator::new(),
            problems,
            pinned_datum: OnceCell::new(),
        }
    }

    /// `None` when the node met an error.
    pub(crate) fn compile(&self, node: &Node) -> Option<CompiledNode> {
        let mut document = self.problems.unless_failed(|| self.merge_layers(node))??;
        let finished = self.problems.unless_failed(|| {
            self.repository.composites.expand(&mut document, &node.name, &self.problems);
            self.check_nesting(&document, node);
        });
        finished.map(|()| CompiledNode { name: node.name.clone(), document })
    }

    /// The handlers that see this node as `$Node`, and its layers from the highest down.
    pub(crate) fn layers_of(&'a self, node: &'a Node) -> Option<(Handlers<'a>, Vec<Layer<'a>>)> {
        let data =
            node.data(&self.repository.tree).map_err(|error| error.on_node(node.name.clone()));
        let Some(data) = self.problems.ok(data) else {
            self.repository.precedence.check_fixed_layers(&self.repository.tree, &self.problems);
            return None;
        };
        let handlers = Handlers::new(self, node, &data);
        let layers = self.repository.precedence.layers(&handlers);
        Some((handlers, layers))
    }

    fn merge_layers(&self, node: &Node) -> Option<Map> {
        let (handlers, layers) = self.layers_of(node)?;
        let merger = Merger::new(&handlers);
        let look_up = |key: &&str| {
            let found = merger.look_up(key, &layers, None);
            let nothing = if *key == "variables" { Map::new().into() } else { Value::Null };
            found.unwrap_or(Entry { key: (*key).into(), value: nothing, origin: None })
        };
        let file = node.file(&self.repository.tree).ok().flatten();
        let document: Map = DOCUMENT_KEYS.iter().map(look_up).collect();
        Some(document.with_origin(file.map(crate::tree::Item::origin)))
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
