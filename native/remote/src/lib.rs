//! Reaching another PowerShell.
//!
//! | Module | Job |
//! |---|---|
//! | `session` | Opens a session through `ssh`, or with a child process |
//! | `channel` | Runs the module's scripts in a session, whoever opened it |
//! | `modules` | Pins resource modules, and ships them through a channel |

mod channel;
mod failure;
mod modules;
mod session;

pub use channel::{Channel, SessionChannel};
pub use modules::{Catalogue, ModuleSettings, Shipment, Shipper, is_module_name};
pub use session::{Server, Session, Ssh, start_process};
