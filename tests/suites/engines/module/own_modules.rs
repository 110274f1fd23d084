//! A repository's own modules, under the real `Invoke-DscResource`.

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

#[test]
fn two_repositories_in_one_session_each_run_their_own_copy() {
    if optional_module("PSDesiredStateConfiguration").is_none() {
        return;
    }
    let sandbox = Sandbox::new();
    let voice =
        json!({ "type": "Own/Voice", "name": "v", "properties": { "Path": sandbox.path("said") } });
    for name in ["first", "second"] {
        let write = |path: &str, text: &str| sandbox.write(&format!("{name}/{path}"), text);
        write("Datum.yml", DEFINITION);
        write("Projects/Live/web.yml", &json!({ "resources": [voice] }).to_string());
        write("Modules/Own/Own.psd1", MANIFEST);
        write("Modules/Own/Own.psm1", &CODE.replace("WORD", name));
    }

    let statuses = sandbox
        .json("'first', 'second' | ForEach-Object { (Invoke-DscRunner -ConfigurationSourcePath $_).Status }");

    assert_eq!(statuses, json!(["Completed", "Completed"]));
    assert_eq!(sandbox.read("said"), "first second ");
}
