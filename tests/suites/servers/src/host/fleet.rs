//! Test hosts on one network, which leads nowhere else.

use std::process::Command;

use pipeline_test_support::{Outcome, optional_program};

use super::TestHost;

/// A runner with PowerShell and the built module, and hosts with neither. They know each other by name.
/// Each host has an account `deploy` with no sudo rule, and takes the key of the runner's root for any account.
pub struct Fleet {
    pub runner: TestHost,
    pub hosts: Vec<TestHost>,
}

impl Fleet {
    /// Boots them, or reports the test as skipped.
    pub fn start(names: &[&str]) -> Option<Self> {
        optional_program("ip")?;
        let runner = TestHost::start()?;
        let hosts: Vec<_> = names.iter().map(|_| TestHost::start_bare()).collect::<Option<_>>()?;
        let addresses = names.iter().zip(1..).map(|(name, it)| format!("{} {name}\n", address(it)));
        let addresses = addresses.collect::<Vec<_>>().concat();
        let key = runner.run(&format!(
            "ip link add lan type bridge; ip address add {}/24 dev lan; ip link set lan up
            printf '{addresses}' >>/etc/hosts
            ssh-keygen -q -t ed25519 -N '' -f ~/.ssh/id_ed25519; cat ~/.ssh/id_ed25519.pub",
            address(254)
        ));
        for ((host, name), number) in hosts.iter().zip(names).zip(1..) {
            join(&runner, host, name);
            host.write("/etc/ssh/runner.pub", &key);
            let host_key = host.run(&format!(
                "ip address add {}/24 dev eth0; ip link set eth0 up
                printf '{addresses}' >>/etc/hosts; echo {name} >/etc/hostname; hostname {name}
                useradd --create-home --password '*' deploy
                echo 'AuthorizedKeysFile /etc/ssh/runner.pub' >/etc/ssh/sshd_config.d/runner.conf
                systemctl restart ssh; cat /etc/ssh/ssh_host_ed25519_key.pub",
                address(number)
            ));
            runner.run(&format!(
                "ip link set {name} master lan up; echo '{name} {}' >>~/.ssh/known_hosts",
                host_key.trim()
            ));
        }
        Some(Self { runner, hosts })
    }
}

/// From a block that is reserved for documentation.
fn address(number: u8) -> String {
    format!("192.0.2.{number}")
}

/// The runner's end of the cable has the host's name.
fn join(runner: &TestHost, host: &TestHost, name: &str) {
    let mut command = Command::new("nsenter");
    command.args(["--net", "--target", &runner.network().to_string()]);
    command
        .args(["ip", "link", "add", "name", name, "type", "veth", "peer", "name", "eth0", "netns"]);
    let joined = Outcome::of(command.arg(host.network().to_string()));
    assert_eq!(joined.exit_code, Some(0), "{}", joined.stderr);
}
