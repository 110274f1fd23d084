//! A node's state on a machine: a lock, and a few small files.
//!
//! ```text
//! /var/tmp/dsc-pipelinerunner-locks/<node>.gate, <node>.lock    any account may create and lock these
//! /var/tmp/dsc-pipelinerunner.<account>/<node>/*.json           any account may read, and one write
//! ```
//!
//! Each process that works on the node has a shared lock on `<node>.lock`, so the node stays locked until
//! the last of them has ended. To take the node is to find that file free, with `<node>.gate` held meanwhile.

#[cfg_attr(unix, path = "access/unix.rs")]
#[cfg_attr(windows, path = "access/windows.rs")]
mod access;
mod folder;
mod lock;
mod session;

use std::time::SystemTime;

pub use folder::StateFolder;
use pipeline_model::{Category, Diagnostic, Host, Result, Text, caseless};
pub(crate) use session::SessionStore;
use sha2::{Digest, Sha256};

const VARIABLE: &str = "PIPELINERUNNER_STATE_DIRECTORY";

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

/// A node's name in a form that any system takes for a file's.
pub struct NodeFolder(String);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Locking {
    /// Only if no process has the lock.
    Take,
    /// Beside another process of the same run, which has it.
    Join,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// For other runs to read, whichever account they use.
    Stamp,
    /// It is on the disk before the change that it announces begins. On Windows, where any account could
    /// add to the shared folder, it lies in the account's own profile.
    Notification,
}

pub struct NodeState {
    /// By the machine's own clock.
    pub now: SystemTime,
    /// Those of every account, and all the notifications that the account has from a release before 4.0.
    pub files: Vec<StoredFile>,
}

pub struct StoredFile {
    pub path: Text,
    pub text: String,
    /// Whether only this account, or the one that has become root through sudo, can have written it.
    pub is_trusted: bool,
}

impl NodeFolder {
    pub fn of(node: &str) -> Self {
        let name = caseless::fold(node);
        let readable = name.replace(|it: char| !it.is_ascii_alphanumeric(), "_").to_lowercase();
        Self(format!("{readable:.64}-{:.8x}", Sha256::digest(name)))
    }
}

impl StoredFile {
    pub fn name(&self) -> &str {
        self.path.rsplit(['/', '\\']).next().unwrap_or_default()
    }
}

fn unusable(message: &str) -> Diagnostic {
    Diagnostic::error("StateDirectoryUnusable", message)
        .category(Category::WriteError)
        .help(format!("{VARIABLE} on that machine can name another folder, on a local disk."))
}
