use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::{Diagnostic, Result};

/// Set from another thread by Ctrl+C or SIGTERM, and checked between steps and while waiting.
#[derive(Clone, Debug, Default)]
pub struct Cancellation(Arc<AtomicBool>);

impl Cancellation {
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    pub fn check(&self) -> Result<()> {
        if self.is_cancelled() { Err(Diagnostic::cancelled()) } else { Ok(()) }
    }

    /// Waits for `duration`, or fails as soon as the run is cancelled.
    pub fn sleep(&self, duration: std::time::Duration) -> Result<()> {
        let start = std::time::Instant::now();
        while let Some(left) = duration.checked_sub(start.elapsed()) {
            self.check()?;
            std::thread::sleep(left.min(std::time::Duration::from_millis(25)));
        }
        self.check()
    }
}
