//! The folders in which a machine keeps its nodes' state, as one account sees them.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use pipeline_model::{Diagnostic, Result, Text, files};

use crate::access::{is_trusted, let_all_read, make_folder};
use crate::{FileKind, Locking, NodeFolder, NodeState, StoredFile, lock};

const ACCOUNT_PREFIX: &str = "dsc-pipelinerunner.";
const LOCKS: &str = "dsc-pipelinerunner-locks";

/// No file of ours comes near it.
const LARGEST_FILE: u64 = 1 << 20;

/// Gives the value of an environment variable.
type Variables<'a> = &'a dyn Fn(&str) -> Option<String>;

pub struct Places {
    /// The one for all accounts.
    shared: PathBuf,
    /// The account's own, unless it has no home.
    private: Option<PathBuf>,
    account: String,
    /// The number of the account that has become this one.
    sudo_user: Option<String>,
}

impl Places {
    /// `named` stands in for the machine's own.
    pub fn new(named: Option<PathBuf>, account: String, variables: Variables<'_>) -> Self {
        let (shared, private) =
            named.map_or_else(|| of_machine(variables), |folder| (folder.clone(), Some(folder)));
        Self { shared, private, account, sudo_user: variables("SUDO_UID") }
    }

    /// It changes nothing, and never waits.
    pub fn read(&self, node: &NodeFolder) -> Result<NodeState> {
        let files = self.files_of(node).map_err(|error| self.unusable(&error))?;
        Ok(NodeState { now: SystemTime::now(), files })
    }

    /// Returns the file that holds the lock while it is open, or `None` when others are in the way.
    pub fn lock(&self, node: &NodeFolder, how: Locking) -> Result<Option<File>> {
        let folder = self.shared.join(LOCKS);
        let held = make_folder(&folder, 0o1777).and_then(|()| lock::acquire(&folder, &node.0, how));
        held.map_err(|error| self.unusable(&error))
    }

    /// Writes each name's text whole, and returns the paths.
    pub fn write(
        &self,
        node: &NodeFolder,
        kind: FileKind,
        files: &[(String, String)],
    ) -> Result<Vec<Text>> {
        let write_all = |folder: PathBuf| {
            files.iter().map(|(name, text)| write(&folder, name, text, kind)).collect()
        };
        self.own_folder(node, kind).and_then(write_all).map_err(|error| self.unusable(&error))
    }

    fn files_of(&self, node: &NodeFolder) -> io::Result<Vec<StoredFile>> {
        let is_of_account = |path: &PathBuf| {
            path.file_name().is_some_and(|it| it.to_string_lossy().starts_with(ACCOUNT_PREFIX))
        };
        let mut files = Vec::new();
        for account in list(&self.shared)?.into_iter().filter(is_of_account) {
            let folder = account.join(&node.0);
            let is_trusted = cfg!(unix) && self.trusts(&account) && self.trusts(&folder);
            match read(&folder, is_trusted) {
                Err(_) if !is_trusted => {}
                read => files.extend(read?),
            }
        }
        let private =
            self.private.iter().flat_map(|it| [it.join(&node.0), it.join("notifications")]);
        for folder in private.filter(|folder| folder.is_dir()) {
            files.extend(read(&folder, self.trusts(&folder))?);
        }
        Ok(files)
    }

    fn own_folder(&self, node: &NodeFolder, kind: FileKind) -> io::Result<PathBuf> {
        let account = match &self.private {
            Some(private) if cfg!(windows) && kind == FileKind::Notification => private.clone(),
            _ => self.shared.join(format!("{ACCOUNT_PREFIX}{}", self.account)),
        };
        let folder = account.join(&node.0);
        for folder in [&account, &folder] {
            make_folder(folder, 0o755)?;
            if !self.trusts(folder) {
                return Err(io::Error::other(format!(
                    "another account can write to '{}'",
                    folder.display()
                )));
            }
        }
        Ok(folder)
    }

