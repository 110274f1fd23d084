//! The scripts of built-in resources, which are PowerShell here.

use pipeline_test_support::Sandbox;
use serde_json::json;

const NODE: &str = r#"
resources:
  - { type: Builtin/Directory, name: work, properties: { Path: Program Files (x86) } }
  - type: Builtin/Command
    name: guarded
    literal: Run
    properties: { Run: 'Add-Content made "$env:WORD ü"', Unless: Test-Path made, Directory: Program Files (x86), Environment: { WORD: "'ä'" } }
  - { type: Builtin/Command, name: silent, properties: { Run: echo x > silent, Unless: Get-Item silent -ErrorAction Ignore } }
  - { type: Builtin/Command, name: program, properties: { Run: echo x > program, Unless: cmd /c if not exist program exit 5 } }
  - { type: Builtin/Command, name: failing, properties: { Run: "cmd /c exit 4\necho x > after", Creates: after } }
  - { type: Builtin/File, name: good, properties: { Path: Program Files (x86)/good, Content: good, Validate: "if ((Get-Content '%s') -ne 'good') { exit 3 }" } }
  - { type: Builtin/File, name: bad, properties: { Path: bad, Content: bad, Validate: "if ((Get-Content '%s') -ne 'good') { 'line 1'; exit 3 }" } }
"#;

#[test]
fn a_guard_is_a_question_and_a_failure_ends_a_script() {
    let sandbox = Sandbox::new();
    sandbox.write("node.yml", NODE);

    let results = sandbox.json(
        r#"(Start-DscRunner node.yml -Mode Set 2>$null).Results | ForEach-Object { "$($_.Outcome) $($_.ErrorMessage -replace '^.*failed with ' -replace '(?<=code 4).*')".Trim() }"#,
    );

    let changed = "Changed";
    assert_eq!(
        results,
        json!([
            changed,
            changed,
            changed,
            changed,
            "Error exit code 4",
            changed,
            "Error exit code 3: line 1"
        ])
    );
    assert_eq!(sandbox.read("Program Files (x86)/made"), "'ä' ü\r\n");
    assert!(!sandbox.path("after").exists() && !sandbox.path("bad").exists());
}
