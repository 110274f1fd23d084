//! Root follows no link that another account could have made.

use crate::runner::Runner;
use crate::state::State;

const PREPARE: &str = "
    useradd --create-home ada
    mkdir -p /srv/vault/inner /opt/estate/files/site/out
    echo kept | tee /srv/vault/authorized_keys /opt/estate/files/site/out/new
    runuser -u ada -- sh -ec 'cd; for name in out .ssh; do ln -s /srv/vault $name; done; ln -s /srv/vault/authorized_keys file'
    useradd --home-dir /home/ada/out/inner guest
    chown guest /srv/vault/inner
    ln -s /home/ada/out /srv/by-way-of-ada
";

const KEY: &str =
    "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB";

fn resource(kind: &str, properties: &str) -> String {
    format!("[{{ name: R, type: Builtin/{kind}, properties: {{ {properties} }} }}]")
}

#[test]
fn a_path_through_another_accounts_link_is_refused() {
    let Some(host) = crate::start_host() else { return };
    host.run(PREPARE);
    let mut runner = Runner::start(&host);
    let start = State::of(&host);
    let attempts = [
        ("File", "Path: /home/ada/out/new, Content: x"),
        ("File", "Path: /home/ada/out/authorized_keys, Ensure: Absent"),
        ("File", "Path: /home/ada/file, Owner: ada"),
        ("File", "Path: /srv/by-way-of-ada/new, Content: x"),
        ("Line", "Path: /home/ada/file, Line: x"),
        ("Link", "Path: /home/ada/out/new, Target: /srv"),
        ("Directory", "Path: /home/ada/out, Owner: ada"),
        ("Directory", "Path: /home/ada/out, Purge: true"),
        ("Directory", "Path: /home/ada/out/inner, Ensure: Absent, Force: true"),
        ("AuthorizedKey", &format!("User: ada, Key: {KEY}")),
        ("User", "Name: ada, Home: /home/ada/out/home"),
        ("User", "Name: bob, Home: /home/ada/out/home"),
        ("User", "Name: guest, Uid: 2000"),
        ("User", "Name: guest, Ensure: Absent, RemoveHome: true"),
    ];
    for (kind, properties) in attempts {
        let run = runner.set(&resource(kind, properties));

        assert_eq!(State::of(&host).touched_since(&start), [].into(), "{kind}: {properties}");
        run.assert_failed(&["link"]);
    }
}

#[test]
fn a_copy_and_a_purge_stay_in_their_folder() {
    let Some(host) = crate::start_host() else { return };
    host.run(PREPARE);
    let vault = || host.run("find /srv/vault -printf '%p %u %m %C@\\n'");
    let before = vault();

    let purge = "Path: /home/ada, Source: files/site, Owner: ada, Purge: true";
    Runner::start(&host).set(&resource("Directory", purge)).assert_completed(&["Changed"]);

    assert_eq!(host.run("find /home/ada -mindepth 1 -printf '%P %y\\n'"), "out d\nout/new f\n");
    assert_eq!(vault(), before);
}

#[test]
fn roots_own_link_is_followed() {
    let Some(host) = crate::start_host() else { return };

    let run = Runner::start(&host).set(&resource("File", "Path: /var/run/new, Content: x"));

    run.assert_completed(&["Changed"]);
    assert_eq!(host.run("cat /run/new"), "x");
}
