//! What only a host of its own can show of a resource server: a restart, a cut cable, and no PowerShell.

use std::thread;

use test_servers::Fleet;

use crate::runner::Runner;

const TARGET: &str = "{ action: SSH, computerName: web01, options: { ServerAliveInterval: 2 } }";

#[test]
fn a_restart_that_a_file_asks_for_is_made_once_and_keeps_the_notification_that_is_due() {
    let Some(fleet) = Fleet::start(&["web01"]) else { return };
    let (host, mut runner) = (&fleet.hosts[0], Runner::start(&fleet.runner));
    let resources = "
- { type: Builtin/File, name: a, notify: Builtin/Command/c, properties: { Path: /etc/a } }
- { type: Builtin/Reboot, name: b, properties: { WhenExists: /run/reboot-required } }
- { type: Builtin/Command, name: c, refreshOnly: true, properties: { Run: cat /proc/sys/kernel/random/boot_id >>/etc/a } }";
    let before = host.run("touch /run/reboot-required; cat /proc/sys/kernel/random/boot_id");

    runner.set_on(TARGET, resources).assert_completed(&["Changed"; 3]);
    runner.set_on(TARGET, resources).assert_completed(&["Unchanged"; 3]);

    let after = host.run("cat /proc/sys/kernel/random/boot_id");
    assert!(after != before && host.run("cat /etc/a") == after);
}

#[test]
fn a_cut_cable_ends_the_server_with_what_it_started_and_frees_the_node() {
    let Some(fleet) = Fleet::start(&["web01"]) else { return };
    let (host, mut runner) = (&fleet.hosts[0], Runner::start(&fleet.runner));
    let command = |run: &str| {
        format!(
            "[{{ type: Builtin/Command, name: a, properties: {{ Run: {run}, Creates: /done }} }}]"
        )
    };

    let cut = thread::scope(|scope| {
        scope.spawn(|| {
            host.run("timeout 120 sh -c 'until pgrep -x sleep; do :; done'; ip link set eth0 down");
        });
        runner.set_on(TARGET, &command("sleep 600"))
    });
    host.run(
        "timeout 120 sh -c 'while pgrep \"^(sleep|server-)\"; do :; done'; ip link set eth0 up",
    );

    assert_eq!(cut.outcomes(), ["Interrupted"], "{cut:#?}");
    cut.assert_failed(&["The connection to [web01] was lost"]);
    runner.set_on(TARGET, &command("touch /done")).assert_completed(&["Changed"]);
}

#[test]
fn a_missing_powershell_costs_only_the_resources_that_need_it() {
    let Some(fleet) = Fleet::start(&["web01"]) else { return };
    let resources = "
- { type: Acme/Site, name: a, preCondition: $Facts.System -eq 'Windows', properties: { Name: a } }
- { type: Acme/Site, name: b, properties: { Name: b } }
- { type: Builtin/File, name: c, properties: { Path: /etc/c } }";

    let run = Runner::start(&fleet.runner).set_on(TARGET, resources);

    assert_eq!(run.outcomes(), ["Skipped", "Unreachable", "Changed"], "{run:#?}");
    assert!(run.log.contains("Install PowerShell 7 there"), "{run:#?}");
}

#[test]
fn a_path_that_outlasts_the_restart_fails_after_one() {
    let Some(fleet) = Fleet::start(&["web01"]) else { return };
    let reboot =
        "[{ type: Builtin/Reboot, name: a, retries: 2, properties: { WhenExists: /etc/hosts } }]";

    let run = Runner::start(&fleet.runner).set_on(TARGET, reboot);

    run.assert_failed(&["After Set, it is still not in the desired state"]);
    assert_eq!(run.log.matches("restarting and waiting").count(), 1, "{run:#?}");
}

#[test]
fn a_deferred_restart_stays_due_until_the_host_has_had_one() {
    let Some(fleet) = Fleet::start(&["web01"]) else { return };
    let (host, mut runner) = (&fleet.hosts[0], Runner::start(&fleet.runner));
    let resources = "
- { type: Builtin/File, name: a, notify: Builtin/Reboot/b, properties: { Path: /etc/a } }
- { type: Builtin/Reboot, name: b, refreshOnly: true, properties: {} }
- { type: Builtin/File, name: c, dependsOn: Builtin/Reboot/b, properties: { Path: /etc/c } }";
    let node = format!("defaultTarget: {TARGET}\nresources: {resources}");
    fleet.runner.write("/opt/estate/node.yml", node);
    let mut set = |reboot: &str| {
        runner.run(&format!(
            "Invoke-DscRunner -ConfigurationFile /opt/estate/node.yml -Mode Set -RunnerSettings @{{ Reboot = '{reboot}' }}"
        ))
    };
    let boot = || host.first_process();

    let first = boot();
    assert_eq!(set("Defer").outcomes(), ["Changed", "Error", "Skipped"]);
    assert_eq!(set("Defer").outcomes(), ["Unchanged", "Error", "Skipped"]);
    assert_eq!(boot(), first);
    host.restart();
    set("Defer").assert_completed(&["Unchanged", "Unchanged", "Changed"]);

    host.run("rm /etc/a /etc/c");
    assert_eq!(set("Defer").outcomes(), ["Changed", "Error", "Skipped"]);
    let (second, made) = (boot(), set("Fail"));
    made.assert_completed(&["Unchanged", "Changed", "Changed"]);
    assert!(boot() != second && made.log.matches("restarting and waiting").count() == 1);
    assert_eq!(host.run("find /var/tmp -name 'restart-*'"), "");
}

#[test]
fn a_host_is_not_restarted_a_third_time_for_a_resource_that_always_asks() {
    let Some(fleet) = Fleet::start(&["web01"]) else { return };
    let mut runner = Runner::start(&fleet.runner);
    let reboot = "[{ type: Builtin/Reboot, name: a, verifySet: false, properties: { WhenExists: /etc/hosts } }]";

    let runs = [(); 4].map(|()| runner.set_on(TARGET, reboot));

    let restarts = runs.each_ref().map(|it| it.log.matches("restarting and waiting").count());
    assert_eq!(restarts, [1, 1, 0, 0], "{runs:#?}");
    runs[3].assert_failed(&["three boots in a row"]);
}
