//! The file that says that a resource has been notified, or that the stage `AfterChange` is due.

use pipeline_hooks::Home;
use pipeline_model::{Text, caseless};
use pipeline_plan::Graph;
use pipeline_remote::StoredFile;
use serde::{Deserialize, Serialize};

/// Version 1 lay on the notifier's machine, among those of all nodes, and has only the first four fields.
const VERSION: u32 = 2;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(in crate::file) struct Record {
    version: u32,
    node: Text,
    /// For the stage, the first of its resources.
    pub resource: Text,
    pub notifiers: Vec<Text>,
    #[serde(default)]
    pub is_for_stage: bool,
    /// Whether its notifier notified no other resource, so that a new name can be followed.
    #[serde(default)]
    is_sole: bool,
    #[serde(default)]
    home: Home,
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
        }
    }

    /// `None` for a record of another node or another configuration.
    pub(super) fn read(
        &self,
        file: &StoredFile,
        graph: &Graph,
        has_stage: bool,
    ) -> Option<(Record, Addressee)> {
        let Ok(record) = serde_json::from_str::<Record>(&file.text) else {
            return Some((
                Record { resource: file.name().into(), ..Record::default() },
                Addressee::Unknown,
            ));
        };
        let (resource, mut notifiers) = (
            graph.resolve(&record.resource),
            record.notifiers.iter().filter_map(|it| graph.resolve(it)).peekable(),
        );
        // A fork has at least one end of the link.
        let is_unrelated = self.home.has_other_remote(&record.home)
            && resource.is_none()
            && notifiers.peek().is_none();
        if !caseless::eq(&record.node, &self.node)
            || self.home.is_apart_from(&record.home)
            || is_unrelated
        {
            return None;
        }
        let renamed = || graph.sole_notified(notifiers.next().filter(|_| record.is_sole)?);
        let addressee = match record.is_for_stage {
            _ if record.version > VERSION || record.notifiers.is_empty() => Addressee::Unknown,
            true if has_stage => Addressee::Stage,
            true => Addressee::Missing,
            false => {
                resource.or_else(renamed).cloned().map_or(Addressee::Missing, Addressee::Resource)
            }
        };
        Some((record, addressee))
    }
}

impl Record {
    /// No name is used twice, so that no run can overwrite another's record.
    pub(super) fn as_new_file(&self) -> (String, String) {
        (format!("notified-{:016x}.json", fastrand::u64(..)), serde_json::json!(self).to_string())
    }

    pub(super) fn is_outdated(&self) -> bool {
        self.version < VERSION
    }
}
