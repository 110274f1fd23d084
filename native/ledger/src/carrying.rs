//! What the summary of a retry keeps of the run that it retries.

use std::collections::{HashMap, HashSet};

use pipeline_model::Text;
use pipeline_model::caseless::{self, Caseless};

use crate::file_result::{FileResult, Revision};
use crate::run_summary::{Conclusion, RunSummary};
use crate::status::{FileStatus, Outcome};

impl RunSummary {
    /// This run as it stands for a fleet that now consists of `nodes`. A failure stays a failure, but a
    /// node that has passed and is not among the `current` counts as not run, and so does a new one.
    #[must_use]
    pub fn brought_up_to_date(&self, nodes: &[Text], current: &HashSet<Text>) -> Self {
        let results = self.by_name();
        let (mut files, mut not_run) = (Vec::new(), Vec::new());
        for name in nodes {
            match results.get(&Caseless(name)) {
                Some(&file) if file.has_failed() || current.contains(name) => {
                    files.push(file.clone());
                }
                _ => not_run.push(name.clone()),
            }
        }
        Self { heading: self.heading.clone(), files, not_run, conclusion: self.conclusion.clone() }
    }

    pub fn by_name(&self) -> HashMap<Caseless<&Text>, &FileResult> {
        self.files.iter().map(|file| (Caseless(&file.node_name), file)).collect()
    }

    /// Adds the nodes of the run that this one retries, as they were, unless this one has run them.
    pub(crate) fn carry_over(&mut self, earlier: &Self) {
        let results = earlier.by_name();
        for file in &mut self.files {
            if let Some(before) = results.get(&Caseless(&file.node_name)) {
                file.keep_untried_failures(before);
            }
        }
        let is_whole = self.not_run.is_empty() && self.conclusion == Conclusion::Finished;
        // A node whose turn has not come has still failed.
        self.not_run.retain(|name| !results.get(&Caseless(name)).is_some_and(|it| it.has_failed()));

        let own: HashSet<_> = self.node_names().cloned().map(Caseless).collect();
        let is_other = |name: &Text| !own.contains(&Caseless(name.clone()));
        self.files.extend(earlier.files.iter().filter(|it| is_other(&it.node_name)).cloned());
        self.files.sort_by(|left, right| caseless::cmp(&left.node_name, &right.node_name));
        self.not_run.extend(earlier.not_run.iter().filter(|name| is_other(name)).cloned());
        if is_whole && !self.not_run.is_empty() {
            self.conclude(Conclusion::Failed("Some nodes have still not run.".into()));
        }

        let (heading, before) = (&mut self.heading, earlier.heading.clone());
        heading.repository = heading.repository.take().or(before.repository);
        (heading.filter, heading.filter_parameters) = (before.filter, before.filter_parameters);
        heading.source = heading.source.take().or(before.source);
        heading.shard = before.shard;
        heading.sharded_nodes = heading.sharded_nodes.take().or(before.sharded_nodes);
        // A report before version 1.3 says so only of the whole run.
        let was_partial =
            |it: &Revision| it.tags.is_some() || (it.fingerprint.is_none() && before.is_partial);
        heading.is_partial |= self.files.iter().any(|file| was_partial(&file.revision));
    }
}

impl FileResult {
    /// Skipping a resource does not mend its failure, unless a new configuration means it to be skipped.
    fn keep_untried_failures(&mut self, earlier: &Self) {
        let is_meant = self.revision.fingerprint != earlier.revision.fingerprint
            && self.revision.tags.is_none()
            && self.status != FileStatus::StoppedByRequest;
        if is_meant {
            return;
        }
        let failed = earlier.results.iter().filter(|record| record.failed());
        let failures: HashMap<_, _> = failed.map(|it| (Caseless(it.identity()), it)).collect();
        for record in self.results.iter_mut().filter(|it| it.outcome == Outcome::Skipped) {
            if let Some(failure) = failures.get(&Caseless(record.identity())) {
                record.clone_from(failure);
            }
        }
    }
}
