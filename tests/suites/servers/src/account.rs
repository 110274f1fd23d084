//! An unprivileged account for one test.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use pipeline_test_support::{Outcome, optional_program, skip};

/// It has no password and no home, and is removed with its sudo rule when dropped.
pub struct Account {
    pub name: String,
}

impl Account {
    /// Makes the account, or reports the test as skipped. `label` tells the accounts of one process apart.
    pub fn create(label: &str) -> Option<Self> {
        if !cfg!(target_os = "linux")
            || Outcome::of(Command::new("id").arg("-u")).stdout.trim() != "0"
        {
            skip("only root on Linux can make an account");
            return None;
        }
        optional_program("sudo")?;
        let name = format!("dsc-test-{label}-{}", std::process::id());
        let arguments = [
            "--system",
            "--no-create-home",
            "--home-dir",
            "/",
            "--shell",
            "/bin/sh",
            "--password",
            "*",
        ];
        let made =
            Outcome::of(Command::new(optional_program("useradd")?).args(arguments).arg(&name));
        assert_eq!(made.exit_code, Some(0), "{}", made.stderr);
        Some(Self { name })
    }

    pub fn id(&self) -> u32 {
        Outcome::of(Command::new("id").args(["-u", &self.name])).stdout.trim().parse().unwrap()
    }

    /// Lets it run that one program as root. `tags` are those of sudoers, such as `NOPASSWD:`.
    pub fn allow(&self, tags: &str, program: &Path) {
        self.allow_under("env_reset", tags, program);
    }

    /// As [`allow`](Self::allow), with these `Defaults` of sudoers for this account alone.
    pub fn allow_under(&self, defaults: &str, tags: &str, program: &Path) {
        let (name, program) = (&self.name, program.display());
        // sudo reads this folder at any moment, and passes over a name with a dot.
        let draft = self.rule().with_extension("draft");
        fs::write(
            &draft,
            format!("Defaults:{name} {defaults}\n{name} ALL=(root) {tags} {program}\n"),
        )
        .unwrap();
        fs::rename(draft, self.rule()).unwrap();
    }

    fn rule(&self) -> PathBuf {
        Path::new("/etc/sudoers.d").join(&self.name)
    }
}

impl Drop for Account {
    fn drop(&mut self) {
        _ = fs::remove_file(self.rule());
        let removed = Outcome::of(Command::new("userdel").args(["--force", &self.name]));
        assert!(removed.exit_code == Some(0) || std::thread::panicking(), "{}", removed.stderr);
    }
}
