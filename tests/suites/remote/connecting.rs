//! Whatever `ssh <host> <command>` does for the user works for a target.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use pipeline_test_support::{Sandbox, optional_program};
use serde_json::json;
use test_servers::{Account, SshServer};

use crate::estate::{apply, deed, is_running, sandbox, server, stand_in, with};

/// Gives the sandbox's `ssh` this configuration, since it would not look for one in another home.
pub(crate) fn configure_ssh(sandbox: &mut Sandbox, server: &SshServer, hosts: &str) {
    let target = server.target();
    let configuration = format!(
        "{hosts}\nHost *\n  IdentityFile {}\n  UserKnownHostsFile {}\n  IdentityAgent none\n",
        target["keyFilePath"], target["options"]["UserKnownHostsFile"]
    );
    let (ssh, file) =
        (optional_program("ssh").unwrap(), sandbox.write("ssh_config", configuration));
    stand_in(sandbox, "ssh", &format!("exec '{}' -F '{}' \"$@\"", ssh.display(), file.display()));
}

#[test]
fn names_reach_the_ssh_configuration_as_written() {
    let mut sandbox = sandbox();
    let Some(server) = server(&sandbox) else { return };
    let hosts = format!(
        "Host Web01 ::1\n  HostName 127.0.0.1\n  Port {}\n  RequestTTY force\n",
        server.port()
    );
    configure_ssh(&mut sandbox, &server, &hosts);
    let on =
        |name, host| deed(&sandbox, name, &json!({ "action": "SSH", "computerName": host }), "");

    let applied = apply(&sandbox, &[on("a", "Web01"), on("b", "::1"), on("c", "Web01")], "");

    applied.assert_outcomes(&["Changed"; 3]);
    assert_eq!(server.connections(), 2);
}

#[test]
fn what_the_target_prints_while_connecting_stays_text() {
    let sandbox = sandbox();
    let Some(server) = server(&sandbox) else { return };
    let banner = sandbox.write("banner", "##[error]Keep out\n::error::Really\n");
    server.configure(&format!("Banner {}", banner.display()));
    server.set_env("FAR_GREETING", r"Welcome, <b>friend</b>\n\n\0377no line end");

    let applied = apply(&sandbox, &[deed(&sandbox, "a", &server.target(), "")], "");

    applied.assert_outcomes(&["Changed"]);
    assert!(applied.log.contains("Keep out") && applied.log.contains("friend"), "{}", applied.log);
    assert!(!applied.log.contains("##[") && !applied.log.contains("\n::"), "{}", applied.log);
}

#[test]
fn the_programs_of_a_set_cannot_touch_the_session() {
    let sandbox = sandbox();
    let Some(server) = server(&sandbox) else { return };
    let scripts = [
        ("prints", "Start-Process /bin/echo hi -Wait"),
        ("reads", "Start-Process /bin/cat -Wait"),
        (
            "stays",
            "([Diagnostics.Process]::Start('/bin/sh', [string[]] ('-c', 'while [ -d \"$FAR_SIDE\" ]; do echo on; /bin/sleep 0.05; done'))).Id",
        ),
        ("sees", "(Get-ChildItem env:DOTNET_Tiered*, env:DOTNET_TC_*).Name"),
        ("asks", "Read-Host Really"),
        ("after", "$PID"),
    ];

    let applied =
        apply(&sandbox, &scripts.map(|(name, it)| deed(&sandbox, name, &server.target(), it)), "");

    applied.assert_outcomes(&["Changed", "Changed", "Changed", "Changed", "Error", "Changed"]);
    assert_eq!(sandbox.read("sees"), "");
    assert_eq!(server.sessions(), [sandbox.read("after").parse::<u32>().unwrap()]);
    assert!(is_running(&sandbox.read("stays")), "a service must outlive the session");
}

#[test]
fn paths_stay_text() {
    let sandbox = sandbox();
    let Some(server) = server(&sandbox) else { return };
    let launcher = format!("#!/bin/sh\nexec '{}' \"$@\"\n", server.powershell().display());
    let program = sandbox.write("it's $(touch hacked); `touch hacked` */pwsh", launcher);
    fs::set_permissions(&program, Permissions::from_mode(0o755)).unwrap();
    symlink(server.target()["keyFilePath"].as_str().unwrap(), sandbox.path("my key 100%d"))
        .unwrap();
    let target =
        with(server.target(), &json!({ "powershellPath": program, "keyFilePath": "my key 100%d" }));

    apply(&sandbox, &[deed(&sandbox, "a", &target, "")], "").assert_outcomes(&["Changed"]);
}

