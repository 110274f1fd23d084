//! The restarts that a node's resources have asked for, as its machines keep them.
//!
//! A record is written when a Set asks. Its restart is due until the machine is in another boot. It stays
//! on after that, to count the boots, until the resource has had a turn without asking.

mod record;

use std::collections::HashSet;

use pipeline_hooks::{Home, Relation};
use pipeline_model::{Host, Result, Text, caseless};
use pipeline_remote::{Connection, FileKind, NodeFolder, NodeState, StoredFile};
use record::Record;

use super::Prepared;

pub(super) struct Restarts<'a> {
    host: &'a dyn Host,
    node: NodeFolder,
    home: Home,
    /// What has been read through each session, and waits for a connection to the computer that it is about.
    unplaced: Vec<(Option<Text>, Record, StoredFile)>,
    requests: Vec<Request>,
    /// The resources that have had their turn.
    passed: HashSet<Text>,
    /// The boots whose restart a result of this run has told of, or that this run has ended.
    answered: HashSet<Text>,
    /// Whether the file has been stopped for a restart.
    pub has_stopped_file: bool,
}

/// A record on the machine at the end of `keeper`.
#[derive(Clone)]
pub(super) struct Request {
    pub record: Record,
    /// As the configuration now spells it. `None` when it has no such resource.
    pub asker: Option<Text>,
    pub path: Text,
    pub keeper: Connection,
    /// Another account's record holds the node up, but no machine is restarted on its word.
    pub is_trusted: bool,
    is_due: bool,
}

impl<'a> Restarts<'a> {
    pub(super) fn new(host: &'a dyn Host, node: &str, home: Home) -> Self {
        let (unplaced, requests, passed, answered) = Default::default();
        let node = NodeFolder::of(node);
        Self { host, node, home, unplaced, requests, passed, answered, has_stopped_file: false }
    }

    /// Takes its records out of a `state` that was read through `connection`.
    pub(super) fn take_from(&mut self, connection: &Connection, state: &mut NodeState) {
        for file in std::mem::take(&mut state.files) {
            match Record::read(&file) {
                Some(record) if self.home.relation_to(&record.home) == Relation::Same => {
                    self.unplaced.push((connection.session_id().cloned(), record, file));
                }
                Some(_) => {}
                None => state.files.push(file),
            }
        }
    }

    /// Finds out which of the restarts that were asked for at the end of `connection` are still due.
    pub(super) fn meet(&mut self, prepared: &Prepared, connection: &Connection) -> Result<()> {
        let is_there = |(session, record, _): &(Option<Text>, Record, StoredFile)| {
            session.as_ref() == connection.session_id() && record.is_on(connection)
        };
        if !self.unplaced.iter().any(is_there) {
            return Ok(());
        }
        let boot = connection.boot(self.host)?;
        let found = self.unplaced.extract_if(.., |it| is_there(it));
        self.requests.extend(found.map(|(_, record, file)| Request {
            asker: prepared.graph.resolve(&record.resource).cloned(),
            path: file.path,
            keeper: connection.clone(),
            is_trusted: file.is_trusted,
            is_due: record.boot == boot,
            record,
        }));
        Ok(())
    }

    /// The restart that must come before `resource` runs there: its own, or that of an earlier
    /// resource which this run has passed over. The caller answers for it.
    pub(super) fn take_due(&mut self, connection: &Connection, resource: &Text) -> Option<Request> {
        let is_own = |it: &Request| it.asker.as_ref() == Some(resource);
        let is_inherited = |it: &Request| match &it.asker {
            Some(asker) => self.passed.contains(asker) && !it.record.is_in_vain(),
            None => true,
        };
        let due = self.on(connection).filter(|it| self.is_unanswered(it));
        let first = due.filter(|it| is_own(it) || is_inherited(it)).min_by_key(|it| !it.is_trusted);
        let first = first?.clone();
        self.answered.insert(first.record.boot.clone());
        Some(first)
    }

