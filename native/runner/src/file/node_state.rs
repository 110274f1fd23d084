//! The node's state on the machines that a file reaches: reading it, and keeping it true.

use std::collections::HashSet;
use std::sync::Arc;

use pipeline_ledger::{Event, Mode, Outcome, ResourceResult};
use pipeline_model::{Diagnostic, Result, Text};
use pipeline_plan::{LOCAL_TARGET, Reboot, Stage};
use pipeline_remote::{Connection, NodeFolder};

use super::notifications::{Placement, Undelivered};
use super::resource::Evaluation;
use super::restarts::Request;
use super::{FileRun, Prepared};

/// The types of the records that stand for no resource of the configuration.
const NOTIFICATION: &str = "Notification";
const RESTART: &str = "Restart";

impl FileRun<'_> {
    /// Reads the node's state, once in each session. A Set run locks the node first.
    pub(super) fn enter(&mut self, prepared: &Prepared, connection: &Connection) -> Result<()> {
        let session = connection.session_id().cloned();
        if !self.entered.contains(&session) {
            let mut state = match self.runner.job.options.mode {
                Mode::Set => self.locks.acquire(connection)?,
                _ => {
                    connection.machine.store().read(self.host, &NodeFolder::of(&self.file.name))?
                }
            };
            self.restarts.take_from(connection, &mut state);
            self.notifications.take_in(prepared, connection, state);
            self.entered.push(session);
        }
        self.restarts.meet(prepared, connection)
    }

    /// [`enter`](Self::enter)s through `connection` or, if that has ended, through a new one.
    pub(super) fn return_to(
        &mut self,
        prepared: &Prepared,
        connection: &Connection,
    ) -> Result<Connection> {
        let connection = self.connections.renew(self.host, connection)?;
        self.enter(prepared, &connection).map(|()| connection)
    }

    /// Takes the lock again wherever a session has ended, so that this run has all of the node.
    pub(super) fn renew_locks(&mut self, prepared: &Prepared) -> Result<()> {
        self.locks.connections().iter().try_for_each(|it| self.return_to(prepared, it).map(drop))
    }

    /// Enters the machine of each ordinary resource, whether or not this run has work there.
    /// Returns those that can be reached now.
    pub(super) fn enter_whole_node(&mut self, prepared: &Prepared) -> Result<Vec<Connection>> {
        self.renew_locks(prepared)?;
        let (mut targets, mut machines) = (HashSet::new(), Vec::new());
        for resource in prepared.of_stage(Stage::Main) {
            if targets.insert(Arc::as_ptr(&resource.target))
                && let Some(machine) = Evaluation::new(self, prepared, resource).reach_ahead()?
            {
                self.enter(prepared, &machine)?;
                machines.push(machine);
            }
        }
        Ok(machines)
    }

    pub(super) fn put_on_record(
        &mut self,
        prepared: &Prepared,
        placement: Placement,
        is_earlier: bool,
    ) -> Result<()> {
        placement.0.into_iter().try_for_each(|(keeper, records)| {
            let keeper = self.return_to(prepared, &keeper)?;
            self.notifications.write(&keeper, records, is_earlier)
        })
    }

    /// Leaves only `new` on record for `notified` or, with `None`, for the stage `AfterChange`.
    /// They are written before the old ones go.
    pub(super) fn replace_records(
        &mut self,
        prepared: &Prepared,
        notified: Option<&Text>,
        new: Placement,
    ) -> Result<()> {
        let old = self.notifications.files_of(notified);
        self.put_on_record(prepared, new, true)?;
        for (keeper, path) in old {
            let keeper = self.return_to(prepared, &keeper)?;
            keeper.machine.store().remove(self.host, std::slice::from_ref(&path))?;
            self.notifications.forget(notified, &path);
        }
        Ok(())
    }

    /// Fails the node for each restart and notification that the resources up to `stage` have left unaccounted for.
    pub(super) fn report_undelivered(&mut self, prepared: &Prepared, stage: Stage) -> Result<()> {
        let is_over = |asker: &Text| prepared.resource(asker).is_none_or(|it| it.stage <= stage);
        while let Some(due) = self.restarts.take_unanswered(is_over) {
            self.record_due_restart(prepared, &due)?;
        }
        let undelivered = self.notifications.undelivered(prepared, stage);
        undelivered.into_iter().try_for_each(|it| self.record_undelivered(prepared, it))
    }

    pub(super) fn record_undelivered(
        &mut self,
        prepared: &Prepared,
        undelivered: Undelivered,
    ) -> Result<()> {
        let Undelivered { name, outcome, message } = undelivered;
        if outcome.is_error() {
            let error = Diagnostic::error("NotificationUndelivered", self.host.sanitise(&message));
            self.host.report(&error.on_node(self.file.name.clone()));
        }
        let blank = ResourceResult::new(NOTIFICATION.into(), name, LOCAL_TARGET.into());
        self.record_for_node(prepared, ResourceResult { outcome, ..blank }, &message)
    }

    fn record_due_restart(&mut self, prepared: &Prepared, due: &Request) -> Result<()> {
        let is_ignored = self.runner.settings.reboot == Reboot::Ignore && !due.keeper.is_remote;
        let record = ResourceResult {
            outcome: if is_ignored { Outcome::Unchanged } else { Outcome::Drifted },
            reboot_required: true,
            awaits_restart: !is_ignored,
            ..ResourceResult::new(RESTART.into(), due.record.resource.clone(), LOCAL_TARGET.into())
        };
        self.record_for_node(prepared, record, &due.describe())
    }

    fn record_for_node(
        &mut self,
        prepared: &Prepared,
        mut record: ResourceResult,
        message: &str,
    ) -> Result<()> {
        record.error_message = Some(self.host.for_record(message));
        let line = format!("{} {} - {message}", record.status(), record.identity());
        self.host.info(&self.host.sanitise(&line));
        self.tell(Event::BroughtForward(record.identity().into()))?;
        self.change.note_failure(self.runner.job.options.mode, Stage::Main, &record);
        self.record(prepared.resources().len(), record)
    }
}
