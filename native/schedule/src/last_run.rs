//! How a schedule stands, and how its last run went.

use std::time::{Duration, SystemTime};

use pipeline_ledger::RunSummary;
use pipeline_model::{Map, Result, Shape, Text, map};

use crate::definition::SOURCE;
use crate::folder::Folder;

/// For a scheduler that is busy, and a PowerShell that is slow to start.
const GRACE: Duration = Duration::from_mins(5);

/// The object that `Get-DscRunnerSchedule` writes.
pub(crate) fn describe(
    name: &str,
    folder: &Folder,
    is_armed: bool,
    now: SystemTime,
) -> Result<Map> {
    let (definition, is_running) = (folder.read()?, folder.is_running());
    let last = folder.runs().into_values().rev().nth(usize::from(is_running));
    let ended_at = last.as_ref().and_then(|it| it.metadata().ok()?.modified().ok());
    // An earlier one may be of another repository or node.
    let last = last.filter(|_| ended_at >= folder.registered_at());
    let report = last.as_ref().map(|it| it.join("report.json"));
    let due_at = ended_at
        .max(folder.registered_at())
        .map(|it| it + definition.timing.longest_pause() + GRACE);
    let state = match () {
        () if !is_armed => "Stopped",
        () if is_running => "Running",
        () if due_at.is_some_and(|due| due < now) => "Overdue",
        () => "Waiting",
    };
    let read = report.map(|it| pipeline_report::read_report(&it));
    let summary = read.as_ref().and_then(|it| it.as_ref().ok());
    let heading = summary.map(|it| &it.heading);
    let fields = map! {
        "Name" => name,
        "State" => state,
        "Node" => definition.parameter("Node"),
        "Mode" => definition.parameter("Mode").unwrap_or("Test"),
        "ConfigurationSourcePath" => definition.parameter(SOURCE).map(pipeline_hooks::mask_url),
        "ConfigurationRevision" => definition.parameter("ConfigurationRevision"),
        "IntervalMinutes" => definition.timing.interval_minutes as usize,
        "RandomDelayMinutes" => definition.timing.random_delay_minutes as usize,
        "LastStartedAt" => heading.and_then(|it| it.started_at).map(|it| humantime::format_rfc3339_millis(it).to_string()),
        "LastStatus" => read.as_ref().map(|it| it.as_ref().map_or("Aborted", |it| it.status().as_str())),
        "LastError" => read.as_ref().and_then(|it| it.as_ref().map_or_else(|error| Some(error.message.as_str().into()), first_error)),
        "LastCommit" => heading.and_then(|it| it.commit.clone()),
        "RestartDue" => summary.is_some_and(|it| it.files.iter().any(pipeline_ledger::FileResult::needs_restart)),
        "LastReportPath" => last.map(|it| it.display().to_string()),
    };
    Ok(fields.with_shape(Shape::Class("RunnerSchedule")))
}

fn first_error(summary: &RunSummary) -> Option<Text> {
    let mut failed = summary.files.iter().flat_map(|it| &it.results).filter(|it| it.failed());
    let of_resource = || {
        let first = failed.next()?;
        let reason = first.error_message.as_deref().unwrap_or("It is not in the desired state.");
        Some(format!("{}: {reason}", first.identity()).into())
    };
    let of_node = summary.files.iter().find_map(|it| it.error_message.clone());
    summary.conclusion.reason().cloned().or(of_node).or_else(of_resource)
}
