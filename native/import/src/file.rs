//! Which reader a file needs.

use std::path::Path;

use pipeline_model::{Category, Diagnostic, Map, Origin, Result, Text, Value, document};

use crate::{Expanded, Importer, Node, dsc_document, mof};

/// What the caller has said beside the file.
#[derive(Default)]
pub struct Request {
    /// `-ConfigurationData`.
    pub data: Option<Value>,
    /// `-ConfigurationParameter`.
    pub parameters: Map,
    /// `-ConfigurationName`.
    pub name: Option<Text>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Script,
    Mof,
    /// The settings of a Local Configuration Manager.
    MetaMof,
    WinGet,
}

impl Format {
    /// `None` for YAML and JSON, where only the content tells, and for anything else.
    pub fn of(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        let endings = [
            (".schema.mof", None),
            (".meta.mof", Some(Self::MetaMof)),
            (".mof", Some(Self::Mof)),
            (".ps1", Some(Self::Script)),
            (".winget", Some(Self::WinGet)),
        ];
        endings.into_iter().find(|(ending, _)| name.ends_with(ending))?.1
    }
}

impl Importer<'_> {
    /// The nodes of a file in `format`.
    pub fn read(&self, path: &Path, format: Format, request: &Request) -> Result<Vec<Node>> {
        let text = document::read_text(path)?;
        match format {
            Format::Script => self.read_script(path, &text, request),
            Format::Mof => {
                let name = path.file_stem().unwrap_or_default().to_string_lossy().as_ref().into();
                let expanded = mof::read(self.host, path, &text)?;
                self.warn_of_unresolved(&expanded.notes.unresolved);
                Ok(vec![expanded.into_computer(self.host, name, path)])
            }
            Format::MetaMof => {
                let names = mof::read_settings(path, &text)?;
                self.note_lcm_settings(names, Some(&Origin::whole_file(path)));
                Ok(Vec::new())
            }
            Format::WinGet => {
                let node =
                    self.read_dsc_document(path, (&text, &document::parse(&text, path)?), request)?;
                let empty = || no_resources(path, "The file is no WinGet configuration.");
                Ok(vec![node.ok_or_else(empty)?])
            }
        }
    }

    /// Whether a YAML or JSON text is worth parsing, to see if it is for dsc or `winget`.
    pub fn may_be_dsc_document(text: &str) -> bool {
        text.contains("$schema") || text.contains("configurationVersion")
    }

    /// `None` when `content` is a document of our own. It names no computer, just as it does not for dsc.
    pub fn read_dsc_document(
        &self,
        path: &Path,
        (text, content): (&str, &Value),
        request: &Request,
    ) -> Result<Option<Node>> {
        let Some(content) = content.as_map() else { return Ok(None) };
        let Some(resources) =
            dsc_document::read(self.host, path, (text, content), &request.parameters)?
        else {
            return Ok(None);
        };
        if resources.is_empty() {
            return Err(no_resources(path, "The document has no resource whose condition holds."));
        }
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let name = stem.trim_end_matches(".config").trim_end_matches(".dsc").into();
        Ok(Some(Expanded { resources, ..Expanded::default() }.into_node(self.host, name, path)))
    }
}

pub(crate) fn no_resources(path: &Path, message: &str) -> Diagnostic {
    Diagnostic::error("NoResources", message)
        .category(Category::InvalidData)
        .at(Some(&Origin::whole_file(path)))
}
