//! Settings that suit the user's own sign-in, and would break a session.

use std::net::TcpListener;

use pipeline_test_support::Sandbox;
use serde_json::{Value, json};
use test_servers::SshServer;

use crate::connecting::configure_ssh;
use crate::estate::{apply, deed, sandbox, server, with};

fn on(host: &str) -> Value {
    json!({ "action": "SSH", "computerName": host })
}

/// Every name leads to the server, and the settings of `hosts` come first.
fn configure(sandbox: &mut Sandbox, server: &SshServer, hosts: &str) {
    server.configure("DisableForwarding no");
    let everywhere = format!("Host *\n  HostName 127.0.0.1\n  Port {}", server.port());
    configure_ssh(sandbox, server, &format!("{hosts}\n{everywhere}"));
}

#[test]
fn each_setting_that_would_break_a_session_is_set_aside() {
    let mut sandbox = sandbox();
    let Some(server) = server(&sandbox) else { return };
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap();
    let tunnel = format!("ExitOnForwardFailure yes\nLocalForward {address} {address}");
    let hosts = [
        ("command", "RemoteCommand tmux attach\nRequestTTY yes"),
        ("idle", "SessionType none"),
        ("deaf", "StdinNull yes"),
        ("forking", "ForkAfterAuthentication yes"),
        ("greedy", "PermitLocalCommand yes\nLocalCommand head -c 1"),
        ("tunnel", &tunnel),
    ];
    configure(
        &mut sandbox,
        &server,
        &hosts.map(|(name, it)| format!("Host {name}\n{it}\n")).concat(),
    );
    server.configure(&format!(
        "Subsystem ps {} -NoLogo -NoProfile -SSHServerMode",
        server.powershell().display()
    ));
    let mut resources = hosts.map(|(name, _)| deed(&sandbox, name, &on(name), "")).to_vec();
    resources.push(deed(
        &sandbox,
        "subsystem",
        &with(on("idle"), &json!({ "subsystem": "ps" })),
        "",
    ));

    apply(&sandbox, &resources, "").assert_outcomes(&["Changed"; 7]);
}

#[test]
fn a_quiet_ssh_still_gives_its_reason() {
    let mut sandbox = sandbox();
    let Some(server) = server(&sandbox) else { return };
    configure(&mut sandbox, &server, "LogLevel QUIET\nUserKnownHostsFile /dev/null");

    let applied = apply(&sandbox, &[deed(&sandbox, "a", &on("web01"), "")], "");

    applied.assert_message(0, "Host key verification failed");
}

#[test]
fn no_password_is_tried_on_a_jump_host() {
    let mut sandbox = sandbox();
    let Some(server) = server(&sandbox) else { return };
    server.configure("AuthenticationMethods any\nPasswordAuthentication yes");
    configure(
        &mut sandbox,
        &server,
        "Host web01\nProxyJump gate\nHost gate\nPubkeyAuthentication no",
    );

    let applied = apply(&sandbox, &[deed(&sandbox, "a", &on("web01"), "")], "");

    applied.assert_message(0, "Permission denied (publickey,password");
    assert!(!server.log().contains("Failed"), "{}", server.log());
}

#[test]
fn a_node_that_ends_takes_no_other_nodes_connection_with_it() {
    // The way to the host is direct, through a jump host, and through two that are named in two ways.
    for way in ["none", "gate", "outer,gate", "inner"] {
        let mut sandbox = sandbox();
        let Some(server) = server(&sandbox) else { return };
        // The path of a socket must be short.
        let sharing = "Host *\nControlMaster auto\nControlPath %n.socket";
        let hosts = format!("Host web01\nProxyJump {way}\nHost inner\nProxyJump outer\n{sharing}");
        configure(&mut sandbox, &server, &hosts);
        let path = |name| sandbox.path(name).display().to_string();
        let waits = |name| {
            format!("while (-not (Test-Path '{}')) {{ Start-Sleep -Milliseconds 50 }}", path(name))
        };
        let meets = |own, other| format!("Set-Content '{}' ''; {}", path(own), waits(other));
        let first = [deed(&sandbox, "first", &on("web01"), &meets("first-is-in", "second-is-in"))];
        let second = [
            deed(&sandbox, "queues", &Value::Null, &waits("first-is-in")),
            deed(&sandbox, "second", &on("web01"), &meets("second-is-in", "third")),
        ];
        // It starts once the first node has ended, and closed its connection.
        let third = [deed(&sandbox, "third", &Value::Null, "")];
        for (node, resources) in [("a", &first[..]), ("b", &second), ("c", &third)] {
            sandbox.write(
                &format!("nodes/{node}.json"),
                json!({ "resources": resources }).to_string(),
            );
        }

        let outcomes = sandbox.json(
            "$run = Invoke-DscRunner -ConfigurationDirectory nodes -Engine Direct -Mode Set -ThrottleLimit 2 -RunnerSettings @{ TimeoutSeconds = 120 } 2>$null 6>$null
             $run.Configurations.Results.ForEach{ \"$($_.Outcome)$($_.Status -eq 'OK' ? '' : $_.ErrorMessage)\" }",
        );

        assert_eq!(outcomes, json!(vec!["Changed"; 4]), "{way}");
    }
}
