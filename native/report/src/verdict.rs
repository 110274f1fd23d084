//! A node, and a run, in a sentence.

use std::slice;

use pipeline_ledger::{Conclusion, FileResult, FileStatus, Heading, Mode, RunSummary, Totals};
use thousands::Separable;

use crate::standing::Standing;

/// The word that heads a run. A preview that has found work to do is `Failed` only for scripts.
pub(crate) fn heading_word(summary: &RunSummary, totals: &Totals) -> &'static str {
    let is_clean_preview = summary.is_in_mode(Mode::WhatIf) && !totals.has_errors();
    if is_clean_preview { "Preview" } else { totals.status().as_str() }
}

/// The verdict in words.
pub(crate) fn headline(summary: &RunSummary, totals: &Totals) -> String {
    if summary.is_in_mode(Mode::WhatIf) {
        let errors = if totals.has_errors() { ", but the preview has errors" } else { "" };
        return format!("{} would be set{errors}", counted(totals.drifted, "resource"));
    }
    if summary.is_in_mode(Mode::DryRun) && !totals.status().is_failure() {
        return format!(
            "The dry run found no mistake in {}",
            counted(totals.configurations, "node")
        );
    }
    let failed = summary.files.iter().filter(|file| Standing::of_node(file).is_failure()).count();
    let unstarted = summary.not_run.len();
    let (troubled, nodes) = (failed + unstarted, totals.configurations + unstarted);
    let [some, all] = [troubled, nodes].map(|count| count.separate_with_commas());
    let only_waits = troubled > 0 && troubled == nodes_that(summary, Standing::Waiting);
    match (troubled, nodes, &summary.conclusion) {
        (0, _, Conclusion::Aborted(_)) => "The run did not come to its end".to_owned(),
        (0, _, Conclusion::Failed(_)) => "The run has failed".to_owned(),
        (_, 0, _) => "No nodes ran".to_owned(),
        (0, ..) if totals.status().is_failure() => "Some resources failed".to_owned(),
        (0, 1, _) => "The node ran without a failure".to_owned(),
        (0, 2, _) => "Both nodes ran without a failure".to_owned(),
        (0, ..) => format!("All {all} nodes ran without a failure"),
        (_, 1, _) if only_waits => "The node waits for a restart".to_owned(),
        (1, ..) if only_waits => format!("1 of {all} nodes waits for a restart"),
        _ if only_waits => format!("{some} of {all} nodes wait for a restart"),
        (_, 1, _) => "The node needs attention".to_owned(),
        (1, ..) => format!("1 of {all} nodes needs attention"),
        _ => format!("{some} of {all} nodes need attention"),
    }
}

fn nodes_that(summary: &RunSummary, standing: Standing) -> usize {
    summary.files.iter().filter(|file| Standing::of_node(file) == standing).count()
}

/// Whether a script or a condition has stopped it.
pub(crate) fn was_asked_to_stop(file: &FileResult) -> bool {
    file.status == FileStatus::StoppedByRequest && !file.has_stopped_for_restart()
}

/// The line that ends a node's log, such as "Node web01 has failed: 1 resource failed, 4 passed."
pub(crate) fn node_verdict(file: &FileResult) -> String {
    let verdict = match (Standing::of_node(file), file.mode) {
        (Standing::Aborted | Standing::NotRun, _) => "was aborted",
        (Standing::Interrupted | Standing::Error, _) => "has failed",
        (Standing::Unreachable, _) => "could not be reached",
        (Standing::Waiting, _) => "waits for a restart",
        (Standing::Drifted, Some(Mode::WhatIf)) => "would be changed",
        (Standing::Drifted, _) => "has drifted",
        (Standing::Changed, _) => "was changed",
        (_, Some(Mode::DryRun)) => "has no mistake, and was not tested",
        (Standing::Skipped, _) if was_asked_to_stop(file) => "was stopped early",
        (Standing::Skipped, _) => "was skipped",
        (Standing::Unchanged, _) if file.revision.tags.is_some() => {
            "needed no change in what the tags chose"
        }
        (Standing::Unchanged, _) => "needed no change",
    };
    let counts =
        resource_counts(slice::from_ref(file)).map(|it| format!(": {it}")).unwrap_or_default();
    format!("Node {} {verdict}{counts}.", file.node_name)
}

/// What happened, worst first, such as "1 node aborted. 4 resources drifted, 95 passed."
pub(crate) fn findings(summary: &RunSummary) -> String {
    let nodes = |status| summary.files.iter().filter(|file| file.status == status).count();
    let of_nodes = [
        (nodes(FileStatus::AbortedByException), "aborted"),
        (summary.not_run.len(), "not run"),
        (nodes(FileStatus::ReportFailed), "could not be reported"),
        (summary.files.iter().filter(|file| was_asked_to_stop(file)).count(), "stopped early"),
    ];
    let restarts = awaiting_restart(summary).count();
    let restarts = (restarts > 0).then(|| need_a_restart(restarts));
    let sentences = [listed("node", &of_nodes), resource_counts(&summary.files), restarts];
    sentences.into_iter().flatten().map(|it| it + ".").collect::<Vec<_>>().join(" ")
}

/// Such as "4 resources drifted, 95 passed".
pub(crate) fn resource_counts(files: &[FileResult]) -> Option<String> {
    let results = || files.iter().flat_map(|file| &file.results);
    let resources = |standing| results().filter(|it| Standing::of_record(it) == standing).count();
    let is_in = |mode| files.iter().all(|file| file.mode == Some(mode));
    let counts = [
        (resources(Standing::Interrupted), "interrupted"),
        (resources(Standing::Error), "failed"),
        (resources(Standing::Unreachable), "unreachable"),
        (files.iter().map(|file| file.not_run.len()).sum(), "not run"),
        (resources(Standing::Waiting), "waiting"),
        (
            resources(Standing::Drifted),
            if is_in(Mode::WhatIf) { "would be set" } else { "drifted" },
        ),
        (resources(Standing::Changed), "changed"),
        (resources(Standing::Skipped), "skipped"),
        (resources(Standing::Unchanged), if is_in(Mode::DryRun) { "checked" } else { "passed" }),
    ];
    listed("resource", &counts)
}

/// A green run that left resources out by their tags says nothing of those.
pub(crate) fn partial_run(heading: &Heading) -> Option<String> {
    let filter = heading.filter.as_deref().filter(|filter| !filter.is_empty());
    heading
        .is_partial
        .then(|| format!("Partial run: {}", filter.unwrap_or("some resources were left out")))
}

pub(crate) fn awaiting_restart(summary: &RunSummary) -> impl Iterator<Item = &FileResult> {
    summary.files.iter().filter(|file| file.needs_restart())
}

pub(crate) fn need_a_restart(nodes: usize) -> String {
    format!("{} {} a restart", counted(nodes, "node"), if nodes == 1 { "needs" } else { "need" })
}

pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", count.separate_with_commas(), if count == 1 { "" } else { "s" })
}

/// Leaves out the zeros, and names the noun once.
fn listed(noun: &str, counts: &[(usize, &str)]) -> Option<String> {
    let counts = counts.iter().filter(|(count, _)| *count > 0);
    let parts = counts.enumerate().map(|(place, &(count, verb))| match place {
        0 => format!("{} {verb}", counted(count, noun)),
        _ => format!("{} {verb}", count.separate_with_commas()),
    });
    parts.reduce(|all, part| all + ", " + &part)
}
