//! Runs the built module in real PowerShell, for the test suites.

pub mod manual;
mod optional;
mod sandbox;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

pub use optional::{is_wine, optional_module, optional_program, skip, skip_test};
pub use sandbox::{Outcome, Sandbox};

pub fn repository() -> &'static Path {
    // Under Wine, a path from the build has no drive yet.
    static SUPPORT: LazyLock<PathBuf> =
        LazyLock::new(|| std::path::absolute(env!("CARGO_MANIFEST_DIR")).unwrap());
    SUPPORT.ancestors().nth(2).expect("tests/support has a root")
}

/// The folder that `build.ps1 Build` leaves the module in.
pub fn built_module() -> PathBuf {
    let module = repository().join("output").join("Dsc.PipelineRunner");
    assert!(module.is_dir(), "the module is not built: run ./build.sh Build");
    module
}

/// The one account that a test can run a resource as, without a right to be another.
pub fn own_account() -> String {
    whoami::username()
}

pub fn pwsh() -> PathBuf {
    which::which("pwsh").expect("pwsh is not on PATH: run the tests with ./build.sh Test")
}
