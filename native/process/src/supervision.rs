//! The reasons to end a child early, which are the same on every platform.

use std::io;
use std::time::{Duration, Instant};

use pipeline_model::host::Cancellation;

/// The most that a program may write to standard output, and again to standard error.
pub const OUTPUT_BYTES: usize = 64 * 1024 * 1024;

/// Output and exit wake the supervisor at once; only the cancellation token needs looking at.
const CANCELLATION_INTERVAL: Duration = Duration::from_millis(25);

/// Standard output, then standard error.
pub(crate) type Captured = [Vec<u8>; 2];

pub(crate) enum Interruption {
    Cancelled,
    TimedOut(Duration),
    TooMuchOutput,
    #[cfg(unix)]
    Prompted,
    Lost(io::Error),
}

impl From<io::Error> for Interruption {
    fn from(error: io::Error) -> Self {
        Self::Lost(error)
    }
}

pub(crate) struct Watch<'a> {
    cancellation: &'a Cancellation,
    timeout: Option<Duration>,
    started: Instant,
}

impl<'a> Watch<'a> {
    pub(crate) fn start(cancellation: &'a Cancellation, timeout: Option<Duration>) -> Self {
        Self { cancellation, timeout, started: Instant::now() }
    }

    /// How long the supervisor may sleep before it asks again.
    pub(crate) fn next_wait(&self) -> Result<Duration, Interruption> {
        if self.cancellation.is_cancelled() {
            return Err(Interruption::Cancelled);
        }
        let Some(limit) = self.timeout else { return Ok(CANCELLATION_INTERVAL) };
        let left =
            limit.checked_sub(self.started.elapsed()).ok_or(Interruption::TimedOut(limit))?;
        Ok(left.min(CANCELLATION_INTERVAL))
    }
}

pub(crate) fn check_size(captured: &[u8]) -> Result<(), Interruption> {
    if captured.len() > OUTPUT_BYTES { Err(Interruption::TooMuchOutput) } else { Ok(()) }
}
