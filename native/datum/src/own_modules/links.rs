//! A temporary folder of links to modules, since `PSModulePath` cannot name only some of a folder's.

use std::io;
#[cfg(unix)]
use std::os::unix::fs::symlink as link_folder;
use std::path::{Path, PathBuf};

use pipeline_model::{Category, Diagnostic, Result, files};
use tempfile::TempDir;

/// Dropping it deletes the links, and nothing that they lead to.
pub(super) struct Links(TempDir);

impl Links {
    pub(super) fn to(modules: &[PathBuf], parent: &Path) -> Result<Self> {
        let failed = |error: io::Error| {
            let message = format!(
                "The repository's modules could not be linked into '{}': {error}",
                parent.display()
            );
            Diagnostic::error("ModulesNotLinked", message).category(Category::WriteError)
        };
        let folder = files::private_directory(parent, "modules").map_err(failed)?;
        for module in modules {
            let link = folder.path().join(module.file_name().unwrap_or_default());
            link_folder(module, &link).map_err(failed)?;
        }
        Ok(Self(folder))
    }

    pub(super) fn folder(&self) -> &Path {
        self.0.path()
    }
}

/// A symbolic link needs a privilege. A junction does not, but cannot lead to a share.
#[cfg(windows)]
fn link_folder(target: &Path, link: &Path) -> io::Result<()> {
    std::os::windows::fs::symlink_dir(target, link).or_else(|_| junction::create(target, link))
}
