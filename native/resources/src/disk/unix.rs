//! A folder as a file descriptor.

use std::ffi::{OsStr, OsString};
use std::fs::{File, Permissions};
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::{PermissionsExt, fchown};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustix::fs::{self, AtFlags, FileType, OFlags, Stat};
use rustix::io::Errno;
use rustix::process::{Pid, test_kill_process};

use super::{Access, Kind, Mode, Status};

const NO_MODE: fs::Mode = fs::Mode::empty();
const SAFELY: OFlags = OFlags::NOFOLLOW.union(OFlags::CLOEXEC);

/// It takes no right to list the folder.
#[cfg(target_os = "linux")]
const TO_PASS: OFlags = OFlags::PATH;
#[cfg(not(target_os = "linux"))]
const TO_PASS: OFlags = OFlags::RDONLY;

#[derive(Clone)]
pub(crate) struct Folder(Rc<(OwnedFd, PathBuf)>);

impl Folder {
    pub(super) fn root(path: &Path) -> io::Result<Self> {
        let handle = fs::open(path, TO_PASS | OFlags::DIRECTORY | SAFELY, NO_MODE)?;
        Ok(Self(Rc::new((handle, path.to_owned()))))
    }

    pub(super) fn path(&self) -> &Path {
        &self.0.1
    }

    pub(super) fn status(&self, name: &OsStr) -> io::Result<Status> {
        Ok(status(&fs::statat(self.handle(), name, AtFlags::SYMLINK_NOFOLLOW)?))
    }

    /// Its target and its owner, both of one and the same link.
    #[cfg(target_os = "linux")]
    pub(super) fn read_link(&self, name: &OsStr) -> io::Result<(PathBuf, Option<u32>)> {
        let link = self.open_with(name, OFlags::PATH)?;
        let target = OsString::from_vec(fs::readlinkat(&link, "", [])?.into_bytes());
        Ok((target.into(), Some(fs::fstat(&link)?.st_uid)))
    }

    #[cfg(not(target_os = "linux"))]
    pub(super) fn read_link(&self, name: &OsStr) -> io::Result<(PathBuf, Option<u32>)> {
        let target = OsString::from_vec(fs::readlinkat(self.handle(), name, [])?.into_bytes());
        Ok((target.into(), self.status(name)?.access.owner))
    }

    pub(super) fn open_folder(&self, name: &OsStr) -> io::Result<Self> {
        let handle = self.open_with(name, TO_PASS | OFlags::DIRECTORY)?;
        Ok(Self(Rc::new((handle, self.path().join(name)))))
    }

    /// A pipe that has taken the file's place cannot make it wait.
    pub(super) fn open(&self, name: &OsStr) -> io::Result<(File, Status)> {
        let file = self.open_with(name, OFlags::RDONLY | OFlags::NONBLOCK | OFlags::NOCTTY)?.into();
        status_of(&file).map(|status| (file, status))
    }

    pub(super) fn names(&self) -> io::Result<Vec<OsString>> {
        let entries =
            fs::Dir::new(self.open_with(".".as_ref(), OFlags::RDONLY | OFlags::DIRECTORY)?)?;
        let names =
            entries.map(|entry| Ok(OsStr::from_bytes(entry?.file_name().to_bytes()).to_owned()));
        names.filter(|name| !name.as_ref().is_ok_and(|it| it == "." || it == "..")).collect()
    }

    /// Unless it `is_private`, the umask and the folder's default access list decide, as for any program.
    pub(super) fn create(
        &self,
        name: &OsStr,
        is_private: bool,
        _like: Option<&OsStr>,
    ) -> io::Result<File> {
        let mode = fs::Mode::from_raw_mode(if is_private { 0o600 } else { 0o666 });
        let flags = OFlags::WRONLY | OFlags::CREATE | OFlags::EXCL | SAFELY;
        Ok(fs::openat(self.handle(), name, flags, mode)?.into())
    }

