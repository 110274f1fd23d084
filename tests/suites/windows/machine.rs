//! Tests that change the machine, and so run only on one that is thrown away, as a Wine prefix is.

use pipeline_test_support::{Outcome, Sandbox, optional_module, repository, skip};
use serde_json::json;

fn is_disposable() -> bool {
    let is_set = std::env::var_os("PIPELINERUNNER_TEST_DISPOSABLE").is_some();
    if !is_set {
        skip("PIPELINERUNNER_TEST_DISPOSABLE does not allow changes to this machine");
    }
    is_set
}

#[test]
fn the_real_registry_and_environment_resources_set_test_and_drift() {
    if !is_disposable() || optional_module("PSDscResources").is_none() {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write(
        "node.yml",
        r"variables: { Key: 'HKLM:\SOFTWARE\PipelineRunnerTest' }
resources:
  - { type: PSDscResources/Registry, name: text, properties: { Key: $Key, ValueName: Team, ValueData: Größe, Force: true } }
  - { type: PSDscResources/Registry, name: number, properties: { Key: $Key, ValueName: Port, ValueData: 8443, ValueType: DWord, Force: true } }
  - { type: PSDscResources/Registry, name: list, properties: { Key: $Key, ValueName: Hosts, ValueData: [a, b], ValueType: MultiString, Force: true } }
  - { type: PSDscResources/Environment, name: variable, properties: { Name: PipelineRunnerTest, Value: Oslo, Target: Machine } }",
    );
    let seen = sandbox.json(
        r#"$key = 'HKLM:\SOFTWARE\PipelineRunnerTest'
        $variables = 'HKLM:\SYSTEM\CurrentControlSet\Control\Session Manager\Environment'
        function Get-Drift([string] $Mode) {
            $results = (Start-DscRunner node.yml -Mode $Mode -Engine Direct 6>$null).Results
            $results.ForEach({ "$($_.Status)$($_.Drifted ? ' drifted' : '')" }) -join ', '
        }
        try {
            Get-Drift Test
            Get-Drift Set
            $values = Get-ItemProperty $key
            "$($values.Team) $($values.Port + 1) $($values.Hosts -join '+') $((Get-ItemProperty $variables).PipelineRunnerTest)"
            Get-Drift Test
            Set-ItemProperty $key Port 80
            Set-ItemProperty $variables PipelineRunnerTest Bergen
            Get-Drift Test
        }
        finally {
            Remove-Item $key -ErrorAction Ignore
            Remove-ItemProperty $variables PipelineRunnerTest -ErrorAction Ignore
        }"#,
    );
    let expected = [
        "FAIL drifted, FAIL drifted, FAIL drifted, FAIL drifted",
        "OK drifted, OK drifted, OK drifted, OK drifted",
        "Größe 8444 a+b Oslo",
        "OK, OK, OK, OK",
        "OK, FAIL drifted, OK, FAIL drifted",
    ];
    assert_eq!(seen, json!(expected));
}

#[test]
fn the_package_installs_and_runs_the_example() {
    if !is_disposable() {
        return;
    }
    let mut sandbox = Sandbox::new();
    // In the user's own folder, the tests that run beside this one would find it before the built module.
    let modules = sandbox.path("Installed");
    std::fs::create_dir(&modules).unwrap();
    sandbox.set_env("PSModulePath", modules);
    sandbox.set_env("REPOSITORY", repository());
    let succeeded = |outcome: Outcome| {
        assert_eq!(outcome.exit_code, Some(0), "{}\n{}", outcome.stdout, outcome.stderr);
        outcome.stdout
    };
    succeeded(sandbox.run_bare(
        r#"$ErrorActionPreference = 'Stop'
        & "$env:REPOSITORY\build\New-Package.ps1" -Destination feed -Runtime win-x64
        Get-PSResourceRepository | Unregister-PSResourceRepository
        Register-PSResourceRepository -Name PipelineRunnerTest -Uri (Convert-Path feed) -Trusted
        Save-PSResource Dsc.PipelineRunner -Repository PipelineRunnerTest -Path Installed"#,
    ));
    let console = succeeded(sandbox.run_bare(
        r#"& "$env:REPOSITORY\examples\Invoke-Demo.ps1" -Module Dsc.PipelineRunner -ScratchPath demo
        (Get-Module Dsc.PipelineRunner).ModuleBase"#,
    ));
    assert!(console.contains("3 of 3: Test is clean"), "{console}");
    let installed = console.lines().last().unwrap();
    assert!(installed.contains(r"\Installed\Dsc.PipelineRunner\"), "{installed}");
}
