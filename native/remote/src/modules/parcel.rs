//! A module's files, named by their content.

use std::fmt::Write;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use pipeline_model::{Category, Diagnostic, Result, Text};
use sha2::{Digest, Sha256};

use super::contents::{Item, contents, unreadable};

/// With its encoding, well within the 10 MB that a session takes as one object.
pub(crate) const PIECE_BYTES: usize = 1 << 20;

/// Half of SHA-256, which leaves more of Windows' 260 characters to the module's own paths.
const HASH_BYTES: usize = 16;

/// Lies beside the module's folder, and tells the target whether its copy is still whole.
/// `Private/Remote/Open-ModuleCache.ps1` reads it.
const INVENTORY: &str = ".inventory";

pub(super) struct Parcel {
    pub name: Text,
    pub version: Text,
    pub folder: PathBuf,
    pub hash: Text,
}

/// Part of a file. An empty file is one empty piece, and so is an empty folder.
pub(super) struct Piece<'a> {
    /// From the module's name on, with forward slashes. That of a folder ends in one.
    pub path: &'a str,
    pub content: &'a [u8],
    pub is_new: bool,
    pub is_executable: bool,
}

impl Parcel {
    pub(super) fn new(name: Text, version: Text, folder: PathBuf) -> Result<Self> {
        let hash = read(&name, &folder, |_| Ok(()))?;
        Ok(Self { name, version, folder, hash })
    }

    /// Reads the files again, and fails if they are no longer what the hash says.
    pub(super) fn unpack(&self, take: impl FnMut(Piece<'_>) -> Result<()>) -> Result<()> {
        if read(&self.name, &self.folder, take)? == self.hash {
            Ok(())
        } else {
            Err(changed(&self.folder))
        }
    }
}

pub(super) fn changed(folder: &Path) -> Diagnostic {
    let message = format!("The module in '{}' has changed during the run", folder.display());
    Diagnostic::error("ModuleChanged", message).category(Category::ReadError)
}

/// Hands over every piece, then the inventory, and returns the hash of the module.
fn read(name: &str, folder: &Path, mut take: impl FnMut(Piece<'_>) -> Result<()>) -> Result<Text> {
    let (mut hasher, mut inventory) = (Sha256::new(), String::new());
    for item in contents(folder) {
        let Item { path: source, file } = item?;
        let parts = source.iter().skip(folder.iter().count()).map(|part| part.to_string_lossy());
        let path = [name.into()].into_iter().chain(parts).collect::<Vec<_>>().join("/");
        let mut length = 0;
        let mut take = |piece: Piece<'_>| {
            let Piece { path, content, is_executable, .. } = piece;
            hasher.update(format!("{path}\0{is_executable}\0{}\0", content.len()));
            hasher.update(content);
            length += content.len();
            take(piece)
        };
        let path = if file.is_some() { path } else { path + "/" };
        match file {
            Some(file) => read_file(&source, &file, &path, take)?,
            None => take(Piece { path: &path, content: &[], is_new: true, is_executable: false })?,
        }
        _ = write!(inventory, "{length}\0{path}\0");
    }
    for (index, content) in inventory.as_bytes().chunks(PIECE_BYTES).enumerate() {
        take(Piece { path: INVENTORY, content, is_new: index == 0, is_executable: false })?;
    }
    let digest = hasher.finalize();
    let head = digest[..HASH_BYTES].try_into().expect("SHA-256 is longer");
    Ok(format!("{:032x}", u128::from_be_bytes(head)).into())
}

fn read_file(
    source: &Path,
    file: &File,
    path: &str,
    mut take: impl FnMut(Piece<'_>) -> Result<()>,
) -> Result<()> {
    let failed = |error| unreadable(source, &error);
    let is_executable = is_executable(file).map_err(failed)?;
    let (mut content, mut is_new) = (Vec::new(), true);
    while is_new || content.len() == PIECE_BYTES {
        content.clear();
        file.take(PIECE_BYTES as u64).read_to_end(&mut content).map_err(failed)?;
        take(Piece { path, content: &content, is_new, is_executable })?;
        is_new = false;
    }
    Ok(())
}

#[cfg(unix)]
fn is_executable(file: &File) -> io::Result<bool> {
    use std::os::unix::fs::PermissionsExt;
    Ok(file.metadata()?.permissions().mode() & 0o100 != 0)
}

/// Windows keeps no such mark, so a script's first line has to tell.
#[cfg(not(unix))]
fn is_executable(mut file: &File) -> io::Result<bool> {
    let mut start = Vec::new();
    file.take(2).read_to_end(&mut start)?;
    io::Seek::rewind(&mut file)?;
    Ok(start == b"#!")
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn parcel_of(files: &[(&str, &str)]) -> (Parcel, tempfile::TempDir) {
        let folder = tempfile::tempdir().unwrap();
        for (name, content) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, content).unwrap();
        }
        (Parcel::new("Acme".into(), "1.0".into(), folder.path().into()).unwrap(), folder)
    }

    #[test]
    fn the_hash_follows_names_and_content_alone() {
        let hash = |files: &[(&str, &str)]| parcel_of(files).0.hash;
        let original = hash(&[("a", "1"), ("b/c", "2")]);
        assert_eq!(original, hash(&[("b/c", "2"), ("a", "1"), (".git/HEAD", "x")]));
        for other in
            [[("a", "12"), ("b/c", "")], [("a", "1"), ("b/C", "2")], [("a", "1"), ("b/c", "3")]]
        {
            assert_ne!(original, hash(&other));
        }
    }

    #[test]
    fn an_editor_at_work_changes_nothing() {
        let (parcel, folder) = parcel_of(&[("a.ps1", "1")]);
        for name in [".a.ps1.swp", ".a.ps1.swo", "#a.ps1#", ".#a.ps1", "a.ps1~", ".DS_Store"] {
            fs::write(folder.path().join(name), "unsaved").unwrap();
        }
        parcel.unpack(|_| Ok(())).unwrap();
    }

    #[test]
    fn files_that_change_are_not_sent_under_the_old_hash() {
        let (parcel, folder) = parcel_of(&[("a", "1")]);
        parcel.unpack(|_| Ok(())).unwrap();
        fs::write(folder.path().join("a"), "2").unwrap();
        assert_eq!(parcel.unpack(|_| Ok(())).unwrap_err().code, "ModuleChanged");
    }
}
