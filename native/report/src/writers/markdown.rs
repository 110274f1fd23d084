//! `<node>.summary.md`, and the parts of a GitHub Actions job summary.

use pipeline_ledger::{FileResult, FileStatus, Mode, Outcome, ResourceResult, RunSummary, Totals};
use pipeline_model::Text;
use pipeline_model::abridged;

use crate::standing::Standing;
use crate::{fields, verdict, wording};

const MOST_ROWS: usize = 200;
const MOST_CHARACTERS: usize = 600;

pub(crate) const SHORTENED: &str = "### Shortened\n\nGitHub shows no more than 1 MiB, so only nodes \
    that need attention follow. All are in `report.html`, which the `Html` reporter writes.\n\n";

/// The summary of one file. Unchanged resources are listed only with `list_all`.
pub(crate) fn of_file(file: &FileResult, list_all: bool) -> String {
    let Totals { resources, passed, failed, skipped, .. } = file.totals();
    let seconds = fields::seconds(file.duration);
    let mode = file.mode.map(|mode| format!(" in {mode} mode")).unwrap_or_default();
    let mut blocks = vec![
        format!("### DSC run: {}", text(&file.node_name)),
        format!("**{}**{mode}, engine {}.", in_a_word(file), text(&file.engine)),
        format!(
            "| Total | Passed | Failed | Skipped | Seconds |\n\
             | ---: | ---: | ---: | ---: | ---: |\n\
             | {resources} | {passed} | {failed} | {skipped} | {seconds} |"
        ),
    ];
    blocks.extend(file.error_message.as_deref().map(run_error));
    blocks.extend(not_run(&file.not_run, "resource"));
    blocks.extend(file.needs_restart().then(|| "The node needs a restart.".to_owned()));
    blocks.extend(table(&file.results, list_all));
    blocks.join("\n\n") + "\n\n"
}

/// All that a full job summary says of a node that needs attention.
pub(crate) fn one_line(file: &FileResult) -> Option<String> {
    let line =
        || format!("{}: **{}**. See `report.html`.\n\n", text(&file.node_name), in_a_word(file));
    Standing::of_node(file).is_failure().then(line)
}

pub(crate) fn of_run(summary: &RunSummary) -> String {
    let totals = summary.totals();
    let heading = format!(
        "## {}: {}",
        verdict::heading_word(summary, &totals),
        verdict::headline(summary, &totals)
    );
    let mut blocks = vec![heading, verdict::findings(summary)];
    blocks.extend(summary.conclusion.reason().map(|reason| run_error(reason)));
    blocks.extend(verdict::partial_run(&summary.heading).map(|words| text(&words)));
    blocks.extend(not_run(&summary.not_run, "node"));
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n") + "\n\n"
}

fn in_a_word(file: &FileResult) -> String {
    match Standing::of_node(file) {
        Standing::Waiting => "Waiting for a restart".to_owned(),
        Standing::Drifted if file.mode == Some(Mode::WhatIf) => "Would be changed".to_owned(),
        Standing::Unchanged if file.mode == Some(Mode::DryRun) => {
            "Checked but not tested".to_owned()
        }
        standing if file.status == FileStatus::Completed && standing < Standing::Skipped => {
            standing.name()
        }
        _ => file.status.to_string(),
    }
}

fn run_error(message: &str) -> String {
    format!("Run error: {}", text(message))
}

fn not_run(names: &[Text], noun: &str) -> Option<String> {
    let count = verdict::counted(names.len(), noun);
    (!names.is_empty()).then(|| format!("{count} not run: {}", text(&names.join(", "))))
}

/// Where there are too many rows, the failures come first.
fn table(results: &[ResourceResult], list_all: bool) -> Vec<String> {
    let listed = results.iter().filter(|it| list_all || it.outcome != Outcome::Unchanged);
    let mut listed: Vec<_> = listed.collect();
    if listed.is_empty() {
        return Vec::new();
    }
    let more = listed.len().saturating_sub(MOST_ROWS);
    if more > 0 {
        listed.sort_by_key(|result| !result.failed());
    }
    let rows: Vec<_> = listed.into_iter().take(MOST_ROWS).map(row).collect();
    let table = format!(
        "| Status | Resource | Drifted | Set ran | Message | Outcome |\n\
         | --- | --- | --- | --- | --- | --- |\n{}",
        rows.join("\n")
    );
    [table].into_iter().chain((more > 0).then(|| format!("{more} more not shown."))).collect()
}

fn row(result: &ResourceResult) -> String {
    let differences = || wording::differences(result).collect::<Vec<_>>().join("; ");
    let message = wording::beside_differences(result).map_or_else(differences, str::to_owned);
    let yes_or_no = |flag| if flag { "yes" } else { "no" };
    format!(
        "| {} | {} | {} | {} | {} | {} |",
        result.status(),
        text(&result.identity()),
        result.drifted.map_or("", yes_or_no),
        yes_or_no(result.set_invoked),
        text(&message),
        result.outcome
    )
}

/// A user's text as one short line in which nothing is markup.
fn text(raw: &str) -> String {
    let mut characters: Vec<_> = abridged(raw, MOST_CHARACTERS).chars().collect();
    characters.dedup_by(|next, kept| next.is_control() && kept.is_control());
    let mut escaped = String::with_capacity(raw.len());
    for character in characters {
        match character {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            _ if character.is_control() => escaped.push(' '),
            _ if r"\`*_{}[]()#+!|~-".contains(character) => escaped.extend(['\\', character]),
            _ => escaped.push(character),
        }
    }
    escaped
}
