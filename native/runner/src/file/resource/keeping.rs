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

    /// It goes to every machine of the node, since the next run may visit any one of them and no other.
    pub(super) fn record_stage_as_due(&mut self) -> Result<()> {
        let (prepared, identity) = (self.prepared, self.identity());
        if self.run.change.recorded_through.contains(&self.connection.session_id().cloned()) {
            return Ok(());
        }
        // After a kill, nobody knows at which of these it came.
        let coming = prepared.of_stage(Stage::Main).iter().map(|it| &it.identity);
        let coming = coming.skip_while(|it| *it != identity);
        let coming = coming.filter(|it| !prepared.left_out.contains(*it)).cloned();
        let Some(record) = self.run.record_of_stage(prepared, coming) else { return Ok(()) };
        let mut keepers = vec![self.connection.clone()];
        if !self.run.change.has_begun {
            keepers.extend(self.run.enter_whole_node(prepared)?);
            self.run.locks.permit_change()?;
        }
        let mut placement = Placement::default();
        for keeper in &keepers {
            placement.add(keeper, &record);
        }
        self.run.put_on_record(prepared, placement, false)?;
        self.run.change.recorded_through.extend(keepers.iter().map(|it| it.session_id().cloned()));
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
        Evaluation::new(self.run, self.prepared, other).reach_ahead()
    }

    /// A failure is left for the resource's own turn.
    pub(in crate::file) fn reach_ahead(mut self) -> Result<Option<Connection>> {
        let far_end = self.far_end_for_machine();
        let reached = self.connect(Connections::open_ahead, far_end).ok().map(|()| self.connection);
        self.host.cancellation().check().map(|()| reached)
    }
}
