//! Reporting one file: events while it runs, then its files, then its reporters.

use std::cell::LazyCell;
use std::path::Path;

use pipeline_ledger::{self as ledger, FileResult, FileStatus, NodeLedger, ResourceResult};
use pipeline_model::{Diagnostic, Host, Result, Text, Value};

use super::Reporting;
use crate::fields::Record;
use crate::reduction::redact_again;
use crate::reporters::{Event, OnDisk, Reporter};
use crate::text_diff;
use crate::writers::{csv, json, junit};
use crate::{document, folder};

pub struct FileReporting<'a> {
    reporting: &'a Reporting,
    node_name: Text,
    configuration_file: Text,
    /// The reporters that stream and have not failed in this file.
    listeners: Vec<&'a Reporter>,
    sequence: usize,
    first_failure: Option<Text>,
}

impl<'a> FileReporting<'a> {
    pub(super) fn new(reporting: &'a Reporting, node_name: Text, configuration_file: Text) -> Self {
        let listeners = reporting.reporters.iter().filter(|reporter| reporter.streams).collect();
        Self {
            reporting,
            node_name,
            configuration_file,
            listeners,
            sequence: 0,
            first_failure: None,
        }
    }

    /// Tells the reporters that stream. `total` is the number of resources in the file.
    pub fn resource_done(&mut self, host: &dyn Host, total: usize, result: &ResourceResult) {
        self.sequence += 1;
        if self.listeners.is_empty() {
            return;
        }
        let Self { node_name, configuration_file, .. } = self;
        let record = Record { node_name, configuration_file, result };
        let document = document::of_resource(record, self.sequence, total);
        for reporter in std::mem::take(&mut self.listeners) {
            let sent = reporter.send(
                host,
                &self.reporting.context,
                &self.node_name,
                Event::Resource,
                &document,
            );
            if self.succeeded(host, reporter, sent) {
                self.listeners.push(reporter);
            }
        }
    }

    /// Writes the files of a node that has ended, and calls the reporters. It needs no PowerShell for
    /// the files, so they are written after Ctrl+C too. Returns the events that it has added to `node`.
    pub fn finish(mut self, host: &dyn Host, node: &mut NodeLedger) -> Vec<ledger::Event> {
        let mut events = Vec::new();
        let Some(mut file) = node.result() else { return events };
        let mut tell = |event: ledger::Event| {
            node.apply(event.clone());
            events.push(event);
            node.result().expect("it has started")
        };
        if host.secrets().are_present() {
            file = tell(ledger::Event::Redacted(without_later_secrets(host, file.results)));
        }
        if let Err(error) = self.save(&file) {
            let error = not_written(&file, error);
            host.report(&error);
            file = tell(ledger::Event::ReportFailed(host.for_record(&error.message)));
            self.save_again(host, &file);
        }
        self.call_reporters(host, &file);
        if let Some(reason) =
            self.first_failure.take().filter(|_| self.reporting.context.failure_fails_file)
        {
            self.save_again(host, &tell(ledger::Event::ReportFailed(reason)));
        }
        events
    }

    fn save(&self, file: &FileResult) -> Result<()> {
        let Reporting { context, capture, .. } = self.reporting;
        let Some(folder) = &context.report_path else { return Ok(()) };
        let state = self.reporting.captures_state().then(|| document::of_file(file, *capture));
        save_own_files(folder, file, state.as_ref())
    }

    /// The files that were written so far may say that the node succeeded.
    fn save_again(&self, host: &dyn Host, file: &FileResult) {
        if file.status == FileStatus::ReportFailed {
            _ = self.save(file);
            _ = self.reporting.folder_of(host, OnDisk::JUnit).map(|it| junit::save_file(&it, file));
        }
    }

    fn call_reporters(&mut self, host: &dyn Host, file: &FileResult) {
        let Reporting { context, capture, reporters, .. } = self.reporting;
        let document = LazyCell::new(|| document::of_file(file, *capture));
        for reporter in reporters {
            let sent = if reporter.is(OnDisk::Html) && context.failure_fails_file {
                // The page comes too late to change a node's status, so see now that it has a place.
                reporter
                    .only_folder(host, context)
                    .and_then(|it| it.as_deref().map_or(Ok(()), folder::check_writable))
            } else {
                reporter.file_finished(host, context, file, || Value::clone(&document))
            };
            self.succeeded(host, reporter, sent);
        }
    }

    /// Reports a reporter's failure, unless it was only interrupted.
    fn succeeded(&mut self, host: &dyn Host, reporter: &Reporter, outcome: Result<()>) -> bool {
        let Err(error) = outcome else { return true };
        if !error.is_cancellation() {
            let failure = reporter.failure(&self.configuration_file, &error);
            self.first_failure.get_or_insert_with(|| host.for_record(&failure.message));
            host.report(&failure.on_node(self.node_name.clone()));
        }
        false
    }
}

/// Tries every file, and returns the first failure.
pub(super) fn save_own_files(
    folder: &Path,
    file: &FileResult,
    state: Option<&Value>,
) -> Result<()> {
    let path = |ending| folder::node_file(folder, &file.node_name, ending);
    let save_json = |ending, value: Option<&Value>| {
        value.map_or(Ok(()), |it| folder::save(&path(ending), |to| json::pretty(to, it)))
    };
    folder::save(&path(folder::CSV), |to| csv::records(to, file))
        .and(folder::save(&path(folder::NODE_REPORT), |to| json::file_report(to, file)))
        .and(save_json(folder::STATE, state))
        .and(save_json(folder::RSOP, file.rsop.as_ref()))
}

fn not_written(file: &FileResult, mut error: Diagnostic) -> Diagnostic {
    error.message = format!(
        "[Start-DscRunner] Could not write the report for '{}'. {error}",
        file.configuration_file
    );
    error.on_node(file.node_name.clone())
}

/// A password that a later resource brought may stand in what an earlier one returned.
fn without_later_secrets(host: &dyn Host, mut results: Vec<ResourceResult>) -> Vec<ResourceResult> {
    for result in &mut results {
        if let Some(message) = &mut result.error_message {
            *message = host.redact(message).into();
        }
        for difference in &mut result.differences {
            difference.diff.take_if(|diff| text_diff::shows_secret(host, diff));
        }
        let sides = result.differences.iter_mut().flat_map(|it| [&mut it.desired, &mut it.actual]);
        for value in sides.chain(&mut result.state) {
            *value = redact_again(host, value);
        }
    }
    results
}
