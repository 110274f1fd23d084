//! The stages of one file. Executing a file decides nothing about the run: it only tells events.

mod notifications;
mod outputs;
mod prepare;
mod preview;
mod publishing;
mod resource;
mod state;

use std::rc::Rc;
use std::time::{Instant, SystemTime};

use notifications::Notifications;
use pipeline_hooks::Connections;
use pipeline_ledger::{Ending, Event, FileStatus, Mode, NodeLedger, ResourceResult};
use pipeline_model::host::Progress;
use pipeline_model::redaction::ResourceSecrets;
use pipeline_model::{Diagnostic, Host, Result, Value};
use pipeline_report::FileReporting;
use prepare::Prepared;
pub(crate) use preview::preview;
use publishing::Published;
pub(crate) use publishing::{CURRENT_RESOURCE_VARIABLE, Environment};
use resource::{Evaluation, rehearsal};
use state::FileState;

use crate::configuration::NodeFile;
use crate::internal_error::catch_internal_error;
use crate::planning::Draft;
use crate::runner::{Runner, SelectedEngine};

const RULE: &str = "---------------------------------------------------------------------";

/// A node to run.
pub(crate) struct Job {
    pub file: NodeFile,
    /// Present when the run has already planned it.
    pub draft: Option<Draft>,
}

/// Where and with what a file is executed.
#[derive(Clone, Copy)]
pub(crate) struct Workplace<'a> {
    pub host: &'a dyn Host,
    pub runner: &'a Runner,
    pub environment: Environment,
    /// Takes each event to the run's ledger. Nothing is set unless that has succeeded.
    pub journal: &'a dyn Fn(&Event) -> Result<()>,
}

/// A file that is being run.
struct FileRun<'a> {
    host: &'a dyn Host,
    runner: &'a Runner,
    file: &'a NodeFile,
    journal: &'a dyn Fn(&Event) -> Result<()>,
    /// This node's events once more, from which its reports are made.
    account: NodeLedger,
    started: Instant,
    selected: SelectedEngine,
    state: Rc<FileState>,
    connections: Connections,
    notifications: Notifications<'a>,
    published: Published<'a>,
    reporting: FileReporting<'a>,
    rsop: Option<Value>,
}

impl Workplace<'_> {
    /// An error means that no further file may start: this one could not, or the run was cancelled.
    pub(crate) fn run(self, Job { file, draft }: Job) -> Result<()> {
        let mut run = FileRun::start(self, &file)?;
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
    pub(crate) fn refuse(self, file: &NodeFile, cause: Diagnostic) -> Result<()> {
        FileRun::start(self, file)?.refuse(cause)
    }

    /// Reports a file whose worker ended before the file did. `account` is how far it came.
    pub(crate) fn abandon(
        self,
        file: &NodeFile,
        account: NodeLedger,
        cause: Diagnostic,
    ) -> Result<()> {
        FileRun { account, ..FileRun::new(self, file) }.abort(cause)
    }
}

impl<'a> FileRun<'a> {
    fn new(workplace: Workplace<'a>, file: &'a NodeFile) -> Self {
        let Workplace { host, runner, environment, journal } = workplace;
        let (options, selected) = (&runner.options, runner.select_engine(host));
        let is_inline = options.engine.inline.is_some();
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
                selected.name.clone(),
                is_inline,
            ),
            notifications: Notifications::new(host, options, file),
            published: Published::new(host, environment, file.governance.as_deref()),
            reporting: runner.reporting.start_file(&file.name, &file.shown_path),
            selected,
            rsop: None,
        }
    }

    fn start(workplace: Workplace<'a>, file: &'a NodeFile) -> Result<Self> {
        let mut run = Self::new(workplace, file);
        run.tell(Event::Started {
            at: SystemTime::now(),
            engine: run.selected.name.clone(),
            policy_bypassed: run.runner.options.policy_bypassed,
        })?;
        Ok(run)
    }

    fn tell(&mut self, event: Event) -> Result<()> {
        (self.journal)(&event)?;
        self.account.apply(event);
        Ok(())
    }

    fn log_header(&self) {
        let report_path = self.runner.options.report_path.as_deref().unwrap_or("".as_ref());
        self.host.info(RULE);
        self.host.info(&format!("Processing configuration file: {}", self.file.shown_path));
        self.host.info(&format!("Mode: {}", self.runner.options.mode));
        self.host.info(&format!("Engine: {}", self.selected.name));
        self.host.info(&format!("Report Path: {}", report_path.display()));
        self.host.info(RULE);
    }

    fn run_resources(&mut self, prepared: &Prepared) -> Result<()> {
        let identities = prepared.resources.iter().map(|resource| resource.identity.clone());
        self.tell(Event::Planned(identities.collect()))?;
        if self.runner.options.mode == Mode::DryRun {
            return rehearsal::rehearse_file(self, prepared);
        }
        let total = prepared.resources.len();
        for (index, resource) in prepared.resources.iter().enumerate() {
            self.show_progress(&resource.identity, index, total);
            let record = Evaluation::new(self, prepared, resource, index + 1).run()?;
            self.record(total, record)?;
        }
        self.show_progress("Done", total, total);
        Ok(())
    }

    /// The ledger hears first, so that a reporter that hangs costs no record.
    fn record(&mut self, total: usize, record: ResourceResult) -> Result<()> {
        let event = Event::Finished(record);
        (self.journal)(&event)?;
        if let Event::Finished(record) = &event {
            self.reporting.resource_done(self.host, total, record);
        }
        self.account.apply(event);
        Ok(())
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
        let error_message = failure.map(|cause| self.host.sanitise(&cause.message).as_ref().into());
        let (duration, rsop) = (self.started.elapsed(), self.rsop);
        let ended = Event::Ended(Ending { status, error_message, duration, rsop });
        self.account.apply(ended.clone());
        drop(self.published);
        self.connections.close(self.host);
        let events = self.reporting.finish(self.host, &mut self.account);
        if let Some(result) = self.account.into_result().filter(|_| began) {
            pipeline_report::log_file_summary(self.host, &result);
        }
        events.iter().chain([&ended]).try_for_each(self.journal)
    }
}
