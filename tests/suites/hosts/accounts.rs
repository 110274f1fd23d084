//! What accounts can see and do: hashes, scripts that run as them, and their keys.

use crate::runner::Runner;

const HASH: &str = "$6$pepper$NotForOtherEyes";

#[test]
fn a_password_is_on_no_command_line_and_in_no_report() {
    let Some(host) = crate::start_host() else { return };
    let mut runner = Runner::start(&host);
    // Each stands before the real program on PATH, and notes every command line of the host.
    for program in ["useradd", "usermod", "chpasswd"] {
        let script = format!(
            "#!/bin/sh\ncat /proc/[0-9]*/cmdline >>/srv/seen 2>/dev/null\nexec /usr/sbin/{program} \"$@\""
        );
        host.write(&format!("/usr/local/sbin/{program}"), script);
    }
    host.run("chmod +x /usr/local/sbin/*; /usr/sbin/useradd old");
    runner.run(&format!("$env:HASH = '{HASH}'"));

    let run = runner.set(
        r#"
        - { name: New, type: Builtin/User, properties: { Name: new, PasswordHash: $(secret 'HASH') } }
        - { name: Old, type: Builtin/User, properties: { Name: old, Shell: /bin/bash, PasswordHash: $(secret 'HASH') } }
        - name: Script
          type: Builtin/Command
          properties:
            User: new
            Run: "echo '$(secret 'HASH')' >/tmp/given; cat /proc/[0-9]*/cmdline >/tmp/seen || true"
            Creates: /tmp/seen
        "#,
    );

    run.assert_completed(&["Changed"; 3]);
    let stored = host.run("getent shadow new old | cut -d: -f2; cat /tmp/given");
    assert_eq!(stored.lines().collect::<Vec<_>>(), [HASH; 3]);
    let seen = host.run("cat /srv/seen /tmp/seen");
    assert!(["useradd", "usermod", "chpasswd", "runuser"].iter().all(|it| seen.contains(it)));
    assert!(!format!("{seen}{run:?}").contains("NotForOtherEyes"), "{seen}\n{run:#?}");
}

#[test]
fn a_command_has_only_the_rights_and_variables_of_its_user() {
    let Some(host) = crate::start_host() else { return };
    let mut runner = Runner::start(&host);
    runner.run("$env:PIPELINE_TOKEN = 'for root alone'");

    let run = runner.set(
        "
        - { name: Ada, type: Builtin/User, properties: { Name: ada, Shell: /usr/sbin/nologin } }
        - name: Look around
          type: Builtin/Command
          properties: { User: ada, Run: (pwd; env) >seen, Unless: test -O seen, Environment: { WORD: given } }
        - { name: Overreach, type: Builtin/Command, properties: { User: ada, Run: touch /etc/hers, Creates: /etc/hers } }
        ",
    );

    assert_eq!(run.outcomes(), ["Changed", "Changed", "Error"], "{run:#?}");
    run.assert_failed(&["/etc/hers", "Permission denied"]);
    let seen = host.run("cat /home/ada/seen");
    assert!(seen.starts_with("/home/ada\n") && seen.contains("WORD=given"), "{seen}");
    assert!(!seen.contains("PIPELINE_TOKEN"), "{seen}");
}

#[test]
fn sshd_accepts_a_key_while_it_is_present() {
    let Some(host) = crate::start_host() else { return };
    let mut runner = Runner::start(&host);
    let key = host.run("ssh-keygen -q -t ed25519 -N '' -f /run/key; cat /run/key.pub");
    let resources = |ensure| {
        format!(
            "
            - {{ name: Ada, type: Builtin/User, properties: {{ Name: ada }} }}
            - {{ name: Key, type: Builtin/AuthorizedKey, properties: {{ User: ada, Key: {key:?}, Ensure: {ensure} }} }}
            "
        )
    };
    let ssh = "ssh -i /run/key -o BatchMode=yes -o StrictHostKeyChecking=no ada@localhost id -un";

    runner.set(&resources("Present")).assert_completed(&["Changed", "Changed"]);
    assert_eq!(host.run(ssh), "ada\n");

    runner.set(&resources("Absent")).assert_completed(&["Unchanged", "Changed"]);
    assert!(host.try_run(ssh).stderr.contains("Permission denied"));
}

