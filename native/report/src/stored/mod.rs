//! Reading back a `report.json`.

pub(crate) mod reading;

use std::path::Path;

use indexmap::IndexMap;
use pipeline_ledger::{Conclusion, Heading, Mode, RunStatus, RunSummary};
use pipeline_model::{Category, Diagnostic, Number, Origin, Result, Text, Value, document};
use serde::Deserialize;
use serde::de::Error;
use serde_json::value::RawValue;

use crate::SCHEMA_VERSION;
use crate::folder::RUN_REPORT;
use crate::reduction::ordered;

/// Twice the depth of any report that we write.
const NESTING: usize = 32;

/// Fields that a later release adds are ignored, and those that an earlier one lacks are unknown.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Stored<'a> {
    status: String,
    #[serde(borrow)]
    configurations: Vec<&'a RawValue>,
    error_message: Option<Text>,
    #[serde(default)]
    not_run: Vec<Text>,
    mode: Option<Text>,
    started_at: Option<Text>,
    commit: Option<Text>,
    repository: Option<Text>,
    source: Option<Text>,
    filter: Option<Text>,
    #[serde(borrow)]
    filter_parameters: Option<&'a RawValue>,
    #[serde(default)]
    partial: bool,
    shard: Option<String>,
    sharded_nodes: Option<Text>,
    pipeline_run: Option<Text>,
    /// Absent in the reports of the script module.
    schema_version: Option<String>,
}

/// The run that was reported to `folder`.
pub(crate) fn read(folder: &Path) -> Result<RunSummary> {
    read_report(&folder.join(RUN_REPORT))
}

/// The same for a report under any name.
pub fn read_report(path: &Path) -> Result<RunSummary> {
    if !path.is_file() {
        let (name, folder) = (path.file_name().unwrap_or_default(), path.parent().unwrap_or(path));
        let message = format!("There is no {} in '{}'.", name.display(), folder.display());
        return Err(Diagnostic::error("ReportMissing", message)
            .category(Category::ObjectNotFound)
            .help("Check that the run started, and that this is its -ReportPath."));
    }
    let bytes = std::fs::read(path).map_err(|error| document::unreadable(path, &error))?;
    let refuse = |reason: String| {
        let message = format!("'{}' {reason}.", path.display());
        Diagnostic::error("InvalidReport", message)
            .category(Category::ReadError)
            .at(Some(&Origin::whole_file(path)))
    };
    let malformed = |error: serde_json::Error| {
        refuse(format!("is not a run's report: {error}")).help("Repeat that run.")
    };
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let stored: Stored<'_> = serde_json::from_str(&text).map_err(malformed)?;
    if let Some(version) = stored.schema_version.filter(|it| major(it) != major(SCHEMA_VERSION)) {
        return Err(refuse(format!("has version {version}, which this release cannot read"))
            .help("Use the release that wrote it."));
    }
    let files = stored.configurations.iter().map(|it| Ok(reading::file_result(&value(it, 0)?)));
    let parameters =
        stored.filter_parameters.map(|it| value(it, 0)).transpose().map_err(malformed)?;
    let summary = RunSummary {
        files: files.collect::<Result<_, _>>().map_err(malformed)?,
        heading: Heading {
            mode: stored.mode.and_then(|name| Mode::named(&name)),
            started_at: stored.started_at.and_then(|text| reading::moment(&text)),
            commit: stored.commit,
            repository: stored.repository,
            source: stored.source,
            filter: stored.filter,
            filter_parameters: parameters.and_then(|it| it.as_map().cloned()).unwrap_or_default(),
            is_partial: stored.partial,
            sharded_nodes: stored.sharded_nodes,
            pipeline_run: stored.pipeline_run,
            shard: stored.shard.map(|shard| shard.parse()).transpose()?,
        },
        not_run: stored.not_run,
        conclusion: match (stored.error_message, RunStatus::named(&stored.status)) {
            (None, _) => Conclusion::Finished,
            (Some(reason), Some(RunStatus::Failed)) => Conclusion::Failed(reason),
            (Some(reason), _) => Conclusion::Aborted(reason),
        },
    };
    if summary.status().to_string() != stored.status {
        let (stated, found) = (stored.status, summary.status());
        return Err(refuse(format!("has the status {stated}, but its records make it {found}"))
            .help("Use the reports as Invoke-DscRunner wrote them."));
    }
    Ok(summary)
}

fn major(version: &str) -> Option<&str> {
    version.split('.').next()
}

/// Unlike `serde_json::Value`, it keeps a number's spelling: a desired `1.10` stays `1.10`.
fn value(raw: &RawValue, depth: usize) -> serde_json::Result<Value> {
    if depth > NESTING {
        return Err(Error::custom(format!("it is nested more than {NESTING} levels deep")));
    }
    let json = raw.get();
    if json.starts_with('[') {
        let items: Vec<&RawValue> = serde_json::from_str(json)?;
        items.into_iter().map(|item| value(item, depth + 1)).collect()
    } else if json.starts_with('{') {
        let members: IndexMap<String, &RawValue> = serde_json::from_str(json)?;
        let members = members.into_iter().map(|(name, it)| Ok((name, value(it, depth + 1)?)));
        members.collect::<Result<_, _>>().map(ordered)
    } else if let Some(number) = exact_number(json) {
        Ok(number.into())
    } else {
        Ok(Value::from(&serde_json::from_str::<serde_json::Value>(json)?))
    }
}

fn exact_number(json: &str) -> Option<Number> {
    let decimal = || json.parse().ok().map(Number::Decimal).filter(|it| it.to_string() == json);
    Number::parse_integer(json).or_else(decimal)
}
