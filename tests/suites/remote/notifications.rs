//! Where a notification waits, over a real sshd.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use pipeline_test_support::Sandbox;
use serde_json::{Value, json};
use test_servers::Account;

use crate::estate::{apply, deed, records, sandbox, server, with};

/// A file on one target that notifies a restart on another, whose Set runs `script`.
fn file_and_restart(sandbox: &Sandbox, [here, there]: [&Value; 2], script: &str) -> [Value; 2] {
    [
        with(deed(sandbox, "file", here, ""), &json!({ "notify": "Fleet/Deed/restart" })),
        with(deed(sandbox, "restart", there, script), &json!({ "refreshOnly": true })),
    ]
}

#[test]
fn it_lies_with_the_resource_that_is_notified() {
    let sandbox = sandbox();
    let Some((web, proxy)) = server(&sandbox).zip(server(&sandbox)) else { return };
    let targets = [&web.target(), &proxy.target()];

    apply(&sandbox, &file_and_restart(&sandbox, targets, "throw 'no'"), "")
        .assert_outcomes(&["Changed", "Error"]);
    let resources = file_and_restart(&sandbox, targets, "'done'");

    // The notifier's copy tells a run that no longer goes there, and is dropped once it is out of date.
    apply(&sandbox, &[deed(&sandbox, "file", targets[0], "")], "")
        .assert_outcomes(&["Unchanged", "Error"]);
    apply(&sandbox, &resources[1..], "").assert_outcomes(&["Changed"]);
    apply(&sandbox, &resources, "").assert_outcomes(&["Unchanged", "Unchanged"]);
    assert!(records(&web.state()).is_empty() && records(&proxy.state()).is_empty());
}

#[test]
fn it_stays_with_its_notifier_for_a_machine_that_this_brings_up() {
    let sandbox = sandbox();
    let Some((web, proxy)) = server(&sandbox).zip(server(&sandbox)) else { return };
    let mut later = proxy.target();
    let known = std::mem::replace(
        &mut later["options"]["UserKnownHostsFile"],
        json!(sandbox.path("known")),
    );
    sandbox.write("file.ps1", format!("Copy-Item {known} '{}'", sandbox.path("known").display()));
    let targets = [&web.target(), &later];

    apply(&sandbox, &file_and_restart(&sandbox, targets, "throw 'no'"), "")
        .assert_outcomes(&["Changed", "Error"]);
    assert_eq!(records(&web.state()).len(), 1);

    apply(&sandbox, &file_and_restart(&sandbox, targets, "'done'"), "")
        .assert_outcomes(&["Unchanged", "Changed"]);
    assert!(records(&web.state()).is_empty());
}

#[test]
fn the_next_build_of_a_configuration_outside_git_gets_it() {
    let (first, next) = (sandbox(), sandbox());
    let Some(web) = server(&first) else { return };
    let targets = [&web.target(), &web.target()];

    apply(&first, &file_and_restart(&first, targets, "throw 'no'"), "")
        .assert_outcomes(&["Changed", "Error"]);

    apply(&next, &file_and_restart(&first, targets, "'done'"), "")
        .assert_outcomes(&["Unchanged", "Changed"]);
}

#[test]
fn another_agent_finds_one_for_a_resource_on_the_runner() {
    let sandbox = sandbox();
    let Some(web) = server(&sandbox) else { return };
    let targets = [&web.target(), &Value::Null];
    apply(&sandbox, &file_and_restart(&sandbox, targets, "throw 'no'"), "")
        .assert_outcomes(&["Changed", "Error"]);

    fs::remove_dir_all(sandbox.path(".state")).unwrap();

    apply(&sandbox, &file_and_restart(&sandbox, targets, "'done'"), "")
        .assert_outcomes(&["Unchanged", "Changed"]);
}

#[test]
fn another_account_reports_it_and_the_same_one_delivers_it_through_sudo() {
    let sandbox = sandbox();
    let accounts = Account::create("note-a").zip(Account::create("note-b"));
    let Some((server, (own, other))) = server(&sandbox).zip(accounts) else { return };
    server.open_to_all_accounts(&sandbox);
    own.allow("NOPASSWD:", &server.powershell());
    let apply_as = |keys: Value, script| {
        let target = with(server.target(), &keys);
        apply(&sandbox, &file_and_restart(&sandbox, [&target; 2], script), "")
    };
    apply_as(json!({ "userName": own.name }), "throw 'denied'")
        .assert_outcomes(&["Changed", "Error"]);

    let stranger = apply_as(json!({ "userName": other.name }), "'done'");

    stranger.assert_outcomes(&["Unchanged", "Unchanged", "Error"]);
    stranger.assert_message(2, &format!("dsc-pipelinerunner.{}/", own.name));
    apply_as(json!({ "userName": own.name, "sudo": true }), "'done'")
        .assert_outcomes(&["Unchanged", "Changed"]);
    assert!(records(&server.state()).is_empty());
}

#[test]
fn an_interrupted_set_is_not_retried_and_its_notification_waits_on_the_target() {
    let sandbox = sandbox();
    let Some(server) = server(&sandbox) else { return };
    let dies = format!(
        "[IO.File]::WriteAllText('{}', 'done'); Stop-Process $PID",
        sandbox.path("file").display()
    );
    let file = json!({ "notify": "Fleet/Deed/restart", "retries": 3, "retryDelaySeconds": 0 });
    let resources = [
        with(deed(&sandbox, "file", &server.target(), &dies), &file),
        with(deed(&sandbox, "restart", &server.target(), ""), &json!({ "refreshOnly": true })),
    ];

    let first = apply(&sandbox, &resources, "");

    first.assert_outcomes(&["Interrupted", "Drifted"]);
    assert_eq!(first.records[0]["Attempts"], 1);
    assert!(!sandbox.path("restart").exists() && !sandbox.path(".state").exists());

    let folder = records(&server.state())[0].parent().unwrap().to_owned();
    fs::set_permissions(&folder, Permissions::from_mode(0o777)).unwrap();
    apply(&sandbox, &resources, "").assert_message(0, "another account can write to");
    fs::set_permissions(&folder, Permissions::from_mode(0o755)).unwrap();

    apply(&sandbox, &resources, "").assert_outcomes(&["Unchanged", "Changed"]);
    assert!(records(&server.state()).is_empty());
}

#[test]
fn a_record_is_cleared_on_a_target_whose_session_has_ended_since() {
    let sandbox = sandbox();
    let Some(server) = server(&sandbox) else { return };
    let notify = json!({ "notify": "Fleet/Deed/restart" });
    let after_all = json!({ "refreshOnly": true, "dependsOn": "Fleet/Deed/crash" });
    let resources = [
        with(deed(&sandbox, "one", &server.target(), ""), &notify),
        with(deed(&sandbox, "two", &server.target(), ""), &notify),
        deed(&sandbox, "crash", &server.target(), "Stop-Process $PID"),
        with(deed(&sandbox, "restart", &Value::Null, ""), &after_all),
    ];

    let applied = apply(&sandbox, &resources, "OnDependencyFailure = 'Continue'");

    applied.assert_outcomes(&["Changed", "Changed", "Interrupted", "Changed"]);
    assert!(records(&server.state()).is_empty());
}
