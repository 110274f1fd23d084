//! The parameters that a cmdlet was called with.

use std::path::PathBuf;

use crate::{Category, Diagnostic, Handle, Host, Map, Result, Text, Value};

/// Holds only the parameters that were bound, so a default can be told from a choice.
/// A `string[]` parameter is a list; hashtables, script blocks and other objects are handles.
#[derive(Clone, Debug, Default)]
pub struct Arguments(pub Map);

impl Arguments {
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.0.present(name)
    }

    /// A string that is not blank.
    pub fn text(&self, name: &str) -> Option<&str> {
        self.get(name)?.as_str().filter(|text| !text.trim().is_empty())
    }

    pub fn required_text(&self, name: &str) -> Result<&str> {
        self.text(name).ok_or_else(|| {
            Diagnostic::error("MissingArgument", format!("-{name} must not be blank."))
                .category(Category::InvalidArgument)
        })
    }

    pub fn texts(&self, name: &str) -> Vec<Text> {
        self.get(name).map_or(&[][..], Value::items).iter().filter_map(Value::scalar_text).collect()
    }

    pub fn count(&self, name: &str) -> Option<usize> {
        self.get(name)?.scalar_text()?.parse().ok()
    }

    pub fn switch(&self, name: &str) -> bool {
        self.get(name).and_then(Value::as_bool).unwrap_or(false)
    }

    /// `-WhatIf`, given or inherited. It fails for `-Confirm`, which comes with it.
    pub fn is_preview(&self) -> Result<bool> {
        if self.switch("Confirm") {
            let message = "A run never prompts, so it cannot do as -Confirm asks.";
            return Err(Diagnostic::error("ConfirmUnsupported", message)
                .category(Category::InvalidArgument)
                .help("Preview it with -WhatIf, then run it without -Confirm."));
        }
        Ok(self.switch("WhatIf"))
    }

    pub fn object(&self, name: &str) -> Option<&Handle> {
        self.get(name)?.as_object()
    }

    pub fn path(&self, host: &dyn Host, name: &str) -> Result<Option<PathBuf>> {
        self.text(name).map(|path| host.resolve_path(path)).transpose()
    }

    pub fn required_path(&self, host: &dyn Host, name: &str) -> Result<PathBuf> {
        host.resolve_path(self.required_text(name)?)
    }

    /// A copy of a hashtable parameter, which is empty when it was not given.
    pub fn table(&self, host: &dyn Host, name: &str) -> Result<Map> {
        let copy = host.copy_collections(self.get(name).unwrap_or(&Value::Null))?;
        Ok(copy.as_map().cloned().unwrap_or_default())
    }
}
