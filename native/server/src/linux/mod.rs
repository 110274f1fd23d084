//! What the server answers for a Linux machine that has no PowerShell to ask.

mod facts;
mod names;
mod power;

use std::fs;

pub(crate) use facts::facts;
pub(crate) use names::load_no_name_service;
use pipeline_model::{Category, Diagnostic, Result};
pub(crate) use power::{boot_identity, restart};

fn read(path: &str) -> Result<String> {
    fs::read_to_string(path).map_err(|error| {
        Diagnostic::error("MachineUnreadable", format!("Could not read '{path}': {error}."))
            .category(Category::ReadError)
    })
}
