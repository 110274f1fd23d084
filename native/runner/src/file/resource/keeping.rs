//! On which machines a resource records what must follow its change.
//!
//! The next run may be on another agent. So a record lies on a target wherever there is one, and on the
//! runner only where a run might reach nothing else.

use std::sync::Arc;

use pipeline_model::{Result, Text};
use pipeline_plan::{Link, Resource, Stage};
use pipeline_remote::{Connection, Connections};

use super::Evaluation;
use crate::file::notifications::Record;

/// Records, by the machine that is to keep them.
#[derive(Default)]
struct Placement(Vec<(Connection, Vec<Record>)>);

impl Evaluation<'_, '_> {
    /// Each record goes to the machine of the resource that is notified, or else stays on this one's.
    pub(super) fn record_link(&mut self, link: Link) -> Result<()> {
        let (prepared, mut placement) = (self.prepared, Placement::default());
        for notified in prepared.graph.follow(link) {
            let record = self.run.notifications.record(
                &prepared.graph,
                notified,
                vec![self.identity().clone()],
            );
            let theirs = self.machine_of(prepared.resource(notified))?;
            if !theirs.as_ref().is_some_and(is_target) {
                placement.add(&self.connection, &record);
            }
            if let Some(theirs) = &theirs {
                placement.add(theirs, &record);
            }
        }
        self.write(placement, false)
    }

    /// It goes to each machine that is changed, which any later run tests.
    pub(super) fn record_stage_as_due(&mut self) -> Result<()> {
        let (prepared, session) =
            (self.prepared, self.connection.machine.store().session_id().cloned());
        let Some(first) = prepared.of_stage(Stage::AfterChange).first() else { return Ok(()) };
        if self.run.change.recorded_through.contains(&session) {
            return Ok(());
        }
        let mut record = self.run.notifications.record(
            &prepared.graph,
            &first.identity,
            vec![self.identity().clone()],
        );
        record.is_for_stage = true;
        let mut placement = Placement::default();
        placement.add(&self.connection, &record);
        if !is_target(&self.connection) {
            let remote = prepared.of_stage(Stage::Main).iter().find(|it| !it.target.is_local());
            self.machine_of(remote)?
                .iter()
                .for_each(|connection| placement.add(connection, &record));
        }
        self.write(placement, false)?;
        self.run.change.recorded_through.push(session);
        Ok(())
    }

    /// Leaves only `notifiers` on record for this resource. The new records come before the old ones go.
    pub(super) fn replace_records(&mut self, notifiers: &[Text]) -> Result<()> {
        let (prepared, identity) = (self.prepared, self.identity());
        let old = self.run.notifications.files_of(Some(identity));
        let mut placement = Placement::default();
        if !notifiers.is_empty() {
            let record =
                self.run.notifications.record(&prepared.graph, identity, notifiers.to_vec());
            placement.add(&self.connection, &record);
            for (keeper, _) in old.iter().filter(|_| !is_target(&self.connection)) {
                placement.add(keeper, &record);
            }
        }
        self.write(placement, true)?;
        self.run.strike(prepared, Some(identity), old)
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

    fn write(&mut self, Placement(placement): Placement, is_earlier: bool) -> Result<()> {
        placement.into_iter().try_for_each(|(connection, records)| {
            let connection = self.run.return_to(self.prepared, &connection)?;
            self.run.notifications.write(&connection, records, is_earlier)
        })
    }
}

impl Placement {
    /// A machine gets one record for each resource.
    fn add(&mut self, connection: &Connection, record: &Record) {
        let session = connection.machine.store().session_id();
        match self.0.iter_mut().find(|(other, _)| other.machine.store().session_id() == session) {
            Some((_, records))
                if records.last().is_some_and(|last| last.resource == record.resource) => {}
            Some((_, records)) => records.push(record.clone()),
            None => self.0.push((connection.clone(), vec![record.clone()])),
        }
    }
}

fn is_target(connection: &Connection) -> bool {
    connection.machine.store().session_id().is_some()
}
