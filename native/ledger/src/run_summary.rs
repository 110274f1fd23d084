//! The result of a whole run.

use std::time::SystemTime;

use pipeline_model::{Map, Text};

use crate::file_result::FileResult;
use crate::shard::Shard;
use crate::status::{Mode, RunStatus};
use crate::totals::Totals;

#[derive(Clone, Debug, PartialEq)]
pub struct RunSummary {
    pub heading: Heading,
    /// The nodes that started.
    pub files: Vec<FileResult>,
    /// The names of the selected nodes that did not.
    pub not_run: Vec<Text>,
    pub conclusion: Conclusion,
}

/// Which run this is. An older report does not say all of it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Heading {
    pub mode: Option<Mode>,
    pub started_at: Option<SystemTime>,
    pub commit: Option<Text>,
    /// Without credentials.
    pub repository: Option<Text>,
    /// Where the configuration lies: in that repository or, outside Git, on the runner.
    pub source: Option<Text>,
    /// The parameters that chose the nodes and resources, such as `-Node web*`. It is empty when none did.
    pub filter: Option<Text>,
    /// The same as plain data, for a retry to keep to.
    pub filter_parameters: Map,
    pub shard: Option<Shard>,
    /// A fingerprint of the names of the nodes that the shards share out.
    pub sharded_nodes: Option<Text>,
    /// The CI system's id for the run whose jobs the shards are.
    pub pipeline_run: Option<Text>,
    /// Whether tags left resources out.
    pub is_partial: bool,
}

/// How a run ended, apart from what its nodes did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Conclusion {
    /// It came to its end.
    Finished,
    /// It ended in good order, but has failed for this reason.
    Failed(Text),
    /// It ended early for this reason.
    Aborted(Text),
}

impl Conclusion {
    /// Becomes `other`, if that is worse.
    pub(crate) fn worsen(&mut self, other: Self) {
        if other.at_best() > self.at_best() {
            *self = other;
        }
    }

    /// The best status that a run with this conclusion can have.
    pub fn at_best(&self) -> RunStatus {
        match self {
            Self::Finished => RunStatus::Completed,
            Self::Failed(_) => RunStatus::Failed,
            Self::Aborted(_) => RunStatus::Aborted,
        }
    }

    pub fn reason(&self) -> Option<&Text> {
        match self {
            Self::Finished => None,
            Self::Failed(reason) | Self::Aborted(reason) => Some(reason),
        }
    }
}

impl RunSummary {
    /// As [`Ledger::conclude`](crate::Ledger::conclude), for a run that is put together from reports.
    pub fn conclude(&mut self, conclusion: Conclusion) {
        self.conclusion.worsen(conclusion);
    }

    pub fn totals(&self) -> Totals {
        let at_best = match self.conclusion {
            Conclusion::Finished if !self.not_run.is_empty() => RunStatus::Aborted,
            _ => self.conclusion.at_best(),
        };
        self.files.iter().map(FileResult::totals).chain([Totals { at_best, ..Totals::NONE }]).sum()
    }

    pub fn status(&self) -> RunStatus {
        self.totals().status()
    }

    /// When `file` ran, if a retry has kept it from an earlier run.
    pub fn earlier_start_of(&self, file: &FileResult) -> Option<SystemTime> {
        file.started_at.filter(|at| Some(*at) < self.heading.started_at)
    }

    /// A merged or an older report may say so only of its nodes.
    pub fn is_in_mode(&self, mode: Mode) -> bool {
        self.files
            .iter()
            .map(|file| file.mode)
            .chain([self.heading.mode])
            .any(|it| it == Some(mode))
    }

    /// The nodes that started, and then those that did not.
    pub fn node_names(&self) -> impl Iterator<Item = &Text> {
        self.files.iter().map(|file| &file.node_name).chain(&self.not_run)
    }
}
