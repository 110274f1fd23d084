//! A stage that is due, on a node that spans two machines.

use pipeline_test_support::Sandbox;
use serde_json::{Value, json};

use crate::estate::{apply, apply_with, deed, records, sandbox, server, start, until, with};

fn tagged(sandbox: &Sandbox, name: &str, target: &Value, script: &str) -> Value {
    with(deed(sandbox, name, target, script), &json!({ "tags": name }))
}

fn after_change(sandbox: &Sandbox, target: &Value) -> Value {
    with(deed(sandbox, "return", target, ""), &json!({ "stage": "AfterChange" }))
}

#[test]
fn it_is_found_when_the_only_resource_that_was_changed_has_been_removed() {
    let sandbox = sandbox();
    let Some((web, proxy)) = server(&sandbox).zip(server(&sandbox)) else { return };
    let site = deed(&sandbox, "site", &web.target(), "");
    apply(&sandbox, std::slice::from_ref(&site), "").assert_outcomes(&["Changed"]);
    let faulty = deed(&sandbox, "route", &proxy.target(), "throw 'no'");
    let last = after_change(&sandbox, &proxy.target());
    apply(&sandbox, &[faulty, site.clone(), last.clone()], "").assert_outcomes(&[
        "Error",
        "Unchanged",
        "Skipped",
    ]);

    apply(&sandbox, &[site, last], "").assert_outcomes(&["Unchanged", "Changed"]);

    assert!(records(&web.state()).is_empty() && records(&proxy.state()).is_empty());
}

#[test]
fn after_a_kill_it_waits_for_all_that_was_to_come_on_any_machine() {
    let sandbox = sandbox();
    let Some((web, proxy)) = server(&sandbox).zip(server(&sandbox)) else { return };
    let begun = sandbox.path("begun");
    let hang = format!("[IO.File]::WriteAllText('{}', ''); Start-Sleep 600", begun.display());
    let first = tagged(&sandbox, "first", &web.target(), "");
    let last = after_change(&sandbox, &proxy.target());
    let killed = [first.clone(), tagged(&sandbox, "slow", &web.target(), &hang), last.clone()];
    sandbox.write("node.json", json!({ "resources": killed }).to_string());
    let mut run = start(&sandbox, "killed", "Start-DscRunner node.json -Mode Set -Engine Direct");
    until(|| begun.exists());
    run.kill().unwrap();
    run.wait().unwrap();
    let slow = tagged(&sandbox, "slow", &web.target(), "'done'");
    let resources = [first, slow, tagged(&sandbox, "route", &proxy.target(), ""), last];

    apply_with(&sandbox, &resources, "-Tag route")
        .assert_outcomes(&["Skipped", "Skipped", "Changed", "Drifted"]);
    apply_with(&sandbox, &resources, "-Tag first").assert_outcomes(&[
        "Unchanged",
        "Skipped",
        "Skipped",
        "Drifted",
    ]);
    apply_with(&sandbox, &resources, "-Tag first, slow").assert_outcomes(&[
        "Unchanged",
        "Changed",
        "Skipped",
        "Changed",
    ]);

    assert!(records(&web.state()).is_empty() && records(&proxy.state()).is_empty());
}

#[test]
fn it_reconnects_to_a_machine_whose_session_ended_during_the_change() {
    let sandbox = sandbox();
    let Some((web, proxy)) = server(&sandbox).zip(server(&sandbox)) else { return };
    let leave = deed(&sandbox, "leave", &proxy.target(), "$PID");
    let cut = format!("Stop-Process (Get-Content '{}')", sandbox.path("leave").display());
    let resources = [
        with(leave, &json!({ "stage": "BeforeChange" })),
        deed(&sandbox, "site", &web.target(), &cut),
        after_change(&sandbox, &proxy.target()),
    ];

    apply(&sandbox, &resources, "").assert_outcomes(&["Changed"; 3]);

    assert_eq!(proxy.connections(), 2);
}
