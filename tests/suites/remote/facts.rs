//! The names and addresses among a host's facts.

use std::process::Command;

use pipeline_test_support::{Outcome, Sandbox, optional_program, skip};

const SHOW: &str = r"Start-DscRunner node.yml -InformationAction Ignore -EngineAction {
    Set-Content facts $args[0].Property.Facts; @{ InDesiredState = $true } }";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    let facts = "$($Facts.FullName) $($Facts.IPv4)";
    let resource = format!("{{ type: T/A, name: a, properties: {{ Facts: {facts} }} }}");
    sandbox.write("node.yml", format!("resources: [{resource}]"));
    sandbox
}

#[test]
fn the_full_name_is_that_of_hostname() {
    let Some(hostname) = optional_program("hostname") else { return };
    let said = |arguments: &[&str]| Outcome::of(Command::new(&hostname).args(arguments)).stdout;
    let name = Some(said(&["-f"])).filter(|name| !name.is_empty()).unwrap_or_else(|| said(&[]));
    let sandbox = sandbox();
    sandbox.run(SHOW);
    assert_eq!(sandbox.read("facts").split_whitespace().next(), Some(name.trim()));
}

/// The host is made of namespaces, and its interfaces lead only to each other.
#[test]
fn the_domain_comes_from_the_hosts_file_and_the_default_routes_address_comes_first() {
    let Some(unshare) = optional_program("unshare") else { return };
    let sandbox = sandbox();
    sandbox.write("hosts", "127.0.0.1 localhost\n127.0.1.1 web01.a.test web01\n");
    let host = "hostname web01 && mount --bind hosts /etc/hosts && ip link set lo up \
        && ip link add docker0 type veth peer name peer0 && ip link add wan0 type veth peer name peer1 \
        && for link in docker0 peer0 wan0 peer1; do ip link set $link up; done \
        && ip address add 172.17.0.1/16 dev docker0 && ip address add 10.0.0.5/24 dev wan0 \
        && ip route add default via 10.0.0.1 && touch ready && exec \"$@\"";
    sandbox.write("show.ps1", format!("Import-Module Dsc.PipelineRunner\n{SHOW}"));
    let pwsh = sandbox.pwsh();
    let mut command = Command::new(unshare);
    command.args(["--net", "--uts", "--mount", "sh", "-c", host, "sh"]).current_dir(sandbox.root());
    command.arg(pwsh.get_program()).args(pwsh.get_args()).args(["-File", "show.ps1"]);
    command.envs(pwsh.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let outcome = Outcome::of(&mut command);
    if !sandbox.path("ready").exists() {
        return skip("a network namespace cannot be set up");
    }
    assert_eq!(sandbox.read("facts").trim(), "web01.a.test 10.0.0.5 172.17.0.1", "{outcome:?}");
}
