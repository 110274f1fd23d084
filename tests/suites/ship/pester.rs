//! The suite in `tests/pester`, which uses the module as its users' own tests do.

use pipeline_test_support::{Sandbox, optional_module, repository};

use crate::succeeded;

/// Runs the test files that match `pattern`, in a process that can find only `modules`.
fn run_pester(modules: &[&str], pattern: &str) {
    let mut sandbox = Sandbox::new();
    for name in modules {
        let Some(folder) = optional_module(name) else { return };
        sandbox.copy(folder, &format!("Modules/{name}"));
    }
    sandbox.set_env("PSModulePath", sandbox.path("Modules"));
    // Each test then has a state of its own.
    sandbox.set_env("PIPELINERUNNER_STATE_DIRECTORY", "");
    sandbox.set_env("TEST_FOLDER", repository().join("tests/pester"));
    succeeded(sandbox.run_bare(&format!(
        "$ErrorActionPreference = 'Stop'
         Import-Module Pester -MinimumVersion 5.0
         $files = Get-ChildItem -LiteralPath $env:TEST_FOLDER -Filter {pattern}
         $run = Invoke-Pester $files.FullName -Output Detailed -PassThru
         exit ($run.Result -eq 'Passed' -and $run.PassedCount ? 0 : 1)"
    )));
}

#[test]
fn the_pester_suite_passes() {
    run_pester(&["Pester"], "*.Tests.ps1");
}

#[test]
fn the_real_invoke_dsc_resource_can_be_mocked_too() {
    run_pester(&["Pester", "PSDesiredStateConfiguration"], "DscV2.Tests.ps1");
}
