//! On which machines a resource records what must follow its change.
//!
//! A record lies with the resource that is notified. The notifier's machine has one too, since the next run
//! may be on another agent, or may not go to that resource at all.

use std::sync::Arc;

use pipeline_model::{Result, Text};
use pipeline_plan::{Link, Resource, Stage};
use pipeline_remote::{Connection, Connections};

use super::Evaluation;
use crate::file::notifications::Placement;

impl Evaluation<'_, '_> {
    pub(super) fn record_link(&mut self, link: Link) -> Result<()> {
        let (prepared, mut placement) = (self.prepared, Placement::default());
        for notified in prepared.graph.follow(link) {
            let notifiers = vec![self.identity().clone()];
            let record = self.run.notifications.record(&prepared.graph, notified, notifiers);
            let theirs = self.machine_of(prepared.resource(notified))?;
            placement.add(theirs.as_ref().unwrap_or(&self.connection), &record);
            // The runner of the next run may be another, so it has no last word.
            let copy = theirs.filter(Connection::is_target).map(|keeper| record.copy_of(&keeper));
            placement.add(&self.connection, copy.as_ref().unwrap_or(&record));
        }
        self.run.put_on_record(prepared, placement, false)
    }

    /// It goes to each machine that is changed, which any later run tests.
    pub(super) fn record_stage_as_due(&mut self) -> Result<()> {
        let prepared = self.prepared;
        let session = self.connection.machine.store().session_id().cloned();
        if self.run.change.recorded_through.contains(&session) {
            return Ok(());
        }
        let unfinished = vec![self.identity().clone()];
        let Some(record) = self.run.record_of_stage(prepared, unfinished) else { return Ok(()) };
        let mut placement = Placement::default();
        placement.add(&self.connection, &record);
        // The next run may be on another agent.
        if !self.connection.is_target() {
            let remote = prepared.of_stage(Stage::Main).iter().find(|it| !it.target.is_local());
            if let Some(target) = self.machine_of(remote)? {
                placement.add(&target, &record);
            }
        }
        self.run.put_on_record(prepared, placement, false)?;
        self.run.change.recorded_through.push(session);
        Ok(())
    }

    /// Leaves only `notifiers` on record for this resource.
    pub(super) fn replace_records(&mut self, notifiers: &[Text]) -> Result<()> {
        let (prepared, identity) = (self.prepared, self.identity());
        let record = self.run.notifications.record(&prepared.graph, identity, notifiers.to_vec());
        let mut placement = Placement::default();
        if !notifiers.is_empty() {
            placement.add(&self.connection, &record);
            let copy = self.connection.is_target().then(|| record.copy_of(&self.connection));
            for (keeper, _) in self.run.notifications.files_of(Some(identity)) {
                placement.add(&keeper, copy.as_ref().unwrap_or(&record));
            }
        }
        self.run.replace_records(prepared, Some(identity), placement)
    }

    /// The connection of a resource whose turn is yet to come, if that can be had now.
    fn machine_of(&mut self, other: Option<&Resource>) -> Result<Option<Connection>> {
        let Some(other) = other else { return Ok(None) };
        if Arc::ptr_eq(&other.target, &self.resource.target) {
            return Ok(Some(self.connection.clone()));
        }
        let mut ahead = Evaluation::new(self.run, self.prepared, other);
        let reached = ahead.connect(Connections::open_ahead).ok().map(|()| ahead.connection);
        self.host.cancellation().check().map(|()| reached)
    }
}
