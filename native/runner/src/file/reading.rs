//! A file's first stages, for the commands that run nothing.

use std::collections::BTreeSet;

use pipeline_engines::Inspection;
use pipeline_ledger::Event;
use pipeline_model::{Diagnostic, Host, Result, Severity, Text};
use pipeline_plan::Configuration;

use super::rehearsal::Rehearser;
use super::{Environment, FileRun, FileRunner};
use crate::node_file::NodeFile;
use crate::planning::Draft;
use crate::runner::Runner;

/// All that a dry run of a file would find.
#[derive(Default)]
pub struct Examination {
    /// One problem may be among them more than once.
    pub findings: Vec<Diagnostic>,
    pub used_modules: BTreeSet<Text>,
    /// The modules whose resources could not be held to their schemas.
    pub unseen_modules: BTreeSet<Text>,
}

impl Examination {
    pub(super) fn add_inspection(&mut self, inspection: Inspection) {
        self.findings.extend(inspection.problems);
        self.used_modules.extend(inspection.used_modules);
        self.unseen_modules.extend(inspection.unseen_modules);
        // The agent of a pull request need not have the resources installed.
        self.findings.extend(inspection.not_installed.into_iter().map(|mut absent| {
            absent.severity = Severity::Warning;
            absent
        }));
    }
}

/// Rehearses `file` as a dry run does, but in silence and past every failure.
pub fn examine(host: &dyn Host, runner: &Runner, file: &NodeFile) -> Result<Examination> {
    let draft = Draft::of(file, runner);
    let run = open(host, runner, file, draft.configuration(), Environment::Exported);
    while_running(run, |run| {
        let rehearsed = run.prepare(draft).and_then(|prepared| {
            let (mut rehearser, mut found) = (Rehearser::new(run, &prepared), Vec::new());
            for place in 0..prepared.resources().len() {
                found.extend(rehearser.rehearse(place)?.into_findings());
            }
            Ok(found)
        });
        let mut examination = run.examination.take().unwrap_or_default();
        examination.findings.extend(rehearsed.unwrap_or_else(|error| vec![error]));
        Ok(examination)
    })
}

/// Calls `look` while expressions see the variables, parameters and files of `configuration`.
pub fn preview<T>(
    host: &dyn Host,
    runner: &Runner,
    file: &NodeFile,
    configuration: &Configuration,
    look: impl FnOnce() -> T,
) -> Result<T> {
    let run = open(host, runner, file, Some(configuration), Environment::Untouched);
    while_running(run, |run| run.publish(configuration).map(|()| look()))
}

fn open<'a>(
    host: &'a dyn Host,
    runner: &'a Runner,
    file: &'a NodeFile,
    configuration: Option<&Configuration>,
    environment: Environment,
) -> FileRun<'a> {
    let file_runner = FileRunner { host, runner, environment, journal: &|_: &Event| Ok(()) };
    FileRun {
        examination: Some(Examination::default()),
        ..FileRun::new(file_runner, file, configuration)
    }
}

fn while_running<T>(
    mut run: FileRun<'_>,
    read: impl FnOnce(&mut FileRun<'_>) -> Result<T>,
) -> Result<T> {
    let host = run.host;
    let outer_file = host.running_file();
    host.set_running_file(Some(run.state.clone()));
    let seen = read(&mut run);
    host.set_running_file(outer_file);
    host.cancellation().check().and(seen)
}
