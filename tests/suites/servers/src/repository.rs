use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// A Git repository that a test fills, with `main` as its default branch.
pub struct Repository {
    folder: PathBuf,
}

impl Repository {
    pub fn create(folder: PathBuf) -> Self {
        fs::create_dir_all(&folder).unwrap();
        let repository = Self { folder };
        repository.git(&["init", "--initial-branch=main"]);
        repository
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Runs git here, which must succeed, and returns what it printed.
    pub fn git(&self, arguments: &[&str]) -> String {
        let output = Command::new("git")
            .args(["-c", "user.name=Test", "-c", "user.email=test@example.invalid"])
            .args(arguments)
            .env("GIT_CONFIG_GLOBAL", self.folder.join(".git/no-global-configuration"))
            .current_dir(&self.folder)
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).trim().to_owned()
    }

    /// Commits `files`, along with whatever else is in the folder, and returns the commit's id.
    pub fn commit(&self, files: &[(&str, &str)]) -> String {
        for (name, text) in files {
            let path = self.folder.join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        self.git(&["add", "--all"]);
        self.git(&["commit", "--message=Change"]);
        self.git(&["rev-parse", "HEAD"])
    }
}
