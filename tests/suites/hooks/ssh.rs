//! Targets behind a real sshd.

use pipeline_test_support::Sandbox;
use serde_json::{Value, json};
use test_servers::{Restart, SshServer};

use crate::estate::{assert_contains, column, resource, sandbox, ssh_server, write_node};

pub(crate) fn note(server: &SshServer, name: &str, then: Option<&str>) -> Value {
    let mut note = resource(name, &json!({ "target": server.target() }));
    if let Some(then) = then {
        note["properties"]["Then"] = then.into();
    }
    note
}

/// The process that applied the note.
pub(crate) fn applied_by(sandbox: &Sandbox, name: &str) -> u32 {
    sandbox.read(name).lines().next().unwrap().parse().unwrap()
}

/// Applies the resources and returns their records, once no session is left.
fn apply(sandbox: &Sandbox, resources: &[Value], settings: &str) -> Value {
    write_node(sandbox, resources);
    let output = sandbox.json(&format!(
        "$file = Start-DscRunner node.json -Mode Set -Engine Direct -RunnerSettings @{{ {settings} }} 2>$null
        @{{ Results = $file.Results; Left = @(Get-PSSession).Count }}"
    ));
    assert_eq!(output["Left"], 0);
    output["Results"].clone()
}

#[test]
fn a_session_is_shared_until_it_drops_and_the_next_resource_reconnects() {
    let sandbox = sandbox();
    let Some(server) = ssh_server(&sandbox) else { return };
    let notes =
        [note(&server, "a", None), note(&server, "b", Some("Die")), note(&server, "c", None)];

    let results = apply(&sandbox, &notes, "");

    assert_eq!(column(&results, "Status"), json!(["OK", "FAIL", "OK"]), "{results}");
    assert_contains(&results[1]["ErrorMessage"], "The connection to [127.0.0.1] was lost");
    let [first, second] = server.sessions()[..] else { panic!("{:?}", server.sessions()) };
    assert_eq!(["a", "b", "c"].map(|name| applied_by(&sandbox, name)), [first, first, second]);
}

#[test]
fn a_refused_connection_fails_its_resource_and_an_option_may_hold_spaces() {
    let sandbox = sandbox();
    let Some(server) = ssh_server(&sandbox) else { return };
    let [mut unknown, mut spaced] = ["a", "b"].map(|name| note(&server, name, None));
    unknown["target"]["options"]["UserKnownHostsFile"] = json!(sandbox.path("no-known-hosts"));
    spaced["target"]["options"]["SendEnv"] = "ONE TWO".into();

    let results = apply(&sandbox, &[unknown, spaced], "");

    assert_eq!(column(&results, "Status"), json!(["FAIL", "OK"]), "{results}");
    assert_contains(
        &results[0]["ErrorMessage"],
        "Could not connect to '127.0.0.1': Host key verification failed.",
    );
}

#[test]
fn a_restart_that_is_refused_or_never_happens_fails_its_resource_only() {
    for (restart, cause) in [
        (
            Restart::Refused,
            "could not be restarted: 'shutdown -r now' ended with exit code 1: Failed to reboot: Access denied",
        ),
        (Restart::Ignored, "did not restart within 1 seconds. It answers, but has not gone down."),
    ] {
        let sandbox = sandbox();
        let Some(server) = ssh_server(&sandbox) else { return };
        server.on_restart(restart);
        let notes = [note(&server, "a", Some("Reboot")), note(&server, "b", None)];

        let results = apply(&sandbox, &notes, "RebootTimeoutSeconds = 1");

        assert_eq!(column(&results, "Status"), json!(["FAIL", "OK"]), "{results}");
        assert_contains(&results[0]["ErrorMessage"], &format!("The target [127.0.0.1] {cause}"));
    }
}

#[test]
fn stopping_the_run_closes_its_session() {
    let sandbox = sandbox();
    let Some(server) = ssh_server(&sandbox) else { return };
    write_node(&sandbox, &[note(&server, "a", None)]);

    let states = sandbox.json(
        r"$seen = [Collections.Concurrent.BlockingCollection[object]]::new()
        $shell = [powershell]::Create().AddScript({
            param($seen, $file)
            Start-DscRunner $file -EngineAction { param($Context) $seen.Add($Context.Session.PSSession.Runspace); Start-Sleep 600 }
        }).AddArgument($seen).AddArgument((Convert-Path node.json))
        $null = $shell.BeginInvoke()
        $runspace = $null
        $null = $seen.TryTake([ref] $runspace, 120000)
        $runspace.RunspaceStateInfo.State
        $shell.Stop()
        $runspace.RunspaceStateInfo.State",
    );

    assert_eq!(states, json!(["Opened", "Closed"]));
}
