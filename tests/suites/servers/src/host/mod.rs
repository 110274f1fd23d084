//! A real Debian with systemd, in namespaces of its own.

mod base;
mod fleet;
mod machine;

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::Write;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use pipeline_test_support::{Outcome, built_module};

pub use fleet::Fleet;
use machine::Machine;

/// What root in a host may not do, because it would reach the machine's kernel, clock or devices.
const DROPPED_CAPABILITIES: &str = "-sys_boot,-sys_time,-sys_module,-sys_rawio,-mknod,-syslog,\
    -wake_alarm,-block_suspend,-audit_control,-audit_read,-mac_admin,-mac_override";

const ENVIRONMENT: [&str; 5] = [
    "PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin",
    "HOME=/root",
    "LANG=C.UTF-8",
    "POWERSHELL_TELEMETRY_OPTOUT=1",
    "POWERSHELL_UPDATECHECK=Off",
];

const POWERSHELL: &str = "/opt/powershell";
const MODULE: &str = "/usr/local/share/powershell/Modules/Dsc.PipelineRunner";

/// Only a host that will never boot takes this long.
const BOOT_LIMIT: Duration = Duration::from_mins(2);

/// It has `pwsh` and the built module, read-only, and an `sshd`. Its only network is its own loopback.
/// apt installs from `/var/local/debs`, which holds nginx and PostgreSQL. Its changes are kept in memory, and all of
/// it is removed when it is dropped or the test's process dies.
pub struct TestHost {
    keeper: Child,
    cgroup: PathBuf,
    log: tempfile::NamedTempFile,
}

impl TestHost {
    /// Boots a host, or reports the test as skipped.
    pub fn start() -> Option<Self> {
        let machine = Machine::prepared()?;
        let mounts = [(&*machine.powershell_folder, POWERSHELL), (&built_module(), MODULE)];
        let host = Self::boot(machine, &mounts);
        let program = Path::new(POWERSHELL).join(&machine.powershell_program);
        host.run(&format!("ln -s '{}' /usr/bin/pwsh", program.display()));
        Some(host)
    }

    /// As [`start`](Self::start), without PowerShell and the module.
    pub fn start_bare() -> Option<Self> {
        Some(Self::boot(Machine::prepared()?, &[]))
    }

    /// Each of the `mounts` is a folder of the machine, and where the host sees it.
    fn boot(machine: &Machine, mounts: &[(&Path, &str)]) -> Self {
        let log = tempfile::NamedTempFile::new().unwrap();
        let keeper = start_keeper(machine, mounts, log.reopen().unwrap());
        let cgroup = machine.cgroup.join(format!("test-host-{}", keeper.id()));
        let host = Self { keeper, cgroup, log };
        host.wait_for_boot_after(None);
        host
    }

    /// The id of a process of the machine that is in its network, also during a restart.
    pub fn network(&self) -> u32 {
        self.keeper.id()
    }

    /// A program of the host, to be run there as root. It is good until the next restart.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        enter(self.first_process().expect("the host is down"), program)
    }

    /// Runs a shell script, which must succeed, and returns its output.
    #[track_caller]
    pub fn run(&self, script: &str) -> String {
        let outcome = self.try_run(script);
        assert_eq!(outcome.exit_code, Some(0), "{script}\n{}{}", outcome.stdout, outcome.stderr);
        outcome.stdout
    }

    /// Runs a shell script up to its first command that fails.
    pub fn try_run(&self, script: &str) -> Outcome {
        Outcome::of(self.command("sh").args(["-ec", script]))
    }

    /// Whether a shell script succeeds. While the host is down, none does.
    pub fn passes(&self, script: &str) -> bool {
        let run = |process| Outcome::of(enter(process, "sh").args(["-ec", script]));
        self.first_process().is_some_and(|it| run(it).exit_code == Some(0))
    }

    /// Writes a file, and makes its folder.
    #[track_caller]
    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let mut command = self.command("sh");
        command.args(["-ec", r#"mkdir -p "${0%/*}/"; cat >"$0""#, path]);
        let mut writer = command.stdin(Stdio::piped()).spawn().unwrap();
        writer.stdin.take().unwrap().write_all(content.as_ref()).unwrap();
        assert!(writer.wait().unwrap().success(), "{path} was not written");
    }

    /// Stops its services, ends its first process and boots it again, with the same disk.
    pub fn restart(&self) {
        let before = self.first_process();
        // The command may be ended before it can say that it worked.
        self.try_run("reboot");
        self.wait_for_boot_after(before);
    }

    /// The cgroup of its services, as the machine sees it.
    pub fn cgroup(&self) -> &Path {
        &self.cgroup
    }

    /// The id of its systemd on the machine, and so the way into its namespaces. It is known only once
    /// systemd runs, and by then the host has left the machine's files.
    pub fn first_process(&self) -> Option<u32> {
        let members = fs::read_to_string(self.cgroup.join("init.scope/cgroup.procs")).ok()?;
        members.lines().filter_map(|id| id.parse().ok()).find(|&id| is_first_process(id))
    }

    fn wait_for_boot_after(&self, earlier: Option<u32>) {
        let start = Instant::now();
        loop {
            let process = self.first_process().filter(|&id| Some(id) != earlier);
            let state = process.map(system_state).unwrap_or_default();
            if state == "running" {
                return;
            }
            assert_ne!(state, "degraded", "{}", self.run("systemctl --failed"));
            // The scripts say nothing unless they fail.
            let complaints = fs::read_to_string(&self.log).unwrap();
            assert!(complaints.is_empty(), "the host did not boot:\n{complaints}");
            assert!(start.elapsed() < BOOT_LIMIT, "the host did not boot: it is [{state}]");
            std::thread::sleep(Duration::from_millis(50));
        }
    }
}

impl Drop for TestHost {
    fn drop(&mut self) {
        drop(self.keeper.stdin.take());
        _ = self.keeper.wait();
    }
}

fn start_keeper(machine: &Machine, mounts: &[(&Path, &str)], log: File) -> Child {
    let mut command = Command::new("unshare");
    command.args(["--mount", "--net", "sh", "-c", include_str!("keep.sh"), "keep"]);
    command.arg(include_str!("boot.sh")).args([&machine.base, &machine.scratch, &machine.cgroup]);
    command.arg(DROPPED_CAPABILITIES);
    for (folder, place) in mounts {
        command.arg(folder).arg(place);
    }
    // In a group of its own, it survives the signal that ends the tests, and can clean up.
    command.process_group(0).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(log);
    command.spawn().unwrap()
}

/// The program gets the host's limits, and neither the environment nor the umask of the tests.
fn enter(first_process: u32, program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new("nsenter");
    command.args(["--all", "--target", &first_process.to_string()]);
    command.args(["/usr/bin/setpriv", "--bounding-set", DROPPED_CAPABILITIES]);
    command.args(["/usr/bin/env", "-i"]).args(ENVIRONMENT);
    command.args(["sh", "-c", r#"umask 022; exec "$0" "$@""#]).arg(program).stdin(Stdio::null());
    command
}

fn system_state(first_process: u32) -> String {
    let mut command = enter(first_process, "systemctl");
    Outcome::of(command.arg("is-system-running")).stdout.trim().to_owned()
}

fn is_first_process(id: u32) -> bool {
    let status = fs::read_to_string(format!("/proc/{id}/status")).unwrap_or_default();
    status.lines().any(|line| line.starts_with("NSpid:") && line.ends_with("\t1"))
}
