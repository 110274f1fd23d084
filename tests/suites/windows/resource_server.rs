//! Built-in resources on a Windows target, whose session sends and starts the resource server.

use pipeline_test_support::Sandbox;
use serde_json::json;

#[test]
fn a_session_carries_the_windows_build_and_its_files() {
    let sandbox = Sandbox::new();
    sandbox.write("site/index.html", "Größe\n\u{1a}\r\n");
    sandbox.write("copy/stray", "");
    sandbox.write(
        "node.yml",
        r"defaultTarget: { action: Process }
resources:
  - { type: Builtin/Directory, name: a, properties: { Path: copy, Source: site, Purge: true } }
  - { type: Builtin/File, name: b, notify: Builtin/Command/c, properties: { Path: copy\system, Content: $($Facts.System) } }
  - { type: Builtin/Command, name: c, refreshOnly: true, properties: { Run: Add-Content log told } }
  - { type: Builtin/Service, name: d, properties: { Name: nginx, State: Running } }",
    );

    let seen = sandbox.json(
        r#"1, 2 | ForEach-Object {
            $results = (Start-DscRunner node.yml -Mode Set 2>$null 6>$null).Results
            "$($results.Outcome) $($results.ErrorMessage -ne $null)"
        }"#,
    );

    // The one that is notified runs last.
    let refusal = "[Builtin/Service] runs only on Linux.";
    let expected = ["Changed", "Unchanged"].map(|it| format!("{it} {it} Error {it} {refusal}"));
    assert_eq!(seen, json!(expected));
    assert_eq!(sandbox.read("copy/index.html"), sandbox.read("site/index.html"));
    assert_eq!([sandbox.read("copy/system"), sandbox.read("log")], ["Windows", "told\r\n"]);
    assert!(!sandbox.path("copy/stray").exists());
}