#[test]
fn a_host_that_has_only_the_subsystem_connects() {
    let sandbox = sandbox();
    let Some(server) = server(&sandbox) else { return };
    server.set_env("FAR_ONLY_SUBSYSTEM", "yes");
    let plain = with(server.target(), &json!({ "powershellPath": null }));
    let named = with(plain.clone(), &json!({ "subsystem": "powershell" }));

    let without = apply(&sandbox, &[deed(&sandbox, "a", &plain, "")], "");
    server.configure(&format!(
        "Subsystem powershell {} -NoLogo -NoProfile -SSHServerMode",
        server.powershell().display()
    ));
    let with =
        apply(&sandbox, &[deed(&sandbox, "a", &plain, ""), deed(&sandbox, "b", &named, "")], "");

    without.assert_outcomes(&["Unreachable"]);
    without.assert_message(0, "Could not start PowerShell on '127.0.0.1': pwsh: command not found");
    with.assert_outcomes(&["Changed"; 2]);
}

#[test]
fn sudo_never_prompts_and_needs_only_a_rule_for_powershell() {
    let sandbox = sandbox();
    let Some((server, account)) = server(&sandbox).zip(Account::create("sudo")) else { return };
    let target = with(server.target(), &json!({ "userName": account.name, "sudo": true }));
    let resources = [deed(&sandbox, "a", &target, "")];

    account.allow("PASSWD:", &server.powershell());
    let refused = apply(&sandbox, &resources, "");
    account.allow("NOPASSWD:", &server.powershell());
    let allowed = apply(&sandbox, &resources, "");

    refused.assert_outcomes(&["Unreachable"]);
    refused.assert_message(0, "sudo: a password is required");
    refused.assert_message(0, "NOPASSWD");
    allowed.assert_outcomes(&["Changed"]);
    assert_eq!(sandbox.read("a"), "text 1.0.0 by root");
}

#[test]
fn an_engine_of_the_users_own_gets_a_session_that_works() {
    let sandbox = sandbox();
    let Some(server) = server(&sandbox) else { return };
    let resources = ["a", "b"].map(|name| deed(&sandbox, name, &server.target(), ""));
    sandbox.write("node.json", json!({ "resources": resources }).to_string());

    let records = sandbox.json(
        r"$engine = {
            $isLast = $args[0].Property.Path.EndsWith('b') -and $args[0].Method -eq 'Set'
            Invoke-Command -Session $args[0].Session.PSSession -ErrorAction Stop {
                if ($using:isLast) { [Diagnostics.Process]::GetCurrentProcess().Kill() }
                @{ InDesiredState = $false }
            }
        }
        (Start-DscRunner node.json -Mode Set -EngineAction $engine 2>$null).Results.Outcome",
    );

    assert_eq!(records, json!(["Changed", "Interrupted"]));
}

#[test]
fn a_session_from_the_users_own_action_stays_theirs_to_use() {
    let mut sandbox = sandbox();
    let Some(server) = server(&sandbox) else { return };
    server.configure(&format!(
        "Subsystem powershell {} -NoLogo -NoProfile -SSHServerMode",
        server.powershell().display()
    ));
    configure_ssh(&mut sandbox, &server, &format!("Port {}", server.port()));
    sandbox.set_env("PIPELINERUNNER_ACTION_PATH", sandbox.path("Team"));
    sandbox.write(
        "Team/Actions/Target/Shared.ps1",
        "$global:Shared ??= New-PSSession -HostName 127.0.0.1\n@{ IsRemote = $true; PSSession = $global:Shared }",
    );
    let on =
        |name| deed(&sandbox, name, &json!({ "action": "Shared", "computerName": name }), "$PID");
    let script = json!({ "postExecutionScript": "Invoke-Command $global:Shared { $PID } | Set-Content script" });

    let applied = apply(
        &sandbox,
        &[on("a"), with(on("b"), &script), on("c")],
        "AllowExecutionScripts = $true",
    );

    applied.assert_outcomes(&["Changed"; 3]);
    assert_eq!(sandbox.read("script").trim(), sandbox.read("c"));
}

#[test]
fn a_refusal_of_sudo_gets_the_advice_that_fits_it() {
    let sandbox = sandbox();
    let Some((server, account)) = server(&sandbox).zip(Account::create("tty")) else { return };
    let target = with(server.target(), &json!({ "userName": account.name, "sudo": true }));
    let resources = [deed(&sandbox, "a", &target, "")];

    account.allow_under("requiretty", "NOPASSWD:", &server.powershell());
    let refused = apply(&sandbox, &resources, "");
    account.allow_under("!requiretty, use_pty, umask=0077", "NOPASSWD:", &server.powershell());
    let advised = apply(&sandbox, &resources, "ShipModules = $true");

    refused.assert_message(0, "!requiretty");
    assert!(!refused.log.contains("NOPASSWD"), "{}", refused.log);
    advised.assert_outcomes(&["Changed"]);
}

#[test]
fn a_failure_that_is_not_known_gets_no_guess() {
    let sandbox = sandbox();
    let Some(server) = server(&sandbox) else { return };
    server.configure("ForceCommand echo Backups only; exit 3");

    let applied = apply(&sandbox, &[deed(&sandbox, "a", &server.target(), "")], "");

    applied.assert_message(0, "Backups only");
    applied.assert_message(0, "pwsh -Version' must work on the runner.");
}
