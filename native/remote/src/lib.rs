//! The machines that resources are applied to, and the ways to reach them.
//!
//! | Module | Job |
//! |---|---|
//! | `machine` | The operations that a run asks of a [`Machine`], and each kind of machine |
//! | `state` | Keeps a node's lock and files on a machine |
//! | `connections` | Calls Target actions, keeps their sessions for a file, and waits for restarts |
//! | `account` | The account of `PsDscRunAsCredential`, and the script that becomes it |
//! | `ssh`, `child` | The command that starts a program on an SSH or a Process target |
//! | `refusal`, `advice` | Why it did not start, and the way out |
//! | `server` | Starts the resource server on a target, and talks to it |
//! | `session` | Opens a PowerShell session through `ssh`, or with a child process |
//! | `channel` | Carries requests through a session, whoever opened it |
//! | `modules` | Ships the runner's modules through a channel |

mod account;
mod advice;
mod channel;
mod child;
mod connections;
mod failure;
mod machine;
mod modules;
mod refusal;
mod server;
mod session;
mod ssh;
mod state;

pub use account::Account;
pub use connections::{Connection, Connections, Detour, EngineName, FarEnd, check_target_action};
pub use machine::{
    DscInvocation, Import, Machine, MethodCall, Requirements, ResourceRuntime, ThisMachine,
    WindowsPowerShell,
};
pub use modules::{Catalogue, Shipment};
pub use pipeline_state::{FileKind, Locking, NodeFolder, NodeState, StoredFile};
pub use state::{NodeStore, StateFolder};
