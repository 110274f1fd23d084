//! The runner's own folder of records. `Private/Remote/Sync-Notification.ps1` keeps a target's alike.

use std::fs::{self, DirBuilder};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use pipeline_model::{Category, Diagnostic, Host, Result};

const VARIABLE: &str = "PIPELINERUNNER_STATE_DIRECTORY";

/// Where the runner keeps its nodes' state, unless the variable names a folder.
#[derive(Clone, Debug, Default)]
pub enum StateFolder {
    #[default]
    OfAccount,
    /// That of a Pester test, so that no test inherits another's notification.
    OfTest(PathBuf),
}

impl StateFolder {
    pub(super) fn read(&self, host: &dyn Host, name: &str) -> Result<Option<String>> {
        let folder = self.records(host)?;
        read(&folder, name).map_err(|error| unusable(&folder, &error))
    }

    pub(super) fn write(&self, host: &dyn Host, name: &str, text: Option<&str>) -> Result<()> {
        let folder = self.records(host)?;
        let done = text.map_or_else(|| remove(&folder, name), |text| write(&folder, name, text));
        done.map_err(|error| unusable(&folder, &error))
    }

    fn records(&self, host: &dyn Host) -> Result<PathBuf> {
        let state = match (host.environment_setting(VARIABLE), self) {
            (Some(path), _) => host.resolve_path(path.trim())?,
            (None, Self::OfTest(folder)) => folder.clone(),
            (None, Self::OfAccount) => {
                of_account(host).ok_or_else(|| refusal("This account has no home folder."))?
            }
        };
        Ok(state.join("notifications"))
    }
}

fn of_account(host: &dyn Host) -> Option<PathBuf> {
    if cfg!(windows) {
        Some(Path::new(&host.environment_variable("LOCALAPPDATA")?).join("dsc-pipelinerunner"))
    } else {
        Some(std::env::home_dir()?.join(".dsc-pipelinerunner"))
    }
}

fn read(folder: &Path, name: &str) -> io::Result<Option<String>> {
    match fs::read(folder.join(name)) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(None)
        }
        bytes => {
            check_private(folder)?;
            Ok(Some(String::from_utf8_lossy(&bytes?).into_owned()))
        }
    }
}

/// The file is whole, and on the disk, before the change that it announces begins.
fn write(folder: &Path, name: &str, text: &str) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)?;
    check_private(folder)?;
    let mut file = tempfile::Builder::new().prefix(".partial-").tempfile_in(folder)?;
    file.write_all(text.as_bytes())?;
    file.persist(folder.join(name))?.sync_all()
}

fn remove(folder: &Path, name: &str) -> io::Result<()> {
    match fs::remove_file(folder.join(name)) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        removed => removed,
    }
}

fn unusable(folder: &Path, error: &io::Error) -> Diagnostic {
    refusal(&format!("Notifications cannot be kept in '{}': {error}.", folder.display()))
}

fn refusal(message: &str) -> Diagnostic {
    Diagnostic::error("StateDirectoryUnusable", message)
        .category(Category::WriteError)
        .help(format!("Set {VARIABLE} to a lasting folder that only this account can write."))
}

/// Whoever can write there can have a resource set, or keep it from being set.
#[cfg(unix)]
fn check_private(folder: &Path) -> io::Result<()> {
    use std::os::unix::fs::MetadataExt;

    let status = fs::metadata(folder)?;
    if status.uid() == rustix::process::geteuid().as_raw() && status.mode() & 0o022 == 0 {
        return Ok(());
    }
    Err(io::Error::other("another account can write there"))
}

/// The account's profile is closed to others already.
#[cfg(not(unix))]
fn check_private(folder: &Path) -> io::Result<()> {
    fs::metadata(folder).map(drop)
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[test]
    fn a_folder_that_others_can_write_is_neither_believed_nor_used() {
        let parent = tempfile::tempdir().unwrap();
        let folder = parent.path().join("state/notifications");
        write(&folder, "a.json", "kept").unwrap();
        assert_eq!(read(&folder, "a.json").unwrap().as_deref(), Some("kept"));

        fs::set_permissions(&folder, fs::Permissions::from_mode(0o770)).unwrap();

        assert!(read(&folder, "a.json").is_err() && write(&folder, "b.json", "").is_err());
    }
}
