//! Runs child processes in PowerShell's environment, and ends them when told to.

mod command;
mod diversion;
mod environment;
mod git;
mod supervision;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

pub use command::{Command, Output};
pub use diversion::{Diversion, divert_standard_streams};
pub use environment::{Environment, find_program, find_program_in};
pub use git::git;
pub use supervision::OUTPUT_BYTES;
#[cfg(unix)]
use unix as platform;
#[cfg(windows)]
use windows as platform;
