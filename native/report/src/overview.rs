//! A run in a few lines: the verdict, then each node, resource and property that is wrong or new.

use pipeline_ledger::{FileResult, Outcome, ResourceResult, RunSummary, Totals};
use pipeline_model::redaction::as_log_line;

use crate::standing::{self, Standing};
use crate::{fields, wording};

/// Leaves room for escapes in 80 columns, so that PowerShell does not wrap a line again.
const WIDTH: usize = 76;
const DETAIL: &str = "         ";

const MOST_PROBLEMS: usize = 50;
const MOST_CHANGES: usize = 20;
const MOST_DIFFERENCES: usize = 10;
const MOST_LINES_OF_A_TEXT: usize = 8;
const MOST_LINES_OF_A_DIFF: usize = 24;

/// What is listed under a node.
enum Entry<'a> {
    Ending(Standing),
    Resource(&'a ResourceResult),
    /// A target that is out of reach fails all its resources alike.
    AlsoUnreachable(usize),
}

#[derive(Default)]
struct Lines(Vec<String>);

/// The default view of a run summary.
pub(crate) fn overview(summary: &RunSummary, totals: &Totals) -> String {
    let mut lines = Lines::default();
    lines.0.push(format!("{}: {}", totals.status(), standing::headline(summary, totals)));
    lines.0.push(counts(totals));
    lines.add("", summary.conclusion.reason().map_or("", |reason| reason));
    lines.add("", &standing::partial_run(&summary.heading).unwrap_or_default());
    let not_run: Vec<_> = summary.not_run.iter().map(|name| &**name).collect();
    lines.add_names(&format!("{} not run", standing::counted(not_run.len(), "node")), &not_run);
    let waiting: Vec<_> = standing::awaiting_restart(summary).map(|it| &*it.node_name).collect();
    lines.add_names(&standing::need_a_restart(waiting.len(), "node"), &waiting);

    if let more @ 1.. = lines.add_entries(&summary.files, problems, MOST_PROBLEMS) {
        lines.0.push(format!("\n... and {more} more: see FailedResources and Configurations."));
    }
    if let more @ 1.. = lines.add_entries(&summary.files, changes, MOST_CHANGES) {
        lines.0.push(format!("\n... and {more} more changed: see Configurations."));
    }
    lines.0.join("\n")
}

fn counts(totals: &Totals) -> String {
    let Totals { passed, changed, failed, skipped, .. } = totals;
    let changed = if *changed > 0 { format!(" ({changed} changed)") } else { String::new() };
    let seconds = fields::seconds(totals.duration);
    format!("{passed} passed{changed}, {failed} failed, {skipped} skipped in {seconds} s")
}

fn problems(file: &FileResult) -> Vec<Entry<'_>> {
    let ending = Standing::of_ending(file.status).filter(|_| !file.has_stopped_for_restart());
    let mut entries = Vec::from_iter(ending.map(Entry::Ending));
    let mut last_unreachable = None;
    for result in file.results.iter().filter(|result| result.failed()) {
        let unreachable = (result.outcome == Outcome::Unreachable).then_some(&result.computer_name);
        let is_repeat = unreachable.is_some() && unreachable == last_unreachable;
        match entries.last_mut() {
            Some(Entry::AlsoUnreachable(count)) if is_repeat => *count += 1,
            _ if is_repeat => entries.push(Entry::AlsoUnreachable(1)),
            _ => entries.push(Entry::Resource(result)),
        }
        last_unreachable = unreachable;
    }
    entries
}

fn changes(file: &FileResult) -> Vec<Entry<'_>> {
    file.results.iter().filter(|it| it.outcome == Outcome::Changed).map(Entry::Resource).collect()
}

impl Lines {
    /// Returns how many entries were left out.
    fn add_entries(
        &mut self,
        files: &[FileResult],
        entries_of: fn(&FileResult) -> Vec<Entry<'_>>,
        most: usize,
    ) -> usize {
        let mut entries = files.iter().flat_map(|file| {
            entries_of(file).into_iter().enumerate().map(move |(place, it)| (file, place, it))
        });
        for (file, place, entry) in entries.by_ref().take(most) {
            if place == 0 {
                self.0.push(String::new());
                self.add("", &file.node_name);
            }
            match entry {
                Entry::Ending(standing) => self.add_ending(file, standing),
                Entry::Resource(result) => self.add_resource(result),
                Entry::AlsoUnreachable(more) => {
                    self.add(DETAIL, &format!("... and {more} more on that target"));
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
            self.add(DETAIL, &format!("{} not run.", standing::counted(count, "resource")));
        }
    }

    fn add_resource(&mut self, result: &ResourceResult) {
        let (identity, outcome) = (result.identity(), result.outcome);
        match outcome {
            _ if result.awaits_restart => self.add("  REBOOT ", &identity),
            Outcome::Drifted => self.add("  DRIFT  ", &identity),
            Outcome::Changed => self.add("  SET    ", &identity),
            Outcome::Error => self.add("  FAIL   ", &identity),
            _ => self.add("  FAIL   ", &format!("{identity} ({outcome})")),
        }
        self.add(DETAIL, wording::beside_differences(result).unwrap_or_default());
        let differences = wording::differences(result).zip(&result.differences);
        for (line, difference) in differences.take(MOST_DIFFERENCES) {
            self.add(DETAIL, &line);
            let mut diff = wording::diff_lines(difference);
            self.0
                .extend(diff.by_ref().take(MOST_LINES_OF_A_DIFF).map(|it| format!("{DETAIL}{it}")));
            if let more @ 1.. = diff.count() {
                self.add(DETAIL, &format!("... and {more} more lines"));
            }
        }
        if let more @ 1.. = result.differences.len().saturating_sub(MOST_DIFFERENCES) {
            self.add(DETAIL, &format!("... and {more} more"));
        }
    }

    /// Escapes after it wraps, because wrapping can bring `::` to the start of a line.
    fn add(&mut self, label: &str, text: &str) {
        if text.is_empty() {
            return;
        }
        let (text, indent) = (as_log_line(text), " ".repeat(label.len()));
        let options = textwrap::Options::new(WIDTH)
            .initial_indent(label)
            .subsequent_indent(&indent)
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        let wrapped = textwrap::wrap(&text, options);
        let kept = wrapped.iter().take(MOST_LINES_OF_A_TEXT);
        self.0.extend(kept.map(|line| as_log_line(line).into_owned()));
        if wrapped.len() > MOST_LINES_OF_A_TEXT {
            self.0.push(format!("{indent}..."));
        }
    }
}
