//! The built-in resources on real Debian hosts, and beside the real Ansible.
#![cfg(target_os = "linux")]

mod accounts;
mod apt;
mod delivery;
mod dnf;
mod fleet_page;
mod links;
mod over_ssh;
mod run_as;
mod runner;
mod schedule;
mod services;
mod state;
mod test_hosts;
mod twins;
mod web_server;

use test_servers::TestHost;

/// A host that can describe its state, and has the scripts that make packages and services.
fn start_host() -> Option<TestHost> {
    let host = TestHost::start()?;
    state::install(&host);
    host.write("/opt/tests/make-debs.sh", include_str!("inside/make-debs.sh"));
    host.write("/opt/tests/make-rpms.sh", include_str!("inside/make-rpms.sh"));
    host.write("/opt/tests/make-units.sh", include_str!("inside/make-units.sh"));
    Some(host)
}
