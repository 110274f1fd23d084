//! `PSModulePath` as one command needs it, for as long as that command looks for modules.

use std::env::split_paths;
use std::path::Path;

use pipeline_model::{Host, Result};

use super::loaded::Loaded;
use super::turn::Turn;
use super::{OwnModules, VARIABLE};
use crate::Caller;

const SEPARATOR: &str = if cfg!(windows) { ";" } else { ":" };

/// Takes back what it added when it is dropped, and unloads the modules that came from there.
pub struct ModulePath<'a> {
    host: &'a dyn Host,
    modules: OwnModules,
    /// Present when the variable has been changed.
    change: Option<Change>,
    _turn: Turn,
}

struct Change {
    before: Option<String>,
    after: String,
    loaded: Loaded,
}

impl<'a> ModulePath<'a> {
    /// For ready-made files. It keeps out the modules of a repository in another runspace.
    pub fn as_it_is(host: &'a dyn Host) -> Result<Self> {
        Self::with(host, &OwnModules::default())
    }

    pub fn of_repository(host: &'a dyn Host, root: &Path, caller: &Caller) -> Result<Self> {
        Self::with(host, &OwnModules::of(host, root, caller)?)
    }

    /// Their folders come last, so that no command of theirs is loaded in place of an installed one.
    pub fn with(host: &'a dyn Host, modules: &OwnModules) -> Result<Self> {
        let modules = modules.clone();
        if modules.folders.is_empty() {
            return Ok(Self { host, modules, change: None, _turn: Turn::to_read(host)? });
        }
        let turn = Turn::to_change(host)?;
        let (before, loaded) = (host.environment_variable(VARIABLE), Loaded::now(host)?);
        let added = modules.folders.iter().map(|folder| folder.display().to_string());
        let after = before.clone().into_iter().chain(added).collect::<Vec<_>>().join(SEPARATOR);
        host.set_environment_variable(VARIABLE, Some(&after))?;
        Ok(Self { host, modules, change: Some(Change { before, after, loaded }), _turn: turn })
    }

    pub fn modules(&self) -> &OwnModules {
        &self.modules
    }

    /// A script may have changed the variable meanwhile, and keeps its change.
    fn restored(&self, change: &Change) -> Option<String> {
        let now = self.host.environment_variable(VARIABLE)?;
        if now == change.after {
            return change.before.clone();
        }
        let kept = split_paths(&now).filter(|entry| !self.modules.folders.contains(entry));
        Some(kept.map(|entry| entry.display().to_string()).collect::<Vec<_>>().join(SEPARATOR))
    }
}

impl Drop for ModulePath<'_> {
    // The command already has its outcome. After Ctrl+C no script runs, so nothing is unloaded.
    fn drop(&mut self) {
        let Some(change) = &self.change else { return };
        _ = change.loaded.unload_others_in(self.host, &self.modules.folders);
        _ = self.host.set_environment_variable(VARIABLE, self.restored(change).as_deref());
    }
}
