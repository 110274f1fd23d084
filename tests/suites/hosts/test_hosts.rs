//! The hosts themselves: they cannot reach the machine, and nothing of them is left.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use test_servers::TestHost;

const BOOT_ID: &str = "/proc/sys/kernel/random/boot_id";

#[test]
fn a_host_shares_nothing_that_could_change_the_machine() {
    let Some(host) = TestHost::start() else { return };

    for kind in ["cgroup", "ipc", "mnt", "net", "pid", "uts"] {
        let link = format!("/proc/self/ns/{kind}");
        let inside = host.run(&format!("readlink {link}"));
        assert_ne!(Path::new(inside.trim()), fs::read_link(link).unwrap());
    }
    assert_ne!(host.run(&format!("cat {BOOT_ID}")), fs::read_to_string(BOOT_ID).unwrap());
    assert_eq!(host.run("ip -brief link show up | cut -d' ' -f1; ip route"), "lo\n");
    assert_eq!(host.run("find /dev -type b -o -name kmsg -o -name mem -o -name 'rtc*'"), "");
    let module = "/usr/local/share/powershell/Modules/Dsc.PipelineRunner";
    for path in ["/proc/sys", "/sys", "/opt/powershell", module] {
        let options = host.run(&format!("findmnt --noheadings --output OPTIONS {path}"));
        assert!(options.starts_with("ro,"), "{path}: {options}");
    }
    for start in ["", "systemd-run --quiet --pipe"] {
        let capabilities = host.run(&format!("{start} setpriv --dump"));
        assert!(capabilities.contains("dac_override"), "{capabilities}");
        for dropped in ["sys_boot", "sys_time", "sys_module", "sys_rawio", "mknod"] {
            assert!(!capabilities.contains(dropped), "{capabilities}");
        }
    }
}

#[test]
fn a_restart_keeps_the_disk_and_no_other_host_sees_it() {
    let Some((host, other)) = TestHost::start().zip(TestHost::start()) else { return };
    host.run("touch /srv/kept /run/lost");
    let boot = host.run(&format!("cat {BOOT_ID}"));

    host.restart();

    assert_ne!(host.run(&format!("cat {BOOT_ID}")), boot);
    assert_eq!(host.run("find /srv /run -name kept -o -name lost"), "/srv/kept\n");
    assert_eq!(host.run("systemctl is-active ssh"), "active\n");
    assert_eq!(other.run("ls /srv"), "");
    assert_ne!(host.run("cat /etc/machine-id"), other.run("cat /etc/machine-id"));
}

#[test]
fn a_host_goes_with_a_test_that_is_killed() {
    const VICTIM: &str = "PIPELINERUNNER_TEST_AWAIT_KILL";
    let Some(host) = TestHost::start() else { return };
    if std::env::var_os(VICTIM).is_some() {
        eprintln!("{}", host.cgroup().display());
        loop {
            std::thread::park();
        }
    }
    let dropped = host.cgroup().to_owned();
    drop(host);
    assert!(!dropped.exists());

    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", "--nocapture", std::thread::current().name().unwrap()]);
    command.env(VICTIM, "1").process_group(0).stdout(Stdio::null()).stderr(Stdio::piped());
    let mut victim = command.spawn().unwrap();
    let said = BufReader::new(victim.stderr.take().unwrap()).lines().next();
    let cgroup = PathBuf::from(said.unwrap().unwrap());
    assert!(cgroup.is_dir(), "{}", cgroup.display());

    let kill_group = format!("kill -KILL -{}", victim.id());
    assert!(Command::new("sh").args(["-c", &kill_group]).status().unwrap().success());
    victim.wait().unwrap();

    // The kernel removes no cgroup that has a process, and a host's mounts go with its processes.
    let is_gone = (0..1200).any(|_| {
        std::thread::sleep(Duration::from_millis(50));
        !cgroup.exists()
    });
    assert!(is_gone, "{} is left", cgroup.display());
}
