//! Calling git in one directory.

use std::path::{Path, PathBuf};

use pipeline_model::{Category, Diagnostic, Host, Result};
use pipeline_process::{Command, Output};

/// A key of Git's configuration, and its value.
pub(super) type Setting = (String, String);

#[derive(Clone)]
pub(super) struct Git<'a> {
    pub(super) host: &'a dyn Host,
    pub(super) directory: PathBuf,
    command: Command,
}

impl<'a> Git<'a> {
    pub(super) fn find(host: &'a dyn Host, directory: &Path) -> Result<Self> {
        let command = pipeline_process::git(host).ok_or_else(|| {
            failure("GitNotFound", "git was not found on PATH.")
                .category(Category::NotInstalled)
                .help("Install Git, or check the repository out first and use -Source Local.")
        })?;
        // Large files are fetched in a step of their own, which has the token.
        let command = command.env("GIT_LFS_SKIP_SMUDGE", "1");
        Ok(Self { host, directory: directory.to_owned(), command })
    }

    #[must_use]
    pub(super) fn with_variable(mut self, name: &str, value: &str) -> Self {
        self.command = self.command.env(name, value);
        self
    }

    /// Settings go through the environment, and so are on no command line and in no file.
    #[must_use]
    pub(super) fn with_settings(mut self, settings: &[Setting]) -> Self {
        // The caller's own entries keep their places.
        let count = self.host.environment_variable("GIT_CONFIG_COUNT");
        let first = count.and_then(|count| count.parse::<u16>().ok()).map_or(0, usize::from);
        for (index, (key, value)) in (first..).zip(settings) {
            self = self
                .with_variable(&format!("GIT_CONFIG_KEY_{index}"), key)
                .with_variable(&format!("GIT_CONFIG_VALUE_{index}"), value);
        }
        self.with_variable("GIT_CONFIG_COUNT", &(first + settings.len()).to_string())
    }

    pub(super) fn run(&self, arguments: &[&str]) -> Result<Output> {
        let command = self.command.clone().current_dir(&self.directory).args(arguments);
        command.run(self.host.cancellation())
    }

    /// What git prints, unless it fails.
    pub(super) fn answer(&self, arguments: &[&str]) -> Result<Option<String>> {
        let output = self.run(arguments)?;
        Ok(output.succeeded().then(|| output.stdout.trim().to_owned()))
    }

    /// The settings that `git config` lists for `query`, in order.
    pub(super) fn settings(&self, query: &[&str]) -> Result<Vec<Setting>> {
        let listing = self.run(&[&["config", "--null"], query].concat())?.stdout;
        let entries = listing.split('\0').filter_map(|entry| entry.split_once('\n'));
        Ok(entries.map(|(key, value)| (key.to_owned(), value.to_owned())).collect())
    }
}

pub(super) fn failure(code: &'static str, what: &str) -> Diagnostic {
    Diagnostic::error(code, what).category(Category::ReadError)
}
