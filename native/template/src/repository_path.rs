//! Following a path that a configuration gives, which never leads out of its repository.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use pipeline_model::{Category, Diagnostic, Failure, Result, document, suggest};

/// A file or folder that exists.
pub struct RepositoryPath {
    root: PathBuf,
    /// With links followed.
    pub real: PathBuf,
    /// The same from the root, with forward slashes.
    pub inside: String,
}

impl RepositoryPath {
    pub fn find(root: &Path, written: &str) -> Result<Self> {
        let path = normalised(written)?;
        let root = dunce::canonicalize(root).map_err(|error| document::unreadable(root, &error))?;
        Self::follow(root, &path)
    }

    /// What this folder has under `name`.
    pub fn child(&self, name: &str) -> Result<Self> {
        Self::follow(self.root.clone(), &format!("{}/{name}", self.inside))
    }

    fn follow(root: PathBuf, path: &str) -> Result<Self> {
        let written = root.join(path);
        let real = dunce::canonicalize(&written).map_err(|cause| {
            // A link that leads nowhere exists, and cannot be read.
            let is_absent = matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory);
            if !is_absent || written.is_symlink() {
                return document::unreadable(&written, &cause);
            }
            let mut error = not_found(path);
            error.help = neighbour_like(&written);
            error
        })?;
        let names = real.strip_prefix(&root).map_err(|_| outside(path))?;
        let names: Vec<_> = names.iter().map(|it| it.to_string_lossy()).collect();
        // Git's own folder may hold a token.
        if names.iter().any(|name| name.eq_ignore_ascii_case(".git")) {
            return Err(outside(path));
        }
        Ok(Self { inside: names.join("/"), root, real })
    }
}

/// The path from `root` of the file that `written` leads to. It is empty when there is none.
pub fn real_path(root: &Path, written: &str) -> String {
    RepositoryPath::find(root, written).map(|it| it.inside).unwrap_or_default()
}

pub(crate) fn normalised(written: &str) -> Result<String> {
    let parts: Vec<_> =
        written.trim().split(['/', '\\']).filter(|part| !["", "."].contains(part)).collect();
    let is_rooted = written.trim().starts_with(['/', '\\']) || written.contains(':');
    if is_rooted || parts.contains(&"..") {
        return Err(outside(written));
    }
    Ok(parts.join("/"))
}

fn neighbour_like(missing: &Path) -> Option<String> {
    let entries = missing.parent()?.read_dir().ok()?.flatten();
    let mut names: Vec<_> = entries.filter_map(|it| it.file_name().into_string().ok()).collect();
    names.sort_unstable();
    suggest::did_you_mean(missing.file_name()?.to_str()?, names.iter().map(String::as_str))
}

pub(crate) fn not_found(path: &str) -> Diagnostic {
    Diagnostic::error("FileNotFound", format!("The configuration has no file '{path}'."))
        .failure(Failure::NoSuchFile)
        .category(Category::ObjectNotFound)
}

fn outside(path: &str) -> Diagnostic {
    Diagnostic::error(
        "FileOutsideRepository",
        format!("The path '{path}' leads out of the configuration."),
    )
    .category(Category::SecurityError)
    .help("Give a path from the folder that holds Datum.yml, without '..'.")
}
