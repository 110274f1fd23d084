//! Result objects and their views, and reporters written in PowerShell.

use pipeline_test_support::Sandbox;
use serde_json::json;

use crate::estate::estate;

#[test]
fn results_have_the_documented_fields_and_survive_a_merge() {
    let seen = estate(443, "{}").json(
        "$run = Invoke-DscRunner -ConfigurationSourcePath .
        $record = $run.FailedResources[0]
        $run, $run.Configurations[0], $record, $record.Differences[0] | ForEach-Object { \"$($_.PSObject.Properties.Name)\" }
        $own = [pscustomobject] @{ PassCount = 2; Team = 'web' }
        $merged = Merge-DscRunnerResult ($run.Configurations + $null + $own) . -Html
        $merged.PassCount
        $run.Configurations[0].StartedAt.Kind
        [object]::ReferenceEquals($merged.Configurations[2], $run.Configurations[2])
        $written = Get-Content report.json | ConvertFrom-Json
        $written.Configurations[-1].Team
        $written.FailedResources.Differences
        Test-Path report.html",
    );
    let expected = json!([
        "Status TotalConfigurations TotalResources PassCount FailCount SkipCount DurationSeconds ErrorMessage ChangeCount NotRun Mode StartedAt Commit Repository Filter Partial FailedResources Configurations",
        "ConfigurationFile NodeName Status TotalResources PassCount FailCount SkipCount DurationSeconds ErrorMessage Outcome ChangeCount NotRun RestartDue Mode StartedAt Commit Fingerprint FailedResources Results",
        "NodeName ResourceType InstanceName ConfigurationFile Status DurationMs ErrorMessage Target ComputerName RebootRequired Drifted SetInvoked Differences Outcome Restarted Attempts AwaitsRestart",
        "Property Desired Actual Diff",
        6,
        "Utc",
        true,
        "web",
        { "Property": "Port", "Desired": 443, "Actual": 80, "Diff": null },
        true,
    ]);
    assert_eq!(seen, expected);
}

#[test]
fn every_view_fits_80_columns_and_gives_no_ci_command() {
    let sandbox = estate(443, "{}");
    let error = "::error::x ##vso[task.complete] ".repeat(6);
    let resource =
        format!("{{ name: '##[error]', type: Acme/Site, properties: {{ Error: '{error}' }} }}");
    sandbox.write("Projects/Prod/web5.yml", format!("resources: [{resource}]"));
    let views = sandbox.json(
        "$null = Invoke-DscRunner -ConfigurationSourcePath . -ReportPath before -Node web1
        $run = Invoke-DscRunner -ConfigurationSourcePath . -ReportPath after 2>$null
        $run | Out-String -Width 500
        $run.Configurations | Out-String -Width 500
        $run.FailedResources | Out-String -Width 500
        $run.FailedResources.Differences | Out-String -Width 500
        Compare-DscRunnerResult before after 3>$null | Out-String -Width 500",
    );
    let views: Vec<String> = serde_json::from_value(views).unwrap();
    for (view, part) in views.iter().zip([
        "web3 DRIFT Acme/Site/Shop Port: desired 443, actual 80",
        "Drifted web3 0 0 1 0",
        "Drifted web3 Acme/Site/Shop",
        "Port: desired 443, actual 80",
        r"NewlyFailing web5 Acme/Site/#\#[error] Error NewlyDrifted web3 Acme/Site/Shop Drifted",
    ]) {
        assert!(view.split_whitespace().collect::<Vec<_>>().join(" ").contains(part), "{view}");
        for line in view.lines() {
            let commands =
                line.trim().starts_with("::") || line.contains("##vso[") || line.contains("##[");
            assert!(line.chars().count() <= 80 && !commands, "{line}");
        }
    }
}

#[test]
fn scripts_and_blocks_get_events_and_documents() {
    let sandbox =
        estate(443, "{ State: Drift, Reporters: [Team], Team: { Stream: true, Room: ops } }");
    sandbox.write(
        "extensions/Actions/Report/Team.ps1",
        "param([hashtable] $Context)
        $global:calls += \"$($Context.Settings.room) $($Context.Event ?? 'File') $($Context.Document.GetType().Name)\"
        $Context.Document.Clear()
        'ignored'",
    );
    let seen = sandbox.json(
        "$global:calls = @()
        $action = { param($Context) $global:calls += $Context.Document.Results[0].State }
        @(Invoke-DscRunner -ConfigurationSourcePath . -Node web3 -ReportAction $action).Count
        $global:calls",
    );
    let state = json!({ "Desired": { "Port": 443 }, "Actual": { "Port": 80 } });
    assert_eq!(
        seen,
        json!([1, "ops Resource OrderedDictionary", "ops File OrderedDictionary", state])
    );
}

#[test]
fn real_objects_are_captured_as_plain_data() {
    let sandbox = Sandbox::new();
    sandbox.write("web.yml", "resources: [{ name: Shop, type: Acme/Site, properties: {} }]");
    sandbox.json(
        "$raw = [ordered] @{
            When = [datetime]::new(2024, 1, 2, 3, 4, 5, [DateTimeKind]::Utc); Day = [DayOfWeek]::Monday; Blob = [byte[]] (1, 2)
            Code = { 1 }; Login = [pscredential]::new('deploy', (ConvertTo-SecureString hunter2 -AsPlainText))
        }
        $raw.Loop = [Collections.ArrayList]::new()
        $null = $raw.Loop.Add($raw.Loop)
        $engine = { @{ InDesiredState = $true; Raw = $raw } }.GetNewClosure()
        Start-DscRunner web.yml -ReportPath . -EngineAction $engine -RunnerSettings @{ Report = @{ State = 'Full'; Reporters = 'Html' } }",
    );
    let document: serde_json::Value =
        serde_json::from_str(&sandbox.read("web.state.json")).unwrap();
    let expected = json!({
        "When": "2024-01-02T03:04:05.0000000Z", "Day": "Monday", "Blob": "[BINARY: 2 bytes]",
        "Code": "[SCRIPTBLOCK]", "Login": "[REDACTED]", "Loop": [[[[["[TRUNCATED: depth]"]]]]],
    });
    assert_eq!(document["Results"][0]["State"]["Actual"], expected);
    assert!(sandbox.path("report.html").exists() && !sandbox.path("report.json").exists());
}
