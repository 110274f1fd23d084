//! A node's state on a machine, which [`pipeline_state`] describes, through each way to reach one.

mod folder;
mod server;
mod session;

pub use folder::StateFolder;
use pipeline_model::{Host, Result, Text};
use pipeline_state::{FileKind, Locking, NodeFolder, NodeState};
pub(crate) use server::ServerStore;
pub(crate) use session::SessionStore;

/// Keeps files and a lock. What they mean is for its caller to say.
pub trait NodeStore {
    /// Tells one far side from another, even on the same computer. `None` for the runner's own.
    fn session_id(&self) -> Option<&Text>;

    /// Whether its process still answers. A session that has died while idle goes on looking open.
    fn is_alive(&self, _host: &dyn Host) -> bool {
        true
    }

    /// It changes nothing, and never waits.
    fn read(&self, host: &dyn Host, node: &NodeFolder) -> Result<NodeState>;

    /// False when others are in the way. The lock ends with [`unlock`](Self::unlock), or with the process.
    fn lock(&self, host: &dyn Host, node: &NodeFolder, how: Locking) -> Result<bool>;

    fn unlock(&self, host: &dyn Host);

    /// Writes each name's text whole, and returns the paths.
    fn write(
        &self,
        host: &dyn Host,
        node: &NodeFolder,
        kind: FileKind,
        files: &[(String, String)],
    ) -> Result<Vec<Text>>;

    /// A file that is gone already is no error.
    fn remove(&self, host: &dyn Host, paths: &[Text]) -> Result<()>;
}
