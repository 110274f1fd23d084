//! Understanding a file result that has become plain data. Absent fields take their defaults.

use std::str::FromStr;
use std::time::Duration;

use pipeline_model::{Diagnostic, Result, Text, Value};

use crate::totals::Totals;
use crate::{Difference, FileResult, FileStatus, ResourceResult, Status};

/// The counts that the result states. A count that is not a number must not pass as 0.
pub(super) fn totals(data: &Value) -> Result<Totals> {
    let count = |name| number::<u32>(data, name).map(|count| count as usize);
    Ok(Totals {
        resources: count("TotalResources")?,
        passed: count("PassCount")?,
        failed: count("FailCount")?,
        skipped: count("SkipCount")?,
        ..Totals::of_file(file_status(data), number(data, "DurationSeconds")?)
    })
}

pub(super) fn file_result(data: &Value) -> FileResult {
    let records = field(data, "Results").or_else(|| field(data, "FailedResources"));
    let seconds = number(data, "DurationSeconds").unwrap_or_default();
    let configuration_file = text(data, "ConfigurationFile").unwrap_or_default();
    FileResult {
        node_name: text(data, "NodeName").unwrap_or_else(|| configuration_file.clone()),
        configuration_file,
        mode: Text::default(),
        engine: Text::default(),
        status: file_status(data),
        duration: Duration::try_from_secs_f64(seconds).unwrap_or_default(),
        error_message: text(data, "ErrorMessage"),
        results: records.map_or(&[][..], Value::items).iter().map(resource_result).collect(),
        rsop: field(data, "Rsop").cloned(),
        policy_bypassed: flag(data, "PolicyBypassed").unwrap_or(false),
    }
}

fn resource_result(data: &Value) -> ResourceResult {
    let differences = field(data, "Differences").map_or(&[][..], Value::items);
    ResourceResult {
        resource_type: text(data, "ResourceType").unwrap_or_default(),
        instance_name: text(data, "InstanceName").unwrap_or_default(),
        // What is not known to have passed has not.
        status: text(data, "Status").and_then(|name| Status::named(&name)).unwrap_or(Status::Fail),
        duration_ms: number(data, "DurationMs").unwrap_or_default(),
        error_message: text(data, "ErrorMessage"),
        target: text(data, "Target").unwrap_or_else(|| "Local".into()),
        computer_name: text(data, "ComputerName"),
        reboot_required: flag(data, "RebootRequired").unwrap_or(false),
        drifted: flag(data, "Drifted"),
        set_invoked: flag(data, "SetInvoked").unwrap_or(false),
        forced_by_notify: false,
        differences: differences.iter().map(difference).collect(),
        state: None,
    }
}

fn difference(data: &Value) -> Difference {
    Difference {
        property: text(data, "Property").unwrap_or_default(),
        desired: field(data, "Desired").cloned().unwrap_or_default(),
        actual: field(data, "Actual").cloned().unwrap_or_default(),
    }
}

fn file_status(data: &Value) -> FileStatus {
    text(data, "Status").and_then(|name| FileStatus::named(&name)).unwrap_or(FileStatus::Completed)
}

fn field<'a>(data: &'a Value, name: &str) -> Option<&'a Value> {
    data.as_map()?.present(name)
}

fn text(data: &Value, name: &str) -> Option<Text> {
    field(data, name)?.scalar_text()
}

fn flag(data: &Value, name: &str) -> Option<bool> {
    field(data, name)?.as_bool()
}

fn number<N: FromStr + Default>(data: &Value, name: &str) -> Result<N> {
    let Some(value) = field(data, name) else { return Ok(N::default()) };
    let written = value.scalar_text().unwrap_or_else(|| value.type_name().into());
    written.trim().parse().map_err(|_| {
        let message =
            format!("[Merge-DscRunnerResult] A result's {name} is '{written}', not a count.");
        Diagnostic::error("InvalidResult", message).help("Pass what Start-DscRunner returned.")
    })
}
