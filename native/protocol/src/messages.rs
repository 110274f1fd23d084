//! The requests, and the reply to each. None has `Debug`, since a call holds secrets.

use std::path::PathBuf;

use pipeline_model::{Fault, Text};
use pipeline_resources::Call;
use pipeline_state::{FileKind, Locking, NodeFolder};
use serde::{Deserialize, Serialize};

/// Each says what its reply holds.
#[derive(Serialize, Deserialize)]
pub enum Request<'a> {
    /// Nothing.
    Ping,
    /// The facts, under their names.
    Facts,
    /// Text that differs from one boot to the next.
    Boot,
    /// The reason, if the machine refuses to restart.
    Restart,
    /// `folder` stands in for the machine's own places.
    State { folder: Option<PathBuf>, request: StateRequest },
    /// Its `Answers`. The files with the hashes `coming` follow the request, in that order.
    Call { call: Box<Call<'a>>, coming: Vec<String> },
}

#[derive(Serialize, Deserialize)]
pub enum StateRequest {
    /// The `NodeState`.
    Read(NodeFolder),
    /// Whether the server now has the lock. It keeps it until it is told otherwise, or ends.
    Lock(NodeFolder, Locking),
    Unlock,
    /// The paths of these names and texts.
    Write(NodeFolder, FileKind, Vec<(String, String)>),
    Remove(Vec<Text>),
}

#[derive(Serialize, Deserialize)]
pub enum Reply<T> {
    Done(T),
    Failed(Fault),
    /// A Set needs the file with this hash too. The reply comes after it.
    Send(String),
}
