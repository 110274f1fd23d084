//! Understanding a file result that has become plain data. Absent fields take their defaults.

use std::str::FromStr;
use std::time::{Duration, SystemTime};

use pipeline_ledger::{
    Difference, FileResult, FileStatus, Mode, Outcome, ResourceResult, Revision, RunStatus, Status,
    Totals,
};
use pipeline_model::{Text, Value};

/// The counts that a result states, whatever records it holds; but never greener than those.
/// A count that is not a number must not pass as 0.
pub(crate) fn stated_totals(data: &Value, file: &FileResult) -> Result<Totals, String> {
    let count = |name| number::<u32>(data, name).map(|count| count as usize);
    let (found, failed) = (file.totals(), count("FailCount")?);
    let as_a_run = text(data, "Status").and_then(|name| RunStatus::named(&name));
    let is_counted = failed > 0 && failed >= found.failed;
    let floor = as_a_run.into_iter().chain([found.status()]).max().unwrap_or(found.at_best);
    Ok(Totals {
        resources: count("TotalResources")?,
        passed: count("PassCount")?,
        failed,
        skipped: count("SkipCount")?,
        changed: count("ChangeCount")?.max(found.changed),
        duration: duration(data)?,
        at_best: if is_counted && floor == RunStatus::Failed { found.at_best } else { floor },
        ..found
    })
}

pub(crate) fn file_result(data: &Value) -> FileResult {
    let records = field(data, "Results").or_else(|| field(data, "FailedResources"));
    let records = records.map_or(&[][..], Value::items).iter().filter(|it| !it.is_null());
    let configuration_file = text(data, "ConfigurationFile").unwrap_or_default();
    let not_run: Vec<_> = list(data, "NotRun").iter().filter_map(Value::scalar_text).collect();
    let (status, doubt) = file_status(data);
    let rsop = field(data, "Rsop").cloned();
    // Of its mode, a report of version 1.0 shows only whether it was a dry run.
    let mode = text(data, "Mode").and_then(|name| Mode::named(&name));
    FileResult {
        node_name: text(data, "NodeName").unwrap_or_else(|| configuration_file.clone()),
        configuration_file,
        mode: mode.or(rsop.as_ref().map(|_| Mode::DryRun)),
        started_at: text(data, "StartedAt").and_then(|text| moment(&text)),
        revision: Revision {
            commit: text(data, "Commit"),
            fingerprint: text(data, "Fingerprint"),
            tags: text(data, "Filter"),
        },
        engine: Text::default(),
        status: if not_run.is_empty() { status } else { FileStatus::AbortedByException },
        duration: duration(data).unwrap_or_default(),
        error_message: text(data, "ErrorMessage").or(doubt),
        results: records.map(resource_result).collect(),
        not_run,
        rsop,
        policy_bypassed: flag(data, "PolicyBypassed").unwrap_or(false),
    }
}

pub(super) fn moment(text: &str) -> Option<SystemTime> {
    humantime::parse_rfc3339(text).ok()
}

fn resource_result(data: &Value) -> ResourceResult {
    let (outcome, computer_name) = (outcome(data), text(data, "ComputerName"));
    let reboot_required = flag(data, "RebootRequired").unwrap_or(false);
    // For version 1.0: a remote Set that asked for a restart succeeded only once it had got it.
    let was_restarted = reboot_required && outcome == Outcome::Changed && computer_name.is_some();
    ResourceResult {
        resource_type: text(data, "ResourceType").unwrap_or_default(),
        instance_name: text(data, "InstanceName").unwrap_or_default(),
        outcome,
        message_only_names_differences: false,
        duration_ms: number(data, "DurationMs").unwrap_or_default(),
        error_message: text(data, "ErrorMessage"),
        same_cause_as: None,
        target: text(data, "Target").unwrap_or_else(|| "Local".into()),
        computer_name,
        reboot_required,
        restarted: flag(data, "Restarted").unwrap_or(was_restarted),
        awaits_restart: flag(data, "AwaitsRestart").unwrap_or(false),
        drifted: flag(data, "Drifted"),
        set_invoked: flag(data, "SetInvoked").unwrap_or(false),
        forced_by_notify: false,
        is_refresh_only: false,
        attempts: number(data, "Attempts").unwrap_or_default(),
        differences: list(data, "Differences").iter().map(difference).collect(),
        state: None,
    }
}

/// A report of version 1.0 states none, so there it follows from the other fields.
fn outcome(data: &Value) -> Outcome {
    let was_set = flag(data, "SetInvoked") == Some(true);
    let status = text(data, "Status").and_then(|name| Status::named(&name));
    let stated = text(data, "Outcome").and_then(|name| Outcome::named(&name));
    if let Some(outcome) = stated.filter(|outcome| Some(outcome.status()) == status) {
        return outcome;
    }
    match status {
        Some(Status::Ok) if was_set => Outcome::Changed,
        Some(Status::Ok) => Outcome::Unchanged,
        Some(Status::Skip) => Outcome::Skipped,
        Some(Status::Fail) if flag(data, "Drifted") == Some(true) && !was_set => Outcome::Drifted,
        // What is not known to have passed has not.
        Some(Status::Fail) | None => Outcome::Error,
    }
}

fn duration(data: &Value) -> Result<Duration, String> {
    Ok(Duration::try_from_secs_f64(number(data, "DurationSeconds")?).unwrap_or_default())
}

fn difference(data: &Value) -> Difference {
    Difference {
        diff: text(data, "Diff"),
        property: text(data, "Property").unwrap_or_default(),
        desired: field(data, "Desired").cloned().unwrap_or_default(),
        actual: field(data, "Actual").cloned().unwrap_or_default(),
    }
}

/// With the reason, when the status is not believed.
fn file_status(data: &Value) -> (FileStatus, Option<Text>) {
    let Some(stated) = field(data, "Status") else { return (FileStatus::Completed, None) };
    let name = stated.scalar_text().unwrap_or_else(|| stated.type_name().into());
    match (FileStatus::named(&name), RunStatus::named(&name)) {
        (Some(status), _) => (status, None),
        (_, Some(RunStatus::Aborted)) => (FileStatus::AbortedByException, None),
        (_, Some(_)) => (FileStatus::Completed, None),
        (None, None) => (
            FileStatus::AbortedByException,
            Some(format!("Its status '{name}' is unknown.").into()),
        ),
    }
}

fn list<'a>(data: &'a Value, name: &str) -> &'a [Value] {
    field(data, name).map_or(&[], Value::items)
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

fn number<N: FromStr + Default>(data: &Value, name: &str) -> Result<N, String> {
    let Some(value) = field(data, name) else { return Ok(N::default()) };
    let written = value.scalar_text().unwrap_or_else(|| value.type_name().into());
    written.trim().parse().map_err(|_| format!("A result's {name} is '{written}', not a count."))
}
