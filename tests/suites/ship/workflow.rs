//! The GitHub Actions workflows.

use std::process::Command;

use pipeline_test_support::{Outcome, optional_program, repository};
use serde_json::Value;

use crate::succeeded;

const WORKFLOW: &str = ".github/workflows/build.yml";

#[test]
fn actionlint_accepts_the_workflow() {
    let Some(actionlint) = optional_program("actionlint") else { return };
    succeeded(Outcome::of(Command::new(actionlint).arg(WORKFLOW).current_dir(repository())));
}

#[test]
fn the_package_demands_every_runtime_that_is_built() {
    let text = std::fs::read_to_string(repository().join(WORKFLOW)).unwrap();
    let workflow: Value = serde_yaml::from_str(&text).unwrap();
    let builds = workflow["jobs"]["test"]["strategy"]["matrix"]["include"].as_array().unwrap();
    let runtimes: Vec<_> = builds.iter().filter_map(|build| build["runtime"].as_str()).collect();
    assert!(text.contains(&format!("New-Package.ps1 -Runtime {}\n", runtimes.join(", "))));
}
