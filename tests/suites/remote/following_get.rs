//! A Get that travels with its Test must be the Get that would have followed.

use serde_json::{Value, json};

use crate::estate::{apply, sandbox, with};

/// Writes down each call. `Fault` is a method's name, and what it then does.
const DIARY: &str = r#"
[DscResource()]
class Diary {
    [DscProperty(Key)] [string] $Path
    [DscProperty()] [string] $Fault
    [DscProperty()] [string] $Seen

    [void] Note([string] $Method) {
        [IO.File]::AppendAllText($this.Path, "$Method ")
        if ($this.Fault -eq "$Method throws") { throw "$Method has thrown" }
        if ($this.Fault -eq "$Method hangs") { [Threading.Thread]::Sleep(600000) }
    }
    [Diary] Get() { $this.Note('Get'); $this.Seen = [IO.File]::ReadAllText($this.Path); return $this }
    [bool] Test() { $this.Note('Test'); return $this.Fault -ne 'drifts' -or [IO.File]::ReadAllText($this.Path).Contains('Set') }
    [void] Set() { $this.Note('Set') }
}"#;

/// The outcome and the calls of each resource, and the log.
fn calls(target: &str, resources: &[(&str, Value)]) -> (Vec<String>, String) {
    let sandbox = sandbox();
    sandbox.write("Modules/Diary/Diary.psm1", DIARY);
    sandbox.write(
        "Modules/Diary/Diary.psd1",
        "@{ RootModule = 'Diary.psm1'; ModuleVersion = '1.0'; DscResourcesToExport = 'Diary' }",
    );
    let declared = resources.iter().enumerate().map(|(number, (fault, keys))| {
        let properties = json!({ "Path": sandbox.path(&number.to_string()), "Fault": fault });
        let resource = json!({ "type": "Diary/Diary", "name": format!("r{number}"), "target": { "action": target }, "properties": properties });
        with(resource, keys)
    });
    let applied = apply(&sandbox, &declared.collect::<Vec<_>>(), "");
    let outcomes = applied.outcomes().into_iter().enumerate();
    let calls = outcomes.map(|(number, outcome)| {
        format!("{outcome}: {}", sandbox.read(&number.to_string()).trim_end())
    });
    (calls.collect(), applied.log)
}

#[test]
fn a_target_gets_the_calls_that_the_runner_would() {
    let resources = [
        ("", json!({})),
        ("Test throws", json!({})),
        ("Get throws", json!({})),
        ("drifts", json!({ "notify": "Diary/Diary/r6" })),
        ("", json!({ "postCondition": "$false" })),
        ("", json!({ "preCondition": "(reference 'r0').Seen -eq 'Test Get '" })),
        ("", json!({})),
    ];
    let expected = [
        "Unchanged: Test Get",
        "Error: Test",
        "Unchanged: Test Get",
        "Changed: Test Get Set Test Get",
        "Error: Test Get",
        "Unchanged: Test Get",
        "Changed: Test Set Test Get",
    ];

    for target in ["Local", "Process"] {
        let (calls, log) = calls(target, &resources);

        assert_eq!(calls, expected, "{log}");
        assert!(log.contains("'Get' method failed for resource [Diary/Diary/r2]"), "{log}");
        let travelled = !log.contains("Calling 'Get' for resource [Diary/Diary/r0]");
        assert_eq!(travelled, target == "Process", "{log}");
    }
}

#[test]
fn a_get_that_overruns_leaves_the_verdict_standing() {
    let resources =
        [("", json!({})), ("Get hangs", json!({ "timeoutSeconds": 5 })), ("", json!({}))];

    let (calls, log) = calls("Process", &resources);

    assert_eq!(calls, ["Unchanged: Test Get"; 3], "{log}");
    assert!(log.contains("'Get' method failed for resource [Diary/Diary/r1]"), "{log}");
    assert!(log.contains("did not finish within 5 seconds"), "{log}");
}
