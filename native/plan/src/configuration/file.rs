//! The reader of our own documents: compiled files, and ready-made ones in YAML or JSON.

use std::path::PathBuf;
use std::sync::Arc;

use pipeline_expression::Provided;
use pipeline_model::{
    Category, Diagnostic, Entry, Map, Origin, Result, Text, Value, caseless, document, suggest,
    transfer,
};
use pipeline_template::Files;
use serde::{Deserialize, Serialize};

use super::dsc_document::refuse_dsc_document;
use super::{Configuration, NODE_LIST, NodeLists, resource_items};
use crate::analysis::Library;
use crate::keys;
use crate::sources::{NamedSource, Sources};
use crate::target::TargetDefaults;

const EXTENSIONS: [&str; 3] = ["yaml", "yml", "json"];
const SECTIONS: [&str; 5] = ["resources", "variables", "parameters", "conditions", "defaultTarget"];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ConfigurationFile {
    /// The path as the caller gave it, which logs and results show.
    pub shown_path: Text,
    pub path: PathBuf,
    /// What the compile has just written to the file. Its values still know their layers.
    #[serde(with = "transfer::optional")]
    pub compiled: Option<Value>,
    /// The list that it names, likewise. A worker reads that from its file, once for all its nodes.
    #[serde(skip)]
    pub nodes: Option<Value>,
    /// Its sources, where the compile has written nothing.
    #[serde(skip)]
    pub sources: Vec<Arc<NamedSource>>,
}

impl ConfigurationFile {
    /// What is wrong outside the resources goes to `findings`, unless it leaves nothing to read.
    pub fn load(
        &self,
        defaults: &TargetDefaults,
        lists: &NodeLists,
        findings: &mut Vec<Diagnostic>,
    ) -> Result<Configuration> {
        let document = top_level(self)?;
        refuse_dsc_document(&document)?;
        findings.extend(misspelt_sections(&document));
        findings.extend(ignored_settings(self, &document));
        if resource_items(&document).is_empty() {
            let what = "has no 'resources' section (or it is empty); expected a list of resources.";
            return Err(self.lacks("NoResources", what));
        }
        ["variables", "parameters"]
            .iter()
            .try_for_each(|name| check_section(self, &document, name))?;
        let folder = self.path.parent().unwrap_or(&self.path);
        let sources = Sources::of_document(&document, folder, &self.sources);
        let library = Library::new(Files::of_document(&document, folder), sources);
        let mut configuration = Configuration::of(&document, defaults, library.into(), findings);
        if let Some(name) = document.get(NODE_LIST).and_then(Value::as_str) {
            let value = self.nodes.clone().map_or_else(|| lists.read(&self.path, name), Ok)?;
            configuration.nodes =
                Some(Entry { key: Provided::Nodes.name().into(), value, origin: None });
        }
        Ok(configuration)
    }

    pub fn has_known_extension(&self) -> bool {
        let extension = self.path.extension().unwrap_or_default();
        EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
    }

    pub fn read(&self) -> Result<Value> {
        if let Some(compiled) = &self.compiled {
            return Ok(compiled.clone());
        }
        if !self.has_known_extension() {
            let extension =
                self.path.extension().map(|e| format!(".{}", e.display())).unwrap_or_default();
            let reason = format!(
                "Unsupported configuration file extension '{extension}'. Expected .yaml, .yml or .json."
            );
            return Err(self
                .problem("UnsupportedExtension", &reason)
                .category(Category::InvalidArgument));
        }
        if !self.path.is_file() {
            let reason = format!("Configuration file not found: '{}'.", self.shown_path);
            return Err(self
                .problem("ConfigurationFileNotFound", &reason)
                .category(Category::ObjectNotFound));
        }
        document::read(&self.path)
    }

    fn problem(&self, code: &'static str, reason: &str) -> Diagnostic {
        Diagnostic::error(code, format!("[Start-DscRunner] {reason}"))
            .at(Some(&Origin::whole_file(self.path.as_path())))
    }

    fn lacks(&self, code: &'static str, what: &str) -> Diagnostic {
        self.problem(code, &format!("The configuration file '{}' {what}", self.shown_path))
    }
}

fn top_level(file: &ConfigurationFile) -> Result<Map> {
    match file.read()? {
        Value::Null => {
            Err(file.lacks("EmptyConfiguration", "is empty or contains no readable content."))
        }
        Value::Map(document) if document.is_empty() => Err(file.lacks(
            "EmptyConfiguration",
            "parsed to an empty document; expected at least a 'resources' section.",
        )),
        Value::Map(document) => Ok(document),
        other => Err(file.lacks(
            "InvalidConfiguration",
            &format!("must be a mapping with a 'resources' section, not a {}.", other.type_name()),
        )),
    }
}

fn check_section(file: &ConfigurationFile, document: &Map, name: &str) -> Result<()> {
    match document.present(name) {
        None | Some(Value::Map(_)) => Ok(()),
        Some(other) => {
            let message = format!(
                "[Start-DscRunner] The '{name}' section of '{}' must be a mapping of names to values, not a {}.",
                file.shown_path,
                other.type_name()
            );
            Err(Diagnostic::error("InvalidSection", message).at(document.origin_of(name)))
        }
    }
}

fn ignored_settings(file: &ConfigurationFile, document: &Map) -> Option<Diagnostic> {
    let block = document.entry("PipelineRunnerSettings")?;
    let message = format!(
        "[Start-DscRunner] '{}' carries a PipelineRunnerSettings block. It is IGNORED: settings come \
         from Datum.yml or -RunnerSettings only.",
        file.shown_path
    );
    Some(Diagnostic::warning("IgnoredSettings", message).at(block.origin.as_ref()))
}

/// Without its `defaultTarget` a node's resources would run on the runner, so that miss is an error.
fn misspelt_sections(document: &Map) -> impl Iterator<Item = Diagnostic> {
    let is_unknown = |key: &&str| !SECTIONS.iter().any(|name| caseless::eq(name, key));
    document.keys().filter(is_unknown).filter_map(|key| {
        let meant = suggest::nearest(key, SECTIONS)?;
        let has = format!("The file has the unknown key '{key}'");
        let finding = if meant == keys::DEFAULT_TARGET.name {
            Diagnostic::error("MisspeltKey", format!("{has}."))
        } else {
            Diagnostic::warning("MisspeltKey", format!("{has}, which is ignored."))
        };
        Some(finding.help(format!("Did you mean '{meant}'?")).at(document.origin_of(key)))
    })
}
