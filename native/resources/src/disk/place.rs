//! One name in an open folder. Nothing here follows a link but [`Place::follow`].

use std::ffi::OsString;
use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use pipeline_model::{Diagnostic, Result};

use super::{Access, Folder, platform};
use crate::Context;
use crate::accounts::own_uid;
use crate::error::{OnPath, failed};

pub(super) const ROOT: u32 = 0;

/// Each level holds a folder open.
const DEEPEST: usize = 256;

pub(crate) struct Place {
    pub(super) folder: Folder,
    pub(super) name: OsString,
    /// With the links on the way resolved.
    pub path: PathBuf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    File,
    Folder,
    Link,
    /// A device, a socket or a pipe.
    #[cfg_attr(windows, expect(dead_code))]
    Special,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Status {
    pub kind: Kind,
    pub size: u64,
    /// Windows has none of it.
    pub access: Access,
    pub(super) device: u64,
    pub(super) names: u64,
    /// Differs after a write.
    pub(super) version: i128,
}

impl Place {
    pub(crate) fn new(folder: &Folder, name: impl Into<OsString>) -> Result<Self> {
        let name = name.into();
        let is_one_name = name == "." || Path::new(&name).file_name() == Some(&name);
        if !is_one_name || !platform::is_usable_name(&name) {
            return Err(failed(format!(
                "'{}' is no name for a file on this system.",
                name.display()
            )));
        }
        Ok(Self { path: folder.path().join(&name), folder: folder.clone(), name })
    }

    pub(crate) fn status(&self) -> Result<Option<Status>> {
        match self.folder.status(&self.name) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            status => status.map(Some).trying_to("look at", &self.path),
        }
    }

    pub(crate) fn link_target(&self) -> Result<PathBuf> {
        Ok(self.folder.read_link(&self.name).trying_to("read the link", &self.path)?.0)
    }

    /// Where the link leads. Whoever made it chose that, so root follows only its own.
    pub(super) fn follow(&self) -> Result<PathBuf> {
        let (target, owner) =
            self.folder.read_link(&self.name).trying_to("read the link", &self.path)?;
        match owner {
            Some(owner) if owner != ROOT && own_uid() == Some(ROOT) => Err(failed(format!(
                "{self} is a link of the account {owner}, which root does not follow. Give the path that it leads to."
            ))),
            _ => Ok(target),
        }
    }

    pub(crate) fn open_folder(&self) -> Result<Folder> {
        self.folder.open_folder(&self.name).trying_to("open the folder", &self.path)
    }

    /// Opens a file or folder, to read it or to change its attributes.
    pub(crate) fn open(&self) -> Result<(File, Status)> {
        let (file, status) = self.folder.open(&self.name).trying_to("open", &self.path)?;
        if status.kind == Kind::File && status.names > 1 && own_uid() == Some(ROOT) {
            let keeper =
                self.folder.status(".".as_ref()).trying_to("look at", &self.path)?.access.owner;
            if keeper != Some(ROOT) && keeper != status.access.owner {
                return Err(failed(format!(
                    "{self} is a hard link, in another account's folder, to a file that is not theirs. Root does not use it."
                )));
            }
        }
        Ok((file, status))
    }

    /// Its content, or `None` when that is longer than `limit`.
    pub(crate) fn read(&self, limit: u64) -> Result<Option<Vec<u8>>> {
        let (file, status) = self.open()?;
        let mut bytes = Vec::new();
        if status.size <= limit {
            file.take(limit + 1).read_to_end(&mut bytes).trying_to("read", &self.path)?;
        }
        Ok((status.size.max(bytes.len() as u64) <= limit).then_some(bytes))
    }

    pub(crate) fn starts_with(&self, prefix: &[u8]) -> Result<bool> {
        let mut start = Vec::new();
        self.open()?
            .0
            .take(prefix.len() as u64)
            .read_to_end(&mut start)
            .trying_to("read", &self.path)?;
        Ok(start == prefix)
    }

    /// What lies in the folder here, in the order of the names.
    pub(crate) fn children(&self) -> Result<Vec<Self>> {
        if self.path.components().count() > DEEPEST {
            return Err(failed(format!("{self} lies more than {DEEPEST} folders deep.")));
        }
        let folder = self.open_folder()?;
        let mut names = folder.names().trying_to("list", &self.path)?;
        names.sort_unstable();
        names.into_iter().map(|name| Self::new(&folder, name)).collect()
    }

    /// It is closed to others until it has the `access` that is asked for.
    pub(crate) fn make_folder(&self, access: Access) -> Result<()> {
        match self.folder.make_folder(&self.name, access.mode.is_some()) {
            // A node that runs beside this one may want it too.
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            made => made.trying_to("make the folder", &self.path)?,
        }
        self.give(access)
    }

    /// Removes a file, a link or an empty folder.
    pub(crate) fn remove(&self, kind: Kind) -> Result<()> {
        match self.folder.remove(&self.name, kind) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            removed => removed.trying_to("remove", &self.path),
        }
    }

    /// Removes a folder's content too, but enters no other file system.
    pub(crate) fn remove_whole(&self, context: &Context<'_>) -> Result<()> {
        context.check()?;
        let Some(status) = self.status()? else { return Ok(()) };
        if status.kind == Kind::Folder {
            if self.folder.is_mount_point(&self.name, status).trying_to("look at", &self.path)? {
                return Err(failed(format!(
                    "{self} is a mount point, whose content is never removed."
                )));
            }
            self.children()?.iter().try_for_each(|child| child.remove_whole(context))?;
        }
        self.remove(status.kind)
    }

    /// The error for finding another kind of thing here.
    pub(crate) fn not_a(&self, wanted: Kind, found: Kind, advice: &str) -> Diagnostic {
        failed(format!("{self} is a {found}, not a {wanted}. {advice}").trim_end())
    }
}

impl fmt::Display for Place {
    fn fmt(&self, to: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(to, "'{}'", self.path.display())
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, to: &mut fmt::Formatter<'_>) -> fmt::Result {
        to.write_str(match self {
            Self::File => "file",
            Self::Folder => "folder",
            Self::Link => "link",
            Self::Special => "device, socket or pipe",
        })
    }
}
