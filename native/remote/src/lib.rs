//! The machines that resources are applied to, and the ways to reach them.
//!
//! | Module | Job |
//! |---|---|
//! | `machine` | The operations that a run asks of a [`Machine`], and each kind of machine |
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

pub use connections::{Connection, Connections, EngineName, check_target_action};
pub use machine::{
    DscInvocation, Import, Machine, MethodCall, Requirements, ResourceRuntime, StateFolder,
    ThisMachine,
};
pub use modules::{Catalogue, Shipment};
