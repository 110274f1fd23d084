//! The Debian that every host starts from, made once and kept among the tools.

use std::fs::{self, DirBuilder, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use pipeline_test_support::{Outcome, repository};

const RECIPE: &str = include_str!("make-base.sh");

/// Where the machine's own apt gets Debian. With the same release, a host can load what was built here.
pub(super) struct Mirror {
    release: String,
    address: String,
}

impl Mirror {
    pub(super) fn of_this_machine() -> Option<Self> {
        let system = fs::read_to_string("/etc/os-release").ok()?;
        let release = system.lines().find_map(|line| line.strip_prefix("VERSION_CODENAME="))?;
        let mut apt = Command::new(which::which("apt-get").ok()?);
        apt.args(["indextargets", "--format", "$(REPO_URI)", "Origin: Debian", "Component: main"]);
        let addresses = Outcome::of(apt.arg(format!("Codename: {release}"))).stdout;
        Some(Self { release: release.to_owned(), address: addresses.lines().next()?.to_owned() })
    }
}

/// The folder of the bases. Only root may enter, since they hold setuid programs that get no updates.
pub(super) fn cache() -> PathBuf {
    let tools = std::env::var_os("PIPELINERUNNER_TOOLS");
    let cache = tools.map_or_else(|| repository().join(".tools"), PathBuf::from).join("hosts");
    fs::create_dir_all(cache.parent().unwrap()).unwrap();
    DirBuilder::new().recursive(true).mode(0o700).create(&cache).unwrap();
    cache.canonicalize().unwrap()
}

/// The base's root folder. It gets that name only when it is complete.
pub(super) fn find_or_make(mirror: &Mirror) -> PathBuf {
    let mut recipe = DefaultHasher::new();
    RECIPE.hash(&mut recipe);
    let base = cache().join(format!("{}-{:016x}", mirror.release, recipe.finish()));
    let lock = File::create(base.with_extension("lock")).unwrap();
    lock.lock().unwrap();
    if !base.exists() {
        let draft = base.with_extension("draft");
        make(&draft, mirror, &lock);
        fs::rename(draft, &base).unwrap();
    }
    base
}

fn make(draft: &Path, mirror: &Mirror, lock: &File) {
    // What an interrupted build had mounted here went with its namespace.
    if draft.exists() {
        fs::remove_dir_all(draft).unwrap();
    }
    let mut command = Command::new("unshare");
    command.args(["--mount", "--pid", "--kill-child", "--mount-proc", "sh", "-c", RECIPE, "make"]);
    command.arg(draft).args([&mirror.release, &mirror.address]);
    // The build shares the lock, so that no second one starts beside a build that outlives its test.
    let made = Outcome::of(command.stdin(lock.try_clone().unwrap()));
    assert_eq!(made.exit_code, Some(0), "the base was not made:\n{}\n{}", made.stdout, made.stderr);
}
