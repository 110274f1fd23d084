//! A node's state on the machine that this code runs on: a lock, and a few small files.
//! `Private/Remote/Use-NodeState.ps1` keeps it alike where only PowerShell runs.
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
mod lock;
mod places;

use std::fmt;
use std::time::SystemTime;

use pipeline_model::{Category, Diagnostic, Text, caseless};
pub use places::{Places, remove};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// Names a folder that stands in for the machine's own places.
pub const VARIABLE: &str = "PIPELINERUNNER_STATE_DIRECTORY";

/// A node's name in a form that any system takes for a file's.
#[derive(Clone, Serialize, Deserialize)]
pub struct NodeFolder(String);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Locking {
    /// Only if no process has the lock.
    Take,
    /// Beside another process of the same run, which has it.
    Join,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FileKind {
    /// For other runs to read, whichever account they use.
    Stamp,
    /// It is on the disk before the change that it announces begins. On Windows, where any account could
    /// add to the shared folder, it lies in the account's own profile.
    Notification,
}

#[derive(Serialize, Deserialize)]
pub struct NodeState {
    /// By the machine's own clock.
    pub now: SystemTime,
    /// Those of every account, and all the notifications that the account has from a release before 4.0.
    pub files: Vec<StoredFile>,
}

#[derive(Serialize, Deserialize)]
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

impl fmt::Display for NodeFolder {
    fn fmt(&self, to: &mut fmt::Formatter<'_>) -> fmt::Result {
        to.write_str(&self.0)
    }
}

impl StoredFile {
    pub fn name(&self) -> &str {
        self.path.rsplit(['/', '\\']).next().unwrap_or_default()
    }
}

/// The error for a state that cannot be read or written.
pub fn unusable(message: &str) -> Diagnostic {
    Diagnostic::error("StateDirectoryUnusable", message)
        .category(Category::WriteError)
        .help(format!("{VARIABLE} on that machine can name another folder, on a local disk."))
}
