//! Reporting one file: events while it runs, then its files, then its reporters.

use std::cell::LazyCell;
use std::io;
use std::path::Path;

use pipeline_model::{Diagnostic, Host, Result, Text, Value};

use crate::record::Record;
use crate::reduction::redact_again;
use crate::reporters::{Event, Reporter};
use crate::writers::{csv, json, save_node_file};
use crate::{FileResult, FileStatus, Reporting, ResourceResult, document};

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
    pub(crate) fn new(reporting: &'a Reporting, node_name: Text, configuration_file: Text) -> Self {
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
            let sent =
                reporter.send(host, self.reporting, &self.node_name, Event::Resource, &document);
            if self.succeeded(host, reporter, sent) {
                self.listeners.push(reporter);
            }
        }
    }

    /// Writes the files and calls the reporters. It needs no PowerShell for the files, so they are
    /// written after Ctrl+C too. Captured state is released, and the status may become `ReportFailed`.
    pub fn finish(mut self, host: &dyn Host, file: &mut FileResult) {
        if host.running_file().is_some_and(|running| running.has_secrets()) {
            remove_later_secrets(host, file);
        }
        self.publish(host, file);
        let fails = self.reporting.failure_fails_file && file.status == FileStatus::Completed;
        if fails && self.first_failure.is_some() {
            file.status = FileStatus::ReportFailed;
            file.error_message = self.first_failure;
        }
        for result in &mut file.results {
            result.state = None;
        }
        file.results.shrink_to_fit();
    }

    fn publish(&mut self, host: &dyn Host, file: &FileResult) {
        let reporting = self.reporting;
        let document = LazyCell::new(|| document::of_file(file, reporting.capture));
        if let Some(folder) = &reporting.report_path {
            let state = reporting.captures_state().then(|| &*document);
            if let Err(error) = write_files(folder, file, state) {
                host.report(&not_written(file, folder, &error));
            }
        }
        for reporter in &reporting.reporters {
            let sent = reporter.file_finished(host, reporting, file, || Value::clone(&document));
            self.succeeded(host, reporter, sent);
        }
    }

    /// Reports a reporter's failure, unless it was only interrupted.
    fn succeeded(&mut self, host: &dyn Host, reporter: &Reporter, outcome: Result<()>) -> bool {
        let Err(error) = outcome else { return true };
        if !error.is_cancellation() {
            let failure = reporter.failure(&self.configuration_file, &error);
            self.first_failure.get_or_insert_with(|| host.sanitise(&failure.message).into());
            host.report(&failure.on_node(self.node_name.clone()));
        }
        false
    }
}

/// Tries every file, and returns the first failure.
fn write_files(folder: &Path, file: &FileResult, state: Option<&Value>) -> io::Result<()> {
    let node = &file.node_name;
    let save_json = |ending, value: Option<&Value>| {
        value.map_or(Ok(()), |it| save_node_file(folder, node, ending, |to| json::pretty(to, it)))
    };
    save_node_file(folder, node, "csv", |to| csv::records(to, file))
        .and(save_node_file(folder, node, "report.json", |to| json::file_report(to, file)))
        .and(save_json("state.json", state))
        .and(save_json("rsop.json", file.rsop.as_ref()))
}

fn not_written(file: &FileResult, folder: &Path, error: &io::Error) -> Diagnostic {
    let message = format!(
        "[Start-DscRunner] Could not write the report for '{}' to '{}': {error}",
        file.configuration_file,
        folder.display()
    );
    crate::writers::not_written(message).on_node(file.node_name.clone())
}

/// A password that a later resource brought may stand in what an earlier one returned.
fn remove_later_secrets(host: &dyn Host, file: &mut FileResult) {
    for result in &mut file.results {
        if let Some(message) = &mut result.error_message {
            *message = host.redact(message).into();
        }
        let sides = result.differences.iter_mut().flat_map(|it| [&mut it.desired, &mut it.actual]);
        for value in sides.chain(&mut result.state) {
            *value = redact_again(host, value);
        }
    }
}
