//! Direct against the real `Invoke-DscResource`.

use pipeline_test_support::{optional_module, skip};
use serde_json::json;

use super::{resource, run, sandbox, with, write_file};

/// Runs the file in Test, Set and Test mode, and notes every `Raw` and what is then on disk.
const PLAY: &str = r"
function Invoke-Play([string] $Engine) {
    $null = New-Item state -ItemType Directory
    foreach ($mode in 'Test', 'Set', 'Test') {
        $global:Seen = [ordered] @{}
        $settings = @{ AllowExecutionScripts = $true; Reboot = 'Ignore' }
        $report = Invoke-File node @{ Engine = $Engine; Mode = $mode; RunnerSettings = $settings }
        @{
            Thrown   = $report.Thrown
            Statuses = @($report.Results.Values -replace ' .*')
            Raw      = $global:Seen
            Disk     = @(Get-ChildItem state -Recurse -File | Sort-Object FullName | Get-Content)
        }
    }
    Remove-Item state -Recurse
}
try { $null = Get-DscResource -Name Note -Module AcmeScript } catch { return }
@{ DscV2 = @(Invoke-Play DscV2); Direct = @(Invoke-Play Direct) }";

#[test]
fn verdicts_changes_and_raw_are_those_of_invoke_dsc_resource() {
    if optional_module("PSDesiredStateConfiguration").is_none() {
        return;
    }
    let sandbox = sandbox();
    let path = |name: &str| sandbox.path("state").join(name);
    let typed = json!({ "Path": path("typed"), "Codes": [0, 1641], "States": "Absent", "Bindings": [{ "Port": 443 }] });
    let reboot = json!({ "Path": path("reboot"), "Content": "b", "Mode": "Reboot" });
    let reboots = "(result).Raw.InDesiredState -is [bool] -or (result).Raw.RebootRequired";
    let collect =
        "foreach ($name in 'folder', 'typed', 'note') { $global:Seen[$name] = reference $name }";
    write_file(
        &sandbox,
        "node",
        &[
            resource("folder", "Acme/Folder", json!({ "Path": path("site"), "Note": "Größe" })),
            resource("absent", "Acme/Folder", json!({ "Path": path("none"), "Ensure": "Absent" })),
            resource("typed", "Acme/Typed", typed),
            resource("throws", "Acme/Moody", json!({ "Mood": "Throw" })),
            resource("note", "AcmeScript/Note", json!({ "Path": path("note"), "Content": "a" })),
            with(resource("reboot", "AcmeScript/Note", reboot), "postCondition", reboots),
            with(
                resource("last", "Acme/Moody", json!({ "Mood": "Talk" })),
                "preExecutionScript",
                collect,
            ),
        ],
    );

    let plays = run(&sandbox, PLAY);

    if plays.is_null() {
        return skip("Get-DscResource cannot load on this machine");
    }
    assert_eq!(plays["Direct"], plays["DscV2"], "{plays:#}");
    let after_set = &plays["Direct"][1];
    assert_eq!(
        after_set["Statuses"],
        json!(["OK", "OK", "OK", "FAIL", "OK", "OK", "OK"]),
        "{plays:#}"
    );
    assert_eq!(after_set["Raw"]["folder"]["Length"], 5);
}
