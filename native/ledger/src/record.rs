//! The result of one resource.

use pipeline_model::{Text, Value, transfer};
use serde::{Deserialize, Serialize};

use crate::status::{Outcome, Status};

/// Its texts and values are already redacted. The node and the file are kept by the file's result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[expect(clippy::struct_excessive_bools, reason = "each is a fact of its own that reports show")]
pub struct ResourceResult {
    pub resource_type: Text,
    pub instance_name: Text,
    pub outcome: Outcome,
    pub duration_ms: u64,
    pub error_message: Option<Text>,
    /// Whether the message says no more than which properties differ.
    pub message_only_names_differences: bool,
    /// The earlier resource of its node whose error has said what failed this one too.
    pub same_cause_as: Option<Text>,
    pub target: Text,
    pub computer_name: Option<Text>,
    pub reboot_required: bool,
    /// Whether the run made the restart that was required.
    pub restarted: bool,
    /// Whether it has failed, or was skipped, only because a restart is due.
    pub awaits_restart: bool,
    /// Unknown when Test gave no verdict.
    pub drifted: Option<bool>,
    pub set_invoked: bool,
    pub forced_by_notify: bool,
    /// Whether its Test counts for nothing.
    pub is_refresh_only: bool,
    /// How often its steps were begun from Test.
    pub attempts: u16,
    pub differences: Vec<Difference>,
    /// Held only until the file is reported.
    #[serde(skip)]
    pub state: Option<Value>,
}

/// One property that is not as desired.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    pub property: Text,
    #[serde(with = "transfer")]
    pub desired: Value,
    #[serde(with = "transfer")]
    pub actual: Value,
    /// The hunks of a unified diff from the whole actual text to the whole desired one.
    pub diff: Option<Text>,
}

impl ResourceResult {
    /// A record of which nothing is known yet, so it is an error.
    pub fn new(resource_type: Text, instance_name: Text, target: Text) -> Self {
        Self {
            resource_type,
            instance_name,
            outcome: Outcome::Error,
            duration_ms: 0,
            error_message: None,
            message_only_names_differences: false,
            same_cause_as: None,
            target,
            computer_name: None,
            reboot_required: false,
            restarted: false,
            awaits_restart: false,
            drifted: None,
            set_invoked: false,
            forced_by_notify: false,
            is_refresh_only: false,
            attempts: 0,
            differences: Vec::new(),
            state: None,
        }
    }

    pub fn identity(&self) -> String {
        format!("{}/{}", self.resource_type, self.instance_name)
    }

    pub fn status(&self) -> Status {
        self.outcome.status()
    }

    pub fn needs_restart(&self) -> bool {
        self.reboot_required && !self.restarted
    }

    pub fn failed(&self) -> bool {
        self.status() == Status::Fail
    }
}
