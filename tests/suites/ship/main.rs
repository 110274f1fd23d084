//! What users are handed: the example, help, schemas, the package and the Pester suite.

mod demo;
mod help;
mod install;
mod manual;
mod pester;
mod reviewing;
mod scaffold;
mod scaffold_pipelines;
mod schemas;
mod summary;
mod workflow;

use std::path::{Path, PathBuf};

use pipeline_test_support::{Outcome, Sandbox};

/// Returns the output of a process that must have succeeded.
#[track_caller]
fn succeeded(outcome: Outcome) -> String {
    assert_eq!(outcome.exit_code, Some(0), "{}\n{}", outcome.stdout, outcome.stderr);
    outcome.stdout
}

/// Copies what is committed of `examples`, without what running it by hand leaves there.
fn copy_examples(sandbox: &Sandbox, to: &str) {
    sandbox.copy("examples/estate", &format!("{to}/estate"));
    let script = pipeline_test_support::repository().join("examples/Invoke-Demo.ps1");
    sandbox.write(&format!("{to}/Invoke-Demo.ps1"), std::fs::read(script).unwrap());
}

/// The files below `root`, relative to it and in name order.
fn files_below(root: &Path) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(root).sort_by_file_name().into_iter().map(Result::unwrap);
    let files = entries.filter(|entry| entry.file_type().is_file());
    files.map(|file| file.path().strip_prefix(root).unwrap().to_owned()).collect()
}
