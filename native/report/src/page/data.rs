//! The run as `script/run.js` reads it. What many rows share is stored once, and named by its place.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::hash::Hash;
use std::time::{SystemTime, UNIX_EPOCH};

use indexmap::IndexSet;
use pipeline_ledger::{FileResult, FileStatus, Mode, Outcome, ResourceResult, RunSummary};
use serde::Serialize;

use crate::standing::Standing;
use crate::verdict;
use crate::wording::{self, spell};

const EARLIER_VALUES: &str =
    "It was not in the desired state. With Report.State on, a run also reads the earlier values.";

/// The places of the resource, the finding and the computer, around its standing and its time.
type Row = (usize, u8, u64, usize, usize);

#[derive(Default, Serialize)]
pub(super) struct Run<'a> {
    /// In seconds since 1970. A report that does not say is dated by its page.
    started: u64,
    /// What an outcome is called in this run's mode, where that is not its name.
    labels: BTreeMap<&'static str, &'static str>,
    /// Type and name. The row about a node itself has no type.
    resources: IndexSet<(&'a str, &'a str)>,
    findings: IndexSet<Finding<'a>>,
    computers: IndexSet<&'a str>,
    nodes: Vec<Node<'a>>,
}

#[derive(Serialize)]
struct Node<'a> {
    name: &'a str,
    file: &'a str,
    stopped: bool,
    /// When it ran, if a retry kept it from an earlier run.
    #[serde(skip_serializing_if = "Option::is_none")]
    earlier: Option<u64>,
    outcome: u8,
    milliseconds: f64,
    rows: Vec<Row>,
}

#[derive(Default, PartialEq, Eq, Hash, Serialize)]
struct Finding<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<&'a str>,
    /// The message without the node's name, if it has that.
    #[serde(skip_serializing_if = "Option::is_none")]
    nameless: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    restart: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    set: bool,
    /// Property, then desired and actual, or else the diff.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    differences: Vec<Vec<Cow<'a, str>>>,
}

impl<'a> Run<'a> {
    pub(super) fn of(summary: &'a RunSummary) -> Self {
        let started = since_1970(summary.heading.started_at.unwrap_or_else(SystemTime::now));
        let renamed =
            [(Mode::DryRun, "passed", "Checked"), (Mode::WhatIf, "drifted", "Would be set")];
        let renamed = renamed.into_iter().filter(|(mode, ..)| summary.is_in_mode(*mode));
        let labels = renamed.map(|(_, outcome, label)| (outcome, label)).collect();
        let mut run = Self { started, labels, ..Self::default() };
        summary.files.iter().for_each(|file| run.add_file(file, summary.earlier_start_of(file)));
        summary.not_run.iter().for_each(|name| run.add_unstarted(name));
        run
    }

    fn add_file(&mut self, file: &'a FileResult, earlier: Option<SystemTime>) {
        let message = file.error_message.as_deref();
        let mut rows = Vec::from_iter(match file.status {
            FileStatus::AbortedByException => {
                Some(self.note(("", "The run of the node was aborted"), Standing::Aborted, message))
            }
            FileStatus::ReportFailed => {
                Some(self.note(("", "The node could not be reported"), Standing::Error, message))
            }
            FileStatus::Completed | FileStatus::StoppedByRequest => None,
        });
        rows.extend(file.results.iter().map(|result| self.row(&file.node_name, result)));
        rows.extend(
            file.not_run.iter().map(|it| self.note(type_and_name(it), Standing::NotRun, None)),
        );
        self.nodes.push(Node {
            name: &file.node_name,
            file: &file.configuration_file,
            stopped: verdict::was_asked_to_stop(file),
            earlier: earlier.map(since_1970),
            outcome: Standing::of_node(file) as u8,
            milliseconds: file.duration.as_secs_f64() * 1000.0,
            rows,
        });
    }

    fn add_unstarted(&mut self, name: &'a str) {
        let rows = vec![self.note(("", "The node did not start"), Standing::NotRun, None)];
        let outcome = Standing::NotRun as u8;
        self.nodes.push(Node {
            name,
            file: "",
            stopped: false,
            earlier: None,
            outcome,
            milliseconds: 0.0,
            rows,
        });
    }

    fn row(&mut self, node: &str, result: &'a ResourceResult) -> Row {
        (
            place(&mut self.resources, (&result.resource_type, &result.instance_name)),
            Standing::of_record(result) as u8,
            result.duration_ms,
            place(&mut self.findings, Finding::of(node, result)),
            place(&mut self.computers, result.computer_name.as_deref().unwrap_or_default()),
        )
    }

    /// A row for what has no record.
    fn note(
        &mut self,
        about: (&'a str, &'a str),
        standing: Standing,
        message: Option<&'a str>,
    ) -> Row {
        let finding = place(&mut self.findings, Finding { message, ..Finding::default() });
        (
            place(&mut self.resources, about),
            standing as u8,
            0,
            finding,
            place(&mut self.computers, ""),
        )
    }
}

impl<'a> Finding<'a> {
    fn of(node: &str, result: &'a ResourceResult) -> Self {
        let differences = result.differences.iter();
        let is_unexplained = result.outcome == Outcome::Changed
            && result.drifted == Some(true)
            && result.differences.is_empty();
        let message =
            if is_unexplained { Some(EARLIER_VALUES) } else { wording::beside_differences(result) };
        let nameless = message.map(|message| wording::without_own_names(message, node, result));
        Self {
            message,
            nameless: nameless.filter(|it| Some(&**it) != message).map(Cow::into_owned),
            restart: result.needs_restart(),
            set: result.set_invoked,
            differences: differences
                .map(|it| match it.diff.as_deref() {
                    Some(diff) => vec![(*it.property).into(), diff.into()],
                    None => vec![
                        (*it.property).into(),
                        spell(&it.desired).into(),
                        spell(&it.actual).into(),
                    ],
                })
                .collect(),
        }
    }
}

fn since_1970(moment: SystemTime) -> u64 {
    moment.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs()
}

fn place<T: Eq + Hash>(set: &mut IndexSet<T>, item: T) -> usize {
    set.insert_full(item).0
}

/// A type is `Module/Resource`, and a name may hold slashes of its own.
fn type_and_name(identity: &str) -> (&str, &str) {
    let slash = identity.match_indices('/').take(2).last();
    slash.map_or(("", identity), |(at, _)| (&identity[..at], &identity[at + 1..]))
}
