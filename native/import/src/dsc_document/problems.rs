//! A document's mistakes, gathered so that they are reported together.

use std::fmt::Display;

use pipeline_model::{Diagnostic, Result, suggest};
use pipeline_plan::fail_on_any;

#[derive(Default)]
pub(super) struct Problems(Vec<Diagnostic>);

impl Problems {
    pub(super) fn add(&mut self, problem: Diagnostic) {
        self.0.push(problem);
    }

    pub(super) fn extend(&mut self, problems: impl IntoIterator<Item = Diagnostic>) {
        self.0.extend(problems);
    }

    /// The value, or `None` once its problem is noted.
    pub(super) fn note<T>(&mut self, outcome: Result<T>) -> Option<T> {
        outcome.map_err(|problem| self.add(problem)).ok()
    }

    /// Fails with them in the order of their lines. Each use of a faulty parameter or variable
    /// repeats its problem, which counts once.
    pub(super) fn into_result(mut self) -> Result<()> {
        self.0.sort_by(|a, b| (&a.origin, &a.message).cmp(&(&b.origin, &b.message)));
        self.0.dedup_by(|a, b| a.origin == b.origin && a.message == b.message);
        fail_on_any(self.0)
    }
}

/// The document is wrong.
pub(super) fn invalid(message: impl Display, help: impl Into<String>) -> Diagnostic {
    Diagnostic::error("InvalidDscDocument", message.to_string()).help(help)
}

/// The document may be right, but means something that the runner does not do.
pub(super) fn unsupported(what: &str) -> Diagnostic {
    let message = format!("The runner does not support {what}.");
    Diagnostic::error("DscDocument", message)
}

/// The advice for a name that is not among `known`.
pub(super) fn nearest_or<'a>(
    written: &str,
    known: impl IntoIterator<Item = &'a str>,
    otherwise: &str,
) -> String {
    suggest::did_you_mean(written, known).unwrap_or_else(|| otherwise.to_owned())
}
