//! The file that says that a resource has asked for a restart.

use pipeline_hooks::Home;
use pipeline_model::{Text, caseless};
use pipeline_remote::{Connection, StoredFile};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

const VERSION: u32 = 1;
const PREFIX: &str = "restart-";

/// A resource that has asked in this many boots in a row gets no further restart.
const MOST_BOOTS: u32 = 3;

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(in crate::file) struct Record {
    version: u32,
    pub resource: Text,
    /// The restart is due for as long as the machine is in this boot.
    pub(super) boot: Text,
    boots_in_a_row: u32,
    /// A hash of the node's configuration and the resource's properties, without secrets. With another, the count starts again.
    wish: Text,
    /// Present where the runner keeps the state of another computer.
    computer: Option<Text>,
    pub(super) home: Home,
}

impl Record {
    pub(super) fn new(
        resource: Text,
        wish: Text,
        boot: Text,
        on: &Connection,
        home: &Home,
    ) -> Self {
        // Outside Git, two folders that configure one target are most likely two builds of one configuration.
        let home = if on.is_remote { home.portable() } else { home.clone() };
        let computer = computer_of(on);
        Self { version: VERSION, resource, boot, boots_in_a_row: 1, wish, computer, home }
    }

    /// `None` for any other file, and for one that is damaged or of a later release.
    pub(super) fn read(file: &StoredFile) -> Option<Self> {
        let record = file.name().starts_with(PREFIX).then(|| serde_json::from_str(&file.text))?;
        record.ok().filter(|it: &Self| it.version <= VERSION)
    }

    /// Goes on with the count of an `earlier` record of the same resource.
    pub(super) fn count_after(&mut self, earlier: &Self) {
        if earlier.wish == self.wish {
            let is_new_boot = earlier.boot != self.boot;
            self.boots_in_a_row = earlier.boots_in_a_row.saturating_add(is_new_boot.into());
        }
    }

    /// Whether restarts have not helped it.
    pub(in crate::file) fn is_in_vain(&self) -> bool {
        self.boots_in_a_row >= MOST_BOOTS
    }

    pub(in crate::file) fn is_for(&self, wish: &Text) -> bool {
        self.wish == *wish
    }

    pub(super) fn is_on(&self, connection: &Connection) -> bool {
        self.computer == computer_of(connection)
    }

    /// A resource has one for each configuration and computer.
    pub(super) fn as_file(&self) -> (String, String) {
        let Self { resource, computer, home, .. } = self;
        let subject = serde_json::json!([caseless::fold(resource), computer, home.place()]);
        let name = format!("{PREFIX}{:.16x}.json", Sha256::digest(subject.to_string()));
        (name, serde_json::json!(self).to_string())
    }
}

/// Every account can read a record, and has no need to know the other computers.
fn computer_of(connection: &Connection) -> Option<Text> {
    let name = caseless::fold(connection.computer_name.as_deref().unwrap_or_default());
    (connection.is_remote && !connection.is_target())
        .then(|| format!("{:.16x}", Sha256::digest(name)).into())
}
