//! The statuses of a resource, a file and a run.

use std::fmt;

use pipeline_model::caseless;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Status {
    Ok,
    Fail,
    Skip,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FileStatus {
    Completed,
    StoppedByRequest,
    AbortedByException,
    ReportFailed,
}

/// Ordered from best to worst: a run has the worst status that any of its parts earns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum RunStatus {
    #[default]
    Completed,
    PartialSuccess,
    Failed,
    Aborted,
}

/// A resource's status told more finely, for people. Ordered from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Outcome {
    Failed,
    Drifted,
    Changed,
    Skipped,
    Passed,
}

impl Status {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Ok => "OK",
            Self::Fail => "FAIL",
            Self::Skip => "SKIP",
        }
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        [Self::Ok, Self::Fail, Self::Skip].into_iter().find(|it| caseless::eq(it.as_str(), name))
    }
}

impl FileStatus {
    pub(crate) fn named(name: &str) -> Option<Self> {
        [Self::Completed, Self::StoppedByRequest, Self::AbortedByException, Self::ReportFailed]
            .into_iter()
            .find(|status| caseless::eq(&status.to_string(), name))
    }

    /// The best that a run with such a file can be.
    pub(crate) fn for_run(self) -> RunStatus {
        match self {
            Self::Completed => RunStatus::Completed,
            Self::StoppedByRequest => RunStatus::PartialSuccess,
            Self::ReportFailed => RunStatus::Failed,
            Self::AbortedByException => RunStatus::Aborted,
        }
    }
}

impl RunStatus {
    /// Whether `-FailOnError` fails the process.
    pub fn is_failure(self) -> bool {
        self >= Self::Failed
    }
}

impl fmt::Display for Status {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.as_str())
    }
}

impl fmt::Display for FileStatus {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, formatter)
    }
}

impl fmt::Display for RunStatus {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, formatter)
    }
}
