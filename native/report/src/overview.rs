//! A run in a few lines: the verdict, then each node, resource and property that is wrong or new.

use std::collections::HashMap;

use pipeline_ledger::{FileResult, Outcome, ResourceResult, RunSummary, Totals};
use pipeline_model::Text;
use pipeline_model::redaction::as_log_line;

use crate::standing::Standing;
use crate::{fields, verdict, wording};

/// Leaves room for escapes in 80 columns, so that PowerShell does not wrap a line again.
const WIDTH: usize = 76;
const DETAIL: &str = "         ";

const MOST_PROBLEMS: usize = 50;
const MOST_CHANGES: usize = 20;
const MOST_DIFFERENCES: usize = 10;
const FIRST_LINES_OF_A_TEXT: usize = 3;
const LAST_LINES_OF_A_TEXT: usize = 6;
const MOST_LINES_OF_A_DIFF: usize = 24;

/// What is listed under a node.
enum Entry<'a> {
    Ending(Standing),
    Resource(&'a ResourceResult),
    /// How many resources in a row have failed as the one before them, as when a target is out of reach.
    MoreAlike(usize),
}

#[derive(Default)]
struct Overview {
    lines: Vec<String>,
    /// The long errors that have been shown, each with its node.
    shown: HashMap<String, Text>,
}

/// The default view of a run summary.
pub(crate) fn overview(summary: &RunSummary, totals: &Totals) -> String {
    let mut view = Overview::default();
    let (kept, own): (Vec<_>, Vec<_>) =
        summary.files.iter().partition(|it| summary.earlier_start_of(it).is_some());
    view.add_verdict(summary, totals, kept.len());
    if let more @ 1.. = view.add_entries(&summary.files, problems, MOST_PROBLEMS) {
        view.lines.push(format!("\n... and {more} more: see FailedResources and Configurations."));
    }
    if let more @ 1.. = view.add_entries(own, changes, MOST_CHANGES) {
        view.lines.push(format!("\n... and {more} more changed: see Configurations."));
    }
    view.lines.join("\n")
}

/// Errors come before drift, which may fill the view.
fn problems(file: &FileResult) -> Vec<Entry<'_>> {
    let ending = Standing::of_ending(file.status).filter(|_| !file.has_stopped_for_restart());
    let mut entries = Vec::from_iter(ending.map(Entry::Ending));
    let (errors, drifted): (Vec<_>, _) =
        file.results.iter().filter(|it| it.failed()).partition(|it| it.outcome.is_error());
    let cause = |it: &ResourceResult| {
        (it.outcome, wording::explanation(it).replace(&*it.resource_type, ""))
    };
    for alike in errors.chunk_by(|first, next| cause(first) == cause(next)) {
        entries.push(Entry::Resource(alike[0]));
        entries.extend((alike.len() > 1).then_some(Entry::MoreAlike(alike.len() - 1)));
    }
    entries.extend(drifted.into_iter().map(Entry::Resource));
    entries
}

fn changes(file: &FileResult) -> Vec<Entry<'_>> {
    file.results.iter().filter(|it| it.outcome == Outcome::Changed).map(Entry::Resource).collect()
}

impl Overview {
    /// `kept` counts the nodes that a retry has not run again.
    fn add_verdict(&mut self, summary: &RunSummary, totals: &Totals, kept: usize) {
        let word = verdict::heading_word(summary, totals);
        self.lines.push(format!("{word}: {}", verdict::headline(summary, totals)));
        if let Some(counts) = verdict::resource_counts(&summary.files) {
            self.add("", &format!("{counts} in {} s", fields::seconds(totals.duration)));
        }
        if kept > 0 {
            let nodes = verdict::counted(kept, "node");
            self.add("", &format!("That includes {nodes} kept from an earlier run."));
        }
        self.add("", summary.conclusion.reason().map_or("", |reason| reason));
        self.add("", &verdict::partial_run(&summary.heading).unwrap_or_default());
        let not_run: Vec<_> = summary.not_run.iter().map(|name| &**name).collect();
        self.add_names(&format!("{} not run", verdict::counted(not_run.len(), "node")), &not_run);
        let waiting: Vec<_> = verdict::awaiting_restart(summary).map(|it| &*it.node_name).collect();
        self.add_names(&verdict::need_a_restart(waiting.len()), &waiting);
    }

