//! Runs the built module in real PowerShell, for the test suites.

mod optional;
mod sandbox;

use std::path::{Path, PathBuf};

pub use optional::{optional_module, optional_program, skip};
pub use sandbox::{Outcome, Sandbox};

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("tests/support has a root")
}

/// The folder that `build.ps1 Build` leaves the module in.
pub fn built_module() -> PathBuf {
    let module = repository().join("output").join("Dsc.PipelineRunner");
    assert!(module.is_dir(), "the module is not built: run ./build.sh Build");
    module
}

pub fn pwsh() -> PathBuf {
    which::which("pwsh").expect("pwsh is not on PATH: run the tests with ./build.sh Test")
}
