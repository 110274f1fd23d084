//! The account of one node.

use std::collections::VecDeque;
use std::time::{Duration, SystemTime};

use pipeline_model::Text;

use crate::event::{Ending, Event};
use crate::file_result::{FileResult, Revision};
use crate::record::ResourceResult;
use crate::status::{FileStatus, Mode, Outcome};
use crate::totals::Totals;

const UNFINISHED: &str = "The node did not come to its end.";
const INTERRUPTED: &str = "The run ended after Set was called and before the resource was \
                           finished. Test it before you set it again.";

#[derive(Clone, Debug)]
pub struct NodeLedger {
    name: Text,
    configuration_file: Text,
    mode: Mode,
    start: Option<Start>,
    /// The resources that have no record yet. Unknown until the node is planned.
    waiting: Option<VecDeque<Text>>,
    records: Vec<ResourceResult>,
    being_set: Option<ResourceResult>,
    wants_restart: bool,
    report_failure: Option<Text>,
    ending: Option<Ending>,
}

#[derive(Clone, Debug)]
struct Start {
    at: SystemTime,
    revision: Revision,
    engine: Text,
    policy_bypassed: bool,
}

impl NodeLedger {
    pub fn not_run(name: Text, configuration_file: Text, mode: Mode) -> Self {
        Self {
            name,
            configuration_file,
            mode,
            start: None,
            waiting: None,
            records: Vec::new(),
            being_set: None,
            wants_restart: false,
            report_failure: None,
            ending: None,
        }
    }

    pub fn apply(&mut self, event: Event) {
        match event {
            Event::Started { at, revision, engine, policy_bypassed } => {
                self.start = Some(Start { at, revision, engine, policy_bypassed });
            }
            Event::Planned(identities) => {
                self.records.reserve_exact(identities.len());
                self.waiting = Some(identities.into());
            }
            Event::BroughtForward(identity) => {
                let waiting = self.waiting.get_or_insert_default();
                waiting.retain(|other| *other != identity);
                waiting.push_front(identity);
            }
            Event::AboutToSet(record) => self.being_set = Some(record),
            Event::Finished(record) => {
                self.being_set = None;
                self.waiting.as_mut().and_then(VecDeque::pop_front);
                self.records.push(record);
            }
            Event::RestartWanted => self.wants_restart = true,
            Event::Redacted(records) => {
                self.records.iter_mut().zip(records).for_each(|(old, new)| *old = new);
            }
            Event::ReportFailed(reason) => _ = self.report_failure.get_or_insert(reason),
            Event::Ended(ending) => self.ending = Some(ending),
        }
    }

    pub fn name(&self) -> &Text {
        &self.name
    }

    /// The hash of its configuration, once it has started.
    pub fn fingerprint(&self) -> Option<&Text> {
        self.start.as_ref()?.revision.fingerprint.as_ref()
    }

    pub fn has_started(&self) -> bool {
        self.start.is_some()
    }

    pub fn has_ended(&self) -> bool {
        self.ending.is_some()
    }

    /// Whether it has ended, and not by an abort.
    pub fn came_to_its_end(&self) -> bool {
        self.status() != FileStatus::AbortedByException
    }

    /// Whether it is anything but a node whose every resource passed or was skipped on purpose.
    pub fn has_failed(&self) -> bool {
        Totals::of_file(self.status(), Duration::ZERO, &self.records).status().is_failure()
    }

    pub(crate) fn wants_restart(&self) -> bool {
        self.wants_restart
    }

    /// Whether any resource was put to the engine, or in a dry run would have been.
    pub(crate) fn has_tried_a_resource(&self) -> bool {
        let would_be_tried = |outcome| self.mode == Mode::DryRun && outcome != Outcome::Skipped;
        let mut telling = self.records.iter().filter(|it| it.set_invoked || !it.is_refresh_only);
        telling.any(|record| record.attempts > 0 || would_be_tried(record.outcome))
    }

    /// How many resources have their record.
    pub fn finished(&self) -> usize {
        self.records.len()
    }

    /// [`into_result`](Self::into_result), for a node that may yet be told more.
    pub fn result(&self) -> Option<FileResult> {
        self.clone().into_result()
    }

    /// The node's result if nothing more were to happen. It has none until it has started.
    pub fn into_result(self) -> Option<FileResult> {
        let status = self.status();
        let Start { at, revision, engine, policy_bypassed } = self.start?;
        let (mut results, mut not_run) = (self.records, self.waiting.unwrap_or_default());
        if let Some(record) = self.being_set {
            not_run.pop_front();
            results.push(ResourceResult {
                outcome: Outcome::Interrupted,
                error_message: Some(INTERRUPTED.into()),
                ..record
            });
        }
        let (message, duration, rsop) = match self.ending {
            Some(Ending { error_message, duration, rsop, .. }) => (error_message, duration, rsop),
            None => (None, at.elapsed().unwrap_or_default(), None),
        };
        let error_message = match status {
            FileStatus::AbortedByException => message.or_else(|| Some(UNFINISHED.into())),
            FileStatus::ReportFailed => self.report_failure,
            FileStatus::Completed | FileStatus::StoppedByRequest => message,
        };
        Some(FileResult {
            configuration_file: self.configuration_file,
            node_name: self.name,
            mode: Some(self.mode),
            started_at: Some(at),
            revision,
            engine,
            status,
            duration,
            error_message,
            results,
            not_run: not_run.into(),
            rsop,
            policy_bypassed,
        })
    }

    /// An ending is believed only when every planned resource has its record.
    fn status(&self) -> FileStatus {
        let is_whole = self.being_set.is_none()
            && self.waiting.as_ref().is_some_and(VecDeque::is_empty)
            && self.has_started();
        match self.ending.as_ref().filter(|_| is_whole).map(|ending| ending.status) {
            None | Some(FileStatus::AbortedByException) => FileStatus::AbortedByException,
            Some(_) if self.report_failure.is_some() => FileStatus::ReportFailed,
            Some(status) => status,
        }
    }
}
