//! The stages of one file. Executing a file decides nothing about the run: it only tells events.

mod locks;
mod node_state;
mod notifications;
mod outputs;
mod prepare;
mod publishing;
mod reading;
mod rehearsal;
mod resource;
mod restarts;
mod secrecy;
mod stages;
mod state;

use std::collections::HashMap;
use std::rc::Rc;
use std::time::{Instant, SystemTime};

use locks::Locks;
use notifications::Notifications;
use pipeline_engines::Engines;
use pipeline_ledger::{Ending, Event, FileStatus, Mode, NodeLedger, ResourceResult, Revision};
use pipeline_model::host::Progress;
use pipeline_model::redaction::ResourceSecrets;
use pipeline_model::{Diagnostic, Host, Map, Result, Secret, Text, Value};
use pipeline_plan::Configuration;
use pipeline_remote::Connections;
use pipeline_report::FileReporting;
use prepare::Prepared;
use publishing::Published;
pub(crate) use publishing::{CURRENT_RESOURCE_VARIABLE, Environment};
pub use reading::{Examination, examine, preview};
use restarts::Restarts;
use stages::Change;
use state::FileState;

use crate::foreseen_secrets;
use crate::internal_error::catch_internal_error;
use crate::node_file::NodeFile;
use crate::planning::Draft;
use crate::runner::{Runner, SelectedEngine};

/// A node to run.
pub(crate) struct Assignment {
    pub file: NodeFile,
    pub draft: Draft,
}

/// How a file that is being run keeps in step with the rest of its run.
pub(crate) trait Journal {
    /// Takes an event to the run's ledger. Nothing is set unless that has succeeded.
    fn tell(&self, event: &Event) -> Result<()>;

    /// Says that the file has come by the secrets that it is going to, for the sake of the nodes after it.
    fn share_secrets(&self) -> Result<()> {
        Ok(())
    }

    /// Learns the secrets of the nodes before it, which run at the same time. It must know them
    /// before it cuts a value short, and before it is reported.
    fn await_earlier_secrets(&self) {}
}

impl<F: Fn(&Event) -> Result<()>> Journal for F {
    fn tell(&self, event: &Event) -> Result<()> {
        self(event)
    }
}

/// Where and with what a file is executed.
#[derive(Clone, Copy)]
pub(crate) struct FileRunner<'a> {
    pub host: &'a dyn Host,
    pub runner: &'a Runner,
    pub environment: Environment,
    pub journal: &'a dyn Journal,
}

/// A file that is being run.
struct FileRun<'a> {
    host: &'a dyn Host,
    runner: &'a Runner,
    file: &'a NodeFile,
    journal: &'a dyn Journal,
    /// This node's events once more, from which its reports are made.
    account: NodeLedger,
    started: Instant,
    selected: SelectedEngine,
    engines: Rc<Engines>,
    state: Rc<FileState>,
    connections: Connections,
    /// The sessions in which the node's state has been read. `None` is the runner's own.
    entered: Vec<Option<Text>>,
    locks: Locks<'a>,
    notifications: Notifications<'a>,
    restarts: Restarts<'a>,
    change: Change,
    published: Published<'a>,
    reporting: FileReporting<'a>,
    rsop: Option<Value>,
    /// The errors that may fail many resources, each with the first that it has failed.
    told_causes: HashMap<String, Text>,
    /// The credential blocks that a script has yet to resolve.
    unfetched: Vec<Map>,
    /// Present in the check, which gathers what would stop a run and goes on.
    examination: Option<Examination>,
}

impl FileRunner<'_> {
    /// An error means that no further file may start: this one could not, or the run was cancelled.
    pub(crate) fn run(self, Assignment { file, draft }: Assignment) -> Result<()> {
        let fingerprint = draft.fingerprint(self.host, self.runner).map(|it| it.text);
        let mut run = FileRun::start(self, &file, &draft, fingerprint)?;
        let outer_file = self.host.running_file();
        let outer_secrets = self.host.secrets().set_resource(ResourceSecrets::default());
        self.host.set_running_file(Some(run.state.clone()));
        let outcome = match catch_internal_error(|| run.prepare(draft)) {
            Ok(prepared) => match catch_internal_error(|| run.run_resources(&prepared)) {
                Ok(()) => run.finish(),
                Err(cause) => run.abort(cause),
            },
            Err(cause) => run.refuse(cause),
        };
        self.host.set_running_file(outer_file);
        self.host.secrets().set_resource(outer_secrets);
        outcome.and_then(|()| self.host.cancellation().check())
    }

    /// Reports a file that must not start, and fails with `cause`.
    pub(crate) fn refuse(self, file: &NodeFile, draft: &Draft, cause: Diagnostic) -> Result<()> {
        FileRun::start(self, file, draft, None)?.refuse(cause)
    }

    /// Reports a file whose worker ended before the file did. `account` is how far it came.
    pub(crate) fn abandon(
        self,
        file: &NodeFile,
        account: NodeLedger,
        cause: Diagnostic,
    ) -> Result<()> {
        FileRun { account, ..FileRun::new(self, file, None) }.abort(cause)
    }
}

