//! What hosts need of the machine that runs the tests.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use pipeline_test_support::{Outcome, pwsh, skip};

use super::base::{self, Mirror};

pub(super) struct Machine {
    pub base: PathBuf,
    /// An empty folder, over which each host mounts its own disk.
    pub scratch: PathBuf,
    /// The cgroup of the tests, below which each host gets one.
    pub cgroup: PathBuf,
    /// The folder with all that PowerShell needs.
    pub powershell_folder: PathBuf,
    /// The program, within that folder.
    pub powershell_program: PathBuf,
}

impl Machine {
    /// Makes the base if need be, or reports the test as skipped.
    pub(super) fn prepared() -> Option<&'static Self> {
        static MACHINE: LazyLock<Result<Machine, &str>> = LazyLock::new(Machine::prepare);
        MACHINE.as_ref().inspect_err(|reason| skip(reason)).ok()
    }

    fn prepare() -> Result<Self, &'static str> {
        if output_of("id -u").as_deref() != Some("0") {
            return Err("only root can start a test host");
        }
        output_of(
            "unshare --mount --net --pid --uts --ipc --cgroup --fork mount -t proc proc /proc",
        )
        .ok_or("namespaces cannot be set up")?;
        output_of("grep -w overlay /proc/filesystems || modinfo overlay")
            .ok_or("the kernel has no overlay file system")?;
        let cgroup = own_cgroup().ok_or("no cgroup of version 2 can be made and killed")?;
        which::which("debootstrap").or(Err("debootstrap is not on PATH"))?;
        let mirror = Mirror::of_this_machine().ok_or("apt has no list from a mirror of Debian")?;

        let scratch = base::cache().join("scratch");
        fs::create_dir_all(&scratch).unwrap();
        let (powershell_folder, powershell_program) = find_powershell();
        let base = base::find_or_make(&mirror);
        Ok(Self { base, scratch, cgroup, powershell_folder, powershell_program })
    }
}

/// Version 2 is mounted at `/sys/fs/cgroup`, or below it where the machine also has version 1.
fn own_cgroup() -> Option<PathBuf> {
    let mounts = output_of("findmnt --noheadings --list --types cgroup2 --output TARGET")?;
    let memberships = fs::read_to_string("/proc/self/cgroup").ok()?;
    let own = memberships.lines().find_map(|line| line.strip_prefix("0::/"))?;
    let cgroup = Path::new(mounts.lines().last()?).join(own);

    let trial = cgroup.join(format!("test-host-{}", std::process::id()));
    fs::create_dir(&trial).ok()?;
    let can_kill = trial.join("cgroup.kill").exists();
    fs::remove_dir(trial).ok()?;
    can_kill.then_some(cgroup)
}

/// conda's build needs the libraries of its whole prefix. Any other has them beside the program.
fn find_powershell() -> (PathBuf, PathBuf) {
    let arguments = ["-NoProfile", "-Command", "$PSHOME"];
    let home = PathBuf::from(Outcome::of(Command::new(pwsh()).args(arguments)).stdout.trim());
    let folder = home.ancestors().find(|it| it.join("conda-meta").is_dir()).unwrap_or(&home);
    (folder.to_owned(), home.strip_prefix(folder).unwrap().join("pwsh"))
}

fn output_of(script: &str) -> Option<String> {
    let outcome = Outcome::of(Command::new("sh").args(["-c", script]));
    (outcome.exit_code == Some(0)).then(|| outcome.stdout.trim().to_owned())
}
