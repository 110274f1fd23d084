//! Results, reports and exit codes, through the built module.

mod ci_systems;
mod estate;
mod files;
mod results;
mod webhook;
