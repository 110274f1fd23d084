//! The result of a whole run.

use pipeline_model::{Host, Map, Result, Shape, Value};

use crate::overview::overview;
use crate::record::Record;
use crate::totals::Totals;
use crate::{FileResult, RunStatus, Shard};

#[derive(Clone, Debug, Default)]
pub struct RunSummary {
    pub files: Vec<FileResult>,
    pub shard: Option<Shard>,
}

impl RunSummary {
    pub fn status(&self) -> RunStatus {
        self.totals().status()
    }

    /// Whether `-FailOnError` fails the process.
    pub fn is_failure(&self) -> bool {
        self.status().is_failure()
    }

    /// The object that PowerShell sees.
    pub fn to_value(&self) -> Value {
        self.with_configurations(self.files.iter().map(FileResult::to_value).collect())
    }

    /// [`RunSummary::to_value`] for a run of any size: each file's records move to PowerShell
    /// before the next file's are made.
    pub fn to_object(&self, host: &dyn Host) -> Result<Value> {
        let files = self.files.iter().map(|file| host.pin(&file.to_value()));
        Ok(self.with_configurations(files.collect::<Result<_>>()?))
    }

    pub(crate) fn totals(&self) -> Totals {
        self.files.iter().map(FileResult::totals).sum()
    }

    pub(crate) fn failed_records(&self) -> impl Iterator<Item = Record<'_>> + Clone {
        self.files.iter().flat_map(FileResult::failed_records)
    }

    fn with_configurations(&self, configurations: Value) -> Value {
        let failed = self.failed_records().map(Record::to_value).collect();
        summary_object(&self.totals(), &self.files, failed, configurations)
    }
}

pub(crate) fn summary_object(
    totals: &Totals,
    files: &[FileResult],
    failed: Value,
    configurations: Value,
) -> Value {
    let rest = [
        ("FailedResources", failed),
        ("Configurations", configurations),
        ("Display", overview(totals, files).into()),
    ];
    totals.run_fields().chain(rest).collect::<Map>().with_shape(Shape::Class("RunSummary")).into()
}
