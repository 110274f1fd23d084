//! The commands, and the lifecycle of a run, a file and a resource.

mod commands;
mod internal_error;

pub use commands::run_command;
pub use internal_error::{catch_internal_error, internal_error};
