//! The documents that reporters are given.

use pipeline_ledger::FileResult;
use pipeline_model::{Map, Value, map};

use crate::SCHEMA_VERSION;
use crate::fields::{self, Record};
use crate::reduction::ordered;

/// `Report.State`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StateCapture {
    None,
    Drift,
    Full,
}

/// A finished file. It is also the content of `<node>.state.json`.
pub(crate) fn of_file(file: &FileResult, capture: StateCapture) -> Value {
    let heading = [
        ("SchemaVersion", SCHEMA_VERSION.into()),
        ("NodeName", file.node_name.clone().into()),
        ("ConfigurationFile", file.configuration_file.clone().into()),
    ];
    let how = fields::when(file.mode, file.started_at)
        .into_iter()
        .chain(fields::revision(file))
        .chain([("Engine", file.engine.clone().into())]);
    let body = [
        ("StateCapture", format!("{capture:?}").into()),
        ("Results", fields::records(file).map(entry).collect()),
    ];
    let all = heading.into_iter().chain(how).chain(fields::file_verdict(file)).chain(body);
    ordered(all.chain(fields::file_extras(file).rev()).collect())
}

/// One resource, for a reporter that streams.
pub(crate) fn of_resource(record: Record<'_>, sequence: usize, total: usize) -> Value {
    ordered(map! {
        "SchemaVersion" => SCHEMA_VERSION,
        "Sequence" => sequence,
        "TotalResources" => total,
        "Result" => entry(record),
    })
}

fn entry(record: Record<'_>) -> Value {
    let result = record.result;
    let more = [
        ("Drifted", result.drifted.into()),
        ("SetInvoked", result.set_invoked.into()),
        ("ForcedByNotify", result.forced_by_notify.into()),
        ("State", result.state.clone().into()),
        record.outcome(),
    ];
    ordered(record.columns().chain(more).collect::<Map>())
}
