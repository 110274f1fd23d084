//! The machines that resources are applied to, and the ways to reach them.
//!
//! | Module | Job |
//! |---|---|
//! | `machine` | The operations that a run asks of a [`Machine`], and each kind of machine |
//! | `state` | Keeps a node's lock and files on a machine |
//! | `connections` | Calls Target actions, keeps their sessions for a file, and waits for restarts |
//! | `session` | Opens a session through `ssh`, or with a child process |
//! | `channel` | Carries requests through a session, whoever opened it |
//! | `modules` | Ships the runner's modules through a channel |

mod channel;
mod connections;
mod failure;
mod machine;
mod modules;
mod session;
mod state;

pub use connections::{Connection, Connections, EngineName, check_target_action};
pub use machine::{
    DscInvocation, Import, Machine, MethodCall, Requirements, ResourceRuntime, ThisMachine,
};
pub use modules::{Catalogue, Shipment};
pub use state::{FileKind, Locking, NodeFolder, NodeState, NodeStore, StateFolder, StoredFile};
