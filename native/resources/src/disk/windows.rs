//! A folder as a path. A junction counts as a link.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File, Metadata};
use std::io;
use std::os::windows::fs::{FileTypeExt, MetadataExt, symlink_dir, symlink_file};
use std::path::{Path, PathBuf};

use pipeline_model::files;

use super::{Access, Kind, Status};

#[derive(Clone)]
pub(crate) struct Folder(PathBuf);

#[expect(clippy::unnecessary_wraps, clippy::unused_self, reason = "Unix has the same methods")]
impl Folder {
    pub(super) fn root(path: &Path) -> io::Result<Self> {
        fs::metadata(path).map(|_| Self(path.to_owned()))
    }

    pub(super) fn path(&self) -> &Path {
        &self.0
    }

    pub(super) fn status(&self, name: &OsStr) -> io::Result<Status> {
        Ok(status(&self.0.join(name).symlink_metadata()?))
    }

    pub(super) fn read_link(&self, name: &OsStr) -> io::Result<(PathBuf, Option<u32>)> {
        Ok((self.0.join(name).read_link()?, None))
    }

    pub(super) fn open_folder(&self, name: &OsStr) -> io::Result<Self> {
        Ok(Self(self.0.join(name)))
    }

    pub(super) fn open(&self, name: &OsStr) -> io::Result<(File, Status)> {
        let file = File::open(self.0.join(name))?;
        status_of(&file).map(|status| (file, status))
    }

    pub(super) fn names(&self) -> io::Result<Vec<OsString>> {
        self.0.read_dir()?.map(|entry| Ok(entry?.file_name())).collect()
    }

    /// It has the access list of the file that it is `like`, or else the folder's.
    pub(super) fn create(
        &self,
        name: &OsStr,
        _is_private: bool,
        like: Option<&OsStr>,
    ) -> io::Result<File> {
        match like {
            Some(old) => files::create_like(&self.0.join(old), name),
            None => File::create_new(self.0.join(name)),
        }
    }

    pub(super) fn make_folder(&self, name: &OsStr, _is_private: bool) -> io::Result<()> {
        fs::create_dir(self.0.join(name))
    }

    pub(super) fn make_link(&self, name: &OsStr, target: &Path) -> io::Result<()> {
        // Windows does not follow a relative target with forward slashes.
        let (link, target) = (self.0.join(name), target.components().collect::<PathBuf>());
        if self.0.join(&target).is_dir() {
            symlink_dir(target, link)
        } else {
            symlink_file(target, link)
        }
    }

    /// Nothing can be renamed over a link to a folder.
    pub(super) fn rename(&self, from: &OsStr, to: &OsStr) -> io::Result<()> {
        if self.is_link_to_folder(to) {
            fs::remove_dir(self.0.join(to))?;
        }
        files::rename_over_read_only(&self.0.join(from), &self.0.join(to))
    }

    pub(super) fn remove(&self, name: &OsStr, kind: Kind) -> io::Result<()> {
        let path = self.0.join(name);
        if kind == Kind::Folder || self.is_link_to_folder(name) {
            fs::remove_dir(path)
        } else {
            fs::remove_file(path)
        }
    }

    /// A mounted volume is a junction.
    pub(super) fn is_mount_point(&self, _: &OsStr, _: Status) -> io::Result<bool> {
        Ok(false)
    }

    fn is_link_to_folder(&self, name: &OsStr) -> bool {
        self.0.join(name).symlink_metadata().is_ok_and(|it| it.file_type().is_symlink_dir())
    }
}

pub(super) fn status_of(file: &File) -> io::Result<Status> {
    Ok(status(&file.metadata()?))
}

fn status(metadata: &Metadata) -> Status {
    let kind = match metadata.file_type() {
        link if link.is_symlink() => Kind::Link,
        folder if folder.is_dir() => Kind::Folder,
        _ => Kind::File,
    };
    let version = metadata.last_write_time().into();
    Status { kind, size: metadata.len(), access: Access::default(), device: 0, names: 1, version }
}

pub(super) fn change_access(_: &File, _: Access, _: Access) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Another run on this machine holds its new file open only while it writes. If that is removed later,
/// its resource fails and the old file stays.
pub(super) fn is_running(_process: u32) -> bool {
    false
}

/// After a colon comes the name of a stream within another file.
pub(super) fn is_usable_name(name: &OsStr) -> bool {
    name.to_str().is_none_or(|name| !name.contains(':') && !files::is_device_name(name))
}
