//! The result of a whole run.

use std::collections::{HashMap, HashSet};
use std::time::SystemTime;

use pipeline_model::Text;
use pipeline_model::caseless::{self, Caseless};

use crate::file_result::FileResult;
use crate::shard::Shard;
use crate::status::{Mode, RunStatus};
use crate::totals::Totals;
use crate::{Outcome, ResourceResult};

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
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Heading {
    pub mode: Option<Mode>,
    pub started_at: Option<SystemTime>,
    pub commit: Option<Text>,
    /// Without credentials.
    pub repository: Option<Text>,
    /// The parameters that chose the nodes and resources, such as `-Node web*`. It is empty when none did.
    pub filter: Option<Text>,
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

    /// The nodes that failed, or did not run.
    pub fn unproven(&self) -> impl Iterator<Item = &Text> {
        let failed = self.files.iter().filter(|file| file.totals().status().is_failure());
        failed.map(|file| &file.node_name).chain(&self.not_run)
    }

    /// Adds the nodes of the run that this one retries, as they were, unless this one has them too.
    pub(crate) fn carry_over(&mut self, earlier: &Self) {
        if self.heading.is_partial {
            self.keep_untried_failures(earlier);
        }
        let names = self.files.iter().map(|file| &file.node_name).chain(&self.not_run);
        let own: HashSet<_> = names.cloned().map(Caseless).collect();
        let is_other = |name: &Text| !own.contains(&Caseless(name.clone()));
        self.files.extend(earlier.files.iter().filter(|it| is_other(&it.node_name)).cloned());
        self.files.sort_by(|left, right| caseless::cmp(&left.node_name, &right.node_name));
        let is_whole = self.not_run.is_empty() && self.conclusion == Conclusion::Finished;
        self.not_run.extend(earlier.not_run.iter().filter(|name| is_other(name)).cloned());
        if is_whole && !self.not_run.is_empty() {
            self.conclude(Conclusion::Failed("Some nodes have still not run.".into()));
        }
        self.heading.filter.clone_from(&earlier.heading.filter);
        self.heading.shard = earlier.heading.shard;
        self.heading.sharded_nodes.clone_from(&earlier.heading.sharded_nodes);
        self.heading.is_partial |= earlier.heading.is_partial;
    }

    /// A failure is not mended by tags that leave its resource out.
    fn keep_untried_failures(&mut self, earlier: &Self) {
        let key = |node: &Text, record: &ResourceResult| {
            (Caseless(node.clone()), Caseless(record.identity()))
        };
        let failures: HashMap<_, _> = earlier
            .files
            .iter()
            .flat_map(|file| {
                file.results
                    .iter()
                    .filter(|it| it.failed())
                    .map(|it| (key(&file.node_name, it), it))
            })
            .collect();
        for file in &mut self.files {
            for record in file.results.iter_mut().filter(|it| it.outcome == Outcome::Skipped) {
                if let Some(failure) = failures.get(&key(&file.node_name, record)) {
                    record.clone_from(failure);
                }
            }
        }
    }
}
