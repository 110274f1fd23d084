//! The result of one resource.

use std::borrow::Cow;

use pipeline_model::{Map, Number, Shape, Text, Value, transfer};
use serde::{Deserialize, Serialize};

use crate::status::Outcome;
use crate::{Difference, Field, Status};

/// Its message is already sanitised. The node and the file are kept once, by the file's result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ResourceResult {
    pub resource_type: Text,
    pub instance_name: Text,
    pub status: Status,
    pub duration_ms: u64,
    pub error_message: Option<Text>,
    pub target: Text,
    pub computer_name: Option<Text>,
    pub reboot_required: bool,
    /// Unknown when Test gave no verdict.
    pub drifted: Option<bool>,
    pub set_invoked: bool,
    pub forced_by_notify: bool,
    pub differences: Vec<Difference>,
    /// Held only until the file is reported.
    #[serde(with = "transfer::optional")]
    pub state: Option<Value>,
}

/// A result together with where it belongs, as users see it.
#[derive(Clone, Copy)]
pub(crate) struct Record<'a> {
    pub node_name: &'a Text,
    pub configuration_file: &'a Text,
    pub result: &'a ResourceResult,
}

impl ResourceResult {
    pub(crate) fn identity(&self) -> String {
        format!("{}/{}", self.resource_type, self.instance_name)
    }

    pub(crate) fn failed(&self) -> bool {
        self.status == Status::Fail
    }

    pub(crate) fn outcome(&self) -> Outcome {
        match self.status {
            Status::Fail if self.drifted == Some(true) && !self.set_invoked => Outcome::Drifted,
            Status::Fail => Outcome::Failed,
            Status::Ok if self.set_invoked => Outcome::Changed,
            Status::Ok => Outcome::Passed,
            Status::Skip => Outcome::Skipped,
        }
    }

    /// The message; or, as engines often report drift without one, what differs.
    pub(crate) fn explanation(&self) -> Cow<'_, str> {
        match self.error_message.as_deref().filter(|message| !message.is_empty()) {
            Some(message) => message.into(),
            None if self.outcome() != Outcome::Drifted => "".into(),
            None if self.differences.is_empty() => "Not in the desired state.".into(),
            None => {
                let each: Vec<_> = self.differences.iter().map(Difference::to_string).collect();
                each.join("; ").into()
            }
        }
    }
}

impl Record<'_> {
    pub(crate) const COLUMNS: [&'static str; 10] = [
        "NodeName",
        "ResourceType",
        "InstanceName",
        "ConfigurationFile",
        "Status",
        "DurationMs",
        "ErrorMessage",
        "Target",
        "ComputerName",
        "RebootRequired",
    ];

    /// The ten fields that every form of a record begins with.
    pub(crate) fn columns(self) -> impl Iterator<Item = Field> + Clone + use<> {
        let result = self.result;
        let values: [Value; 10] = [
            self.node_name.clone().into(),
            result.resource_type.clone().into(),
            result.instance_name.clone().into(),
            self.configuration_file.clone().into(),
            result.status.as_str().into(),
            Number::narrowest(result.duration_ms.try_into().unwrap_or(i64::MAX)).into(),
            result.error_message.clone().into(),
            result.target.clone().into(),
            result.computer_name.clone().into(),
            result.reboot_required.into(),
        ];
        Self::COLUMNS.into_iter().zip(values)
    }

    /// The fields of a returned record, with each difference in the given form.
    pub(crate) fn fields(
        self,
        difference: fn(&Difference) -> Map,
    ) -> impl Iterator<Item = Field> + Clone + use<> {
        self.columns().chain([
            ("Drifted", self.result.drifted.into()),
            ("SetInvoked", self.result.set_invoked.into()),
            ("Differences", self.result.differences.iter().map(difference).collect()),
        ])
    }

    pub(crate) fn to_value(self) -> Value {
        let fields: Map = self.fields(Difference::to_object).collect();
        fields.with_shape(Shape::Class("ResourceResult")).into()
    }
}
