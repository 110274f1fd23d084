//! From what a reader has found to a document of our own.

use std::path::Path;

use pipeline_model::{Entry, Host, Map, Origin, Text, Value};
use pipeline_plan::Imported;

use crate::LiteralResource;

/// It needs no `PSDesiredStateConfiguration`, and takes a map for an embedded instance.
pub const DEFAULT_ENGINE: &str = "Direct";

/// The resources of one node.
pub struct Expanded {
    pub resources: Vec<LiteralResource>,
    pub notes: Imported,
}

#[derive(Clone)]
pub struct Node {
    pub name: Text,
    /// It may hold credentials, so it is never written to a file.
    pub document: Map,
    /// Its entry in the configuration data, by which it can be chosen.
    pub keys: Map,
}

impl Default for Expanded {
    fn default() -> Self {
        Self { resources: Vec::new(), notes: Imported { keeps_order: true, ..Imported::default() } }
    }
}

impl Expanded {
    /// A node that stands for the computer of that name.
    pub(crate) fn into_computer(mut self, host: &dyn Host, name: Text, file: &Path) -> Node {
        self.notes.computer_name = Some(name.clone());
        self.into_node(host, name, file)
    }

    pub(crate) fn into_node(mut self, host: &dyn Host, name: Text, file: &Path) -> Node {
        let origin = Some(Origin::whole_file(file));
        let value: Value = self.resources.iter().map(LiteralResource::to_map).collect();
        host.keep_secrets_in(&value);
        let resources = Entry { key: "resources".into(), value, origin: origin.clone() };
        let mut document = Map::from_iter([resources]).with_origin(origin);
        self.notes.engine = Some(DEFAULT_ENGINE.into());
        self.notes.write(&mut document);
        Node { name, document, keys: Map::new() }
    }
}
