//! `-DetailedExitCode`, as the process that ran the command ends with it.

use crate::estate;

#[test]
fn the_exit_code_tells_clean_from_drift_changes_errors_and_a_restart() {
    let sandbox = estate(&["a"], "resources: [{ type: T/A, name: a, properties: {} }]");
    for (parameters, expected) in [
        ("-EngineAction { @{ InDesiredState = $true } }", 0),
        ("-EngineAction { @{ InDesiredState = $false } }", 2),
        ("-EngineAction { @{ InDesiredState = $false } } -Mode Set", 2),
        ("-EngineAction { throw 'no' }", 1),
        ("-Node nobody", 1),
        ("-EngineAction { @{ InDesiredState = $false; RebootRequired = $true } } -Mode Set", 3),
        ("-EngineAction { @{ InDesiredState = $true } }", 3),
        ("-EngineAction { @{ InDesiredState = $true } } -RunnerSettings @{ Reboot = 'Ignore' }", 0),
        ("-EngineAction { throw 'no' }", 1),
    ] {
        let script = format!(
            "try {{ Invoke-DscRunner -ConfigurationSourcePath estate -DetailedExitCode {parameters} }} catch {{ }}"
        );
        let ended = sandbox.pwsh().args(["-Command", &script]).output().unwrap();
        assert_eq!(ended.status.code(), Some(expected), "{parameters}");
    }
}
