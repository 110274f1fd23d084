//! Where a run's compiled files go.

use std::path::{Path, PathBuf};

use pipeline_model::{Category, Diagnostic, Host, Result, files};
use tempfile::TempDir;

const VARIABLES: [&str; 2] = ["PIPELINERUNNER_CACHE_DIRECTORY", "AZDODSC_CACHE_DIRECTORY"];

pub(super) enum Cache {
    /// The caller's, or one that the caller asked to keep.
    Lasting(PathBuf),
    /// Deleted when dropped.
    Temporary(TempDir),
}

impl Cache {
    pub(super) fn choose(host: &dyn Host, given: Option<&Path>, keep: bool) -> Result<Self> {
        if let Some(given) = given {
            return Ok(Self::Lasting(given.to_owned()));
        }
        if let Some((variable, value)) =
            VARIABLES.iter().find_map(|name| Some((name, host.environment_setting(name)?)))
        {
            let path = host.resolve_path(value.trim())?;
            if !path.is_dir() {
                let message =
                    format!("The cache directory '{value}', from {variable}, does not exist.");
                return Err(unusable(message)
                    .help("Create it, or unset the variable to use a temporary directory."));
            }
            return Ok(Self::Lasting(path));
        }
        let parent = host.temporary_directory();
        let temporary = files::private_directory(&parent, "cache").map_err(|error| {
            unusable(format!("Could not create a directory in '{}': {error}", parent.display()))
                .help("Pass -CacheDirectory.")
        })?;
        if keep {
            host.info(&format!(
                "Keeping the temporary directory '{}'.",
                temporary.path().display()
            ));
            return Ok(Self::Lasting(temporary.keep()));
        }
        Ok(Self::Temporary(temporary))
    }

    pub(super) fn path(&self) -> &Path {
        match self {
            Self::Lasting(path) => path,
            Self::Temporary(directory) => directory.path(),
        }
    }
}

fn unusable(message: String) -> Diagnostic {
    Diagnostic::error("CacheDirectoryUnusable", message).category(Category::WriteError)
}
