//! Listing folders, through symbolic links.

use std::fs::{self, DirEntry};
use std::io;
use std::path::{Path, PathBuf};

use pipeline_model::{Category, Diagnostic, Origin, Result, document, limits, submodule};

use super::{Item, Kind};

const MOST_ITEMS: usize = 1_000_000;

/// Links can make a few folders look like endlessly many.
const MOST_LINKED_FOLDERS: usize = 10_000;

#[derive(Default)]
pub(super) struct Scanner {
    /// The real paths of the folders that lead to the current one.
    ancestors: Vec<PathBuf>,
    items: usize,
    linked_folders: usize,
}

impl Scanner {
    pub(super) fn folder(&mut self, name: &str, path: &Path) -> Result<Item> {
        let (real, entries) =
            match fs::canonicalize(path).and_then(|real| Ok((real, visible_entries(path)?))) {
                Ok(listing) => listing,
                Err(error) => {
                    return Ok(Item::new(
                        name,
                        path,
                        Kind::UnreadableFolder(document::unreadable(path, &error)),
                    ));
                }
            };
        if self.ancestors.iter().any(|ancestor| ancestor.starts_with(&real)) && path.is_symlink() {
            return Err(link_loop(path, &format!("it leads back to '{}'", real.display())));
        }
        if let Some(error) = entries.is_empty().then(|| submodule::not_fetched(&real)).flatten() {
            return Ok(Item::new(name, path, Kind::UnreadableFolder(error)));
        }
        self.items += entries.len();
        self.linked_folders += usize::from(path.is_symlink());
        if self.items > MOST_ITEMS
            || self.linked_folders > MOST_LINKED_FOLDERS
            || self.ancestors.len() > limits::NESTING
        {
            return Err(too_large(path));
        }
        self.ancestors.push(real);
        let items: Result<Vec<_>> = entries.iter().map(|entry| self.item(entry)).collect();
        self.ancestors.pop();
        Ok(Item::folder(name, path, items?))
    }

    fn item(&mut self, entry: &DirEntry) -> Result<Item> {
        let path = entry.path();
        let file_type = entry.file_type().and_then(|own| {
            if own.is_symlink() {
                fs::metadata(&path).map(|target| target.file_type())
            } else {
                Ok(own)
            }
        });
        let is_folder = match file_type {
            Ok(kind) => kind.is_dir(),
            // It may have been meant for a folder of layers.
            Err(error) if is_dead_end(&error) => path.extension().is_none(),
            Err(error) => return Err(link_loop(&path, &error.to_string())),
        };
        if is_folder {
            self.folder(&entry.file_name().to_string_lossy(), &path)
        } else {
            Ok(file(&path))
        }
    }
}

/// A link to nothing is an error only for whoever reads it.
fn is_dead_end(error: &io::Error) -> bool {
    use io::ErrorKind::{NotADirectory, NotFound, PermissionDenied};
    matches!(error.kind(), NotFound | NotADirectory | PermissionDenied)
}

/// The entries of a folder in a fixed order, without dot-files.
pub(super) fn visible_entries(folder: &Path) -> io::Result<Vec<DirEntry>> {
    let mut entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    entries.sort_by_cached_key(DirEntry::file_name);
    Ok(entries)
}

fn file(path: &Path) -> Item {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let kind = match extension.to_str() {
        Some("yml" | "yaml" | "json") => Kind::Document,
        Some("psd1") => Kind::PowerShellData,
        _ => Kind::Text,
    };
    Item::new(&path.file_stem().unwrap_or_default().to_string_lossy(), path, kind)
}

fn link_loop(path: &Path, cause: &str) -> Diagnostic {
    let reason = format!("this symbolic link forms a loop: {cause}");
    document::problem("SymbolicLinkLoop", &Origin::whole_file(path), &reason)
        .category(Category::ReadError)
        .help("Remove the link, or point it elsewhere.")
}

fn too_large(path: &Path) -> Diagnostic {
    let reason = format!(
        "the repository has more than {MOST_ITEMS} files or {MOST_LINKED_FOLDERS} links to folders, or folders more than {} deep",
        limits::NESTING
    );
    document::problem("RepositoryTooLarge", &Origin::whole_file(path), &reason)
        .category(Category::LimitsExceeded)
        .help("List the folders that hold data under DatumStructure.")
}
