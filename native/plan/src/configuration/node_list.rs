//! The file in which a compile lists every node once, for all the compiled files beside it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use pipeline_model::{Category, Diagnostic, Map, Result, Shape, Text, Value, document};
use sha2::{Digest, Sha256};

/// The key of a compiled file that names its list.
pub const NODE_LIST: &str = "nodeList";

const PREFIX: &str = "nodes-";
const ENDING: &str = ".list";

#[derive(Debug)]
pub struct NodeList {
    /// It follows from the text, so that compiles which share a folder cannot mix up their lists.
    pub file_name: Text,
    /// YAML.
    pub text: String,
    pub nodes: Value,
}

/// Those that a run has read, each once.
#[derive(Default)]
pub struct NodeLists(RefCell<HashMap<PathBuf, Result<Value>>>);

impl NodeList {
    pub fn of(nodes: Vec<Value>) -> Result<Self> {
        let nodes = Value::from(nodes);
        let text = document::to_yaml(&Map::from_iter([("nodes", nodes.clone())]))?;
        let file_name = format!("{PREFIX}{:.16x}{ENDING}", Sha256::digest(&text)).into();
        Ok(Self { file_name, text, nodes: as_objects(&nodes) })
    }

    pub fn is_file_name(name: &str) -> bool {
        let hash = name.strip_prefix(PREFIX).and_then(|rest| rest.strip_suffix(ENDING));
        hash.is_some_and(|hash| hash.len() == 16 && hash.bytes().all(|it| it.is_ascii_hexdigit()))
    }
}

impl NodeLists {
    pub(super) fn read(&self, compiled_file: &Path, name: &str) -> Result<Value> {
        let path = compiled_file.with_file_name(name);
        if !NodeList::is_file_name(name) || !path.is_file() {
            let message = format!(
                "'{}' lists other nodes from '{name}', which is not beside it.",
                compiled_file.display()
            );
            return Err(Diagnostic::error("NodeListMissing", message)
                .category(Category::ObjectNotFound)
                .help("Copy the whole folder that the compile wrote."));
        }
        let read = |path: &PathBuf| {
            let content = document::read(path)?;
            Ok(as_objects(content.as_map().and_then(|it| it.get("nodes")).unwrap_or(&Value::Null)))
        };
        self.0.borrow_mut().entry(path).or_insert_with_key(read).clone()
    }
}

/// PowerShell unrolls a list of one, and only an object then still answers `Count` and `[0]` as the list would.
fn as_objects(nodes: &Value) -> Value {
    nodes
        .items()
        .iter()
        .filter_map(Value::as_map)
        .map(|it| it.clone().with_shape(Shape::CustomObject))
        .collect()
}
