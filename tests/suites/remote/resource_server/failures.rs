//! A server that ends, hangs or lies.

use std::process::Command;

use pipeline_protocol::{Frame, READY};
use serde_json::json;

use super::{built_in, command, file};
use crate::estate::{apply, ends, sandbox, server, stand_in, start, until, with};

/// A script that starts a program, notes its id and the server's, and then does `more`.
fn lingering(more: &str) -> String {
    format!("sleep 600 & echo $! >child; echo $PPID >server; {more}; wait")
}

#[test]
fn a_lost_connection_ends_the_server_with_what_it_started() {
    let sandbox = sandbox();
    let Some(server) = server(&sandbox) else { return };
    let cuts = lingering("kill -KILL $(ps -o ppid= -p $PPID)");
    let target = server.target();
    let resources = [command(&sandbox, "a", &target, &cuts), file(&sandbox, "b", &target, "")];

    let applied = apply(&sandbox, &resources, "");

    applied.assert_outcomes(&["Interrupted", "Changed"]);
    applied.assert_message(0, "The connection to [127.0.0.1] was lost");
    assert!(ends(&sandbox.read("child")) && ends(&sandbox.read("server")));
}

#[test]
fn a_server_that_is_told_to_end_takes_its_programs_along_and_claims_nothing() {
    let sandbox = sandbox();
    let Some(server) = server(&sandbox) else { return };
    let resources = [command(&sandbox, "a", &server.target(), &lingering("kill $PPID"))];

    apply(&sandbox, &resources, "").assert_outcomes(&["Interrupted"]);

    assert!(ends(&sandbox.read("child")));
}

#[test]
fn a_runner_that_is_stopped_or_killed_leaves_nothing_running() {
    for signal in ["-TERM", "-KILL"] {
        let sandbox = sandbox();
        let Some(server) = server(&sandbox) else { return };
        let resources = [command(&sandbox, "a", &server.target(), &lingering("touch began"))];
        sandbox.write("node.json", json!({ "resources": resources }).to_string());
        let mut run =
            start(&sandbox, "run", "Invoke-DscRunner -ConfigurationFile node.json -Mode Set");
        until(|| sandbox.path("began").exists());

        Command::new("kill").args([signal, &run.id().to_string()]).status().unwrap();

        assert!(!run.wait().unwrap().success());
        assert!(ends(&sandbox.read("child")) && ends(&sandbox.read("server")), "{signal}");
    }
}

#[test]
fn a_timeout_ends_the_programs_and_keeps_the_connection() {
    let sandbox = sandbox();
    let Some(server) = server(&sandbox) else { return };
    let slow = command(&sandbox, "a", &server.target(), &lingering(":"));
    let resources =
        [with(slow, &json!({ "timeoutSeconds": 3 })), file(&sandbox, "b", &server.target(), "")];

    let applied = apply(&sandbox, &resources, "");

    applied.assert_outcomes(&["Error", "Changed"]);
    applied
        .assert_message(0, "Set failed for [Builtin/Command]: it did not finish within 3 seconds");
    assert!(ends(&sandbox.read("child")) && server.connections() == 1);
}

#[test]
fn a_frozen_server_is_given_up_and_a_busy_one_is_not() {
    let sandbox = sandbox();
    let Some(server) = server(&sandbox) else { return };
    let mut target = server.target();
    target["options"]["ServerAliveInterval"] = 2.into();
    let resources = [
        command(&sandbox, "busy", &target, "sleep 10; touch busy"),
        command(&sandbox, "frozen", &target, "echo $PPID >server; kill -STOP $PPID"),
    ];

    let applied = apply(&sandbox, &resources, "");
    Command::new("kill").args(["-CONT", sandbox.read("server").trim()]).status().unwrap();

    applied.assert_outcomes(&["Changed", "Interrupted"]);
    applied.assert_message(1, "no sign of life for 8 seconds");
    assert!(ends(&sandbox.read("server")));
}

