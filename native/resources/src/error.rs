//! The two ways in which a resource fails. A report shows only the message, so that names the way out too.

use std::fmt::Display;
use std::io;
use std::path::Path;

use pipeline_model::{Category, Diagnostic, Result};

/// Its properties are wrong on any machine.
pub(crate) fn invalid(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error("InvalidProperties", message).category(Category::InvalidArgument)
}

/// It cannot do its work on this machine.
pub(crate) fn failed(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error("ResourceFailed", message).category(Category::InvalidOperation)
}

/// Fails as [`invalid`] unless `holds`.
pub(crate) fn require(holds: bool, message: impl Into<String>) -> Result<()> {
    if holds { Ok(()) } else { Err(invalid(message)) }
}

pub(crate) trait OnPath<T> {
    /// `Could not <verb> '<path>': <cause>.`
    fn trying_to(self, verb: impl Display, path: &Path) -> Result<T>;
}

impl<T> OnPath<T> for io::Result<T> {
    fn trying_to(self, verb: impl Display, path: &Path) -> Result<T> {
        self.map_err(|cause| failed(format!("Could not {verb} '{}': {cause}.", path.display())))
    }
}
