//! The runner's side of the resource server.
//!
//! | Module | Job |
//! |---|---|
//! | `builds` | Finds the package's build for a target |
//! | `reaching`, `starting` | Has a shell on a Linux target start it, with `start.sh` |
//! | `program` | Carries frames through the `ssh` or the child that leads to it |
//! | `relay` | Carries them through a PowerShell session, for any other target |
//! | `exchange` | Makes a request, whatever carries it |

mod builds;
mod exchange;
mod program;
mod reaching;
mod relay;
mod starting;

pub(crate) use builds::Builds;
pub(crate) use exchange::Carrier;
pub(crate) use program::ServerProgram;
pub(crate) use reaching::{start_as_child, start_over_ssh};
pub(crate) use relay::Relay;