#[test]
fn a_restart_that_is_refused_fails_and_stays_due() {
    let sandbox = sandbox();
    let Some(server) = server(&sandbox) else { return };
    let target = server.target();
    let resources = [
        with(file(&sandbox, "a", &target, ""), &json!({ "notify": "Builtin/Reboot/b" })),
        with(built_in("Reboot", "b", &target, &json!({})), &json!({ "refreshOnly": true })),
    ];

    let (first, second) = (apply(&sandbox, &resources, ""), apply(&sandbox, &resources, ""));

    first.assert_message(1, "'shutdown -r now' ended with exit code 1: Failed to reboot");
    second.assert_outcomes(&["Unchanged", "Error"]);
    assert_eq!(server.restarts(), ["-r now"; 2]);
}

#[test]
fn no_answer_that_a_server_would_not_give_is_taken_for_success() {
    let message = |json: &str| {
        let mut bytes = Vec::new();
        Frame::Message(json.into()).write_to(&mut bytes).unwrap();
        bytes
    };
    let state =
        message(r#"{"Done":{"now":{"secs_since_epoch":1,"nanos_since_epoch":0},"files":[]}}"#);
    for (answer, said) in [
        (message(r#"{"Done":{}}"#), "gave no answer for Test"),
        (message(r#"{"Done":true}"#), "not one that a resource server gives"),
        (message(r#"{"Send":"../../etc/passwd"}"#), "not one that a resource server gives"),
        (b"M\xff\xff\xff\xff{}".to_vec(), "Something other than a message"),
        (b"M\x03\xff\xff\xff{}".to_vec(), "ssh ended with exit code 0"),
    ] {
        let mut sandbox = sandbox();
        sandbox.write("state", &state);
        sandbox.write("answer", &answer);
        // It stays until the call has come.
        let script = format!(
            "[ $1 != -G ] || exit; echo '{READY}'; cat state
            until dd bs=65536 count=1 2>/dev/null | grep -aq Call; do :; done; cat answer"
        );
        stand_in(&mut sandbox, "ssh", &script);
        let target = json!({ "action": "SSH", "computerName": "stand-in.invalid" });
        sandbox.write(
            "node.json",
            json!({ "resources": [file(&sandbox, "a", &target, "")] }).to_string(),
        );

        let seen = sandbox.json("(Start-DscRunner node.json 2>$null).Results[0] | % { \"$($_.Outcome) $($_.ErrorMessage)\" }");

        let seen = seen.as_str().unwrap();
        assert!(seen.starts_with("Error ") && seen.contains(said), "{seen}");
    }
}

#[test]
fn a_daemon_outlives_the_connection_and_may_go_on_writing() {
    let sandbox = sandbox();
    let Some(server) = server(&sandbox) else { return };
    let daemon =
        "(until [ -e go ]; do sleep 0.1; done; seq 100000; echo >&2; touch alive) & touch a";

    apply(&sandbox, &[command(&sandbox, "a", &server.target(), daemon)], "")
        .assert_outcomes(&["Changed"]);

    sandbox.write("go", "");
    until(|| sandbox.path("alive").exists());
}

#[test]
fn nothing_is_purged_beside_a_relative_path_that_starts_in_another_session() {
    let sandbox = sandbox();
    let Some(server) = server(&sandbox) else { return };
    sandbox.write("app/local.conf", "");
    let other = with(server.target(), &json!({ "userName": "deploy" }));
    let purged = json!({ "Path": sandbox.path("app"), "Purge": true });
    let neighbour = built_in("File", "b", &other, &json!({ "Path": "app/local.conf" }));
    let resources = [
        built_in("Directory", "a", &server.target(), &purged),
        with(neighbour, &json!({ "preCondition": "$false" })),
    ];

    apply(&sandbox, &resources, "").assert_message(0, "it is relative, and has another target");

    assert!(sandbox.path("app/local.conf").exists());
}
