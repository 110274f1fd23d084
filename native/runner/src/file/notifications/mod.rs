//! The notifications of one file: those that this run has raised, and those that are on record.
//!
//! A record is written before the notifier's Set and removed after the notified resource's, so a
//! run that ends anywhere between the two leaves it for the next.

mod folder;
mod record;

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use pipeline_hooks::{Connection, Connections};
use pipeline_model::{Host, Result, Text, caseless};
use pipeline_spec::{Graph, Link};
use record::{Place, Record};

use crate::configuration::NodeFile;
use crate::options::{Estate, Options};

pub(super) struct Notifications<'a> {
    host: &'a dyn Host,
    options: &'a Options,
    file: &'a NodeFile,
    estate: OnceCell<Estate>,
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
        Self { host, options, file, estate: OnceCell::new(), records, followed, raised }
    }

    /// [Looks up](Self::look_up) each resource that `link` leads to.
    pub(super) fn look_along(
        &mut self,
        connections: &mut Connections,
        connection: Option<&Connection>,
        graph: &Graph,
        link: Link,
    ) -> Result<()> {
        let place = connection.and_then(|it| {
            it.channel().map(|channel| channel.id().clone()).or_else(|| it.computer_name.clone())
        });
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
        connection: Option<&Connection>,
        notified: &Text,
    ) -> Result<&mut Record> {
        let blank = self.blank_record(connection, notified)?;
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

    fn blank_record(&self, connection: Option<&Connection>, notified: &Text) -> Result<Record> {
        let estate = self.estate.get_or_init(|| {
            self.options.estate.clone().unwrap_or_else(|| Estate::around(self.host, self.file))
        });
        let repository = estate.repository.as_deref().map(str::to_owned);
        let (place, scope) = match connection {
            // Any agent may come next, and each keeps its files in a folder of its own.
            Some(target) if target.channel().is_some() => {
                (Place::Target(target.clone()), vec![repository.unwrap_or_default()])
            }
            _ => {
                let folder = folder::choose(self.host, self.options.is_under_pester)?;
                let estate = repository.unwrap_or_else(|| estate.folder.display().to_string());
                let computer = connection.and_then(|it| it.computer_name.as_deref());
                let scope = vec![estate, caseless::fold(computer.unwrap_or_default())];
                (folder.map_or(Place::Nowhere, Place::Runner), scope)
            }
        };
        Ok(Record::blank(place, &scope, &self.file.name, notified))
    }
}
