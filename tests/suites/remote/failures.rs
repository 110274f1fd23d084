//! Hosts that cannot be reached, that vanish and that hang.

use std::fs::{self, Permissions};
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use crate::estate::{apply, deed, ends, is_running, sandbox, server, with};

#[test]
fn a_host_with_an_unknown_key_is_dialled_once_and_others_go_on() {
    let sandbox = sandbox();
    let Some((stranger, known)) = server(&sandbox).zip(server(&sandbox)) else { return };
    let mut target = stranger.target();
    target["options"]["UserKnownHostsFile"] = json!(sandbox.path("no-known-hosts"));
    let resources = [("a", &target), ("b", &known.target()), ("c", &target)];

    let applied =
        apply(&sandbox, &resources.map(|(name, target)| deed(&sandbox, name, target, "")), "");

    applied.assert_outcomes(&["Unreachable", "Changed", "Unreachable"]);
    applied.assert_message(2, "Could not connect to '127.0.0.1': Host key verification failed.");
    applied.assert_message(2, "add the key to known_hosts");
    assert_eq!((stranger.connections(), stranger.sessions().len()), (1, 0));
}

#[test]
fn a_key_that_others_can_read_fails_once_and_no_password_is_tried() {
    let sandbox = sandbox();
    let Some(server) = server(&sandbox) else { return };
    server.configure("AuthenticationMethods any\nPasswordAuthentication yes");
    let target = server.target();
    fs::set_permissions(target["keyFilePath"].as_str().unwrap(), Permissions::from_mode(0o644))
        .unwrap();

    let applied = apply(&sandbox, &[deed(&sandbox, "a", &target, "")], "");

    applied.assert_outcomes(&["Unreachable"]);
    applied.assert_message(0, "are too open");
    applied.assert_message(0, "Permission denied (publickey,password");
    assert_eq!(server.connections(), 1);
    assert!(!server.log().contains("Failed"), "{}", server.log());
}

#[test]
fn a_host_that_says_nothing_is_given_up() {
    let sandbox = sandbox();
    let Some(server) = server(&sandbox) else { return };
    let mute = TcpListener::bind("127.0.0.1:0").unwrap();
    let stuck = sandbox.write("stuck", "#!/bin/sh\necho Mounting; exec /bin/cat >/dev/null\n");
    fs::set_permissions(&stuck, Permissions::from_mode(0o755)).unwrap();
    let no_sshd = json!({ "port": mute.local_addr().unwrap().port(), "connectTimeoutSeconds": 1 });
    let no_powershell = json!({ "powershellPath": stuck, "connectTimeoutSeconds": 2 });
    let on = |name, keys| deed(&sandbox, name, &with(server.target(), keys), "");

    let applied = apply(&sandbox, &[on("a", &no_sshd), on("b", &no_powershell)], "");

    applied.assert_outcomes(&["Unreachable"; 2]);
    applied.assert_message(1, "No PowerShell answered within 2 seconds.");
}

#[test]
fn a_host_that_freezes_is_lost_and_one_that_is_busy_is_not() {
    let sandbox = sandbox();
    let Some(server) = server(&sandbox) else { return };
    let mut target = server.target();
    target["options"]["ServerAliveInterval"] = 2.into();
    let scripts = [
        ("busy", "[Threading.Thread]::Sleep(12000)"),
        ("frozen", "/bin/sh -c 'kill -STOP $PPID; /bin/sleep 25; kill -KILL $PPID'"),
        ("next", ""),
    ];

    let applied = apply(&sandbox, &scripts.map(|(name, it)| deed(&sandbox, name, &target, it)), "");

    applied.assert_outcomes(&["Changed", "Interrupted", "Changed"]);
    // It might have woken up, and gone on with its Set.
    assert!(
        applied.log.contains("A session that this run has lost still has the node locked"),
        "{}",
        applied.log
    );
    applied.assert_message(
        1,
        "The connection to [127.0.0.1] was lost: It gave no sign of life for 8 seconds.",
    );
}

#[test]
fn a_timeout_ends_the_work_there_and_spares_what_ran_before() {
    let sandbox = sandbox();
    let Some(server) = server(&sandbox) else { return };
    let (target, root) = (server.target(), sandbox.root().display());
    let service = "([Diagnostics.Process]::Start('/bin/sh', [string[]] ('-c', 'while [ -d \"$FAR_SIDE\" ]; do /bin/sleep 0.2; done'))).Id";
    let waits = format!(
        "/bin/sh -c '/bin/sleep 600 & echo $! >{root}/grandchild; wait'; 1 >{root}/went-on"
    );
    let limit = json!({ "timeoutSeconds": 5 });
    let resources = [
        deed(&sandbox, "service", &target, service),
        with(deed(&sandbox, "quick", &target, "Start-Sleep 1"), &limit),
        with(deed(&sandbox, "waits", &target, &waits), &limit),
        deed(&sandbox, "next", &target, "Start-Sleep 1"),
        with(deed(&sandbox, "blocks", &target, "[Threading.Thread]::Sleep(600000)"), &limit),
    ];

    let applied = apply(&sandbox, &resources, "");

    assert_eq!(applied.outcomes()[..2], ["Changed"; 2], "{}", applied.log);
    assert_eq!(applied.outcomes()[3], "Changed");
    for index in [2, 4] {
        applied.assert_message(
            index,
            "The call on [127.0.0.1] did not finish within 5 seconds and was ended.",
        );
    }
    assert!(ends(&sandbox.read("grandchild")) && !sandbox.path("went-on").exists());
    assert!(server.sessions().iter().all(|id| ends(&id.to_string())));
    assert!(is_running(&sandbox.read("service")));
}

#[test]
fn stopping_the_run_ends_a_set_that_waits_there() {
    let sandbox = sandbox();
    let Some(server) = server(&sandbox) else { return };
    let script =
        format!("/bin/sh -c 'echo $$ >{}; exec /bin/sleep 600'", sandbox.path("child").display());
    sandbox.write(
        "node.json",
        json!({ "resources": [deed(&sandbox, "a", &server.target(), &script)] }).to_string(),
    );

    let state = sandbox.json(
        r#"$runner = [powershell]::Create().AddScript("Start-DscRunner '$PWD/node.json' -Engine Direct -Mode Set")
           $running = $runner.BeginInvoke()
           while (-not ($running.IsCompleted -or (Test-Path child))) { Start-Sleep -Milliseconds 50 }
           $runner.Stop()
           $runner.InvocationStateInfo.State"#,
    );

    assert_eq!(state, "Stopped");
    assert!(ends(&sandbox.read("child")) && ends(&server.sessions()[0].to_string()));
}