    /// Returns how many entries were left out.
    fn add_entries<'a>(
        &mut self,
        files: impl IntoIterator<Item = &'a FileResult>,
        entries_of: fn(&FileResult) -> Vec<Entry<'_>>,
        most: usize,
    ) -> usize {
        let mut entries = files.into_iter().flat_map(|file| {
            entries_of(file).into_iter().enumerate().map(move |(place, it)| (file, place, it))
        });
        for (file, place, entry) in entries.by_ref().take(most) {
            if place == 0 {
                self.lines.push(String::new());
                self.add("", &as_log_line(&file.node_name));
            }
            match entry {
                Entry::Ending(standing) => self.add_ending(file, standing),
                Entry::Resource(result) => self.add_resource(&file.node_name, result),
                Entry::MoreAlike(more) => {
                    self.add(DETAIL, &format!("... and {more} more with the same error"));
                }
            }
        }
        entries.count()
    }

    fn add_names(&mut self, what: &str, names: &[&str]) {
        if !names.is_empty() {
            self.add("", &format!("{what}: {}", names.join(", ")));
        }
    }

    fn add_ending(&mut self, file: &FileResult, standing: Standing) {
        let label = if standing.is_failure() { "  ERROR  " } else { "  STOP   " };
        self.add(label, file.status.as_str());
        self.add(DETAIL, file.error_message.as_deref().unwrap_or_default());
        if let count @ 1.. = file.not_run.len() {
            self.add(DETAIL, &format!("{} not run.", verdict::counted(count, "resource")));
        }
    }

    fn add_resource(&mut self, node: &Text, result: &ResourceResult) {
        let (identity, outcome) = (as_log_line(&result.identity()).into_owned(), result.outcome);
        match outcome {
            _ if result.awaits_restart => self.add("  REBOOT ", &identity),
            Outcome::Drifted => self.add("  DRIFT  ", &identity),
            Outcome::Changed => self.add("  SET    ", &identity),
            Outcome::Error => self.add("  FAIL   ", &identity),
            _ => self.add("  FAIL   ", &format!("{identity} ({outcome})")),
        }
        self.add_message(node, result);
        let differences = wording::differences(result).zip(&result.differences);
        for (line, difference) in differences.take(MOST_DIFFERENCES) {
            self.add(DETAIL, &line);
            let mut diff = wording::diff_lines(difference);
            self.lines
                .extend(diff.by_ref().take(MOST_LINES_OF_A_DIFF).map(|it| format!("{DETAIL}{it}")));
            if let more @ 1.. = diff.count() {
                self.add(DETAIL, &format!("... and {more} more lines"));
            }
        }
        if let more @ 1.. = result.differences.len().saturating_sub(MOST_DIFFERENCES) {
            self.add(DETAIL, &format!("... and {more} more"));
        }
    }

    fn add_message(&mut self, node: &Text, result: &ResourceResult) {
        let message = wording::beside_differences(result).unwrap_or_default();
        if result.outcome.is_error() && DETAIL.len() + message.len() > WIDTH {
            let nameless = wording::without_own_names(message, node, result);
            for (cause, but) in [(message, ""), (&nameless, ", but with this node's name")] {
                let first =
                    self.shown.entry(cause.to_owned()).or_insert_with(|| node.clone()).clone();
                if first != *node {
                    return self.add(DETAIL, &format!("The same error as on {first}{but}."));
                }
            }
        }
        self.add(DETAIL, message);
    }

    /// A long text loses its middle, since a program gives its reason last.
    fn add(&mut self, label: &str, text: &str) {
        if text.is_empty() {
            return;
        }
        let indent = " ".repeat(label.len());
        let options = textwrap::Options::new(WIDTH)
            .initial_indent(label)
            .subsequent_indent(&indent)
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        let text = text.replace('\t', "    ");
        let mut wrapped = textwrap::wrap(&text, options);
        if wrapped.len() > FIRST_LINES_OF_A_TEXT + 1 + LAST_LINES_OF_A_TEXT {
            let middle = FIRST_LINES_OF_A_TEXT..wrapped.len() - LAST_LINES_OF_A_TEXT;
            let note =
                format!("{indent}... {} more lines, which ErrorMessage has ...", middle.len());
            wrapped.splice(middle, [note.into()]);
        }
        // Wrapping can bring `::` to the start of a line.
        self.lines.extend(wrapped.iter().map(|line| as_log_line(line).into_owned()));
    }
}
