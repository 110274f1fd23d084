//! An error on its way from another machine.

use serde::{Deserialize, Serialize};

use crate::{Category, Diagnostic, Failure};

/// As much of a [`Diagnostic`] as another machine may say. It cannot claim that the run was
/// cancelled, or that nothing ran.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fault {
    message: String,
    help: Option<String>,
    category: Category,
    has_timed_out: bool,
}

impl From<Diagnostic> for Fault {
    fn from(error: Diagnostic) -> Self {
        Self {
            has_timed_out: error.is(Failure::TimedOut),
            category: error.category,
            message: error.message.clone(),
            help: error.help.clone(),
        }
    }
}

impl From<Fault> for Diagnostic {
    fn from(Fault { message, help, category, has_timed_out }: Fault) -> Self {
        let mut error = Self::error("OperationFailed", message).category(category);
        error.help = help;
        if has_timed_out { error.failure(Failure::TimedOut) } else { error }
    }
}
