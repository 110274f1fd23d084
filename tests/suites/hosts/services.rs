//! `Builtin/Service` with the real systemd: notifications, changed unit files and failures.

use test_servers::TestHost;

use crate::runner::Runner;

const DROP_IN: &str = "/etc/systemd/system/demo.service.d/local.conf";

fn start_host() -> Option<TestHost> {
    crate::start_host().inspect(|host| _ = host.run("sh -e /opt/tests/make-units.sh"))
}

fn service(properties: &str) -> String {
    format!("- {{ name: Demo, type: Builtin/Service, properties: {{ Name: demo, {properties} }} }}")
}

/// A file that notifies the service, and the service.
fn notified_by(path: &str, content: &str, properties: &str) -> String {
    format!(
        "- name: Settings\n  type: Builtin/File\n  notify: Builtin/Service/Demo\n  literal: [Content]\n  \
           properties: {{ Path: {path}, Content: {content:?} }}\n{}",
        service(properties)
    )
}

/// What the service has logged since the last call.
fn events(host: &TestHost) -> String {
    host.run("touch /srv/demo.log; cat /srv/demo.log; rm /srv/demo.log")
}

#[test]
fn a_notification_restarts_or_reloads_only_what_should_run() {
    let Some(host) = start_host() else { return };
    let mut runner = Runner::start(&host);
    let steps = [
        ("Enabled: true", ""),
        ("State: Running, OnNotify: Reload", "started first\n"),
        ("State: Running", "started first\n"),
        ("State: Running, OnNotify: Reload", "reloaded first\n"),
        ("OnNotify: Restart", "started first\n"),
        ("State: Stopped", ""),
    ];
    for (index, (properties, expected)) in steps.into_iter().enumerate() {
        let resources = notified_by("/srv/settings", &format!("step {index}"), properties);

        runner.set(&resources).assert_completed(&["Changed", "Changed"]);
        runner.set(&resources).assert_completed(&["Unchanged", "Unchanged"]);

        assert_eq!(events(&host), expected, "{properties}");
    }
}

#[test]
fn a_new_unit_a_changed_one_and_a_first_drop_in_take_effect() {
    let Some(host) = start_host() else { return };
    let mut runner = Runner::start(&host);
    let unit = host.run(
        "cat /lib/systemd/system/demo.service; rm /lib/systemd/system/demo.service; systemctl daemon-reload",
    );
    let path = "/etc/systemd/system/demo.service";
    let steps = [
        (path, &*unit, "started first\n"),
        (path, &unit.replace("first", "second"), "started second\n"),
        (DROP_IN, "[Service]\nEnvironment=WORD=third\n", "started third\n"),
    ];
    for (path, content, expected) in steps {
        host.run(&format!("mkdir -p $(dirname {path})"));
        let resources = notified_by(path, content, "State: Running");

        runner.set(&resources).assert_completed(&["Changed", "Changed"]);

        assert_eq!(events(&host), expected);
    }
}

#[test]
fn unit_files_that_changed_unannounced_are_loaded_without_a_restart() {
    let Some(host) = start_host() else { return };
    let mut runner = Runner::start(&host);
    let running = service("State: Running");
    host.run("systemctl start demo");
    let loaded = || host.run("systemctl show --value --property=Environment demo");
    let edits = [
        ("sed -i s/first/second/ /lib/systemd/system/demo.service".to_owned(), "WORD=second\n"),
        (
            format!(
                "printf '[Service]\\nEnvironment=WORD=third' | install -Dm644 /dev/stdin {DROP_IN}"
            ),
            "WORD=third\n",
        ),
        (format!("rm {DROP_IN}"), "WORD=second\n"),
    ];
    for (edit, expected) in edits {
        let before = loaded();
        host.run(&edit);

        assert_eq!(runner.invoke("Test", &running).outcomes(), ["Drifted"], "{edit}");
        assert_eq!(loaded(), before);
        runner.set(&running).assert_completed(&["Changed"]);
        assert_eq!(loaded(), expected);
    }
    assert_eq!(events(&host), "started first\n");
}

#[test]
fn a_failed_reload_or_restart_fails_each_run_until_it_works() {
    let Some(host) = start_host() else { return };
    let mut runner = Runner::start(&host);
    host.write(
        "/srv/check",
        "[ -e /run/mended ] || { echo 'Line 3 makes no sense.' >&2; exit 1; }",
    );
    host.write(DROP_IN, "[Service]\nExecStartPre=sh /srv/check\nExecReload=sh /srv/check\n");
    host.run("touch /run/mended; systemctl daemon-reload; systemctl start demo");

    for action in ["Reload", "Restart"] {
        let resources =
            notified_by("/srv/settings", action, &format!("State: Running, OnNotify: {action}"));
        host.run("rm /run/mended");

        runner.set(&resources).assert_failed(&["Line 3 makes no sense."]);
        runner.set(&resources).assert_failed(&["Line 3 makes no sense."]);

        host.run("touch /run/mended");
        runner.set(&resources).assert_completed(&["Unchanged", "Changed"]);
    }
}

#[test]
fn a_service_that_dies_at_once_fails_in_its_own_words() {
    let Some(host) = start_host() else { return };
    let mut runner = Runner::start(&host);
    let dying = "[Service]\nExecStart=\nExecStart=sh -c 'echo The port is taken. >&2; exit 1'\n";

    for restart in ["Restart=no", "Restart=always", "Restart=always\nRestartSec=1h"] {
        host.write(DROP_IN, format!("{dying}{restart}\n"));
        host.run("systemctl daemon-reload; systemctl stop demo");

        runner.set(&service("State: Running")).assert_failed(&["The port is taken."]);
    }
}

#[test]
fn an_enabled_service_comes_back_after_a_boot() {
    let Some(host) = start_host() else { return };
    Runner::start(&host).set(&service("Enabled: true")).assert_completed(&["Changed"]);

    host.restart();

    assert_eq!(host.run("systemctl is-active demo"), "active\n");
}

#[test]
fn a_service_that_keeps_crashing_passes_neither_a_test_nor_a_retry() {
    let Some(host) = start_host() else { return };
    let mut runner = Runner::start(&host);
    host.write(DROP_IN, "[Service]\nExecStart=\nExecStart=sh -c 'sleep 0.5; exit 1'\nRestart=always\nRestartSec=10ms\n");
    let retried = service("State: Running")
        .replace("name: Demo,", "name: Demo, retries: 2, retryDelaySeconds: 0,");

    runner.set(&retried).assert_failed(&["did not keep running"]);

    assert_eq!(runner.invoke("Test", &retried).outcomes(), ["Drifted"]);
}
