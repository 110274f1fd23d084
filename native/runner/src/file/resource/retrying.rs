//! `retries`: repeating a resource from its Test.

use pipeline_ledger::Outcome;

use super::{Answers, Evaluation, Halt, Step};

impl Evaluation<'_, '_> {
    /// Returns what the last attempt came to.
    pub(super) fn attempt_with_retries(&mut self) -> Step<Answers> {
        self.retries_left = self.resource.retries;
        let mut answers = self.attempt();
        while self.will_retry() && !matches!(answers, Err(Halt::Aborted(_))) {
            self.wait_to_retry()?;
            // The error may have been the end of the connection.
            self.address = None;
            answers =
                self.reach_target().and_then(|()| self.enter_node()).and_then(|()| self.attempt());
        }
        self.retries_left = 0;
        answers
    }

    /// An interrupted Set may still be at work, and a restart that is due must come first.
    pub(super) fn will_retry(&self) -> bool {
        self.retries_left > 0
            && self.failure == Some(Outcome::Error)
            && !self.run.state.is_stopped()
            && !(self.record.set_invoked && self.record.needs_restart())
    }

    fn wait_to_retry(&mut self) -> Step {
        let (identity, delay) = (self.identity(), self.resource.retry_delay);
        self.host.info(&format!(
            "Attempt {} of {} at [{identity}] failed; the next is in {} s. {}",
            self.resource.retries - self.retries_left + 1,
            self.resource.retries + 1,
            delay.as_secs(),
            self.record.error_message.take().unwrap_or_default()
        ));
        self.retries_left -= 1;
        self.failure = None;
        self.host.cancellation().sleep(delay).map_err(Halt::Aborted)
    }
}
