//! What a child inherits from PowerShell, which is not what this library's own process would pass on.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pipeline_model::Host;

/// PowerShell's variables and location at one moment. Cloning is cheap.
#[derive(Clone)]
pub struct Environment {
    variables: Arc<[(String, String)]>,
    location: Option<PathBuf>,
}

impl Environment {
    pub fn new(
        variables: impl IntoIterator<Item = (String, String)>,
        location: Option<PathBuf>,
    ) -> Self {
        Self { variables: variables.into_iter().collect(), location }
    }

    pub fn of(host: &dyn Host) -> Self {
        // PowerShell's location may be on a drive such as `Env:`, where no process can start.
        let location = host.resolve_path(".").ok().filter(|location| location.is_dir());
        Self::new(host.environment(), location)
    }

    /// The variable's value. Names ignore case on Windows only.
    pub fn get(&self, name: &str) -> Option<&str> {
        let matches =
            |known: &str| known == name || cfg!(windows) && known.eq_ignore_ascii_case(name);
        self.variables().find(|(known, _)| matches(known)).map(|(_, value)| value)
    }

    pub fn variables(&self) -> impl Iterator<Item = (&str, &str)> {
        self.variables.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    pub fn location(&self) -> Option<&Path> {
        self.location.as_deref()
    }
}

/// The first program of that name on PowerShell's `PATH`.
pub fn find_program(host: &dyn Host, name: &str) -> Option<PathBuf> {
    find_program_in(name, host.environment_variable("PATH")?.as_ref())
}

/// The first program of that name in `path`, a list of directories spelt like `PATH`.
pub fn find_program_in(name: &str, path: &OsStr) -> Option<PathBuf> {
    // A relative entry would be read against the process's directory, not PowerShell's location.
    let mut found = which::which_in_global(name, Some(path)).ok()?;
    found.find(|program| program.is_absolute() && can_start(program))
}

/// `PATHEXT` also lists documents, such as `.js` and `.vbs`, which only a shell opens.
fn can_start(program: &Path) -> bool {
    let is = |kind| program.extension().is_none_or(|own| own.eq_ignore_ascii_case(kind));
    !cfg!(windows) || ["exe", "com", "cmd", "bat"].into_iter().any(is)
}
