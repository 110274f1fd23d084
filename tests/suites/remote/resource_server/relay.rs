//! A target with no shell of Linux, whose PowerShell starts the server. The suite `windows` has a real one.

use serde_json::{Value, json};
use test_servers::SshServer;

use super::{built_in, command, file};
use crate::estate::{apply, deed, ends, sandbox, server, with};

fn through_subsystem(server: &SshServer) -> Value {
    let program = server.powershell();
    server.configure(&format!("Subsystem own {} -SSHServerMode -NoLogo", program.display()));
    with(server.target(), &json!({ "subsystem": "own", "powershellPath": null }))
}

#[test]
fn where_the_shell_is_refused_one_session_serves_both_kinds() {
    let sandbox = sandbox();
    let Some(server) = server(&sandbox) else { return };
    server.configure(
        r#"ForceCommand case $SSH_ORIGINAL_COMMAND in /bin/sh) echo Pfad nicht gefunden >&2; exit 1;; *) eval "$SSH_ORIGINAL_COMMAND";; esac"#,
    );
    let large: Vec<u8> = (0..3_000_000_u32).map(|it| (it % 251).to_le_bytes()[0]).collect();
    sandbox.write("large", &large);
    let target = server.target();
    let copy = json!({ "Path": sandbox.path("copy"), "Source": "large" });
    let resources = [
        built_in("File", "a", &target, &copy),
        deed(&sandbox, "b", &target, ""),
        command(&sandbox, "c", &target, "sleep 2; touch c"),
    ];

    apply(&sandbox, &resources, "").assert_outcomes(&["Changed"; 3]);

    assert!(std::fs::read(sandbox.path("copy")).unwrap() == large);
    assert_eq!((server.connections(), server.sessions().len()), (2, 1));
}

#[test]
fn a_server_that_ends_is_started_again_and_ends_with_its_session() {
    let sandbox = sandbox();
    let Some(server) = server(&sandbox) else { return };
    let target = through_subsystem(&server);
    let resources = [
        command(&sandbox, "a", &target, "kill -KILL $PPID"),
        command(&sandbox, "b", &target, "echo $PPID >b"),
        with(command(&sandbox, "c", &target, "sleep 600"), &json!({ "timeoutSeconds": 2 })),
        file(&sandbox, "d", &target, "Größe"),
    ];

    let applied = apply(&sandbox, &resources, "");

    applied.assert_outcomes(&["Interrupted", "Changed", "Error", "Changed"]);
    applied.assert_message(0, "The resource server has ended.");
    assert!(ends(&sandbox.read("b")) && sandbox.read("d") == "Größe" && server.connections() == 1);
}

#[test]
fn a_server_that_takes_no_more_of_a_file_is_given_up() {
    let sandbox = sandbox();
    let Some(server) = server(&sandbox) else { return };
    let target = through_subsystem(&server);
    sandbox.write("large", vec![1; 3_000_000]);
    let freezes =
        "(until [ -e go ]; do sleep 0.05; done; kill -STOP $PPID; touch frozen) & echo $PPID >a";
    let waits = command(
        &sandbox,
        "frozen",
        &json!({ "action": "Local" }),
        "touch go; until [ -e frozen ]; do :; done",
    );
    let copy =
        built_in("File", "c", &target, &json!({ "Path": sandbox.path("copy"), "Source": "large" }));
    let stage = json!({ "stage": "BeforeChange" });
    let resources = [
        with(command(&sandbox, "a", &target, freezes), &stage),
        with(waits, &stage),
        with(copy, &json!({ "timeoutSeconds": 3, "verifySet": false })),
    ];

    let applied = apply(&sandbox, &resources, "GetPolicy = 'WhenNeeded'");
    std::process::Command::new("kill").args(["-CONT", sandbox.read("a").trim()]).status().unwrap();

    applied.assert_message(2, "did not finish within 3 seconds");
}
