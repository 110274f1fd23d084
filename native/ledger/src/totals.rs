//! The sums of a file or a run, and the verdicts that follow from them.

use std::iter::Sum;
use std::time::Duration;

use pipeline_model::host::ExitCode;

use crate::record::ResourceResult;
use crate::status::{FileStatus, Outcome, RunStatus, Status};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Totals {
    pub configurations: usize,
    pub resources: usize,
    pub passed: usize,
    pub failed: usize,
    pub skipped: usize,
    /// Those among the passed that were set.
    pub changed: usize,
    /// Those among the failed that only drifted.
    pub drifted: usize,
    /// Those among the failed that only wait for a restart.
    pub awaiting_restart: usize,
    pub duration: Duration,
    /// The best that the status can be, whatever the records say.
    pub at_best: RunStatus,
}

impl Totals {
    pub const NONE: Self = Self {
        configurations: 0,
        resources: 0,
        passed: 0,
        failed: 0,
        skipped: 0,
        changed: 0,
        drifted: 0,
        awaiting_restart: 0,
        duration: Duration::ZERO,
        at_best: RunStatus::Completed,
    };

    pub fn of_file(status: FileStatus, duration: Duration, records: &[ResourceResult]) -> Self {
        let mut totals =
            Self { configurations: 1, duration, at_best: status.for_run(), ..Self::NONE };
        for &ResourceResult { outcome, awaits_restart, .. } in records {
            totals.resources += 1;
            match outcome.status() {
                Status::Ok => totals.passed += 1,
                Status::Fail => totals.failed += 1,
                Status::Skip => totals.skipped += 1,
            }
            totals.changed += usize::from(outcome == Outcome::Changed);
            totals.drifted += usize::from(outcome == Outcome::Drifted && !awaits_restart);
            totals.awaiting_restart +=
                usize::from(outcome.status() == Status::Fail && awaits_restart);
        }
        totals
    }

    pub fn status(&self) -> RunStatus {
        let by_records = match (self.failed, self.skipped) {
            (0, 0) => RunStatus::Completed,
            (0, _) => RunStatus::PartialSuccess,
            _ => RunStatus::Failed,
        };
        by_records.max(self.at_best)
    }

    /// The resources that failed, other than by drifting or by waiting for a restart.
    pub fn errors(&self) -> usize {
        self.failed.saturating_sub(self.drifted + self.awaiting_restart)
    }

    pub fn has_errors(&self) -> bool {
        self.at_best.is_failure() || self.errors() > 0
    }

    /// For `-DetailedExitCode`.
    pub fn exit_code(&self) -> ExitCode {
        match (self.has_errors(), self.drifted + self.changed) {
            (true, _) => ExitCode::Failure,
            _ if self.awaiting_restart > 0 => ExitCode::RestartDue,
            (false, 0) => ExitCode::Clean,
            (false, _) => ExitCode::Changes,
        }
    }
}

impl Sum for Totals {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::NONE, |sum, part| Self {
            configurations: sum.configurations + part.configurations,
            resources: sum.resources + part.resources,
            passed: sum.passed + part.passed,
            failed: sum.failed + part.failed,
            skipped: sum.skipped + part.skipped,
            changed: sum.changed + part.changed,
            drifted: sum.drifted + part.drifted,
            awaiting_restart: sum.awaiting_restart + part.awaiting_restart,
            duration: sum.duration.saturating_add(part.duration),
            at_best: sum.at_best.max(part.at_best),
        })
    }
}