#[test]
fn root_and_an_account_at_work_are_not_removed() {
    let Some(host) = crate::start_host() else { return };
    let mut runner = Runner::start(&host);
    host.run("useradd ada; systemd-run --service-type=exec --uid=ada sleep infinity");

    for (name, words) in [("root", "never removed"), ("ada", "currently used by process")] {
        let resources = format!(
            "[{{ name: U, type: Builtin/User, properties: {{ Name: {name}, Ensure: Absent }} }}]"
        );
        runner.set(&resources).assert_failed(&[words]);
        host.run(&format!("id {name}"));
    }
}

#[test]
fn a_home_is_as_closed_as_the_machine_says_for_a_new_account_and_an_old_one() {
    let Some(host) = crate::start_host() else { return };
    host.run("useradd old; sed -i /^HOME_MODE/d /etc/login.defs; echo 'HOME_MODE 0750' >>/etc/login.defs");

    let run = Runner::start(&host).set(
        "
        - { name: New, type: Builtin/User, properties: { Name: new, Home: /srv/new } }
        - { name: Old, type: Builtin/User, properties: { Name: old, Home: /srv/old } }
        ",
    );

    run.assert_completed(&["Changed"; 2]);
    assert_eq!(host.run("stat --format '%U %a' /srv/new /srv/old"), "new 750\nold 750\n");
}

#[test]
fn a_home_that_another_account_shares_is_not_removed() {
    let Some(host) = crate::start_host() else { return };
    host.run("useradd --create-home ada; useradd --home-dir /home/ada bob");

    let run = Runner::start(&host).set("[{ name: A, type: Builtin/User, properties: { Name: ada, Ensure: Absent, RemoveHome: true } }]");

    run.assert_failed(&["holds the home of 'bob' too"]);
    host.run("id ada; test -e /home/ada/.profile");
}

#[test]
fn a_home_is_shared_also_through_a_link_and_a_missing_one_is_not() {
    let Some(host) = crate::start_host() else { return };
    host.run("useradd -m ada; ln -s /home /srv/homes; useradd -m -d /srv/homes/ada/bob bob");
    host.run("useradd -d /nonexistent eve");
    let without = |name| {
        format!(
            "[{{ name: A, type: Builtin/User, properties: {{ Name: {name}, Ensure: Absent, RemoveHome: true }} }}]"
        )
    };
    let mut runner = Runner::start(&host);

    runner.set(&without("ada")).assert_failed(&["holds the home of 'bob' too"]);
    runner.set(&without("eve")).assert_completed(&["Changed"]);
}

#[test]
fn a_users_script_that_fails_behind_its_own_link_stays_failed() {
    let Some(host) = crate::start_host() else { return };
    host.run("useradd -m ada; runuser -u ada -- sh -c 'cd; mkdir 42; ln -s 42 current'");
    let resources = "[{ name: A, type: Builtin/Command, properties:
        { User: ada, Directory: /home/ada/current, Creates: vendor, Run: 'mkdir vendor; false' } }]";
    let mut runner = Runner::start(&host);

    runner.set(resources).assert_failed(&["exit code 1"]);
    runner.set(resources).assert_failed(&["failed after it had made"]);
}

#[test]
fn an_account_stays_while_its_home_cannot_go_with_it() {
    let Some(host) = crate::start_host() else { return };
    host.run("useradd --create-home ada; mkdir '/home/ada/team share'");
    let resources = "[{ name: A, type: Builtin/User, properties: { Name: ada, Ensure: Absent, RemoveHome: true } }]";
    let mut runner = Runner::start(&host);

    host.run("chown root /home/ada");
    runner.set(resources).assert_failed(&["belongs to another account"]);
    host.run(
        "chown ada /home/ada; cd /home/ada; mount -t tmpfs none team*; touch 'team share/work'",
    );
    runner.set(resources).assert_failed(&["is a mount point, or holds one"]);
    host.run("id ada; cd /home/ada; test -e team*/work; umount team*");

    runner.set(resources).assert_completed(&["Changed"]);
    host.run("test ! -e /home/ada");
}

#[test]
fn a_purge_of_a_home_leaves_its_keys() {
    let Some(host) = crate::start_host() else { return };
    host.run("useradd --create-home ada; ssh-keygen -q -t ed25519 -N '' -f /srv/key");
    let resources = format!(
        "[{{ name: Home, type: Builtin/Directory, properties: {{ Path: /home/ada, Purge: true }} }},
          {{ name: Key, type: Builtin/AuthorizedKey, properties: {{ User: ada, Key: {} }} }}]",
        host.run("cat /srv/key.pub").trim()
    );
    let mut runner = Runner::start(&host);

    runner.set(&resources).assert_completed(&["Changed"; 2]);
    runner.set(&resources).assert_completed(&["Unchanged"; 2]);
}
