//! Executing assignments one after another, in the caller's own runspace.

use std::collections::VecDeque;

use pipeline_ledger::Event;
use pipeline_model::{Host, Result};

use super::coordinator::{AssignmentEnd, Executor};
use super::shared_ledger::SharedLedger;
use crate::file::{Assignment, Environment, FileRunner};
use crate::internal_error::internal_error;
use crate::runner::Runner;

pub(super) struct Here<'a> {
    pub host: &'a dyn Host,
    pub runner: &'a Runner,
    pub ledger: &'a SharedLedger,
    waiting: VecDeque<(usize, Assignment)>,
}

impl<'a> Here<'a> {
    pub(super) fn new(host: &'a dyn Host, runner: &'a Runner, ledger: &'a SharedLedger) -> Self {
        Self { host, runner, ledger, waiting: VecDeque::new() }
    }

    /// Lends `work` a [`FileRunner`] whose events go straight to the ledger, as those of `node`.
    pub(super) fn at<T>(&self, node: usize, work: impl FnOnce(FileRunner<'_>) -> T) -> T {
        let journal = |event: &Event| {
            self.ledger.lock().apply(node, event.clone());
            Ok(())
        };
        let (host, runner) = (self.host, self.runner);
        work(FileRunner { host, runner, environment: Environment::Exported, journal: &journal })
    }
}

impl Executor for Here<'_> {
    fn start(&mut self, node: usize, assignment: Assignment) -> Result<()> {
        self.waiting.push_back((node, assignment));
        Ok(())
    }

    fn wait(&mut self) -> Result<AssignmentEnd> {
        let (node, assignment) =
            self.waiting.pop_front().ok_or_else(|| internal_error("no assignment waits"))?;
        Ok(AssignmentEnd {
            node,
            fatal: self.at(node, |file_runner| file_runner.run(assignment)).err(),
        })
    }
}
