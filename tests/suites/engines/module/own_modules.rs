//! A repository's own modules, where a test needs the real `Invoke-DscResource` or real links.

use pipeline_test_support::{Sandbox, optional_module};
use serde_json::json;

const DEFINITION: &str = "
ResolutionPrecedence: ['Projects/$($Node.ProjectPresence)/$($Node.Project)']
PipelineRunnerSettings: { ConfigurationVersion: '0.6', PipelineRunnerVersion: '2.0', Engine: DscV2 }
";

const MANIFEST: &str =
    "@{ RootModule = 'Own.psm1'; ModuleVersion = '1.0'; DscResourcesToExport = 'Voice' }";

const CODE: &str = "
[DscResource()]
class Voice {
    [DscProperty(Key)] [string] $Path
    [Voice] Get() { return $this }
    [void] Set() { }
    [bool] Test() { [IO.File]::AppendAllText($this.Path, 'WORD '); return $true }
}";

const POLICY: &str = "PolicyVersion: 1
Default: Allow
Layers:
  - { Name: team, Paths: [Modules/Team*], Capabilities: { DatumScriptBlocks: false, ExecutionScripts: false } }
  - { Name: platform, Paths: ['*'] }
";

/// Its one resource adds `name` to the file `said`.
fn write_repository(sandbox: &Sandbox, name: &str) {
    let voice =
        json!({ "type": "Own/Voice", "name": "v", "properties": { "Path": sandbox.path("said") } });
    let write = |path: &str, text: &str| sandbox.write(&format!("{name}/{path}"), text);
    write("Datum.yml", DEFINITION);
    write("Projects/Live/web.yml", &json!({ "resources": [voice] }).to_string());
    write("Modules/Own/Own.psd1", MANIFEST);
    write("Modules/Own/Own.psm1", &CODE.replace("WORD", name));
}

#[test]
fn two_repositories_in_one_session_each_run_their_own_copy() {
    if optional_module("PSDesiredStateConfiguration").is_none() {
        return;
    }
    let sandbox = Sandbox::new();
    for name in ["first", "second"] {
        write_repository(&sandbox, name);
    }

    let statuses = sandbox
        .json("'first', 'second' | ForEach-Object { (Invoke-DscRunner -ConfigurationSourcePath $_).Status }");

    assert_eq!(statuses, json!(["Completed", "Completed"]));
    assert_eq!(sandbox.read("said"), "first second ");
}

#[test]
fn what_a_layer_without_code_puts_beside_the_platforms_modules_cannot_be_loaded() {
    for file in ["Team/Team.psm1", "Team.psm1"] {
        let sandbox = Sandbox::new();
        write_repository(&sandbox, "repo");
        sandbox.write("repo/Policy.yml", POLICY);
        sandbox.write(&format!("repo/Modules/{file}"), "function Get-Team { }");

        let seen = sandbox.json(
            "$look = { $global:found = @(Get-Command Get-Team -ErrorAction Ignore; Import-Module Team -PassThru -ErrorAction Ignore) }
            (Invoke-DscRunner -ConfigurationSourcePath repo -Engine Direct -ConnectAction $look 3>$null).Status
            $found.Count, @(Get-Module -All Own).Count, (Test-Path repo/Modules/Own/Own.psm1)",
        );

        assert_eq!(seen, json!(["Completed", 0, 0, true]), "{file}");
        assert_eq!(sandbox.read("said"), "repo ");
    }
}
