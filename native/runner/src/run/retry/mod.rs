//! `-RetryFrom`: the earlier run that this one completes.

mod report;

use std::collections::HashSet;
use std::sync::Arc;

use pipeline_hooks::{Home, Provenance, Relation};
use pipeline_ledger::{FileResult, Heading, Revision, RunSummary};
use pipeline_model::caseless::{self, Caseless};
use pipeline_model::{Arguments, Category, Diagnostic, Host, Map, Result, Text, Value};
pub(super) use report::{holds_a_failure, read, report_named_by};

use super::request::Request;
use crate::node_file::NodeFile;
use crate::planning::Draft;
use crate::runner::Runner;
use crate::selection::{Chosen, Filter, Fleet, Selection, Share};
use crate::tags::TagFilter;

/// The earlier run, and the filters that the new report answers for.
pub(super) struct Retry {
    earlier: Arc<RunSummary>,
    filter: Filter,
    tags: TagFilter,
    /// Those two as the report stores them.
    parameters: Map,
}

impl Retry {
    /// Gives `request` the tags of the `earlier` run.
    pub(super) fn of(
        host: &dyn Host,
        earlier: Arc<RunSummary>,
        request: &mut Request,
    ) -> Result<Self> {
        let Heading { shard, filter, filter_parameters, .. } = &earlier.heading;
        // The new report stands in for the earlier one, so it is of the same shard.
        if let Some(own) = request.selection.shard.filter(|own| Some(*own) != *shard) {
            return Err(refusal(&format!("was not the shard {own}")));
        }
        let mut parameters = match filter.as_ref().filter(|words| !words.is_empty()) {
            // A report before version 1.3 has its filters only in words.
            Some(words) if filter_parameters.is_empty() && *words != request.describe_filters() => {
                return Err(refusal(&format!(
                    "had {words}, which its report is too old to pass on"
                ))
                .help("Give this run the same filters."));
            }
            Some(_) if filter_parameters.is_empty() => request.filter_parameters.clone(),
            _ => filter_parameters.clone(),
        };
        let given = Arguments(parameters.clone());
        let (before, own) = (TagFilter::of(&given), &mut request.job.options.tags);
        let ran_with_others = |file: &FileResult| {
            file.revision.tags.is_some() && file.revision.tags != before.in_words()
        };
        if filter.is_none() && own.is_empty() && earlier.files.iter().any(ran_with_others) {
            return Err(refusal("is a merge of runs with different tags")
                .help("Give this run tags of its own."));
        }
        let tags = before.widened_by(own);
        *own = own.following(&before);
        if !tags.wanted.is_empty() {
            parameters.insert("Tag", tags.wanted.iter().cloned().collect::<Value>());
        }
        Ok(Self { filter: Filter::inherited(host, &given)?, earlier, tags, parameters })
    }

    /// Fails when the report is of another configuration than the one at `home`.
    pub(super) fn check_origin(&self, provenance: &Provenance, home: &Home) -> Result<()> {
        let Heading { repository, source, .. } = &self.earlier.heading;
        if let Some((earlier, own)) = repository.as_deref().zip(provenance.repository.as_deref())
            && !caseless::eq(earlier, own)
        {
            return Err(refusal(&format!("was of the repository '{earlier}', not of '{own}'")));
        }
        let is_other = |place: &&Text| home.relation_to(&Home::at_place(place)) != Relation::Same;
        match source.as_ref().filter(is_other) {
            Some(place) => Err(refusal(&format!("was of another configuration, '{place}'"))),
            None => Ok(()),
        }
    }

    /// Returns the nodes to run, and the earlier run as it stands for today's fleet. `files_of` gives
    /// the present configuration of some nodes.
    pub(super) fn choose(
        &self,
        host: &dyn Host,
        runner: &Runner,
        (selection, fleet): (&Selection, &dyn Fleet),
        files_of: impl FnOnce(&[Text]) -> Vec<NodeFile>,
    ) -> Result<(Chosen, RunSummary)> {
        // Outside Git, nothing else may show that the report is another's.
        let is_in_git =
            self.earlier.heading.commit.is_some() && runner.job.options.commit.is_some();
        if !is_in_git
            && self.earlier.node_names().next().is_some()
            && self.survivors(fleet.names()).is_empty()
        {
            return Err(refusal("had none of this configuration's nodes"));
        }
        let mut scope = self.filter.apply(host, fleet)?;
        let mut shard = self.earlier.heading.shard;
        // A report of version 1.0, or a merge of separate runs, does not say how its nodes were chosen.
        if self.earlier.heading.filter.is_none() {
            (scope, shard) = (self.survivors(scope), None);
        }
        let covered = Share::of(&scope, shard);
        let current = self.still_current(host, runner, &covered.nodes, files_of);
        let chosen = selection.choose_again(host, fleet, (&scope, &covered), &current)?;
        self.log(host, &covered.nodes, &current, &chosen);
        let mut earlier = self.earlier.brought_up_to_date(&covered.nodes, &current);
        earlier.heading.filter_parameters = self.parameters.clone();
        earlier.heading.filter = earlier.heading.filter.map(|_| self.filter.in_words(&self.tags));
        Ok((chosen, earlier))
    }

    /// Those of `nodes` that the report has.
    fn survivors(&self, mut nodes: Vec<Text>) -> Vec<Text> {
        let reported: HashSet<_> = self.earlier.node_names().cloned().map(Caseless).collect();
        nodes.retain(|name| reported.contains(&Caseless(name.clone())));
        nodes
    }

    /// Those of `nodes` that have passed with the configuration that they have now.
    fn still_current(
        &self,
        host: &dyn Host,
        runner: &Runner,
        nodes: &[Text],
        files_of: impl FnOnce(&[Text]) -> Vec<NodeFile>,
    ) -> HashSet<Text> {
        let (results, tags) = (self.earlier.by_name(), self.tags.in_words());
        let passed_with = |name: &Text| {
            let Revision { fingerprint, tags: own, .. } =
                &results.get(&Caseless(name)).filter(|it| !it.has_failed())?.revision;
            fingerprint.clone().filter(|_| own.is_none() || *own == tags)
        };
        let passed: Vec<_> = nodes.iter().filter(|it| passed_with(it).is_some()).cloned().collect();
        let is_current = |file: &NodeFile| {
            let now = Draft::of(file, runner).fingerprint(host, runner).filter(|it| it.is_complete);
            now.map(|it| it.text) == passed_with(&file.name)
        };
        files_of(&passed).into_iter().filter(is_current).map(|file| file.name).collect()
    }

    fn log(&self, host: &dyn Host, nodes: &[Text], current: &HashSet<Text>, chosen: &Chosen) {
        let kept: HashSet<_> = nodes.iter().map(Caseless).collect();
        for gone in self.earlier.node_names().filter(|name| !kept.contains(&Caseless(*name))) {
            host.info(&format!(
                "The node '{gone}' is no longer one of this run's, and is dropped from its report."
            ));
        }
        let retried = chosen.nodes.iter().filter(|name| !current.contains(*name)).count();
        host.info(&format!(
            "Retrying {retried} of the {} node(s) that failed, did not run or may have changed since.",
            nodes.len() - current.len()
        ));
    }
}

fn refusal(reason: &str) -> Diagnostic {
    Diagnostic::error("InvalidRetry", format!("The run of -RetryFrom {reason}."))
        .category(Category::InvalidArgument)
        .help("Repeat the run without -RetryFrom.")
}
