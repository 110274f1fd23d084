//! A node, and the file that configures it.

use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pipeline_datum::CompiledNode;
use pipeline_model::{Category, Diagnostic, Map, Result, Text};
use pipeline_plan::ConfigurationFile;
use pipeline_policy::Governance;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct NodeFile {
    pub name: Text,
    pub source: ConfigurationFile,
    /// Present when a policy governs the node.
    pub governance: Option<Arc<Governance>>,
    /// Whether it was read from another format. Its document may then hold passwords.
    pub is_imported: bool,
    /// What a script's configuration data says of the node.
    #[serde(skip)]
    pub keys: Map,
}

impl NodeFile {
    pub(crate) fn new(shown_path: impl Into<Text>, path: PathBuf) -> Self {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().as_ref().into();
        let source = ConfigurationFile {
            shown_path: shown_path.into(),
            path,
            compiled: None,
            nodes: None,
            sources: Vec::new(),
        };
        Self { name, source, governance: None, is_imported: false, keys: Map::new() }
    }

    pub fn at(path: PathBuf) -> Self {
        Self::new(path.display().to_string(), path)
    }

    /// `node` as the compile writes it to `folder`.
    pub(crate) fn compiled(folder: &Path, node: CompiledNode) -> Self {
        let path = folder.join(format!("{}.yml", node.name));
        Self::of(node, path.display().to_string().into(), path)
    }

    pub fn of(node: CompiledNode, shown_path: Text, path: PathBuf) -> Self {
        let nodes = node.node_list.map(|list| list.nodes.clone());
        let source = ConfigurationFile {
            shown_path,
            path,
            compiled: Some(node.document.into()),
            nodes,
            sources: node.sources,
        };
        Self {
            name: node.name,
            source,
            governance: node.governance.map(Arc::new),
            is_imported: false,
            keys: Map::new(),
        }
    }

    /// Reports are named after the node, so its name must stay inside their folder.
    pub(crate) fn rename(&mut self, name: &str) -> Result<()> {
        if !pipeline_datum::is_plain_file_name(name) {
            let message = format!("The node name '{name}' is not a valid file name.");
            return Err(Diagnostic::error("InvalidNodeName", message)
                .category(Category::InvalidArgument)
                .help(r#"Leave out blanks at its ends, a leading dot, '..' and any of / \ : * ? " < > |."#));
        }
        self.name = name.into();
        Ok(())
    }
}

impl Deref for NodeFile {
    type Target = ConfigurationFile;

    fn deref(&self) -> &ConfigurationFile {
        &self.source
    }
}
