//! A host that keeps itself in shape, with its own systemd, and a repository behind its own sshd.

use std::thread;
use std::time::{Duration, Instant};

use pipeline_test_support::manual::examples;
use serde_json::{Value, json};
use test_servers::TestHost;

const DEFINITION: &str = r"
ResolutionPrecedence: ['Projects\$($Node.ProjectPresence)\$($Node.Project)']
PipelineRunnerSettings: { ConfigurationVersion: '0.1', PipelineRunnerVersion: '1.0', Reboot: Restart }";

/// A pipeline would reach it over SSH.
const NODE: &str = "
defaultTarget: { action: SSH, computerName: test-host.invalid, userName: deploy, sudo: true }
resources:
  - { type: Builtin/Command, name: kernel, properties: { Run: touch /run/reboot-required /etc/kernel-new, Creates: /etc/kernel-new } }
  - { type: Builtin/Reboot, name: boot, properties: { WhenExists: /run/reboot-required } }
  - { type: Builtin/File, name: motd, properties: { Path: /etc/greeting, Content: $(secret GREETING) } }";

const REGISTER: &str = "Register-DscRunnerSchedule git@localhost:estate -Mode Set -IntervalMinutes 1 -RandomDelayMinutes 0 \
    -KeyFilePath /root/key -KnownHostsPath /root/hosts -KeepReports 3 -Environment @{ GREETING = 'hunter-22' }";

const SOON: &str = "-IntervalMinutes 1 -RandomDelayMinutes 0 -KeepReports 3 -Environment @{ GREETING = 'hunter-22' }";

const FOLDER: &str = "/var/lib/dsc-pipelinerunner/schedules/default";
const SERVICE: &str = "dsc-pipelinerunner-default.service";

fn host_with_repository() -> Option<TestHost> {
    let host = TestHost::start()?;
    host.run(
        "useradd --create-home --password '*' git; ssh-keygen -q -t ed25519 -N '' -f /root/key
        install -D -o git /root/key.pub ~git/.ssh/authorized_keys
        echo \"localhost $(cat /etc/ssh/ssh_host_ed25519_key.pub)\" >/root/hosts",
    );
    host.write("/home/git/estate/Datum.yml", DEFINITION);
    commit(&host, NODE);
    Some(host)
}

fn commit(host: &TestHost, node: &str) -> String {
    host.write("/home/git/estate/Projects/Live/test-host.yml", node);
    let script = "git init -q; git add .; git -c user.name=a -c user.email=a@a.invalid commit -qm a; git rev-parse HEAD";
    host.run(&format!("chown -R git ~git; cd ~git/estate; runuser -u git -- sh -ec '{script}'"))
        .trim()
        .to_owned()
}

fn powershell(host: &TestHost, script: &str) -> Value {
    host.write(
        "/root/script.ps1",
        format!("$ErrorActionPreference = 'Stop'; ConvertTo-Json $({script})"),
    );
    serde_json::from_str(&host.run("pwsh -NoProfile -File /root/script.ps1")).unwrap()
}

/// Waits, also through a restart, for a shell's test to pass.
#[track_caller]
fn until(host: &TestHost, test: &str) {
    let started = Instant::now();
    while !host.passes(test) {
        assert!(
            started.elapsed() < Duration::from_mins(5),
            "{test}\n{}",
            host.run("journalctl -n 80")
        );
        thread::sleep(Duration::from_millis(500));
    }
}

fn run_ends(host: &TestHost, test: &str) -> Value {
    until(
        host,
        &format!("{test} && ! systemctl show -P ActiveState {SERVICE} | grep -q activating"),
    );
    powershell(host, "Get-DscRunnerSchedule")
}