    /// One that is due, and that no resource has answered for.
    pub(super) fn take_unanswered(&mut self, is_over: impl Fn(&Text) -> bool) -> Option<Request> {
        let mut due = self.requests.iter().filter(|it| self.is_unanswered(it));
        let first = due.find(|it| it.asker.as_ref().is_none_or(&is_over))?.clone();
        self.answered.insert(first.record.boot.clone());
        Some(first)
    }

    /// Whether the machine has restarted since `resource` last asked for that.
    pub(super) fn has_had_restart(&self, connection: &Connection, resource: &Text) -> bool {
        self.of(connection, resource).any(|it| !it.is_due)
    }

    /// Puts on the machine that `resource` has just asked.
    pub(super) fn record(
        &mut self,
        on: &Connection,
        resource: &Text,
        wish: Text,
    ) -> Result<Request> {
        let mut record = Record::new(resource.clone(), wish, on.boot(self.host)?, on, &self.home);
        if let Some(earlier) = self.of(on, resource).last() {
            record.count_after(&earlier.record);
        }
        let (store, file) = (on.machine.store(), record.as_file());
        let paths = store.write(self.host, &self.node, FileKind::Notification, &[file])?;
        let path = paths.into_iter().next().unwrap_or_default();
        self.remove(on, |it| it.asker.as_ref() == Some(resource) && it.path != path)?;
        self.requests.retain(|it| !(it.is_on(on) && it.path == path));
        self.answered.insert(record.boot.clone());
        let (asker, keeper) = (Some(resource.clone()), on.clone());
        let request = Request { record, asker, path, keeper, is_trusted: true, is_due: true };
        self.requests.push(request.clone());
        Ok(request)
    }

    /// Notes that this run has restarted the machine of `request`.
    pub(super) fn note_restart(&mut self, request: &Request, fresh: &Connection) {
        for other in self.requests.iter_mut().filter(|it| it.record.boot == request.record.boot) {
            other.is_due = false;
        }
        // The state of a target is read anew, and that which the runner keeps for one is not.
        self.requests.retain(|it| !(fresh.is_target() && it.is_on(&request.keeper)));
    }

    /// Removes the records that have had their restart: of `resource`, and of those that are gone.
    pub(super) fn forget(&mut self, on: &Connection, resource: &Text) -> Result<()> {
        self.remove(on, |it| !it.is_due && it.asker.as_ref().is_none_or(|it| it == resource))
    }

    pub(super) fn end_turn(&mut self, resource: &Text) {
        self.passed.insert(resource.clone());
    }

    fn remove(&mut self, on: &Connection, is_done: impl Fn(&Request) -> bool) -> Result<()> {
        let done = self.requests.extract_if(.., |it| it.is_trusted && it.is_on(on) && is_done(it));
        match &done.map(|it| it.path).collect::<Vec<_>>()[..] {
            [] => Ok(()),
            paths => on.machine.store().remove(self.host, paths),
        }
    }

    fn is_unanswered(&self, request: &Request) -> bool {
        request.is_due && !self.answered.contains(&request.record.boot)
    }

    fn on(&self, connection: &Connection) -> impl Iterator<Item = &Request> {
        self.requests.iter().filter(move |it| it.is_on(connection))
    }

    fn of(&self, connection: &Connection, resource: &Text) -> impl Iterator<Item = &Request> {
        self.on(connection)
            .filter(move |it| it.is_trusted && caseless::eq(&it.record.resource, resource))
    }
}

impl Request {
    fn is_on(&self, connection: &Connection) -> bool {
        self.keeper.session_id() == connection.session_id() && self.record.is_on(connection)
    }

    /// What a run says of it when an earlier run has asked.
    pub(super) fn describe(&self) -> String {
        let whose = if self.is_trusted { "an earlier run" } else { "a run of another account" };
        format!(
            "A restart has been due since [{}] asked for it in {whose}. To go on without one, delete '{}' on {}.",
            self.record.resource,
            self.path,
            self.keeper.state_keeper()
        )
    }
}
