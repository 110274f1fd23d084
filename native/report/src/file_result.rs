//! The result of one configuration file.

use std::time::Duration;

use pipeline_model::{Host, Map, Shape, Text, Value, transfer};
use serde::{Deserialize, Serialize};

use crate::record::Record;
use crate::totals::{Totals, to_three_decimals};
use crate::{Field, FileStatus, ResourceResult, Status};

/// Its serde form is for workers, and is not a report format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileResult {
    pub configuration_file: Text,
    pub node_name: Text,
    pub mode: Text,
    pub engine: Text,
    pub status: FileStatus,
    pub duration: Duration,
    pub error_message: Option<Text>,
    pub results: Vec<ResourceResult>,
    #[serde(with = "transfer::optional")]
    pub rsop: Option<Value>,
    pub policy_bypassed: bool,
}

impl FileResult {
    /// The object that PowerShell sees.
    pub fn to_value(&self) -> Value {
        let results: Vec<_> = self.records().map(Record::to_value).collect();
        let failed = results.iter().zip(&self.results).filter(|(_, result)| result.failed());
        let failed = failed.map(|(record, _)| record.clone()).collect();
        let lists = [("FailedResources", failed), ("Results", results.into())];
        let fields: Map = self.leading_fields().chain(lists).chain(self.extra_fields()).collect();
        fields.with_shape(Shape::Class("FileResult")).into()
    }

    /// Writes the lines that end a file's log.
    pub fn log_summary(&self, host: &dyn Host) {
        let (path, totals) = (&self.configuration_file, self.totals());
        host.info(&format!("DSC Configuration Report: {path}"));
        host.info(&format!("Run Status: {}", self.status));
        host.info("Results Summary:");
        for result in &self.results {
            let (node, identity) = (&self.node_name, result.identity());
            host.info(&format!("[{node}] {identity} - Result: [{}]", result.status));
        }
        host.info(&format!("Total Tasks Executed: {}", totals.resources));
        host.info(&format!("Tasks Passed:  {}", totals.passed));
        host.info(&format!("Tasks Failed:  {}", totals.failed));
        host.info(&format!("Tasks Skipped: {}", totals.skipped));
        host.info(&format!("Total Tasks: {}", totals.resources));
        if totals.failed > 0 {
            host.info("Failed Resources:");
        }
        for Record { result, .. } in self.failed_records() {
            host.info(&format!("  {} [{path}] - {}", result.identity(), result.explanation()));
        }
    }

    pub(crate) fn records(&self) -> impl Iterator<Item = Record<'_>> + Clone {
        let Self { node_name, configuration_file, .. } = self;
        self.results.iter().map(move |result| Record { node_name, configuration_file, result })
    }

    pub(crate) fn failed_records(&self) -> impl Iterator<Item = Record<'_>> + Clone {
        self.records().filter(|record| record.result.failed())
    }

    pub(crate) fn totals(&self) -> Totals {
        let count = |status| self.results.iter().filter(|result| result.status == status).count();
        Totals {
            resources: self.results.len(),
            passed: count(Status::Ok),
            failed: count(Status::Fail),
            skipped: count(Status::Skip),
            ..Totals::of_file(self.status, to_three_decimals(self.duration.as_secs_f64()))
        }
    }

    /// The fields before the lists of records.
    pub(crate) fn leading_fields(&self) -> impl Iterator<Item = Field> + Clone + use<> {
        let names = [
            ("ConfigurationFile", self.configuration_file.clone().into()),
            ("NodeName", self.node_name.clone().into()),
        ];
        names.into_iter().chain(self.outcome_fields())
    }

    /// From `Status` to `ErrorMessage`.
    pub(crate) fn outcome_fields(&self) -> impl Iterator<Item = Field> + Clone + use<> {
        let status = [("Status", self.status.to_string().into())];
        let error = [("ErrorMessage", self.error_message.clone().into())];
        status.into_iter().chain(self.totals().counts()).chain(error)
    }

    /// The fields that are there only when they apply.
    pub(crate) fn extra_fields(&self) -> impl DoubleEndedIterator<Item = Field> + Clone + use<> {
        let bypassed = self.policy_bypassed.then(|| ("PolicyBypassed", true.into()));
        self.rsop.clone().map(|rsop| ("Rsop", rsop)).into_iter().chain(bypassed)
    }
}
