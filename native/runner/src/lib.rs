//! The commands, and the lifecycle of a run, a file and a resource.
//!
//! `run` takes the nine steps of a run, `file` the stages of one file and `resource` the steps of
//! one resource. `configuration` is what a file declares, which `check` and `plan` read as well.

mod check;
mod commands;
mod configuration;
mod estate;
mod file;
mod internal_error;
mod plan;
mod resource;
mod rules;
mod run;
mod runner;
mod settings;

pub use commands::run_command;
pub use internal_error::{catch_internal_error, internal_error};
