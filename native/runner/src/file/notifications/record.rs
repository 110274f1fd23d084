//! The file that says that one resource of one node has been notified.

use std::rc::Rc;

use pipeline_model::{Diagnostic, Host, Result, Text, caseless};
use pipeline_remote::{Connection, Connections, Machine};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

const VERSION: u32 = 1;

/// A file that cannot be understood still says that there was a notification.
const UNKNOWN_NOTIFIER: &str = "<unknown>";

pub(in crate::file) struct Record {
    /// To the machine that keeps it.
    connection: Connection,
    name: String,
    content: Content,
}

/// The node and the resource are there for people.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
struct Content {
    version: u32,
    node: Text,
    resource: Text,
    notifiers: Vec<Text>,
}

impl Record {
    /// `scope` tells this node from others of its name that keep records in the same place.
    pub(super) fn blank(
        connection: Connection,
        scope: &[String],
        node: &Text,
        resource: &Text,
    ) -> Self {
        let key = format!("{}\0{}\0{resource}", scope.join("\0"), caseless::fold(node));
        let (node, resource) = (node.clone(), resource.clone());
        Self {
            connection,
            name: format!("{:.32x}.json", Sha256::digest(key)),
            content: Content { version: VERSION, node, resource, notifiers: Vec::new() },
        }
    }

    pub(super) fn is_same_file(&self, other: &Self) -> bool {
        self.name == other.name
            && self.connection.machine.state_keeper() == other.connection.machine.state_keeper()
    }

    pub(super) fn notifiers(&self) -> &[Text] {
        &self.content.notifiers
    }

    pub(super) fn read(mut self, host: &dyn Host, connections: &mut Connections) -> Result<Self> {
        let Some(text) = self.machine(host, connections)?.read_record(host, &self.name)? else {
            return Ok(self);
        };
        let Content { version, mut notifiers, .. } =
            serde_json::from_str(&text).unwrap_or_default();
        if version > VERSION {
            let (name, resource) = (&self.name, &self.content.resource);
            let message = format!(
                "The notification of [{resource}] in '{name}' has version {version}, which this \
                 release cannot read."
            );
            return Err(Diagnostic::error("NewerNotification", message)
                .help("Deliver it with the release that wrote it."));
        }
        if notifiers.is_empty() {
            notifiers.push(UNKNOWN_NOTIFIER.into());
        }
        self.content.notifiers = notifiers;
        Ok(self)
    }

    pub(in crate::file) fn add(
        &mut self,
        host: &dyn Host,
        connections: &mut Connections,
        notifier: &Text,
    ) -> Result<()> {
        let others = self.notifiers().iter().filter(|other| *other != notifier);
        self.save(host, connections, others.chain([notifier]).cloned().collect())
    }

    pub(super) fn strike(
        &mut self,
        host: &dyn Host,
        connections: &mut Connections,
        delivered: &[Text],
    ) -> Result<()> {
        let rest: Vec<_> =
            self.notifiers().iter().filter(|it| !delivered.contains(it)).cloned().collect();
        if rest.len() == self.notifiers().len() {
            return Ok(());
        }
        self.save(host, connections, rest)
    }

    fn save(
        &mut self,
        host: &dyn Host,
        connections: &mut Connections,
        notifiers: Vec<Text>,
    ) -> Result<()> {
        let content = Content { notifiers, ..self.content.clone() };
        let text = serde_json::json!(content).to_string();
        let text = (!content.notifiers.is_empty()).then_some(&*text);
        self.machine(host, connections)?.write_record(host, &self.name, text)?;
        self.content = content;
        Ok(())
    }

    fn machine(
        &mut self,
        host: &dyn Host,
        connections: &mut Connections,
    ) -> Result<Rc<dyn Machine>> {
        // The target may have been restarted since.
        if self.connection.machine.state_keeper().is_some() {
            self.connection = connections.renew(host, &self.connection)?;
        }
        Ok(self.connection.machine.clone())
    }
}
