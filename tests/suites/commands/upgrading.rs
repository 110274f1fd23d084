//! What release 2.0.0 left behind: two nodes, each with two restarts that failed, and that run's report.

use pipeline_test_support::Sandbox;
use serde_json::json;

/// `$failing` names the resource type whose Set fails.
const PRELUDE: &str = "$sets = [Collections.Generic.List[string]]::new()
    $run = @{ ConfigurationDirectory = 'nodes'; ErrorAction = 'Ignore'; EngineAction = {
        if ($args[0].Method -eq 'Set') { $sets.Add($args[0].Name); if ($args[0].Name -eq $failing) { throw 'no' } }
        @{ InDesiredState = $true }
    } }
    function Measure-Record([string] $Name) { @(Get-ChildItem .state -Recurse -File).Where({ $_.FullName -match $Name }).Count }";

fn released() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy("tests/fixtures/released-2.0.0", "");
    std::fs::rename(sandbox.path("state"), sandbox.path(".state")).unwrap();
    // A checkout may be open to its group, which the folder that the release made was not.
    #[cfg(unix)]
    std::fs::set_permissions(
        sandbox.path(".state/notifications"),
        std::os::unix::fs::PermissionsExt::from_mode(0o700),
    )
    .unwrap();
    sandbox
}

#[test]
fn its_notifications_are_drift_and_are_migrated_and_delivered_here_and_on_a_target() {
    for target in ["Local", "Process"] {
        let seen = released().json(&format!(
            "{PRELUDE}
            $run.RunnerSettings = @{{ Target = '{target}' }}
            (Invoke-DscRunner @run).FailCount
            $failing = 'Service'
            $null = Invoke-DscRunner @run -Mode Set -Node web
            (Measure-Record notifications), (Measure-Record notified-)
            $failing = $sets.Clear()
            (Invoke-DscRunner @run -Mode Set).Status, $sets.Count, (Measure-Record notifi)"
        ));
        assert_eq!(seen, json!([4, 2, 2, "Completed", 4, 0]), "{target}");
    }
}

#[test]
fn its_report_is_retried_only_with_its_filters() {
    let seen = released().json(&format!(
        "{PRELUDE}
        try {{ Invoke-DscRunner @run -Mode Set -RetryFrom reports }} catch {{ $_.Exception.Message }}
        Invoke-DscRunner @run -Mode Set -RetryFrom reports -SkipTag migrate | ForEach-Object {{ $_.Status, $_.ChangeCount }}"
    ));
    let refusal =
        "The run of -RetryFrom had -SkipTag migrate, which its report is too old to pass on.";
    assert_eq!(seen, json!([refusal, "PartialSuccess", 4]));
}
