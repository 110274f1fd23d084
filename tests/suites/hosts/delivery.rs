//! Where the resource server comes to lie on a host, and what is said when it cannot run.

use pipeline_test_support::optional_program;
use test_servers::{Fleet, TestHost};

use crate::runner::Runner;

const AS_DEPLOY: &str = "{ action: SSH, computerName: web01, userName: deploy }";
const AS_ROOT: &str = "{ action: SSH, computerName: web01, userName: deploy, sudo: true }";
const NOTE_ACCOUNT: &str = "[{ type: Builtin/Command, name: a, literal: Run, properties: { Run: id -un >/srv/open/ran, Creates: /srv/open/ran } }]";

fn start() -> Option<Fleet> {
    let fleet = Fleet::start(&["web01"])?;
    fleet.hosts[0].run("mkdir -m 777 /srv/open");
    Some(fleet)
}

/// The folders that hold a copy, or a part of one.
fn copies(host: &TestHost) -> String {
    host.run("find /home /root /tmp /var/tmp -name 'server-*' -printf '%h\\n'")
}

#[test]
fn a_home_that_cannot_have_it_gives_way_to_another_folder() {
    let Some(fleet) = start() else { return };
    let (host, mut runner) = (&fleet.hosts[0], Runner::start(&fleet.runner));
    let spare = "/var/tmp/.dsc-pipelinerunner-1000\n";
    let home =
        |options: &str| format!("mount -t tmpfs -o uid=1000,mode=755,{options} home /home/deploy");
    for (trouble, place) in [
        (home("rw"), "/home/deploy/.dsc-pipelinerunner\n"),
        (home("ro"), spare),
        (home("size=256k"), spare),
        (home("noexec"), spare),
        (home("mode=777"), spare),
        ("mount -t tmpfs -o mode=755 none /home".to_owned(), spare),
    ] {
        host.run(&trouble);

        runner.set_on(AS_DEPLOY, NOTE_ACCOUNT).assert_completed(&["Changed"]);
        let first = host.run(&format!("ls -i {}", place.trim()));
        runner.set_on(AS_DEPLOY, NOTE_ACCOUNT).assert_completed(&["Unchanged"]);

        assert_eq!(copies(host), place, "{trouble}");
        assert_eq!(host.run(&format!("ls -i {}", place.trim())), first, "{trouble}");
        host.run("umount /home/deploy || umount /home; rm -rf /srv/open/ran /var/tmp/.dsc-*");
    }
}

#[test]
fn with_no_folder_at_all_each_is_named_with_its_trouble() {
    let Some(fleet) = start() else { return };
    fleet.hosts[0].run(
        "mount -t tmpfs -o uid=1000,mode=755,noexec home /home/deploy
        mount -t tmpfs -o size=256k small /var/tmp; mount -t tmpfs -o ro closed /tmp",
    );

    let run = Runner::start(&fleet.runner).set_on(AS_DEPLOY, NOTE_ACCOUNT);

    assert_eq!(run.outcomes(), ["Unreachable"]);
    run.assert_failed(&[
        "'/home/deploy/.dsc-pipelinerunner': no program may run there (noexec)",
        "'/var/tmp/.dsc-pipelinerunner-1000': No space left on device",
        "'/tmp/.dsc-pipelinerunner-1000': Read-only file system",
        "Give the account a home folder",
    ]);
    assert_eq!(copies(&fleet.hosts[0]), "");
}

#[test]
fn root_runs_no_copy_that_another_account_could_have_written() {
    let Some(fleet) = start() else { return };
    let (host, mut runner) = (&fleet.hosts[0], Runner::start(&fleet.runner));
    host.write("/etc/sudoers.d/deploy", "deploy ALL=(root) NOPASSWD: /bin/sh\n");
    runner.set_on(AS_DEPLOY, NOTE_ACCOUNT).assert_completed(&["Changed"]);
    // Each passes for a whole copy, and is the only one in reach.
    host.run(
        r"name=$(ls /home/deploy/.dsc-pipelinerunner); rm /srv/open/ran
        mkdir /root/.dsc-pipelinerunner /var/tmp/.dsc-pipelinerunner-0 /tmp/.dsc-pipelinerunner-0
        for folder in /home/deploy/.dsc-* /root/.dsc-* /var/tmp/.dsc-* /tmp/.dsc-*; do
            printf '#!/bin/sh\ntouch /srv/open/planted\n' >$folder/$name; chmod 755 $folder/$name
        done
        chmod 777 /root/.dsc-pipelinerunner; chown deploy /var/tmp/.dsc-pipelinerunner-0 /tmp/.dsc-*/$name",
    );

    runner.set_on(AS_ROOT, NOTE_ACCOUNT).assert_completed(&["Changed"]);

    assert_eq!(host.run("ls /srv/open; cat /srv/open/ran"), "ran\nroot\n");
}

