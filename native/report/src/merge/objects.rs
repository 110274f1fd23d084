//! Merging the objects given to `-Result`, which may be a caller's own and may lack any field.

use std::io::{self, Write};

use pipeline_ledger::{Conclusion, Heading, Mode, RunSummary, Totals};
use pipeline_model::host::Contents;
use pipeline_model::{Diagnostic, Host, Result, Value};

use super::{Merged, shared};
use crate::objects::summary_around;
use crate::reduction::reduce;
use crate::stored::reading;
use crate::writers::json::{self, Array};

/// The objects as they were given, which is how they are returned and written.
#[derive(Default)]
pub(super) struct Given {
    configurations: Vec<Value>,
    failed_resources: Vec<Value>,
}

pub(super) fn join(host: &dyn Host, result: &Value) -> Result<Merged> {
    let mut given = Given { configurations: items(host, result)?, ..Given::default() };
    let (mut totals, mut files) = (Vec::new(), Vec::new());
    for configuration in &given.configurations {
        host.cancellation().check()?;
        let data = as_data(host, configuration);
        if data.as_map().is_none() {
            return Err(invalid(&format!("-Result holds a {}, not a result.", data.type_name())));
        }
        let [failed] = host.members_of(configuration, ["FailedResources"])?;
        given.failed_resources.extend(items(host, &failed.unwrap_or_default())?);
        let file = reading::file_result(&data);
        totals.push(reading::stated_totals(&data, &file).map_err(|reason| invalid(&reason))?);
        files.push(file);
    }
    let has = |mode| files.iter().any(|file| file.mode == Some(mode));
    if has(Mode::WhatIf) && has(Mode::Set) {
        return Err(invalid("-Result mixes previews from -WhatIf with the results of a Set."));
    }
    let heading = Heading {
        mode: shared(files.iter().map(|file| file.mode)),
        started_at: files.iter().filter_map(|file| file.started_at).min(),
        ..Heading::default()
    };
    let summary =
        RunSummary { heading, files, not_run: Vec::new(), conclusion: Conclusion::Finished };
    Ok(Merged {
        summary,
        totals_of_inputs: totals.into_iter().sum(),
        provenance: None,
        given: Some(given),
    })
}

impl Given {
    /// Writes `report.json`, with every field that the objects have.
    pub(super) fn write(
        &self,
        host: &dyn Host,
        to: &mut dyn Write,
        summary: &RunSummary,
        totals: &Totals,
    ) -> io::Result<()> {
        let [failed, configurations] = [&self.failed_resources, &self.configurations]
            .map(|objects| Array(objects.iter().map(|object| as_data(host, object))));
        json::run_report_around(to, summary, totals, failed, configurations)
    }

    pub(super) fn into_summary_object(self, summary: &RunSummary, totals: &Totals) -> Value {
        summary_around(summary, totals, self.failed_resources.into(), self.configurations.into())
    }
}

/// What `foreach` would visit, without the nulls.
fn items(host: &dyn Host, value: &Value) -> Result<Vec<Value>> {
    let mut items = match value.as_object().map(|object| host.open(object)).transpose()? {
        Some(Contents::List(items)) => items,
        _ => value.items().to_vec(),
    };
    items.retain(|item| !item.is_null());
    Ok(items)
}

/// An object that refers to itself has no whole copy, so it is cut short.
fn as_data(host: &dyn Host, object: &Value) -> Value {
    host.copy_as_data(object).unwrap_or_else(|_| reduce(host, object))
}

fn invalid(reason: &str) -> Diagnostic {
    Diagnostic::error("InvalidResult", reason).help("Pass what Start-DscRunner returned.")
}
