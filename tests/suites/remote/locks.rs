//! A node's lock on a target, which the PowerShell there holds.

use std::fs;
use std::process::Child;

use pipeline_test_support::Sandbox;
use serde_json::{Value, json};
use test_servers::{Account, Restart};

use crate::estate::{apply, deed, sandbox, server, start, until, with};

/// A script that says whether any process has the node's lock.
const PROBE: &str = r"$lock = @([IO.Directory]::GetFiles($env:PIPELINERUNNER_STATE_DIRECTORY + '/dsc-pipelinerunner-locks', '*.lock'))[0]
    try { [IO.File]::Open($lock, 'Open', 'Read', 'None').Dispose(); 'free' } catch { 'locked' }";

/// Starts a run whose last Set lasts until the file `hold` is gone.
fn hold(sandbox: &Sandbox, mut resources: Vec<Value>, target: &Value) -> Child {
    let (hold, begun) = (sandbox.write("hold", ""), sandbox.path("begun"));
    let script = format!(
        "[IO.File]::WriteAllText('{}', ''); while ([IO.File]::Exists('{}')) {{ Start-Sleep -Milliseconds 20 }}",
        begun.display(),
        hold.display()
    );
    resources.push(deed(sandbox, "slow", target, &script));
    sandbox.write("first.json", json!({ "resources": resources }).to_string());
    let run = start(
        sandbox,
        "first",
        "Start-DscRunner first.json -NodeName node -Mode Set -Engine Direct",
    );
    until(|| begun.exists());
    run
}

/// The outcome and the message of a run that does not wait.
fn try_once(sandbox: &Sandbox, target: &Value) -> Value {
    sandbox.write(
        "node.json",
        json!({ "resources": [deed(sandbox, "second", target, "")] }).to_string(),
    );
    sandbox.json(
        "(Start-DscRunner node.json -Mode Set -Engine Direct -LockTimeoutSeconds 0 -ErrorAction Ignore).Results |
            ForEach-Object { $_.Outcome, [string] $_.ErrorMessage }",
    )
}

#[test]
fn a_killed_run_leaves_no_lock() {
    let sandbox = sandbox();
    let Some(server) = server(&sandbox) else { return };
    let mut first = hold(&sandbox, Vec::new(), &server.target());
    let refused = try_once(&sandbox, &server.target());
    assert!(
        refused[1].as_str().unwrap().starts_with("Another run has locked the node on [127.0.0.1]"),
        "{refused}"
    );

    first.kill().unwrap();
    first.wait().unwrap();

    apply(&sandbox, &[deed(&sandbox, "second", &server.target(), "")], "")
        .assert_outcomes(&["Changed"]);
}

#[test]
fn a_run_that_reconnects_takes_it_again() {
    let sandbox = sandbox();
    let Some(server) = server(&sandbox) else { return };
    server.on_restart(Restart::Simulated);
    let steps = [
        ("dies", "Stop-Process $PID"),
        ("then", PROBE),
        ("boots", "$global:DSCMachineStatus = 1"),
        ("last", PROBE),
    ];

    let applied = apply(
        &sandbox,
        &steps.map(|(name, script)| deed(&sandbox, name, &server.target(), script)),
        "",
    );

    applied.assert_outcomes(&["Interrupted", "Changed", "Changed", "Changed"]);
    assert_eq!(
        (sandbox.read("then"), sandbox.read("last"), server.restarts().len()),
        ("locked".into(), "locked".into(), 1)
    );
}

#[test]
fn it_holds_between_accounts_and_one_run_may_use_two() {
    let sandbox = sandbox();
    let accounts = Account::create("lock-a").zip(Account::create("lock-b"));
    let Some((server, (own, other))) = server(&sandbox).zip(accounts) else { return };
    server.open_to_all_accounts(&sandbox);
    own.allow_under("umask=0077", "NOPASSWD:", &server.powershell());
    let plain = with(server.target(), &json!({ "userName": own.name }));
    let sudo = with(plain.clone(), &json!({ "sudo": true }));
    let stranger = with(server.target(), &json!({ "userName": other.name }));

    // The session that took the lock ends, and the one that joined it goes on.
    let before = vec![
        deed(&sandbox, "as-root", &sudo, ""),
        deed(&sandbox, "as-own", &plain, ""),
        deed(&sandbox, "dies", &sudo, "Stop-Process $PID"),
    ];
    let mut first = hold(&sandbox, before, &plain);
    let refused = try_once(&sandbox, &stranger);
    fs::remove_file(sandbox.path("hold")).unwrap();
    first.wait().unwrap();

    assert!(
        refused[1].as_str().unwrap().contains("has locked the node on [127.0.0.1]: root on "),
        "{refused}"
    );
    assert_eq!(sandbox.read("as-own"), format!("text 1.0.0 by {}", own.name));
    assert_eq!(try_once(&sandbox, &stranger), json!(["Changed", ""]));
}

#[test]
fn a_stage_on_the_runner_has_the_lock_of_a_target_whose_session_has_ended() {
    let sandbox = sandbox();
    let Some(server) = server(&sandbox) else { return };
    let after = |name, script: &str| {
        with(deed(&sandbox, name, &Value::Null, script), &json!({ "stage": "AfterChange" }))
    };
    let cut =
        format!("Stop-Process (Get-Content '{}'); Start-Sleep 2", sandbox.path("change").display());
    let probe = PROBE
        .replace("$env:PIPELINERUNNER_STATE_DIRECTORY", &format!("'{}'", server.state().display()));
    let resources = [
        deed(&sandbox, "change", &server.target(), "$PID"),
        after("cut", &cut),
        after("return", &probe),
    ];

    apply(&sandbox, &resources, "").assert_outcomes(&["Changed"; 3]);

    assert_eq!((sandbox.read("return"), server.connections()), ("locked".into(), 2));
}

#[test]
fn a_child_that_lacks_the_runners_variables_locks_in_the_same_place() {
    let sandbox = sandbox();
    let bare = format!(
        "#!/bin/sh\nunset PIPELINERUNNER_STATE_DIRECTORY\nexec '{}' \"$@\"",
        pipeline_test_support::pwsh().display()
    );
    let bare = sandbox.write("bare-pwsh", bare);
    fs::set_permissions(&bare, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    let mut first =
        hold(&sandbox, Vec::new(), &json!({ "action": "Process", "powershellPath": bare }));

    let refused = try_once(&sandbox, &Value::Null);

    fs::remove_file(sandbox.path("hold")).unwrap();
    first.wait().unwrap();
    assert!(refused[1].as_str().unwrap().starts_with("Another run has locked"), "{refused}");
}
