//! A node's state where a resource server runs, which holds the lock.

use std::path::PathBuf;
use std::rc::Rc;

use pipeline_model::{Host, Result, Text};
use pipeline_protocol::{Request, StateRequest};
use pipeline_state::{FileKind, Locking, NodeFolder, NodeState};
use serde::de::DeserializeOwned;

use super::NodeStore;
use crate::server::{Carrier, ServerProgram};

pub(crate) struct ServerStore {
    pub server: Rc<ServerProgram>,
    /// The runner's, for a child of its own: `sudo` would drop the variable that names it.
    pub folder: Option<PathBuf>,
}

impl NodeStore for ServerStore {
    fn session_id(&self) -> Option<&Text> {
        Some(self.server.id())
    }

    fn is_alive(&self, host: &dyn Host) -> bool {
        self.server.ask::<()>(host, &Request::Ping, None).is_ok()
    }

    fn read(&self, host: &dyn Host, node: &NodeFolder) -> Result<NodeState> {
        self.ask(host, StateRequest::Read(node.clone()))
    }

    fn lock(&self, host: &dyn Host, node: &NodeFolder, how: Locking) -> Result<bool> {
        self.ask(host, StateRequest::Lock(node.clone(), how))
    }

    /// Where this fails, the end of the server frees the lock.
    fn unlock(&self, host: &dyn Host) {
        _ = self.ask::<()>(host, StateRequest::Unlock);
    }

    fn write(
        &self,
        host: &dyn Host,
        node: &NodeFolder,
        kind: FileKind,
        files: &[(String, String)],
    ) -> Result<Vec<Text>> {
        self.ask(host, StateRequest::Write(node.clone(), kind, files.to_vec()))
    }

    fn remove(&self, host: &dyn Host, paths: &[Text]) -> Result<()> {
        self.ask(host, StateRequest::Remove(paths.to_vec()))
    }
}

impl ServerStore {
    fn ask<T: DeserializeOwned>(&self, host: &dyn Host, request: StateRequest) -> Result<T> {
        self.server.ask(host, &Request::State { folder: self.folder.clone(), request }, None)
    }
}
