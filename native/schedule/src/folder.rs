//! A schedule's folder, which only its account can enter: `schedule.json`, `keys/` and `reports/<number>/`.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use pipeline_model::{Arguments, Category, Diagnostic, Host, Result, files};

use crate::definition::Definition;

const DEFINITION: &str = "schedule.json";

pub(crate) struct Folder(pub PathBuf);

/// A run that the scheduler has started. While this lasts, its schedule counts as running.
pub struct ScheduledRun {
    /// Those of `Invoke-DscRunner`.
    pub arguments: Arguments,
    _running: File,
}

impl ScheduledRun {
    /// Gives the process the schedule's variables, and makes room for the run's reports.
    pub fn begin(host: &dyn Host, given: &Arguments) -> Result<Self> {
        let folder = Folder(given.required_path(host, "Folder")?);
        let definition = folder.read()?;
        let running = folder.attempt("used", || {
            let file = File::create(folder.running())?;
            file.lock().map(|()| file)
        })?;
        for (name, value) in &definition.environment {
            host.set_environment_variable(name, Some(value))?;
            if definition.secret_variables.contains(name) {
                host.keep_secret(value);
            }
            host.keep_variable_secret(name);
        }
        let reports = folder.attempt("used", || folder.next_reports(definition.keep_reports))?;
        let mut arguments = definition.arguments(&folder.keys(), &reports);
        arguments.0.insert("FailOnError", given.switch("FailOnError"));
        Ok(Self { arguments, _running: running })
    }
}

impl Folder {
    pub(crate) fn is_registered(&self) -> Result<bool> {
        self.attempt("read", || self.0.join(DEFINITION).try_exists())
    }

    pub(crate) fn read(&self) -> Result<Definition> {
        self.attempt("read", || {
            // The parser's own words could quote a secret.
            let damaged = |_| {
                io::Error::other(format!("{DEFINITION} is damaged. Register the schedule again"))
            };
            serde_json::from_slice(&fs::read(self.0.join(DEFINITION))?).map_err(damaged)
        })
    }

    /// Replaces the definition and the keys. The reports stay.
    pub(crate) fn write(
        &self,
        definition: &Definition,
        copies: &BTreeMap<String, Vec<u8>>,
    ) -> Result<()> {
        self.attempt("written", || {
            make_private(&self.0)?;
            make_private(&self.keys())?;
            copies
                .iter()
                .try_for_each(|(name, bytes)| write_private(&self.keys().join(name), bytes))?;
            write_private(&self.0.join(DEFINITION), &serde_json::to_vec_pretty(definition)?)?;
            let is_kept = |entry: &fs::DirEntry| {
                entry.file_name().to_str().is_some_and(|it| copies.contains_key(it))
            };
            fs::read_dir(self.keys())?
                .flatten()
                .filter(|it| !is_kept(it))
                .try_for_each(|it| fs::remove_file(it.path()))
        })
    }

    /// Removes the definition and the keys. The reports stay.
    pub(crate) fn forget(&self) -> Result<()> {
        self.attempt("removed", || {
            if self.keys().exists() {
                fs::remove_dir_all(self.keys())?;
            }
            fs::remove_file(self.0.join(DEFINITION))
        })
    }

    pub(crate) fn registered_at(&self) -> Option<SystemTime> {
        self.0.join(DEFINITION).metadata().ok()?.modified().ok()
    }

    pub(crate) fn is_running(&self) -> bool {
        File::open(self.running())
            .is_ok_and(|it| matches!(it.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    /// The folder of each run by its number, which unlike a time never goes back.
    pub(crate) fn runs(&self) -> BTreeMap<u64, PathBuf> {
        let entries = fs::read_dir(self.reports()).into_iter().flatten().flatten();
        entries.filter_map(|it| Some((it.file_name().to_str()?.parse().ok()?, it.path()))).collect()
    }

    /// The last run that has ended is kept even where only one is to be, so that there is always a result.
    fn next_reports(&self, keep: usize) -> io::Result<PathBuf> {
        let runs = self.runs();
        for old in runs.values().rev().skip(keep.max(2) - 1) {
            // One that somebody has open goes with a later run.
            _ = fs::remove_dir_all(old);
        }
        let next =
            self.reports().join(format!("{:06}", runs.keys().last().map_or(1, |last| last + 1)));
        fs::create_dir_all(&next).map(|()| next)
    }

    fn keys(&self) -> PathBuf {
        self.0.join("keys")
    }

    fn reports(&self) -> PathBuf {
        self.0.join("reports")
    }

    fn running(&self) -> PathBuf {
        self.0.join("running")
    }

    pub(crate) fn attempt<T>(&self, verb: &str, work: impl FnOnce() -> io::Result<T>) -> Result<T> {
        work().map_err(|cause| {
            let message = format!("'{}' cannot be {verb}: {cause}.", self.0.display());
            let error =
                Diagnostic::error("ScheduleUnusable", message).category(Category::InvalidOperation);
            match cause.kind() {
                io::ErrorKind::PermissionDenied => {
                    error.help("Schedules are for root, or an elevated administrator.")
                }
                _ => error,
            }
        })
    }
}

/// On Windows it lies in the system's own profile, whose access it inherits.
fn make_private(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    #[cfg(unix)]
    fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
    Ok(())
}

/// Its folder is private already. ssh asks the same of the key itself.
fn write_private(path: &Path, bytes: &[u8]) -> io::Result<()> {
    files::write_whole(path, |file| file.write_all(bytes))?;
    #[cfg(unix)]
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
    Ok(())
}
