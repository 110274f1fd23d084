//! The file that says that a resource has been notified, or that the stage `AfterChange` is due.

use pipeline_hooks::{Home, Relation};
use pipeline_model::{Host, Text, caseless};
use pipeline_plan::{Graph, Stage};
use pipeline_remote::{Connection, StoredFile};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::file::Prepared;

/// Version 1 lay on the notifier's machine, among those of all nodes, and has only the first four fields.
const VERSION: u32 = 2;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(in crate::file) struct Record {
    version: u32,
    node: Text,
    /// For the stage, the first of its resources.
    pub resource: Text,
    /// For the stage, the resources that the change has yet to finish.
    pub notifiers: Vec<Text>,
    #[serde(default)]
    pub is_for_stage: bool,
    /// Whether its notifier notified no other resource, so that a new name can be followed.
    #[serde(default)]
    is_sole: bool,
    #[serde(default)]
    home: Home,
    /// Present in a copy, which serves only a run that does not come to the resource on that machine.
    #[serde(default)]
    original_on: Option<Text>,
}

/// Whom a record is for.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Addressee {
    Resource(Text),
    Stage,
    /// The configuration has no such resource, or no such stage.
    Missing,
    /// It is damaged, or of a later release.
    Unknown,
}

/// The configuration for which records are read and written.
pub(super) struct Owner {
    pub node: Text,
    pub home: Home,
}

impl Owner {
    pub(super) fn record(&self, graph: &Graph, resource: &Text, notifiers: Vec<Text>) -> Record {
        Record {
            version: VERSION,
            node: self.node.clone(),
            resource: resource.clone(),
            is_sole: notifiers
                .iter()
                .all(|notifier| graph.sole_notified(notifier) == Some(resource)),
            notifiers,
            is_for_stage: false,
            home: self.home.clone(),
            original_on: None,
        }
    }

    /// `None` for a record of another node or another configuration.
    pub(super) fn read(
        &self,
        host: &dyn Host,
        file: &StoredFile,
        prepared: &Prepared,
    ) -> Option<(Record, Addressee)> {
        let Ok(record) = serde_json::from_str::<Record>(&file.text) else {
            return Some((
                Record { resource: file.name().into(), ..Record::default() },
                Addressee::Unknown,
            ));
        };
        let graph = &prepared.graph;
        let resource = graph.resolve(&record.resource);
        let notifier = record.notifiers.iter().find_map(|it| graph.resolve(it));
        // A fork, or a copy, has at least one end of the link.
        let is_familiar = resource.or(notifier).is_some();
        match self.home.relation_to(&record.home) {
            _ if !caseless::eq(&record.node, &self.node) => return None,
            Relation::Same if is_familiar || !self.home.may_be_unrelated(&record.home) => {}
            Relation::LikelyApart if is_familiar => {
                host.warn(&record.left_alone(file));
                return None;
            }
            _ => return None,
        }
        let renamed = || graph.sole_notified(notifier.filter(|_| record.is_sole)?);
        let addressee = match record.is_for_stage {
            _ if record.version > VERSION || record.notifiers.is_empty() => Addressee::Unknown,
            true if prepared.of_stage(Stage::AfterChange).is_empty() => Addressee::Missing,
            true => Addressee::Stage,
            false => {
                resource.or_else(renamed).cloned().map_or(Addressee::Missing, Addressee::Resource)
            }
        };
        Some((record, addressee))
    }
}

impl Record {
    /// No name is used twice, so that no run can overwrite another's record.
    pub(super) fn into_new_file(mut self, keeper: &Connection) -> (String, String) {
        // Outside Git, two folders that configure one target are most likely two builds of one configuration.
        if keeper.is_target() && keeper.is_remote {
            self.home = self.home.portable();
        }
        (format!("notified-{:016x}.json", fastrand::u64(..)), serde_json::json!(self).to_string())
    }

    /// Makes it a copy of the record that lies at the end of `keeper`.
    pub(in crate::file) fn copy_of(&self, keeper: &Connection) -> Self {
        Self { original_on: Some(name_of(keeper)), ..self.clone() }
    }

    pub(super) fn is_copy_from(&self, keeper: &Connection) -> bool {
        self.original_on == Some(name_of(keeper))
    }

    fn left_alone(&self, file: &StoredFile) -> String {
        format!(
            "Resource [{}] is still due for the configuration '{}', and is left to it. If that is this one in another \
             place, run it from there, or do what is due and delete '{}'.",
            self.resource,
            self.home.place().unwrap_or_default(),
            file.path
        )
    }

    pub(super) fn is_outdated(&self) -> bool {
        self.version < VERSION
    }
}

/// Every account can read a record, and has no need to know the other computers.
fn name_of(keeper: &Connection) -> Text {
    format!("{:.16x}", Sha256::digest(keeper.state_keeper())).into()
}
