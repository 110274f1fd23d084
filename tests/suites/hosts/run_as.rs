//! `PsDscRunAsCredential` with real accounts, `runuser` and `sudo`.

use pipeline_test_support::manual::examples;
use test_servers::{Fleet, TestHost};

use crate::runner::Runner;

const FLEET: [(&str, &str); 4] = [
    ("Fleet/Fleet.psd1", include_str!("../remote/fixtures/Modules/Fleet/Fleet.psd1")),
    ("Fleet/Fleet.psm1", include_str!("../remote/fixtures/Modules/Fleet/Fleet.psm1")),
    (
        "FleetText/FleetText.psd1",
        include_str!("../remote/fixtures/Modules/FleetText/FleetText.psd1"),
    ),
    (
        "FleetText/FleetText.psm1",
        include_str!("../remote/fixtures/Modules/FleetText/FleetText.psm1"),
    ),
];

const RESOURCES: &str = "
- { type: Builtin/User, name: a, properties: { Name: app } }
- { type: Fleet/Deed, name: b, properties: { Path: /tmp/b, PsDscRunAsCredential: &app { UserName: app } } }
- { type: Builtin/File, name: c, properties: { Path: c, Content: c, PsDscRunAsCredential: *app } }
- { type: PSDscResources/File, name: d, properties: { DestinationPath: /etc/d, PsDscRunAsCredential: *app } }
- { type: Fleet/Deed, name: e, properties: { Path: /tmp/e } }";

fn host_with_roots_modules() -> Option<TestHost> {
    let host = TestHost::start()?;
    for (path, text) in FLEET {
        host.write(&format!("/root/.local/share/powershell/Modules/{path}"), text);
    }
    Some(host)
}

#[test]
fn the_manuals_example_writes_into_the_new_accounts_home() {
    let Some(host) = TestHost::start() else { return };
    host.write("/root/shop.yml", &examples("run-as.md", "yaml")[0]);
    let mut runner = Runner::start(&host);
    runner.run("Set-Location /root");

    runner.run(&examples("run-as.md", "powershell")[0]).assert_completed(&["Changed"; 2]);

    assert_eq!(host.run("stat --format %U ~shop/settings.ini"), "shop\n");
}

#[test]
fn an_account_that_has_been_run_as_can_be_changed_and_then_has_its_new_groups() {
    let Some(host) = host_with_roots_modules() else { return };
    host.run("useradd --create-home app; install -d -m 770 -g staff /srv/staff");

    let run = Runner::start(&host).set_on(
        "{ action: Local }",
        "
- { type: Fleet/Deed, name: a, properties: { Path: /tmp/a, PsDscRunAsCredential: &app { UserName: app } } }
- { type: Builtin/File, name: b, properties: { Path: /tmp/b, PsDscRunAsCredential: *app } }
- { type: Builtin/Command, name: c, properties: { Run: usermod -aG staff -md /srv/app app, Creates: /srv/app } }
- { type: Fleet/Deed, name: d, properties: { Path: /srv/staff/d, PsDscRunAsCredential: *app } }
- { type: Builtin/File, name: e, properties: { Path: /srv/staff/e, PsDscRunAsCredential: *app } }",
    );

    run.assert_completed(&["Changed"; 5]);
}

#[test]
fn root_runs_a_module_that_only_it_can_read_as_an_account_that_the_run_has_made() {
    let Some(host) = host_with_roots_modules() else { return };

    let run = Runner::start(&host).set_on("{ action: Local }", RESOURCES);

    assert_eq!(run.outcomes(), ["Changed", "Changed", "Changed", "Error", "Changed"], "{run:#?}");
    run.assert_failed(&["Permission denied"]);
    let owners = host.run("stat -c %U:%a /tmp/b /home/app/c /tmp/e; ! pgrep -u app");
    assert_eq!(owners, "app:644\napp:644\nroot:644\n");
}

#[test]
fn an_account_that_connects_needs_a_sudo_rule_for_the_other() {
    let Some(fleet) = Fleet::start(&["web01"]) else { return };
    let (host, mut runner) = (&fleet.hosts[0], Runner::start(&fleet.runner));
    host.run("useradd --create-home app");
    let mut set = || {
        runner.set_on(
            "{ action: SSH, computerName: web01, userName: deploy }",
            "[{ type: Builtin/File, name: a, properties: { Path: /tmp/a, PsDscRunAsCredential: { UserName: app } } },
              { type: Builtin/File, name: b, properties: { Path: /tmp/b } }]",
        )
    };

    let refused = set();
    host.write("/etc/sudoers.d/app", "deploy ALL=(app) NOPASSWD: /bin/sh\n");
    let allowed = set();

    assert_eq!(refused.outcomes(), ["Error", "Changed"], "{refused:#?}");
    refused.assert_failed(&["Could not run as 'app' on [web01]", "ALL=(app) NOPASSWD: /bin/sh"]);
    allowed.assert_completed(&["Changed", "Unchanged"]);
    assert_eq!(host.run("stat -c %U /tmp/a /tmp/b"), "app\ndeploy\n");
}
