//! The notifications of one file: those that this run has raised, and those that are on record.
//!
//! A record is written before the notifier's Set and removed after the notified resource's, so a
//! run that ends anywhere between the two leaves it for the next.

mod placement;
mod raised;
mod record;
mod undelivered;

use std::collections::{HashMap, HashSet};

use pipeline_hooks::Home;
use pipeline_model::{Host, Result, Text};
use pipeline_plan::Graph;
use pipeline_remote::{Connection, FileKind, NodeFolder, NodeState};
pub(super) use placement::Placement;
pub(super) use raised::Raised;
pub(super) use record::Record;
use record::{Addressee, Owner};
pub(super) use undelivered::Undelivered;

use super::Prepared;
use super::locks::is_stamp;

pub(super) struct Notifications<'a> {
    host: &'a dyn Host,
    owner: Owner,
    pub raised: Raised,
    on_record: HashMap<Addressee, Vec<Stored>>,
    /// The resources that failed, or were skipped for a reason of their own. That is why theirs stay.
    excused: HashSet<Text>,
}

/// One file of the node's state.
struct Stored {
    record: Record,
    path: Text,
    /// The machine on which it was first seen, as messages call it.
    place: String,
    /// The sessions that may believe it, and remove it.
    keepers: Vec<Connection>,
    /// False for one that this run has raised, or has set aside.
    is_earlier: bool,
    /// Whether a result of this run has told of it.
    is_shown: bool,
}

impl<'a> Notifications<'a> {
    pub(super) fn new(host: &'a dyn Host, node: Text, home: Home) -> Self {
        let (raised, on_record, excused) = Default::default();
        Self { host, owner: Owner { node, home }, raised, on_record, excused }
    }

    /// Notes the records in a `state` that was read through `connection`.
    pub(super) fn take_in(
        &mut self,
        prepared: &Prepared,
        connection: &Connection,
        state: NodeState,
    ) {
        for file in state.files.into_iter().filter(|file| !is_stamp(file)) {
            let Some((record, addressee)) = self.owner.read(self.host, &file, prepared) else {
                continue;
            };
            let keeper = file.is_trusted.then(|| connection.clone());
            let known = self.on_record.entry(addressee).or_default();
            match known.iter_mut().find(|stored| stored.path == file.path) {
                Some(stored) => stored.keepers.extend(keeper),
                None => known.push(Stored {
                    keepers: keeper.into_iter().collect(),
                    ..Stored::new(record, file.path, connection, true)
                }),
            }
        }
    }

    pub(super) fn record(&self, graph: &Graph, notified: &Text, notifiers: Vec<Text>) -> Record {
        self.owner.record(graph, notified, notifiers)
    }

    /// Puts `records` on the disk at the end of `connection`.
    pub(super) fn write(
        &mut self,
        connection: &Connection,
        records: Vec<Record>,
        is_earlier: bool,
    ) -> Result<()> {
        let files: Vec<_> = records.iter().map(|it| it.clone().into_new_file(connection)).collect();
        let node = NodeFolder::of(&self.owner.node);
        let paths =
            connection.machine.store().write(self.host, &node, FileKind::Notification, &files)?;
        for (record, path) in records.into_iter().zip(paths) {
            let addressee = addressee_of((!record.is_for_stage).then_some(&record.resource));
            self.on_record
                .entry(addressee)
                .or_default()
                .push(Stored::new(record, path, connection, is_earlier));
        }
        Ok(())
    }

    /// Those whose changes in earlier runs have not reached `notified`, or with `None` the stage.
    pub(super) fn earlier_notifiers(&self, notified: Option<&Text>) -> Vec<Text> {
        let earlier = self.believed(notified).filter(|stored| stored.is_earlier);
        earlier.flat_map(|stored| stored.record.notifiers.clone()).collect()
    }

    /// Each file that is on record for the same, with a session that can remove it.
    pub(super) fn files_of(&self, notified: Option<&Text>) -> Vec<(Connection, Text)> {
        let files = self.believed(notified);
        files
            .flat_map(|it| it.keepers.iter().map(|keeper| (keeper.clone(), it.path.clone())))
            .collect()
    }

    /// Disregards the copies of what `keeper` has for `notified`, which it may since have delivered.
    /// Returns whether there are any.
    pub(super) fn defer_to(&mut self, keeper: &Connection, notified: &Text) -> bool {
        let known = self.on_record.get_mut(&addressee_of(Some(notified))).into_iter().flatten();
        let copies = known.filter(|it| it.is_earlier && it.record.is_copy_from(keeper));
        copies.map(|copy| copy.is_earlier = false).count() > 0
    }

    pub(super) fn has_outdated(&self, notified: &Text) -> bool {
        self.believed(Some(notified)).any(|stored| stored.record.is_outdated())
    }

    /// Call it once the file is gone.
    pub(super) fn forget(&mut self, notified: Option<&Text>, path: &Text) {
        if let Some(known) = self.on_record.get_mut(&addressee_of(notified)) {
            known.retain(|stored| stored.path != *path);
        }
    }

    /// Notes that the result of `resource` accounts for the records that it could see.
    pub(super) fn end_turn(&mut self, resource: &Text, is_excused: bool) {
        let known = self.on_record.get_mut(&addressee_of(Some(resource))).into_iter().flatten();
        known.filter(|stored| stored.is_believed()).for_each(|stored| stored.is_shown = true);
        self.excused.extend(is_excused.then(|| resource.clone()));
    }

    fn believed(&self, notified: Option<&Text>) -> impl Iterator<Item = &Stored> {
        self.on_record
            .get(&addressee_of(notified))
            .into_iter()
            .flatten()
            .filter(|it| it.is_believed())
    }
}

impl Stored {
    fn new(record: Record, path: Text, connection: &Connection, is_earlier: bool) -> Self {
        let (place, keepers) = (connection.state_keeper(), vec![connection.clone()]);
        Self { record, path, place, keepers, is_earlier, is_shown: false }
    }

    fn is_believed(&self) -> bool {
        !self.keepers.is_empty()
    }
}

fn addressee_of(notified: Option<&Text>) -> Addressee {
    notified.cloned().map_or(Addressee::Stage, Addressee::Resource)
}

pub(super) fn listed(identities: &[impl AsRef<str>]) -> String {
    identities.iter().map(|it| format!("[{}]", it.as_ref())).collect::<Vec<_>>().join(", ")
}
