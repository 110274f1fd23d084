//! The steps by which a resource notifies others, and hears of their changes.

use pipeline_ledger::Mode;
use pipeline_model::{Diagnostic, Failure, Result, Text};
use pipeline_plan::{EdgeKind, Link};

use super::{Evaluation, Halt, Step};
use crate::file::notifications::listed;

impl Evaluation<'_, '_> {
    pub(super) fn read_notifications(&mut self) -> Step {
        let (identity, notifications) = (self.identity(), &mut self.run.notifications);
        let is_untidy = notifications.defer_to(&self.connection, identity)
            || notifications.has_outdated(identity);
        // Where it has been notified anew, its Set strikes them all off.
        if is_untidy && self.run.runner.job.options.mode == Mode::Set && self.raised().is_empty() {
            self.replace_records(&self.pending())
                .map_err(|error| self.not_kept("migrate", &error))?;
        }
        self.due = self.pending().into_iter().filter(|it| !self.holds_back(it)).collect();
        Ok(())
    }

    /// Comes before Set, which may change something however it ends.
    pub(super) fn record_notifications(&mut self) -> Step {
        for link in self.to_notify() {
            if !self.run.notifications.raised.is_recorded(link) {
                self.record_link(link).map_err(|error| self.not_kept("record", &error))?;
            }
            self.run.notifications.raised.begin(link, &self.resource.identity);
        }
        Ok(())
    }

    /// Passes on the resource's change, and strikes off the notifications that its Set has delivered.
    pub(super) fn settle_notifications(&mut self) -> Step {
        if self.failure.is_some() || !(self.record.set_invoked || self.would_be_set()) {
            return Ok(());
        }
        for link in self.to_notify() {
            self.run.notifications.raised.finish(link, &self.resource.identity);
        }
        self.strike_off_notifications()
    }

    pub(super) fn strike_off_notifications(&mut self) -> Step {
        if !self.has_been_set || self.due.is_empty() {
            return Ok(());
        }
        self.try_settle().map_err(|error| self.not_kept("clear", &error))
    }

    /// A notification that has not been delivered is drift.
    pub(super) fn show_pending_notifications(&mut self) {
        let pending = self.pending();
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
    pub(super) fn to_notify(&self) -> Vec<Link> {
        let passes_on = self.drifted() || self.resource.refresh_only;
        let mut links: Vec<_> = self
            .prepared
            .graph
            .links(self.identity(), EdgeKind::Notify)
            .filter(|_| passes_on)
            .collect();
        links.sort_unstable();
        links.dedup();
        links
    }

    /// The notifiers whose changes have not reached it yet.
    fn pending(&self) -> Vec<Text> {
        let mut notifiers = self.run.notifications.earlier_notifiers(Some(self.identity()));
        notifiers.extend(self.raised().into_iter().map(|(notifier, _)| notifier));
        notifiers.sort_unstable();
        notifiers.dedup();
        notifiers
    }

    pub(super) fn raised(&self) -> Vec<(Text, bool)> {
        self.run.notifications.raised.notifiers(&self.prepared.graph, self.identity())
    }

    fn try_settle(&mut self) -> Result<()> {
        let held: Vec<_> = self.pending().into_iter().filter(|it| !self.due.contains(it)).collect();
        self.replace_records(&held)?;
        self.run.notifications.raised.deliver(&self.resource.identity);
        Ok(())
    }

    /// Whether the notification by `notifier` must wait for a run in which nothing is half done.
    fn holds_back(&self, notifier: &Text) -> bool {
        if self.resource.refresh_only {
            return self.failed_notifier().is_some();
        }
        self.run.state.failure_cause(notifier).is_some()
            && !self.raised().contains(&(notifier.clone(), true))
    }

    /// The notifier that failed, or the resource whose failure held one back.
    fn failed_notifier(&self) -> Option<Text> {
        self.run.state.failed_dependency(self.identity(), Some(EdgeKind::Notify))
    }

    fn not_kept(&mut self, verb: &str, cause: &Diagnostic) -> Halt {
        if cause.is(Failure::NodeTaken) {
            return self.node_failed(cause);
        }
        let what = format!("Could not {verb} the notifications of resource [{}]", self.identity());
        self.fail("NotificationFailed", &what, "notify", cause)
    }
}
