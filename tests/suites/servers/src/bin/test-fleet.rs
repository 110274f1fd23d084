//! `test-fleet <folder> <name>…` keeps test hosts for the benchmark until its input ends. It puts the key
//! that they take into the folder, and prints the id of a process in whose network they can be reached.

#[cfg(target_os = "linux")]
fn main() -> std::io::Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let names: Vec<_> = arguments[1..].iter().map(String::as_str).collect();
    let Some(fleet) = test_servers::Fleet::start(&names) else { return Ok(()) };
    let key = std::path::Path::new(&arguments[0]).join("fleet-key");
    std::fs::write(&key, fleet.runner.run("cat ~/.ssh/id_ed25519"))?;
    std::fs::set_permissions(key, std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
    for host in &fleet.hosts {
        host.write("/etc/sudoers.d/deploy", "deploy ALL=(root) NOPASSWD: ALL\n");
    }
    let host_key = fleet.hosts[0].run("cat /etc/ssh/ssh_host_ed25519_key.pub");
    println!("{} {}", fleet.runner.network(), host_key.trim());
    std::io::read_to_string(std::io::stdin()).map(drop)
}

#[cfg(not(target_os = "linux"))]
fn main() {}
