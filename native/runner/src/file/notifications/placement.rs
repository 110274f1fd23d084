//! Records, by the machine that is to keep them.

use pipeline_remote::Connection;

use super::Record;

#[derive(Default)]
pub(in crate::file) struct Placement(pub Vec<(Connection, Vec<Record>)>);

impl Placement {
    /// A machine gets only the first that is added for a resource.
    pub(in crate::file) fn add(&mut self, keeper: &Connection, record: &Record) {
        let session = keeper.session_id();
        match self.0.iter_mut().find(|(other, _)| other.session_id() == session) {
            Some((_, records))
                if records.last().is_some_and(|it| it.resource == record.resource) => {}
            Some((_, records)) => records.push(record.clone()),
            None => self.0.push((keeper.clone(), vec![record.clone()])),
        }
    }
}
