//! The named parts of a result. Objects, JSON and CSV are all made from the same lists of these.

use std::time::{Duration, SystemTime};

use pipeline_ledger::{
    Difference, FileResult, Heading, Mode, ResourceResult, Revision, RunSummary, Totals,
};
use pipeline_model::{Map, Number, Text, Value, map};

use crate::standing::Standing;

pub(crate) type Field = (&'static str, Value);

/// A result together with where it belongs, as users see it.
#[derive(Clone, Copy)]
pub(crate) struct Record<'a> {
    pub node_name: &'a Text,
    pub configuration_file: &'a Text,
    pub result: &'a ResourceResult,
}

pub(crate) fn records(file: &FileResult) -> impl Iterator<Item = Record<'_>> + Clone {
    let FileResult { node_name, configuration_file, .. } = file;
    file.results.iter().map(move |result| Record { node_name, configuration_file, result })
}

pub(crate) fn failed_records(file: &FileResult) -> impl Iterator<Item = Record<'_>> + Clone {
    records(file).filter(|record| record.result.failed())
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

    /// The fields that every form of a record begins with.
    pub(crate) fn columns(self) -> impl Iterator<Item = Field> + Clone + use<> {
        let result = self.result;
        let values: [Value; 10] = [
            self.node_name.clone().into(),
            result.resource_type.clone().into(),
            result.instance_name.clone().into(),
            self.configuration_file.clone().into(),
            result.status().as_str().into(),
            Number::narrowest(result.duration_ms.try_into().unwrap_or(i64::MAX)).into(),
            result.error_message.clone().into(),
            result.target.clone().into(),
            result.computer_name.clone().into(),
            result.reboot_required.into(),
        ];
        Self::COLUMNS.into_iter().zip(values)
    }

    /// The further fields of a returned record, with each difference in the given form.
    pub(crate) fn details(self, difference: impl Fn(&Difference) -> Map) -> [Field; 7] {
        [
            ("Drifted", self.result.drifted.into()),
            ("SetInvoked", self.result.set_invoked.into()),
            ("Differences", self.result.differences.iter().map(difference).collect()),
            self.outcome(),
            ("Restarted", self.result.restarted.into()),
            ("Attempts", i32::from(self.result.attempts).into()),
            ("AwaitsRestart", self.result.awaits_restart.into()),
        ]
    }

    pub(crate) fn outcome(self) -> Field {
        ("Outcome", self.result.outcome.as_str().into())
    }
}

pub(crate) fn of_difference(difference: &Difference) -> Map {
    map! {
        "Property" => difference.property.clone(),
        "Desired" => difference.desired.clone(),
        "Actual" => difference.actual.clone(),
        "Diff" => difference.diff.clone(),
    }
}

/// The fields of a file before its lists of records.
pub(crate) fn file_leading(file: &FileResult) -> impl Iterator<Item = Field> + Clone + use<> {
    let names = [
        ("ConfigurationFile", file.configuration_file.clone().into()),
        ("NodeName", file.node_name.clone().into()),
    ];
    let when = when(file.mode, file.started_at);
    names.into_iter().chain(file_verdict(file)).chain(when).chain(revision(file))
}

pub(crate) fn revision(file: &FileResult) -> [Field; 2] {
    let Revision { commit, fingerprint, .. } = file.revision.clone();
    [("Commit", commit.into()), ("Fingerprint", fingerprint.into())]
}

/// From `Status` to `RestartDue`.
pub(crate) fn file_verdict(file: &FileResult) -> impl Iterator<Item = Field> + Clone + use<> {
    let status = [("Status", file.status.as_str().into())];
    let totals = file.totals();
    let rest = [
        ("ErrorMessage", file.error_message.clone().into()),
        ("Outcome", Standing::of_outcomes(file).name().into()),
        ("ChangeCount", totals.changed.into()),
        ("NotRun", file.not_run.iter().cloned().collect()),
        ("RestartDue", file.needs_restart().into()),
    ];
    status.into_iter().chain(counts(&totals)).chain(rest)
}

/// The fields of a file that are there only when they apply.
pub(crate) fn file_extras(
    file: &FileResult,
) -> impl DoubleEndedIterator<Item = Field> + Clone + use<> {
    let bypassed = file.policy_bypassed.then(|| ("PolicyBypassed", true.into()));
    let tags = file.revision.tags.clone().map(|tags| ("Filter", tags.into()));
    file.rsop.clone().map(|rsop| ("Rsop", rsop)).into_iter().chain(bypassed).chain(tags)
}

/// The fields of a run before its lists.
pub(crate) fn run_leading(
    summary: &RunSummary,
    totals: &Totals,
) -> impl Iterator<Item = Field> + Clone + use<> {
    let Heading { mode, started_at, commit, repository, filter, is_partial, .. } =
        summary.heading.clone();
    let first = [
        ("Status", totals.status().as_str().into()),
        ("TotalConfigurations", totals.configurations.into()),
    ];
    let verdict = [
        ("ErrorMessage", summary.conclusion.reason().cloned().into()),
        ("ChangeCount", totals.changed.into()),
        ("NotRun", summary.not_run.iter().cloned().collect()),
    ];
    let source = [
        ("Commit", commit.into()),
        ("Repository", repository.into()),
        ("Filter", filter.into()),
        ("Partial", is_partial.into()),
    ];
    let all = first.into_iter().chain(counts(totals)).chain(verdict);
    all.chain(when(mode, started_at)).chain(source)
}

pub(crate) fn when(mode: Option<Mode>, started_at: Option<SystemTime>) -> [Field; 2] {
    let started_at = started_at.map(|at| humantime::format_rfc3339_millis(at).to_string());
    [("Mode", mode.map(Mode::as_str).into()), ("StartedAt", started_at.into())]
}

/// The totals whose time is the sum of the times that the files show.
pub(crate) fn run_totals(summary: &RunSummary) -> Totals {
    let times = summary.files.iter().map(|file| milliseconds(file.duration));
    let duration = Duration::from_millis(times.fold(0, u64::saturating_add));
    Totals { duration, ..summary.totals() }
}

fn counts(totals: &Totals) -> [Field; 5] {
    [
        ("TotalResources", totals.resources.into()),
        ("PassCount", totals.passed.into()),
        ("FailCount", totals.failed.into()),
        ("SkipCount", totals.skipped.into()),
        ("DurationSeconds", seconds(totals.duration).into()),
    ]
}

/// To three decimals.
pub(crate) fn seconds(duration: Duration) -> f64 {
    (duration.as_secs_f64() * 1000.0).round() / 1000.0
}

/// To the nearest, so that sums do not come out low.
pub fn milliseconds(duration: Duration) -> u64 {
    ((duration.as_micros() + 500) / 1000).try_into().unwrap_or(u64::MAX)
}
