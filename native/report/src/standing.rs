//! How a resource or a node stands, in one word.

use pipeline_ledger::{FileResult, FileStatus, Outcome, ResourceResult};

/// What happened to a resource or to a whole node. Ordered from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Standing {
    Aborted,
    Interrupted,
    Error,
    Unreachable,
    NotRun,
    /// For a restart.
    Waiting,
    Drifted,
    Changed,
    Skipped,
    Unchanged,
}

impl Standing {
    pub(crate) fn of_record(result: &ResourceResult) -> Self {
        if result.awaits_restart && result.failed() { Self::Waiting } else { result.outcome.into() }
    }

    pub(crate) fn of_node(file: &FileResult) -> Self {
        Self::worst(file, file.results.iter().map(Self::of_record))
    }

    /// A node's `Outcome`, which has no word for a restart.
    pub(crate) fn of_outcomes(file: &FileResult) -> Self {
        Self::worst(file, file.results.iter().map(|result| result.outcome.into()))
    }

    /// Skipping some resources by a condition is routine, and marks no node.
    fn worst(file: &FileResult, resources: impl Iterator<Item = Self>) -> Self {
        let marks = resources.filter(|standing| *standing != Self::Skipped);
        marks.chain(Self::of_ending(file.status)).min().unwrap_or(Self::Skipped)
    }

    /// What is to be said of a node apart from its resources.
    pub(crate) fn of_ending(status: FileStatus) -> Option<Self> {
        match status {
            FileStatus::AbortedByException => Some(Self::Aborted),
            FileStatus::ReportFailed => Some(Self::Error),
            FileStatus::StoppedByRequest => Some(Self::Skipped),
            FileStatus::Completed => None,
        }
    }

    pub(crate) fn is_failure(self) -> bool {
        self <= Self::Drifted
    }

    pub(crate) fn name(self) -> String {
        format!("{self:?}")
    }
}

impl From<Outcome> for Standing {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Interrupted => Self::Interrupted,
            Outcome::Error => Self::Error,
            Outcome::Unreachable => Self::Unreachable,
            Outcome::Drifted => Self::Drifted,
            Outcome::Changed => Self::Changed,
            Outcome::Skipped => Self::Skipped,
            Outcome::Unchanged => Self::Unchanged,
        }
    }
}
