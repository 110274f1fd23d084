//! The lines of the log that explain and sum up.

use std::borrow::Cow;

use pipeline_ledger::{FileResult, Mode, Outcome, ResourceResult, RunSummary, Totals};
use pipeline_model::{Host, abridged};

use crate::{verdict, wording};

/// The list of failures that ends the node has the whole message.
const LONGEST_REASON: usize = 400;

/// Says what a resource's own line leaves open: that `OK` was a change, or whether `FAIL` is drift.
pub fn log_outcome(host: &dyn Host, result: &ResourceResult) {
    let word = match result.outcome {
        Outcome::Unchanged | Outcome::Skipped => return,
        _ if result.awaits_restart => {
            return host.info("    Waits for a restart. Restart the machine, and run again.");
        }
        Outcome::Error => "Failed".to_owned(),
        other => other.to_string(),
    };
    let reason = wording::beside_differences(result).unwrap_or_default();
    host.info(format!("    {word}. {}", abridged(reason, LONGEST_REASON)).trim_end());
}

/// Writes the lines that stand under a resource's own.
pub fn log_differences(host: &dyn Host, result: &ResourceResult) {
    for (line, difference) in wording::differences(result).zip(&result.differences) {
        host.info(&format!("    {line}"));
        wording::diff_lines(difference).for_each(|line| host.info(&format!("      {line}")));
    }
}

/// Why it has failed, unless the log has said so for an earlier resource.
pub fn failure_in_log(result: &ResourceResult) -> Cow<'_, str> {
    match &result.same_cause_as {
        Some(first) => format!("The same cause as for [{first}].").into(),
        None => wording::explanation(result),
    }
}

/// Writes the lines that end a file's log. All but the last are the script module's.
pub fn log_file_summary(host: &dyn Host, file: &FileResult) {
    let (path, totals) = (&file.configuration_file, file.totals());
    host.info(&format!("DSC Configuration Report: {path}"));
    host.info(&format!("Run Status: {}", file.status));
    host.info("Results Summary:");
    for result in &file.results {
        let (node, identity) = (&file.node_name, result.identity());
        host.info(&format!("[{node}] {identity} - Result: [{}]", result.status()));
    }
    host.info(&format!("Total Tasks Executed: {}", totals.resources));
    host.info(&format!("Tasks Passed:  {}", totals.passed));
    host.info(&format!("Tasks Failed:  {}", totals.failed));
    host.info(&format!("Tasks Skipped: {}", totals.skipped));
    host.info(&format!("Total Tasks: {}", totals.resources));
    let would_be_set =
        |it: &ResourceResult| file.mode == Some(Mode::WhatIf) && it.outcome == Outcome::Drifted;
    let failures = file.results.iter().filter(|it| it.failed() && !would_be_set(it));
    for (place, result) in failures.enumerate() {
        if place == 0 {
            host.info("Failed Resources:");
        }
        host.info(&format!("  {} [{path}] - {}", result.identity(), failure_in_log(result)));
    }
    host.info(&verdict::node_verdict(file));
}

/// Writes the `Run summary:` line.
pub fn log_run_summary(host: &dyn Host, summary: &RunSummary) {
    log_totals(host, summary, &summary.totals());
}

pub(crate) fn log_totals(host: &dyn Host, summary: &RunSummary, totals: &Totals) {
    let Totals { configurations, passed, failed, drifted, awaiting_restart, skipped, .. } = totals;
    let failed = if summary.is_in_mode(Mode::WhatIf) {
        let waiting = if *awaiting_restart > 0 {
            format!("{awaiting_restart} waiting, ")
        } else {
            String::new()
        };
        format!("{drifted} would be set, {waiting}{} failed", totals.errors())
    } else {
        format!("{failed} failed")
    };
    let unstarted = match summary.not_run.len() {
        0 => String::new(),
        count => format!(" {count} node(s) not run."),
    };
    host.info(&format!(
        "Run summary: {} — {configurations} configuration(s), {passed} passed, {failed}, {skipped} skipped.{unstarted}",
        verdict::heading_word(summary, totals)
    ));
}
