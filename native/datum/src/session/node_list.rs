//! The steps of a compile for a node that lists the others.

use std::rc::Rc;

use pipeline_model::{Diagnostic, Map};
use pipeline_plan::{Configuration, NODE_LIST, NodeList};

use super::{Merged, Session};
use crate::embedding::Embedding;
use crate::listing::{Lister, Listing};
use crate::nodes::Node;

impl Session<'_> {
    pub(super) fn name_node_list(&self, node: &Node, embedding: &Embedding, document: &mut Map) {
        for read in &embedding.node_reads {
            let locate =
                |error: Diagnostic| error.at(read.origin.as_ref()).on_node(node.name.clone());
            let Some(Listing { list, keys }) = self.listing.get_or_init(|| self.list_nodes())
            else {
                let message = "The nodes cannot be listed while one of them has an error.";
                return self.problems.add(locate(Diagnostic::error("NoNodeList", message)));
            };
            document.insert(NODE_LIST, list.file_name.clone());
            self.problems.extend(keys.check(read).into_iter().map(locate));
        }
    }

    pub(super) fn node_list_of(&self, document: &Map) -> Option<Rc<NodeList>> {
        let listing = self.listing.get()?.as_ref()?;
        document.contains_key(NODE_LIST).then(|| listing.list.clone())
    }

    /// Every node is in it, whichever are being compiled.
    fn list_nodes(&self) -> Option<Listing> {
        let mut lister = Lister::default();
        self.problems.unless_failed(|| {
            for node in self.repository.nodes.values() {
                self.problems.ok(self.host.cancellation().check())?;
                self.add_to_list(&mut lister, node);
            }
            Some(())
        })?;
        self.problems.ok(lister.finish())
    }

    /// Its resources are not even merged.
    fn add_to_list(&self, lister: &mut Lister, node: &Node) {
        let mut findings = Vec::new();
        let merged = self.merge_layers(node, &["parameters", "variables"], &mut findings);
        let read = self.interpreter.sensitive_reads.take();
        let Some(Merged { document, keys, .. }) = merged else { return };
        let (target, library) = (self.targets.for_node(&node.name), self.library.clone());
        let configuration = Configuration::of(&document, &target, library, &mut findings);
        match keys.only(|_| true) {
            Ok(own) => lister.add(&node.name, &own, &configuration, read),
            Err(error) => findings.push(error),
        }
        let errors = findings.into_iter().filter(Diagnostic::is_error);
        self.problems.extend(errors.map(|error| error.on_node(node.name.clone())));
    }
}
