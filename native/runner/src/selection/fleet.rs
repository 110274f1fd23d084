//! What nodes are chosen from: a repository, or ready-made files.

use crate::node_file::NodeFile;
use std::collections::HashMap;

use pipeline_datum::Repository;
use pipeline_model::{Category, Diagnostic, Host, Result, Text, Value};

pub trait Fleet {
    fn names(&self) -> Vec<Text>;

    /// What each of `nodes` has under `key`; null where it has nothing.
    fn values_of(&self, host: &dyn Host, key: &str, nodes: &[Text]) -> Result<Vec<Value>>;
}

impl Fleet for Repository {
    fn names(&self) -> Vec<Text> {
        self.node_names()
    }

    fn values_of(&self, host: &dyn Host, key: &str, nodes: &[Text]) -> Result<Vec<Value>> {
        self.node_values(host, key, nodes)
    }
}

/// A compiled file keeps no node keys, so a variable serves as well.
impl Fleet for Vec<NodeFile> {
    fn names(&self) -> Vec<Text> {
        self.iter().map(|file| file.name.clone()).collect()
    }

    fn values_of(&self, _: &dyn Host, key: &str, nodes: &[Text]) -> Result<Vec<Value>> {
        let value_in = |document: &Value| {
            let keys = document.as_map()?;
            keys.get(key).or_else(|| keys.get("variables")?.as_map()?.get(key)).cloned()
        };
        let files = in_order(self.clone(), nodes).into_iter();
        let value_of = |file: NodeFile| match file.keys.get(key) {
            Some(value) => Ok(value.clone()),
            None => Ok(value_in(&file.read()?).unwrap_or_default()),
        };
        files.map(value_of).collect()
    }
}

/// Those of `files` that are among `nodes`, in that order.
pub fn in_order(files: Vec<NodeFile>, nodes: &[Text]) -> Vec<NodeFile> {
    let mut by_name: HashMap<_, _> = files.into_iter().map(|it| (it.name.clone(), it)).collect();
    nodes.iter().filter_map(|name| by_name.remove(name)).collect()
}

/// A node's value as the texts that it can be matched or grouped by: one, or those of a list.
pub(super) fn texts_of(value: &Value) -> impl Iterator<Item = Text> {
    value.items().iter().filter_map(Value::scalar_text)
}

pub(super) fn no_such_key(parameter: &str, key: &str) -> Diagnostic {
    Diagnostic::error(
        "NodeNotFound",
        format!("{parameter} names the key '{key}', which no node has."),
    )
    .category(Category::ObjectNotFound)
    .help("Name a key of the nodes' own files, as $Node has it.")
}
