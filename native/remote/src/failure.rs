//! The two failures that decide a record's outcome.

use pipeline_model::{Category, Diagnostic, Failure};

/// No session could be opened, so nothing ran on the target. The advice is part of the message,
/// which is all that a record and a report show.
pub(crate) fn unreachable(what: &str, cause: &str, advice: &str) -> Diagnostic {
    let message = format!("{what}: {}. {advice}", cause.trim_end_matches('.'));
    Diagnostic::error("TargetUnreachable", message.trim_end())
        .category(Category::ResourceUnavailable)
        .failure(Failure::Unreachable)
}

/// The session ended during a call, which may have done part of its work.
pub(crate) fn connection_lost(name: &str, cause: &str) -> Diagnostic {
    let message = format!("The connection to [{name}] was lost: {cause}");
    Diagnostic::error("ConnectionLost", message)
        .category(Category::ConnectionError)
        .failure(Failure::ConnectionLost)
}