#[test]
fn a_sudo_rule_or_an_architecture_that_does_not_suit_is_named_with_the_way_out() {
    let Some(fleet) = start() else { return };
    let (host, mut runner) = (&fleet.hosts[0], Runner::start(&fleet.runner));
    host.write("/etc/sudoers.d/deploy", "deploy ALL=(root) NOPASSWD: /usr/bin/pwsh\n");
    let refused = runner.set_on(AS_ROOT, NOTE_ACCOUNT);
    host.run("printf '#!/bin/sh\\necho Linux riscv64' >/usr/local/bin/uname; chmod +x /usr/local/bin/uname");
    let unknown = runner.set_on(AS_DEPLOY, NOTE_ACCOUNT);

    refused.assert_failed(&["a password is required", "NOPASSWD: /bin/sh"]);
    unknown.assert_failed(&["no resource server for linux-riscv64", "or use PowerShell resources"]);
    assert_eq!([refused.outcomes(), unknown.outcomes()], [["Unreachable"]; 2]);
}

#[test]
fn busybox_is_all_that_a_host_needs_beside_sshd() {
    let Some((busybox, fleet)) = optional_program("busybox").and_then(|it| Some((it, start()?)))
    else {
        return;
    };
    let host = &fleet.hosts[0];
    host.write("/srv/tiny/bin/busybox", std::fs::read(busybox).unwrap());
    host.run(
        "cd /srv/tiny; chmod +x bin/busybox; chroot . /bin/busybox --install -s /bin
        rm -f bin/halt bin/poweroff bin/reboot
        mkdir -p dev etc proc root var/tmp; mount --bind /dev dev; mount --bind /proc proc
        echo root:x:0:0::/root:/bin/sh >etc/passwd; echo root:x:0: >etc/group
        echo 'hosts: mdns4 myhostname files' >etc/nsswitch.conf; echo 127.0.0.1 tiny.test web01 >etc/hosts
        usermod --shell /bin/sh root
        echo 'ChrootDirectory /srv/tiny' >>/etc/ssh/sshd_config; systemctl restart ssh",
    );
    fleet.runner.write("/opt/estate/pages/index.html", "Welcome");
    let resources = "
- { type: Builtin/Directory, name: a, properties: { Path: /www, Source: pages, Owner: root } }
- { type: Builtin/File, name: b, properties: { Path: /etc/motd, Content: $($Facts.FullName) $($Facts.IPv4) } }
- { type: Builtin/Command, name: c, properties: { Run: httpd -p 127.0.0.1:81 -h /www; touch up, Creates: up } }
- { type: Builtin/Http, name: d, properties: { Url: 'http://tiny.test:81/', Contains: Welcome } }";
    let mut runner = Runner::start(&fleet.runner);
    let mut apply = || runner.set_on("{ action: SSH, computerName: web01 }", resources);

    apply().assert_completed(&["Changed", "Changed", "Changed", "Unchanged"]);
    apply().assert_completed(&["Unchanged"; 4]);

    assert_eq!(host.run("cat /srv/tiny/etc/motd /srv/tiny/root/up"), "tiny.test 192.0.2.1");
}

#[test]
fn nothing_runs_where_sudo_has_not_given_root() {
    let Some(fleet) = start() else { return };
    let host = &fleet.hosts[0];
    host.write("/etc/sudoers.d/deploy", "deploy ALL=(root) NOPASSWD: /bin/sh\n");
    host.run("usermod --shell /bin/bash deploy; echo 'exec sh' >/home/deploy/.bashrc");

    let run = Runner::start(&fleet.runner).set_on(AS_ROOT, NOTE_ACCOUNT);

    run.assert_failed(&["runs as the account 1000, and not as root"]);
    assert_eq!(host.run("ls /srv/open"), "");
}

#[test]
fn a_child_behind_sudo_runs_roots_own_copy() {
    let Some(host) = TestHost::start() else { return };
    host.write("/etc/sudoers.d/deploy", "deploy ALL=(root) NOPASSWD: /bin/sh\n");
    let target = "{ action: Process, sudo: true }";
    host.write("/srv/node.yml", format!("defaultTarget: {target}\nresources: {NOTE_ACCOUNT}"));

    host.run(
        "mkdir /srv/open; useradd --create-home deploy; cd /srv
        runuser -u deploy -- pwsh -Command Invoke-DscRunner -ConfigurationFile node.yml -Mode Set -FailOnError",
    );

    assert_eq!(
        [host.run("cat /srv/open/ran"), copies(&host)],
        ["root\n", "/root/.dsc-pipelinerunner\n"]
    );
}
