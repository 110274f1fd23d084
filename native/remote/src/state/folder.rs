//! The nodes' state on the runner's own machine. `Private/Remote/Use-NodeState.ps1` keeps a target's alike.

use std::cell::Cell;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use pipeline_model::{Diagnostic, Host, Result, Text, files};

use super::access::{is_trusted, let_all_read, make_folder};
use super::{FileKind, Locking, NodeFolder, NodeState, NodeStore, StoredFile, VARIABLE, lock};

const ACCOUNT_PREFIX: &str = "dsc-pipelinerunner.";
const LOCKS: &str = "dsc-pipelinerunner-locks";

/// No file of ours comes near it.
const LARGEST_FILE: u64 = 1 << 20;

#[derive(Default)]
pub struct StateFolder {
    /// That of a Pester test, so that no test inherits another's notification. The variable wins over it.
    of_test: Option<PathBuf>,
    held: Cell<Option<File>>,
}

struct Places {
    /// The one for all accounts.
    shared: PathBuf,
    /// The account's own, unless it has no home.
    private: Option<PathBuf>,
}

impl StateFolder {
    pub fn new(of_test: Option<PathBuf>) -> Self {
        Self { of_test, held: Cell::default() }
    }

    /// The folder that stands in for the machine's own places, if one does.
    pub(crate) fn named(&self, host: &dyn Host) -> Result<Option<PathBuf>> {
        let named = host.environment_setting(VARIABLE).map(|path| host.resolve_path(path.trim()));
        Ok(named.transpose()?.or_else(|| self.of_test.clone()))
    }

    fn places(&self, host: &dyn Host) -> Result<Places> {
        Ok(match self.named(host)? {
            Some(folder) => Places { private: Some(folder.clone()), shared: folder },
            None => Places::of_machine(host),
        })
    }
}

impl NodeStore for StateFolder {
    fn session_id(&self) -> Option<&Text> {
        None
    }

    fn read(&self, host: &dyn Host, node: &NodeFolder) -> Result<NodeState> {
        let places = self.places(host)?;
        let files = places.read(host, node).map_err(|error| places.unusable(&error))?;
        Ok(NodeState { now: SystemTime::now(), files })
    }

    fn lock(&self, host: &dyn Host, node: &NodeFolder, how: Locking) -> Result<bool> {
        let places = self.places(host)?;
        let folder = places.shared.join(LOCKS);
        let held = make_folder(&folder, 0o1777).and_then(|()| lock::acquire(&folder, &node.0, how));
        let held = held.map_err(|error| places.unusable(&error))?;
        let is_held = held.is_some();
        self.held.set(held);
        Ok(is_held)
    }

    fn unlock(&self, _: &dyn Host) {
        self.held.take();
    }

    fn write(
        &self,
        host: &dyn Host,
        node: &NodeFolder,
        kind: FileKind,
        files: &[(String, String)],
    ) -> Result<Vec<Text>> {
        let places = self.places(host)?;
        let write_all = |folder: PathBuf| {
            files.iter().map(|(name, text)| write(&folder, name, text, kind)).collect()
        };
        places
            .own_folder(host, node, kind)
            .and_then(write_all)
            .map_err(|error| places.unusable(&error))
    }

    fn remove(&self, _: &dyn Host, paths: &[Text]) -> Result<()> {
        paths.iter().try_for_each(|path| {
            unless_absent(fs::remove_file(&**path))
                .map_err(|error| super::unusable(&format!("'{path}' cannot be removed: {error}.")))
        })
    }
}

impl Places {
    #[cfg(unix)]
    fn of_machine(_: &dyn Host) -> Self {
        let private = std::env::home_dir().map(|home| home.join(".dsc-pipelinerunner"));
        // In a container, it may be part of a read-only image.
        let is_usable = rustix::fs::access("/var/tmp", rustix::fs::Access::WRITE_OK).is_ok();
        Self {
            shared: private.clone().filter(|_| !is_usable).unwrap_or("/var/tmp".into()),
            private,
        }
    }

    #[cfg(windows)]
    fn of_machine(host: &dyn Host) -> Self {
        let folder = |name| host.environment_variable(name).map(PathBuf::from);
        Self {
            shared: folder("ProgramData").unwrap_or(r"C:\ProgramData".into()),
            private: folder("LOCALAPPDATA").map(|folder| folder.join("dsc-pipelinerunner")),
        }
    }

    fn read(&self, host: &dyn Host, node: &NodeFolder) -> io::Result<Vec<StoredFile>> {
        let is_of_account = |path: &PathBuf| {
            path.file_name().is_some_and(|it| it.to_string_lossy().starts_with(ACCOUNT_PREFIX))
        };
        let mut files = Vec::new();
        for account in list(&self.shared)?.into_iter().filter(is_of_account) {
            let folder = account.join(&node.0);
            let is_trusted = cfg!(unix) && is_trusted(host, &account) && is_trusted(host, &folder);
            match read(&folder, is_trusted) {
                Err(_) if !is_trusted => {}
                read => files.extend(read?),
            }
        }
        let private =
            self.private.iter().flat_map(|it| [it.join(&node.0), it.join("notifications")]);
        for folder in private.filter(|folder| folder.is_dir()) {
            files.extend(read(&folder, is_trusted(host, &folder))?);
        }
        Ok(files)
    }

    fn own_folder(
        &self,
        host: &dyn Host,
        node: &NodeFolder,
        kind: FileKind,
    ) -> io::Result<PathBuf> {
        let account = match &self.private {
            Some(private) if cfg!(windows) && kind == FileKind::Notification => private.clone(),
            _ => self.shared.join(
                ACCOUNT_PREFIX.to_owned() + &whoami::fallible::username().unwrap_or_default(),
            ),
        };
        let folder = account.join(&node.0);
        for folder in [&account, &folder] {
            make_folder(folder, 0o755)?;
            if !is_trusted(host, folder) {
                return Err(io::Error::other(format!(
                    "another account can write to '{}'",
                    folder.display()
                )));
            }
        }
        Ok(folder)
    }

    fn unusable(&self, error: &io::Error) -> Diagnostic {
        super::unusable(&format!(
            "The node's state cannot be kept in '{}': {error}.",
            self.shared.display()
        ))
    }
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

    use pipeline_model::host::FakeHost;

    use super::*;

    #[test]
    fn a_folder_that_others_can_write_is_neither_believed_nor_used() {
        let (parent, host, node) =
            (tempfile::tempdir().unwrap(), FakeHost::new(), NodeFolder::of("web"));
        let store = StateFolder::new(Some(parent.path().join("state")));
        let write = || {
            store.write(&host, &node, FileKind::Notification, &[("a.json".into(), "kept".into())])
        };
        let read =
            || store.read(&host, &node).unwrap().files.pop().map(|it| (it.text, it.is_trusted));
        let path = PathBuf::from(&*write().unwrap()[0]);
        assert_eq!(read(), Some(("kept".into(), true)));

        fs::set_permissions(path.parent().unwrap(), fs::Permissions::from_mode(0o770)).unwrap();

        assert_eq!(read(), Some(("kept".into(), false)));
        assert!(write().unwrap_err().message.contains("another account can write"));
    }
}
