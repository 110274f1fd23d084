//! What belongs to a module, in a folder that editors and builds have been at.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use pipeline_model::{Category, Diagnostic, Result};
use walkdir::{DirEntry, WalkDir};

/// An open file, or an empty folder.
pub(super) struct Item {
    pub path: PathBuf,
    pub file: Option<File>,
}

/// All that the module could read when it runs here, in the order of names and with links followed.
pub(super) fn contents(folder: &Path) -> impl Iterator<Item = Result<Item>> {
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let wanted = entries.filter_entry(move |entry| {
        entry.depth() == 0
            || !(is_bookkeeping(&entry.file_name().to_string_lossy()) || surrounds(entry, folder))
    });
    wanted.filter_map(move |entry| {
        let (path, opened) = match entry {
            Ok(entry) => (entry.path().to_owned(), open(&entry)),
            Err(error) if error.depth() > 0 && leads_nowhere(&error) => return None,
            Err(error) => (error.path().unwrap_or(folder).to_owned(), Err(error.into())),
        };
        match opened {
            Err(error) if path != folder && is_out_of_reach(&error) => None,
            opened => opened.map_err(|error| unreadable(&path, &error)).transpose(),
        }
    })
}

fn open(entry: &DirEntry) -> io::Result<Option<Item>> {
    let (path, kind) = (entry.path().to_owned(), entry.file_type());
    if kind.is_file() {
        return Ok(Some(Item { file: Some(File::open(&path)?), path }));
    }
    // What is left out does not count, or an editor could change the hash.
    let is_empty = kind.is_dir()
        && fs::read_dir(&path)?
            .flatten()
            .all(|it| is_bookkeeping(&it.file_name().to_string_lossy()));
    Ok(is_empty.then_some(Item { path, file: None }))
}

/// The files of Git, editors and file managers. They change at any moment, and may hold unsaved text.
fn is_bookkeeping(name: &str) -> bool {
    let is_vim_swap = name.starts_with('.')
        && name.rsplit_once(".sw").is_some_and(|(_, letter)| letter.len() == 1);
    let is_emacs = name.starts_with(".#") || name.starts_with('#') && name.ends_with('#');
    [".git", ".vs", ".idea", ".DS_Store"].contains(&name)
        || is_vim_swap
        || is_emacs
        || name.ends_with('~')
}

/// A link to a folder that the module lies in would bring along all that lies beside the module.
fn surrounds(entry: &DirEntry, module: &Path) -> bool {
    let real = |path| fs::canonicalize(path).ok();
    entry.path_is_symlink()
        && real(entry.path()).zip(real(module)).is_some_and(|(to, module)| module.starts_with(to))
}

/// A link in a circle, or to something that is not there.
fn leads_nowhere(error: &walkdir::Error) -> bool {
    error.loop_ancestor().is_some()
        || error.path().is_some_and(|path| path.is_symlink() && !path.exists())
}

fn is_out_of_reach(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::PermissionDenied)
}

pub(super) fn unreadable(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::error("ModuleUnreadable", format!("'{}' cannot be read: {error}", path.display()))
        .category(Category::ReadError)
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn links_are_followed_unless_they_lead_nowhere_or_around_the_module() {
        let root = tempfile::tempdir().unwrap();
        let module = root.path().join("Acme");
        fs::create_dir_all(module.join("Private")).unwrap();
        fs::write(root.path().join("shared.ps1"), "").unwrap();
        for (link, to) in [
            ("kept.ps1", "../shared.ps1"),
            ("dangling", "ada@laptop.4242"),
            ("circle", "circle"),
            ("self", "."),
            ("repository", ".."),
        ] {
            symlink(to, module.join(link)).unwrap();
        }

        let found = contents(&module).map(|item| item.map(|it| (it.path, it.file.is_some())));

        assert_eq!(
            found.collect::<Result<Vec<_>>>().unwrap(),
            [(module.join("Private"), false), (module.join("kept.ps1"), true)]
        );
    }

    #[test]
    fn a_module_that_is_gone_is_an_error() {
        let gone = tempfile::tempdir().unwrap().path().join("Acme");
        assert!(contents(&gone).next().unwrap().is_err());
    }
}
