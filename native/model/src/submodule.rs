//! Telling a folder that is empty from a Git submodule that was not fetched.

use std::fs;
use std::path::Path;

use crate::{Category, Diagnostic, Failure, Origin};

/// The error for `path`, if it is, or would lie in, a submodule that is not checked out.
pub fn not_fetched(path: &Path) -> Option<Diagnostic> {
    let folder = path.ancestors().find_map(|folder| folder.canonicalize().ok())?;
    if fs::read_dir(&folder).ok()?.flatten().any(|entry| entry.file_name() != ".git") {
        return None;
    }
    folder.ancestors().skip(1).find_map(|checkout| {
        let list = checkout.join(".gitmodules");
        let text = fs::read_to_string(&list).ok()?;
        let (index, name) = text.lines().enumerate().find_map(|(index, line)| {
            let (key, value) = line.split_once('=')?;
            let name = value.trim().trim_matches('"');
            (key.trim() == "path" && checkout.join(name) == folder).then_some((index, name))
        })?;
        let message = format!("The Git submodule '{name}' is not checked out, so its files are missing.");
        let error = Diagnostic::error("EmptySubmodule", message).failure(Failure::NotFetched)
            .category(Category::ObjectNotFound)
            .help("Run 'git submodule update --init --recursive', or have the pipeline's checkout step fetch submodules.");
        Some(error.at(Some(&Origin::new(list, index + 1))))
    })
}
