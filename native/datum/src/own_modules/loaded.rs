//! The modules that a session has loaded.
//!
//! PowerShell prefers a loaded module to any on the disk. One that stayed would serve the next
//! repository, or the other side of a comparison.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use pipeline_model::host::Script;
use pipeline_model::{Host, Map, Result, Text, Value, map};

/// Their paths.
pub(super) struct Loaded(BTreeSet<Text>);

impl Loaded {
    pub(super) fn now(host: &dyn Host) -> Result<Self> {
        let paths = host.call(Script::Private("Get-LoadedModule"), &Map::new())?;
        Ok(Self(paths.iter().filter_map(Value::scalar_text).collect()))
    }

    /// Unloads those that have been loaded from `folders` since.
    pub(super) fn unload_others_in(&self, host: &dyn Host, folders: &[PathBuf]) -> Result<()> {
        // PowerShell may spell a folder in its own way.
        let real = |folder: &Path| folder.canonicalize().ok();
        let folders: Vec<_> = folders.iter().filter_map(|folder| real(folder)).collect();
        let is_ours = |path: &&Text| {
            Path::new(&***path).ancestors().filter_map(real).any(|it| folders.contains(&it))
        };
        let ours: Value = Self::now(host)?.0.difference(&self.0).filter(is_ours).cloned().collect();
        if !ours.items().is_empty() {
            host.call(Script::Private("Remove-LoadedModule"), &map! { "Path" => ours })?;
        }
        Ok(())
    }
}
