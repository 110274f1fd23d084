//! `Builtin/Package` with the real apt, where it meets locks, questions and failures.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use test_servers::TestHost;

use crate::runner::Runner;

fn start_host() -> Option<TestHost> {
    crate::start_host().inspect(|host| _ = host.run("sh -e /opt/tests/make-debs.sh"))
}

fn package(properties: &str) -> String {
    format!("[{{ name: P, type: Builtin/Package, properties: {{ {properties} }} }}]")
}

fn status_of(host: &TestHost, name: &str) -> String {
    host.try_run(&format!("dpkg-query --show -f '${{Version}} ${{db:Status-Status}}' {name}"))
        .stdout
}

/// Holds the lock, and lets go once another program has opened its file a second time.
const HOLD_LOCK: &str = "
import ctypes, fcntl, os, sys
lock = open(sys.argv[1], 'w')
fcntl.lockf(lock, fcntl.LOCK_EX)
libc = ctypes.CDLL(None)
events, IN_OPEN = libc.inotify_init(), 0x20
libc.inotify_add_watch(events, sys.argv[1].encode(), IN_OPEN)
print('locked', flush=True)
for _ in range(2):
    os.read(events, 4096)
";

#[test]
fn each_of_its_locks_is_waited_for() {
    let Some(host) = start_host() else { return };
    let mut runner = Runner::start(&host);
    let locks = [
        "/var/lib/dpkg/lock-frontend",
        "/var/lib/dpkg/lock",
        "/var/lib/apt/lists/lock",
        "/var/cache/apt/archives/lock",
    ];
    for lock in locks {
        let mut command = host.command("python3");
        let mut holder =
            command.args(["-c", HOLD_LOCK, lock]).stdout(Stdio::piped()).spawn().unwrap();
        let said = BufReader::new(holder.stdout.take().unwrap()).lines().next();
        assert_eq!(said.unwrap().unwrap(), "locked");

        runner.set(&package("Name: demo-tool")).assert_completed(&["Changed"]);

        assert!(holder.try_wait().unwrap().is_some(), "{lock} was passed over");
        host.run("dpkg --purge demo-tool");
    }
}

#[test]
fn nothing_prompts() {
    let Some(host) = start_host() else { return };
    let mut runner = Runner::start(&host);
    host.run("apt-get install --yes demo-tool=1.0-1; echo mine >/etc/demo-tool.conf");

    runner.set(&package("Name: demo-tool, Version: 2.0-1")).assert_completed(&["Changed"]);
    runner.set(&package("Name: demo-curious")).assert_completed(&["Changed"]);

    assert_eq!(status_of(&host, "demo-tool"), "2.0-1 installed");
    assert_eq!(host.run("cat /etc/demo-tool.conf /srv/colour"), "mine\nblue noninteractive\n");
}

#[test]
fn a_failed_installation_says_why_and_the_next_run_finishes_it() {
    let Some(host) = start_host() else { return };
    let mut runner = Runner::start(&host);
    let broken = package("Name: demo-broken");

    runner.set(&broken).assert_failed(&["The licence is missing."]);
    assert_eq!(runner.invoke("Test", &broken).outcomes(), ["Drifted"]);

    host.run("touch /run/mended");
    runner.set(&broken).assert_completed(&["Changed"]);
    assert_eq!(status_of(&host, "demo-broken"), "1.0-1 installed");
}

#[test]
fn a_machine_without_lists_gets_them() {
    let Some(host) = start_host() else { return };
    host.run("rm -r /var/lib/apt/lists/* /var/cache/apt/*.bin");

    Runner::start(&host).set(&package("Name: demo-tool")).assert_completed(&["Changed"]);

    assert_eq!(status_of(&host, "demo-tool"), "2.0-1 installed");
}

#[test]
fn a_removal_lists_all_that_it_would_take_along() {
    let Some(host) = start_host() else { return };

    let run = Runner::start(&host).set(&package("Name: openssh-client, Ensure: Absent"));

    run.assert_failed(&["openssh-server", "openssh-sftp-server"]);
    assert!(status_of(&host, "openssh-client").ends_with(" installed"));
}

#[test]
fn a_name_may_have_its_architecture() {
    let Some(host) = start_host() else { return };
    let mut runner = Runner::start(&host);

    runner.set(&package("Name: 'demo-tool:all'")).assert_completed(&["Changed"]);
    assert_eq!(status_of(&host, "demo-tool"), "2.0-1 installed");

    runner.set(&package("Name: 'demo-tool:all', Ensure: Absent")).assert_completed(&["Changed"]);
    assert_eq!(status_of(&host, "demo-tool"), "2.0-1 config-files");
}

#[test]
fn what_a_kill_has_interrupted_is_finished_first() {
    let Some(host) = start_host() else { return };
    let mut runner = Runner::start(&host);
    host.run(
        "dpkg --unpack /var/local/debs/demo-tool_1.0-1_all.deb; touch /var/lib/dpkg/updates/0000",
    );
    assert!(host.try_run("apt-get install --yes demo-lib").stderr.contains("dpkg was interrupted"));

    let names =
        format!("Name: 'demo-lib:{} demo-c++'", host.run("dpkg --print-architecture").trim());
    runner.set(&package(&names)).assert_completed(&["Changed"]);

    assert_eq!(
        [status_of(&host, "demo-tool"), status_of(&host, "demo-c++")],
        ["1.0-1 installed"; 2]
    );
}
