//! The nodes' state on the runner's own machine.

use std::cell::Cell;
use std::fs::File;
use std::path::PathBuf;

use pipeline_model::{Host, Result, Text};
use pipeline_state::{FileKind, Locking, NodeFolder, NodeState, Places, VARIABLE};

use super::NodeStore;

#[derive(Default)]
pub struct StateFolder {
    /// That of a Pester test, so that no test inherits another's notification. The variable wins over it.
    of_test: Option<PathBuf>,
    held: Cell<Option<File>>,
}

impl StateFolder {
    pub fn new(of_test: Option<PathBuf>) -> Self {
        Self { of_test, held: Cell::default() }
    }

    /// The folder that stands in for the machine's own places, if one does.
    pub(crate) fn named(&self, host: &dyn Host) -> Result<Option<PathBuf>> {
        let named = host.environment_setting(VARIABLE).map(|path| host.resolve_path(path.trim()));
        Ok(named.transpose()?.or_else(|| self.of_test.clone()))
    }

    fn places(&self, host: &dyn Host) -> Result<Places> {
        let account = whoami::fallible::username().unwrap_or_default();
        Ok(Places::new(self.named(host)?, account, &|name| host.environment_variable(name)))
    }
}

impl NodeStore for StateFolder {
    fn session_id(&self) -> Option<&Text> {
        None
    }

    fn read(&self, host: &dyn Host, node: &NodeFolder) -> Result<NodeState> {
        self.places(host)?.read(node)
    }

    fn lock(&self, host: &dyn Host, node: &NodeFolder, how: Locking) -> Result<bool> {
        let held = self.places(host)?.lock(node, how)?;
        let is_held = held.is_some();
        self.held.set(held);
        Ok(is_held)
    }

    fn unlock(&self, _: &dyn Host) {
        self.held.take();
    }

    fn write(
        &self,
        host: &dyn Host,
        node: &NodeFolder,
        kind: FileKind,
        files: &[(String, String)],
    ) -> Result<Vec<Text>> {
        self.places(host)?.write(node, kind, files)
    }

    fn remove(&self, _: &dyn Host, paths: &[Text]) -> Result<()> {
        pipeline_state::remove(paths)
    }
}
