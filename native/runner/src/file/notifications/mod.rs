//! The notifications of one file: those that this run has raised, and those that are on record.
//!
//! A record is written before the notifier's Set and removed after the notified resource's, so a
//! run that ends anywhere between the two leaves it for the next.

mod record;

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use pipeline_model::{Host, Result, Text, caseless};
use pipeline_plan::{Graph, Link};
use pipeline_remote::{Connection, Connections};
use record::Record;

use crate::job::{Home, Options};
use crate::node_file::NodeFile;

pub(super) struct Notifications<'a> {
    host: &'a dyn Host,
    options: &'a Options,
    file: &'a NodeFile,
    home: OnceCell<Home>,
    /// For each notified resource, its record in each place that has been looked at.
    records: HashMap<Text, Vec<Record>>,
    /// The links whose records have all been read, each with the channel or computer at which.
    followed: HashSet<(Link, Option<Text>)>,
    /// For each notified resource, the notifiers whose change in this run has succeeded.
    raised: HashMap<Text, Vec<Text>>,
}

impl<'a> Notifications<'a> {
    pub(super) fn new(host: &'a dyn Host, options: &'a Options, file: &'a NodeFile) -> Self {
        let (records, followed, raised) = Default::default();
        Self { host, options, file, home: OnceCell::new(), records, followed, raised }
    }

    /// [Looks up](Self::look_up) each resource that `link` leads to.
    pub(super) fn look_along(
        &mut self,
        connections: &mut Connections,
        connection: &Connection,
        graph: &Graph,
        link: Link,
    ) -> Result<()> {
        let place =
            connection.machine.state_keeper().or(connection.computer_name.as_ref()).cloned();
        let visit = (link, place);
        if !self.followed.contains(&visit) {
            for notified in graph.follow(link) {
                self.look_up(connections, connection, notified)?;
            }
            self.followed.insert(visit);
        }
        Ok(())
    }

    /// Reads what is on record for `notified` at the end of `connection`, unless that is known.
    pub(super) fn look_up(
        &mut self,
        connections: &mut Connections,
        connection: &Connection,
        notified: &Text,
    ) -> Result<&mut Record> {
        let blank = self.blank_record(connection, notified);
        let records = self.records.entry(notified.clone()).or_default();
        let place = records.iter().position(|known| known.is_same_file(&blank));
        let place = place.unwrap_or(records.len());
        if place == records.len() {
            records.push(blank.read(self.host, connections)?);
        }
        Ok(&mut records[place])
    }

    pub(super) fn raise(&mut self, notified: &Text, by: &Text) {
        self.raised.entry(notified.clone()).or_default().push(by.clone());
    }

    pub(super) fn has_raised(&self, notified: &Text, by: &Text) -> bool {
        self.raised.get(notified).is_some_and(|notifiers| notifiers.contains(by))
    }

    /// The notifiers whose changes have not reached `notified` yet.
    pub(super) fn pending(&self, notified: &Text) -> Vec<Text> {
        let recorded = self.records.get(notified).into_iter().flatten().flat_map(Record::notifiers);
        let raised = self.raised.get(notified).into_iter().flatten();
        let mut notifiers: Vec<_> = recorded.chain(raised).cloned().collect();
        notifiers.sort_unstable();
        notifiers.dedup();
        notifiers
    }

    /// Forgets the notifications of `delivered`, wherever they are on record.
    pub(super) fn settle(
        &mut self,
        connections: &mut Connections,
        notified: &Text,
        delivered: &[Text],
    ) -> Result<()> {
        for record in self.records.get_mut(notified).into_iter().flatten() {
            record.strike(self.host, connections, delivered)?;
        }
        self.raised.remove(notified);
        Ok(())
    }

    fn blank_record(&self, connection: &Connection, notified: &Text) -> Record {
        let find_home =
            || self.options.home.clone().unwrap_or_else(|| Home::around(self.host, self.file));
        let Home { repository, folder } = self.home.get_or_init(find_home);
        let repository = repository.as_deref().map(str::to_owned);
        let scope = if connection.machine.state_keeper().is_some() {
            // Any agent may come next, and each keeps its files in a folder of its own.
            vec![repository.unwrap_or_default()]
        } else {
            let computer = caseless::fold(connection.computer_name.as_deref().unwrap_or_default());
            vec![repository.unwrap_or_else(|| folder.display().to_string()), computer]
        };
        Record::blank(connection.clone(), &scope, &self.file.name, notified)
    }
}
