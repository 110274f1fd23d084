//! The sums of a file or a run.

use std::iter::Sum;

use crate::{Field, FileStatus, RunStatus};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Totals {
    pub configurations: usize,
    pub resources: usize,
    pub passed: usize,
    pub failed: usize,
    pub skipped: usize,
    pub seconds: f64,
    /// What the files' own statuses make of the run, before their records are counted.
    pub worst_file: RunStatus,
}

impl Totals {
    /// One file with nothing counted yet.
    pub(crate) fn of_file(status: FileStatus, seconds: f64) -> Self {
        Self { configurations: 1, seconds, worst_file: status.for_run(), ..Self::default() }
    }

    pub(crate) fn status(&self) -> RunStatus {
        let by_records = match (self.failed, self.skipped) {
            (0, 0) => RunStatus::Completed,
            (0, _) => RunStatus::PartialSuccess,
            _ => RunStatus::Failed,
        };
        by_records.max(self.worst_file)
    }

    pub(crate) fn counts(&self) -> [Field; 5] {
        [
            ("TotalResources", self.resources.into()),
            ("PassCount", self.passed.into()),
            ("FailCount", self.failed.into()),
            ("SkipCount", self.skipped.into()),
            ("DurationSeconds", to_three_decimals(self.seconds).into()),
        ]
    }

    /// The fields that a run summary begins with.
    pub(crate) fn run_fields(&self) -> impl Iterator<Item = Field> + Clone + use<> {
        let status = ("Status", self.status().to_string().into());
        [status, ("TotalConfigurations", self.configurations.into())]
            .into_iter()
            .chain(self.counts())
    }

    pub(crate) fn log_line(&self) -> String {
        let Self { configurations, passed, failed, skipped, .. } = self;
        format!(
            "Run summary: {} — {configurations} configuration(s), {passed} passed, {failed} failed, {skipped} skipped.",
            self.status()
        )
    }
}

impl Sum for Totals {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |sum, part| Self {
            configurations: sum.configurations + part.configurations,
            resources: sum.resources + part.resources,
            passed: sum.passed + part.passed,
            failed: sum.failed + part.failed,
            skipped: sum.skipped + part.skipped,
            seconds: sum.seconds + part.seconds,
            worst_file: sum.worst_file.max(part.worst_file),
        })
    }
}

pub(crate) fn to_three_decimals(seconds: f64) -> f64 {
    (seconds * 1000.0).round() / 1000.0
}
