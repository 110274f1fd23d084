//! The files below a folder, and the repository that each belongs to.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use pipeline_model::{Result, document};
use tempfile::NamedTempFile;

pub(crate) const DEFINITION: &str = "Datum.yml";

/// The nearest folder at or above `path` that holds a `Datum.yml`, with links followed.
pub(crate) fn repository_of(path: &Path) -> Result<Option<PathBuf>> {
    let real = path.canonicalize().map_err(|error| document::unreadable(path, &error))?;
    Ok(real.ancestors().find(|folder| folder.join(DEFINITION).is_file()).map(Path::to_owned))
}

/// What lies at or below a path, in name order and without Git's own.
#[derive(Default)]
pub(crate) struct Listing {
    pub files: Vec<PathBuf>,
    /// They are not followed.
    pub links: Vec<PathBuf>,
}

impl Listing {
    pub(crate) fn of(root: &Path) -> Result<Self> {
        let mut listing = Self::default();
        if root.is_file() {
            listing.files.push(root.to_owned());
        } else {
            listing.add_folder(root)?;
        }
        listing.files.sort();
        listing.links.sort();
        Ok(listing)
    }

    fn add_folder(&mut self, folder: &Path) -> Result<()> {
        let unreadable = |error: io::Error| document::unreadable(folder, &error);
        for entry in fs::read_dir(folder).map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            let kind = entry.file_type().map_err(unreadable)?;
            if kind.is_symlink() {
                self.links.push(entry.path());
            } else if kind.is_file() {
                self.files.push(entry.path());
            } else if kind.is_dir() && entry.file_name() != ".git" {
                self.add_folder(&entry.path())?;
            }
        }
        Ok(())
    }
}

/// Fails when [`overwrite`] would not be allowed.
pub(crate) fn check_writable(path: &Path) -> io::Result<()> {
    File::options().write(true).open(path).and_then(|_| spare_beside(path)).map(drop)
}

/// Writes into the file itself, which so keeps its owner, its access rules and its other names.
/// Until that is done, a neighbour holds the whole of `content`: a full disk shows there first, and
/// a kill loses nothing.
pub(crate) fn overwrite(path: &Path, content: &[u8]) -> io::Result<()> {
    let mut spare = spare_beside(path)?;
    spare.write_all(content)?;
    spare.as_file().sync_all()?;
    let mut file = File::options().write(true).open(path)?;
    let written = file.write_all(content).and_then(|()| file.set_len(content.len() as u64));
    written.and_then(|()| file.sync_all()).map_err(|error| {
        spare.disable_cleanup(true);
        io::Error::other(format!("{error}. Its new content is in '{}'", spare.path().display()))
    })
}

fn spare_beside(path: &Path) -> io::Result<NamedTempFile> {
    NamedTempFile::with_prefix_in(".partial-", path.parent().unwrap_or(Path::new(".")))
}
