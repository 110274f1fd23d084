//! The operating system's locks, taken as .NET takes them, so that the two exclude each other.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;

use crate::Locking;
use crate::access::let_all_read;

/// Returns the file that holds the lock `name` of `folder`, or `None` when others are in the way.
pub(crate) fn acquire(folder: &Path, name: &str, how: Locking) -> io::Result<Option<File>> {
    let [gate, lock] = ["gate", "lock"].map(|ending| folder.join(format!("{name}.{ending}")));
    if how == Locking::Join {
        return open(&lock, true);
    }
    let Some(_gate) = open(&gate, false)? else { return Ok(None) };
    if open(&lock, false)?.is_none() {
        return Ok(None);
    }
    open(&lock, true)
}

fn open(path: &Path, is_shared: bool) -> io::Result<Option<File>> {
    let created = File::create_new(path).and_then(|file| let_all_read(&file));
    if !path.exists() {
        created?;
    }
    match open_locked(path, is_shared) {
        // Another account has just created it, and has yet to let all read it.
        Err(error)
            if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::PermissionDenied) =>
        {
            Ok(None)
        }
        opened => opened.map(Some),
    }
}

#[cfg(unix)]
fn open_locked(path: &Path, is_shared: bool) -> io::Result<File> {
    let file = File::open(path)?;
    if is_shared { file.try_lock_shared() } else { file.try_lock() }?;
    Ok(file)
}

#[cfg(windows)]
fn open_locked(path: &Path, is_shared: bool) -> io::Result<File> {
    use std::os::windows::fs::OpenOptionsExt;

    const FILE_SHARE_READ: u32 = 1;
    const ERROR_SHARING_VIOLATION: i32 = 32;
    let sharing = if is_shared { FILE_SHARE_READ } else { 0 };
    File::options().read(true).share_mode(sharing).open(path).map_err(|error| {
        let is_held = error.raw_os_error() == Some(ERROR_SHARING_VIOLATION);
        if is_held { ErrorKind::WouldBlock.into() } else { error }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_node_is_free_once_the_last_of_its_holders_has_let_go() {
        let folder = tempfile::tempdir().unwrap();
        let try_to = |how| acquire(folder.path(), "web", how).unwrap();
        let first = try_to(Locking::Take).unwrap();
        assert!(try_to(Locking::Take).is_none());

        let second = try_to(Locking::Join).unwrap();
        drop(first);
        assert!(try_to(Locking::Take).is_none());

        drop(second);
        assert!(try_to(Locking::Take).is_some());
    }
}
