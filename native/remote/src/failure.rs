//! The failures of a connection, which decide a record's outcome.

use std::time::Duration;

use pipeline_model::{Category, Diagnostic, Failure};

/// How long after a timeout the far side has to say so or to end, before it is given up.
pub(crate) const TIME_TO_END: Duration = Duration::from_secs(15);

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

/// The far end has been ended, because a call had overrun its time.
pub(crate) fn timed_out(name: &str, timeout: Duration) -> Diagnostic {
    let seconds = timeout.as_secs_f64();
    let message =
        format!("The call on [{name}] did not finish within {seconds} seconds and was ended.");
    Diagnostic::timed_out("TargetTimedOut", message)
}

/// A call was not made, because an earlier one had lost the connection.
pub(crate) fn connection_ended(name: &str) -> Diagnostic {
    Diagnostic::error("ConnectionEnded", format!("The connection to [{name}] has ended."))
        .category(Category::InvalidOperation)
}
