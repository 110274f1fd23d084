//! The result of one node.

use std::time::{Duration, SystemTime};

use pipeline_model::{Text, Value};
use serde::{Deserialize, Serialize};

use crate::record::ResourceResult;
use crate::status::{FileStatus, Mode};
use crate::totals::Totals;

#[derive(Clone, Debug, PartialEq)]
pub struct FileResult {
    pub configuration_file: Text,
    pub node_name: Text,
    /// Unknown, like the start, for a result that is read from an older report.
    pub mode: Option<Mode>,
    pub started_at: Option<SystemTime>,
    pub revision: Revision,
    pub engine: Text,
    pub status: FileStatus,
    pub duration: Duration,
    pub error_message: Option<Text>,
    pub results: Vec<ResourceResult>,
    /// The identities of the resources that an abort left without a record.
    pub not_run: Vec<Text>,
    pub rsop: Option<Value>,
    pub policy_bypassed: bool,
}

/// Which configuration a node was held to. A report before version 1.3 does not say.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Revision {
    pub commit: Option<Text>,
    /// Unknown for a file that was refused.
    pub fingerprint: Option<Text>,
    /// `-Tag` and `-SkipTag` in words, if either was given.
    pub tags: Option<Text>,
}

impl FileResult {
    pub fn has_failed(&self) -> bool {
        self.totals().status().is_failure()
    }

    pub fn totals(&self) -> Totals {
        Totals::of_file(self.status, self.duration, &self.results)
    }

    pub fn needs_restart(&self) -> bool {
        self.results.iter().any(ResourceResult::needs_restart)
    }

    /// Whether its stop was that of a restart, and nobody's request.
    pub fn has_stopped_for_restart(&self) -> bool {
        self.status == FileStatus::StoppedByRequest
            && self.results.iter().any(|result| result.awaits_restart)
    }
}
