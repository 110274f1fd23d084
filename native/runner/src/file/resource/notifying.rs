//! The steps by which a resource notifies others, and hears of their changes.

use pipeline_ledger::Mode;
use pipeline_model::{Diagnostic, Result, Text};
use pipeline_plan::EdgeKind;

use super::{Evaluation, Halt, Step};

impl<'a> Evaluation<'a, '_> {
    /// A record lies on its notifier's target, so both ends of a link look where they run.
    pub(super) fn read_notifications(&mut self) -> Step {
        if !self.prepared.graph.has_notify() {
            return Ok(());
        }
        let is_notified = self.prepared.graph.is_notified(self.identity());
        self.try_read_notifications(is_notified).map_err(|error| self.not_kept("read", &error))?;
        if is_notified {
            let pending = self.run.notifications.pending(self.identity());
            self.due = pending.into_iter().filter(|it| !self.holds_back(it)).collect();
        }
        Ok(())
    }

    /// Comes before Set, which may change something however it ends.
    pub(super) fn record_notifications(&mut self) -> Step {
        self.try_record_notifications().map_err(|error| self.not_kept("record", &error))
    }

    /// Passes on the resource's change, and strikes off the notifications that its Set has delivered.
    pub(super) fn settle_notifications(&mut self) -> Step {
        if self.failure.is_some() || !(self.record.set_invoked || self.would_be_set()) {
            return Ok(());
        }
        let identity = self.identity();
        for notified in self.to_notify() {
            self.run.notifications.raise(notified, identity);
        }
        if !self.has_been_set {
            return Ok(());
        }
        let run = &mut *self.run;
        let settled = run.notifications.settle(&mut run.connections, identity, &self.due);
        settled.map_err(|error| self.not_kept("clear", &error))
    }

    /// A notification that has not been delivered is drift.
    pub(super) fn show_pending_notifications(&mut self) {
        let pending = self.run.notifications.pending(self.identity());
        if pending.is_empty() || self.failure.is_some() {
            return;
        }
        let (names, mode) = (listed(&pending), self.run.runner.job.options.mode);
        let message = match self.failed_notifier().filter(|_| self.due.is_empty()) {
            _ if mode == Mode::Set && !self.resource.refresh_only => {
                let identity = self.identity();
                return self.host.info(&format!(
                    "The notification of [{identity}] by {names}, which failed, is kept for a later run."
                ));
            }
            Some(failed) => format!("Notified by {names}, and waits because [{failed}] failed."),
            None if mode == Mode::WhatIf => format!("Would be set, since notified by {names}."),
            None => format!("Notified by {names} in an earlier run, and not set since."),
        };
        if self.resource.refresh_only && self.due.is_empty() {
            // What it notifies in turn must wait as well.
            self.run.state.blame(self.identity(), self.identity().clone());
        }
        self.record.drifted = Some(true);
        self.add_to_message(&message);
    }

    /// A Set that was only forced is not passed on, unless the resource knows no other kind.
    pub(super) fn to_notify(&self) -> Vec<&'a Text> {
        let passes_on = self.drifted() || self.resource.refresh_only;
        if passes_on { self.prepared.graph.notified_by(self.identity()) } else { Vec::new() }
    }

    fn try_read_notifications(&mut self, is_notified: bool) -> Result<()> {
        let (graph, identity) = (&self.prepared.graph, self.identity());
        let (run, connection) = (&mut *self.run, &self.connection);
        for link in graph.links(identity, EdgeKind::Notify) {
            run.notifications.look_along(&mut run.connections, connection, graph, link)?;
        }
        if is_notified {
            run.notifications.look_up(&mut run.connections, connection, identity)?;
        }
        Ok(())
    }

    fn try_record_notifications(&mut self) -> Result<()> {
        let identity = self.identity();
        for notified in self.to_notify() {
            let (run, connection) = (&mut *self.run, &self.connection);
            let record = run.notifications.look_up(&mut run.connections, connection, notified)?;
            record.add(self.host, &mut run.connections, identity)?;
        }
        Ok(())
    }

    /// Whether the notification by `notifier` must wait for a run in which nothing is half done.
    fn holds_back(&self, notifier: &Text) -> bool {
        if self.resource.refresh_only {
            return self.failed_notifier().is_some();
        }
        self.run.state.failure_cause(notifier).is_some()
            && !self.run.notifications.has_raised(self.identity(), notifier)
    }

    /// The notifier that failed, or the resource whose failure held one back.
    fn failed_notifier(&self) -> Option<Text> {
        let notifiers = self.prepared.graph.dependencies(self.identity(), Some(EdgeKind::Notify));
        notifiers.into_iter().find_map(|it| self.run.state.failure_cause(it))
    }

    fn not_kept(&mut self, verb: &str, cause: &Diagnostic) -> Halt {
        let what = format!("Could not {verb} the notifications of resource [{}]", self.identity());
        self.fail("NotificationFailed", &what, "notify", cause)
    }
}

pub(super) fn listed(identities: &[impl AsRef<str>]) -> String {
    identities.iter().map(|it| format!("[{}]", it.as_ref())).collect::<Vec<_>>().join(", ")
}