    pub(super) fn make_folder(&self, name: &OsStr, is_private: bool) -> io::Result<()> {
        let mode = fs::Mode::from_raw_mode(if is_private { 0o700 } else { 0o777 });
        Ok(fs::mkdirat(self.handle(), name, mode)?)
    }

    pub(super) fn make_link(&self, name: &OsStr, target: &Path) -> io::Result<()> {
        Ok(fs::symlinkat(target, self.handle(), name)?)
    }

    pub(super) fn rename(&self, from: &OsStr, to: &OsStr) -> io::Result<()> {
        fs::renameat(self.handle(), from, self.handle(), to)?;
        // Without it a power cut could bring back the old file. Not every file system can do it.
        _ = self.open_with(".".as_ref(), OFlags::RDONLY).map(fs::fsync);
        Ok(())
    }

    pub(super) fn remove(&self, name: &OsStr, kind: Kind) -> io::Result<()> {
        let flags = if kind == Kind::Folder { AtFlags::REMOVEDIR } else { AtFlags::empty() };
        Ok(fs::unlinkat(self.handle(), name, flags)?)
    }

    pub(super) fn is_mount_point(&self, name: &OsStr, status: Status) -> io::Result<bool> {
        // A bind mount has the device of its source, so only the kernel can tell.
        #[cfg(target_os = "linux")]
        if fs::statx(self.handle(), name, AtFlags::SYMLINK_NOFOLLOW, fs::StatxFlags::empty())
            .is_ok_and(|it| it.stx_attributes.contains(fs::StatxAttributes::MOUNT_ROOT))
        {
            return Ok(true);
        }
        #[cfg(not(target_os = "linux"))]
        let _ = name;
        Ok(self.status(".".as_ref())?.device != status.device)
    }

    fn handle(&self) -> &OwnedFd {
        &self.0.0
    }

    fn open_with(&self, name: &OsStr, flags: OFlags) -> io::Result<OwnedFd> {
        Ok(fs::openat(self.handle(), name, flags | SAFELY, NO_MODE)?)
    }
}

pub(super) fn status_of(file: &File) -> io::Result<Status> {
    Ok(status(&fs::fstat(file)?))
}

#[allow(
    clippy::useless_conversion,
    clippy::unnecessary_fallible_conversions,
    reason = "the widths differ by system"
)]
fn status(stat: &Stat) -> Status {
    let kind = match FileType::from_raw_mode(stat.st_mode) {
        FileType::RegularFile => Kind::File,
        FileType::Directory => Kind::Folder,
        FileType::Symlink => Kind::Link,
        _ => Kind::Special,
    };
    let mode = Mode(u32::from(stat.st_mode) & 0o7777);
    Status {
        kind,
        size: stat.st_size.try_into().unwrap_or_default(),
        access: Access { mode: Some(mode), owner: Some(stat.st_uid), group: Some(stat.st_gid) },
        device: stat.st_dev.try_into().unwrap_or_default(),
        names: stat.st_nlink.into(),
        version: i128::from(stat.st_mtime) * 1_000_000_000 + i128::from(stat.st_mtime_nsec),
    }
}

/// While it changes hands it allows only what both modes do.
pub(super) fn change_access(file: &File, old: Access, new: Access) -> io::Result<()> {
    let set_mode = |bits| file.set_permissions(Permissions::from_mode(bits));
    if (old.owner, old.group) != (new.owner, new.group) {
        old.mode.zip(new.mode).map_or(Ok(()), |(old, new)| set_mode(old.0 & new.0))?;
        fchown(file, new.owner, new.group)?;
    }
    new.mode.map_or(Ok(()), |mode| set_mode(mode.0))
}

pub(super) fn is_running(process: u32) -> bool {
    let id = i32::try_from(process).ok().and_then(Pid::from_raw);
    id.is_some_and(|id| test_kill_process(id) != Err(Errno::SRCH))
}

pub(super) fn is_usable_name(_: &OsStr) -> bool {
    true
}