#[test]
#[ignore = "slow: waits for a timer"]
fn a_host_pulls_a_commit_restarts_in_the_middle_finishes_by_itself_and_repairs_a_hand_edit() {
    let Some(host) = host_with_repository() else { return };
    let (first_boot, id) =
        (host.first_process(), host.run("runuser -u git -- git -C ~git/estate rev-parse HEAD"));

    let of_the_manual = examples("schedules.md", "powershell")[0]
        .replace("git.example.com:ops/estate.git", "localhost:estate");
    host.run("cd /root; mv key deploy-key; mv hosts known_hosts");
    powershell(
        &host,
        &format!(
            "cd /root; {} {SOON}; Remove-Item deploy-key, known_hosts",
            of_the_manual.trim_end()
        ),
    );
    let finished = run_ends(&host, "test -e /etc/greeting");
    host.write("/etc/greeting", "edited by hand");
    let repaired = run_ends(&host, "grep -q hunter-22 /etc/greeting");

    assert_ne!(host.first_process(), first_boot);
    let outcomes = |run: &str| {
        let report: Value =
            serde_json::from_str(&host.run(&format!("cat {FOLDER}/reports/{run}/report.json")))
                .unwrap();
        let records = report["Configurations"][0]["Results"].as_array().unwrap();
        records.iter().map(|it| it["Outcome"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(
        ["000001", "000002", "000003"].map(outcomes),
        ["Changed Error Skipped", "Unchanged Unchanged Changed", "Unchanged Unchanged Changed"]
    );
    for schedule in [finished, repaired] {
        let seen =
            ["State", "LastStatus", "LastCommit", "RestartDue"].map(|it| schedule[it].clone());
        assert_eq!(json!(seen), json!(["Waiting", "Completed", id.trim(), false]), "{schedule}");
    }
    assert_eq!(
        host.run(&format!("stat -c %a {FOLDER} {FOLDER}/schedule.json {FOLDER}/keys/*")),
        "700\n600\n600\n600\n"
    );
    host.run(&format!(
        "! (journalctl; systemctl cat 'dsc-*'; cat {FOLDER}/reports/*/*) | grep hunter-22"
    ));
}

#[test]
fn a_repository_that_is_broken_or_out_of_reach_changes_nothing_and_the_result_says_so() {
    let Some(host) = host_with_repository() else { return };
    commit(&host, &NODE.replace("name: motd", "name: motd, dependsOn: Builtin/File/absent"));

    powershell(&host, &REGISTER.replace("-IntervalMinutes 1", "-IntervalMinutes 600"));
    let broken = run_ends(&host, &format!("test -e {FOLDER}/reports/000001/report.json"));
    host.run(&format!(
        "systemctl stop ssh; ! systemctl start {SERVICE}; systemctl stop {}",
        SERVICE.replace("service", "timer")
    ));
    let out_of_reach = powershell(&host, "Get-DscRunnerSchedule");

    for (schedule, state, cause) in
        [(broken, "Waiting", "Builtin/File/absent"), (out_of_reach, "Stopped", "git clone of")]
    {
        assert_eq!([&schedule["State"], &schedule["LastStatus"]], [state, "Aborted"], "{schedule}");
        assert!(schedule["LastError"].as_str().unwrap().contains(cause), "{schedule}");
    }
    assert_eq!(
        powershell(&host, "Unregister-DscRunnerSchedule; @(Get-DscRunnerSchedule).Count"),
        0
    );
    let left = host.run(&format!("ls {FOLDER}; find /etc -name 'dsc-*' -o -name kernel-new; systemctl list-units --all --no-legend 'dsc-*'"));
    assert_eq!(left, "reports\nrunning\n");
}

#[test]
fn root_obeys_no_folder_that_another_account_can_change() {
    let Some(host) = host_with_repository() else { return };
    let refusal =
        powershell(&host, "try { Register-DscRunnerSchedule /home/git/estate } catch { \"$_\" }");
    assert!(
        refusal.as_str().unwrap().contains("Another account could change '/home/git/estate'"),
        "{refusal}"
    );
}