impl<'a> FileRun<'a> {
    fn new(
        file_runner: FileRunner<'a>,
        file: &'a NodeFile,
        configuration: Option<&Configuration>,
    ) -> Self {
        let FileRunner { host, runner, environment, journal } = file_runner;
        let (options, selected) = (&runner.job.options, runner.select_engine(host, configuration));
        let home = options.home.clone().unwrap_or_else(|| pipeline_datum::home_of(&file.path));
        Self {
            host,
            runner,
            file,
            journal,
            account: NodeLedger::not_run(file.name.clone(), file.shown_path.clone(), options.mode),
            started: Instant::now(),
            state: Rc::new(FileState::new(file)),
            connections: Connections::new(
                options.catalog.clone(),
                selected.for_targets(),
                runner.machine.clone(),
            ),
            entered: Vec::new(),
            locks: Locks::new(host, options, &file.name, home.clone()),
            restarts: Restarts::new(host, &file.name, home.clone()),
            notifications: Notifications::new(host, file.name.clone(), home),
            change: Change::default(),
            published: Published::new(host, environment),
            reporting: runner.reporting.start_file(&file.name, &file.shown_path),
            selected,
            engines: runner.engines_for(configuration),
            rsop: None,
            told_causes: HashMap::new(),
            unfetched: Vec::new(),
            examination: None,
        }
    }

    fn start(
        file_runner: FileRunner<'a>,
        file: &'a NodeFile,
        draft: &Draft,
        fingerprint: Option<Text>,
    ) -> Result<Self> {
        let mut run = Self::new(file_runner, file, draft.configuration());
        if let Some(warning) = &run.selected.warning {
            run.host.warn(warning);
        }
        let options = &run.runner.job.options;
        let (commit, tags) = (options.commit.clone(), options.tags.in_words());
        run.tell(Event::Started {
            at: SystemTime::now(),
            revision: Revision { commit, fingerprint, tags },
            engine: run.selected.name.clone(),
            policy_bypassed: options.policy_bypassed,
        })?;
        Ok(run)
    }

    fn tell(&mut self, event: Event) -> Result<()> {
        self.journal.tell(&event)?;
        self.account.apply(event);
        Ok(())
    }

    fn run_resources(&mut self, prepared: &Prepared) -> Result<()> {
        if self.runner.job.options.mode == Mode::DryRun {
            return self.dry_run(prepared);
        }
        self.unfetched =
            foreseen_secrets::fetched_by_scripts(self.host, self.runner, &prepared.configuration);
        self.run_stages(prepared)?;
        let total = prepared.resources().len();
        self.show_progress("Done", total, total);
        Ok(())
    }

    /// The ledger hears first, so that a reporter that hangs costs no record.
    fn record(&mut self, total: usize, record: ResourceResult) -> Result<()> {
        let event = Event::Finished(record);
        self.journal.tell(&event)?;
        if let Event::Finished(record) = &event {
            self.reporting.resource_done(self.host, total, record);
        }
        self.account.apply(event);
        Ok(())
    }

    /// Resolves a credential block. The nodes after this one may be waiting for the last of them.
    fn fetch_credential(&mut self, written: &Map) -> Result<Secret> {
        let (host, runner) = (self.host, self.runner);
        let block = runner.vault.reveal_block(host, written)?;
        let credential =
            pipeline_hooks::resolve_credential(host, &runner.job.options.catalog, &block)?;
        if self.unfetched.extract_if(.., |it| it == written).count() > 0
            && self.unfetched.is_empty()
        {
            self.journal.share_secrets()?;
        }
        Ok(credential)
    }

    fn show_progress(&self, status: &str, done: usize, total: usize) {
        self.host.progress(Progress { level: 1, activity: &self.file.name, status, done, total });
    }

    fn finish(self) -> Result<()> {
        self.end(None, true)
    }

    /// For a file that began. Only a cancellation ends the run as well.
    fn abort(self, cause: Diagnostic) -> Result<()> {
        let cause = self.showable(cause);
        let mut error = cause.clone();
        error.message = format!("[Start-DscRunner] Run aborted by an unexpected error: {cause}");
        self.host.report(&error);
        self.end(Some(&cause), true)?;
        if cause.is_cancellation() { Err(cause) } else { Ok(()) }
    }

    fn refuse(self, cause: Diagnostic) -> Result<()> {
        let cause = self.showable(cause);
        self.end(Some(&cause), false).and(Err(cause))
    }

    fn showable(&self, error: Diagnostic) -> Diagnostic {
        let mut error = error.on_node(self.file.name.clone());
        error.message = self.host.redact(&error.message).into_owned();
        error
    }

    /// The last stage, which happens however the file ends.
    fn end(mut self, failure: Option<&Diagnostic>, began: bool) -> Result<()> {
        self.state.leave_resource(self.host);
        let status = match failure {
            Some(_) => FileStatus::AbortedByException,
            None if self.state.is_stopped() => FileStatus::StoppedByRequest,
            None => FileStatus::Completed,
        };
        let error_message = failure.map(|cause| self.host.for_record(&cause.with_parts()));
        let (duration, rsop) = (self.started.elapsed(), self.rsop);
        let ended = Event::Ended(Ending { status, error_message, duration, rsop });
        self.account.apply(ended.clone());
        drop(self.published);
        self.locks.release();
        self.connections.close(self.host);
        let shared = self.journal.share_secrets();
        self.journal.await_earlier_secrets();
        let events = self.reporting.finish(self.host, &mut self.account);
        if let Some(result) = self.account.into_result().filter(|_| began) {
            pipeline_report::log_file_summary(self.host, &result);
        }
        events.iter().chain([&ended]).try_for_each(|event| self.journal.tell(event)).and(shared)
    }
}
