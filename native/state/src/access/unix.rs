//! Who may read and write the nodes' state, whatever the umask.

use std::fs::{self, DirBuilder, File, Permissions};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::Path;

/// On Linux, systemd deletes old files from `/var/tmp` unless they have the sticky bit.
const FILE_MODE: u32 = if cfg!(target_os = "linux") { 0o1644 } else { 0o644 };

pub(crate) fn let_all_read(file: &File) -> io::Result<()> {
    file.set_permissions(Permissions::from_mode(FILE_MODE))
}

/// A folder that is there is left as it is, but a link is refused.
pub(crate) fn make_folder(folder: &Path, mode: u32) -> io::Result<()> {
    folder.parent().map_or(Ok(()), fs::create_dir_all)?;
    match DirBuilder::new().mode(mode).create(folder) {
        Ok(()) => fs::set_permissions(folder, Permissions::from_mode(mode)),
        Err(error) if error.kind() != ErrorKind::AlreadyExists => Err(error),
        Err(_) if fs::symlink_metadata(folder)?.is_dir() => Ok(()),
        Err(_) => Err(io::Error::other(format!("'{}' is not a folder", folder.display()))),
    }
}

/// Whoever can write there can have a resource set, or keep it from being set.
pub(crate) fn is_trusted(folder: &Path, sudo_user: Option<&str>) -> bool {
    let own = rustix::process::geteuid();
    let has_used_sudo = |owner: u32| own.is_root() && sudo_user == Some(&owner.to_string());
    fs::symlink_metadata(folder).is_ok_and(|status| {
        let is_own = status.uid() == own.as_raw() || has_used_sudo(status.uid());
        is_own && status.is_dir() && status.mode() & 0o022 == 0
    })
}