    fn trusts(&self, folder: &Path) -> bool {
        is_trusted(folder, self.sudo_user.as_deref())
    }

    fn unusable(&self, error: &io::Error) -> Diagnostic {
        crate::unusable(&format!(
            "The node's state cannot be kept in '{}': {error}.",
            self.shared.display()
        ))
    }
}

/// A file that is gone already is no error.
pub fn remove(paths: &[Text]) -> Result<()> {
    paths.iter().try_for_each(|path| {
        unless_absent(fs::remove_file(&**path))
            .map_err(|error| crate::unusable(&format!("'{path}' cannot be removed: {error}.")))
    })
}

/// The shared folder and the private one.
#[cfg(unix)]
fn of_machine(_: Variables<'_>) -> (PathBuf, Option<PathBuf>) {
    let private = std::env::home_dir().map(|home| home.join(".dsc-pipelinerunner"));
    // In a container, it may be part of a read-only image.
    let is_usable = rustix::fs::access("/var/tmp", rustix::fs::Access::WRITE_OK).is_ok();
    (private.clone().filter(|_| !is_usable).unwrap_or("/var/tmp".into()), private)
}

#[cfg(windows)]
fn of_machine(variables: Variables<'_>) -> (PathBuf, Option<PathBuf>) {
    let folder = |name| variables(name).map(PathBuf::from);
    (
        folder("ProgramData").unwrap_or(r"C:\ProgramData".into()),
        folder("LOCALAPPDATA").map(|folder| folder.join("dsc-pipelinerunner")),
    )
}

fn list(folder: &Path) -> io::Result<Vec<PathBuf>> {
    unless_absent(
        fs::read_dir(folder).and_then(|entries| entries.map(|it| Ok(it?.path())).collect()),
    )
}

fn read(folder: &Path, is_trusted: bool) -> io::Result<Vec<StoredFile>> {
    let read_one = |path: PathBuf| {
        let status = fs::symlink_metadata(&path)?;
        if !status.is_file() || status.len() > LARGEST_FILE {
            return Ok(None);
        }
        let text = String::from_utf8_lossy(&fs::read(&path)?).into_owned();
        Ok(Some(StoredFile { path: path.display().to_string().into(), text, is_trusted }))
    };
    let paths =
        list(folder)?.into_iter().filter(|it| it.extension().is_some_and(|it| it == "json"));
    paths.filter_map(|path| unless_absent(read_one(path)).transpose()).collect()
}

fn write(folder: &Path, name: &str, text: &str, kind: FileKind) -> io::Result<Text> {
    let mut file = tempfile::Builder::new().prefix(".partial-").tempfile_in(folder)?;
    file.write_all(text.as_bytes())?;
    let_all_read(file.as_file())?;
    if kind == FileKind::Notification {
        file.as_file().sync_all()?;
    }
    let (partial, path) = (file.into_temp_path().keep()?, folder.join(name));
    files::rename(partial, &path)?;
    Ok(path.display().to_string().into())
}

/// Another run may remove a file at any moment.
fn unless_absent<T: Default>(outcome: io::Result<T>) -> io::Result<T> {
    match outcome {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(T::default())
        }
        other => other,
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[test]
    fn a_folder_that_others_can_write_is_neither_believed_nor_used() {
        let (parent, node) = (tempfile::tempdir().unwrap(), NodeFolder::of("web"));
        let places = Places::new(Some(parent.path().join("state")), "ops".into(), &|_| None);
        let write =
            || places.write(&node, FileKind::Notification, &[("a.json".into(), "kept".into())]);
        let read = || places.read(&node).unwrap().files.pop().map(|it| (it.text, it.is_trusted));
        let path = PathBuf::from(&*write().unwrap()[0]);
        assert_eq!(read(), Some(("kept".into(), true)));

        fs::set_permissions(path.parent().unwrap(), fs::Permissions::from_mode(0o770)).unwrap();

        assert_eq!(read(), Some(("kept".into(), false)));
        assert!(write().unwrap_err().message.contains("another account can write"));
    }
}
