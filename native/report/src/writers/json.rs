//! `<node>.report.json` and `report.json`, written record by record.

use std::io::{self, BufWriter, Write};

use pipeline_ledger::{FileResult, RunSummary, Totals};
use pipeline_model::{Text, Value};
use serde::{Serialize, Serializer};

use crate::SCHEMA_VERSION;
use crate::fields::{self, Field, Record};

/// A JSON array whose items are made as they are written.
pub(crate) struct Array<I>(pub I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for Array<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

struct Object<I>(I);

impl<I: Iterator<Item = Field> + Clone> Serialize for Object<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.clone())
    }
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct FileReport<L, R> {
    #[serde(flatten)]
    leading: L,
    results: R,
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct Configuration<L, F, R, E> {
    #[serde(flatten)]
    leading: L,
    failed_resources: F,
    results: R,
    #[serde(flatten)]
    extra: E,
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct RunReport<L, F, C> {
    #[serde(flatten)]
    leading: L,
    failed_resources: F,
    configurations: C,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<Text>,
    #[serde(skip_serializing_if = "Option::is_none")]
    filter_parameters: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shard: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sharded_nodes: Option<Text>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pipeline_run: Option<Text>,
    schema_version: &'static str,
}

pub(crate) fn pretty(to: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    // JSON comes in many tiny pieces; this spares each of them a dynamic call.
    let mut to = BufWriter::with_capacity(64 * 1024, to);
    serde_json::to_writer_pretty(&mut to, value)?;
    writeln!(to)?;
    to.flush()
}

pub(crate) fn file_report(to: &mut dyn Write, file: &FileResult) -> io::Result<()> {
    let leading = Object(fields::file_leading(file).filter(|(name, _)| *name != "NodeName"));
    let results = Array(
        fields::records(file).map(|record| Object(record.columns().chain([record.outcome()]))),
    );
    pretty(to, &FileReport { leading, results })
}

pub(crate) fn run_report(to: &mut dyn Write, summary: &RunSummary) -> io::Result<()> {
    let configurations = summary.files.iter().map(|file| Configuration {
        leading: Object(fields::file_leading(file)),
        failed_resources: records(fields::failed_records(file)),
        results: records(fields::records(file)),
        extra: Object(fields::file_extras(file)),
    });
    let failed = records(summary.files.iter().flat_map(fields::failed_records));
    run_report_around(to, summary, &fields::run_totals(summary), failed, Array(configurations))
}

/// `report.json` around lists of any form.
pub(crate) fn run_report_around(
    to: &mut dyn Write,
    summary: &RunSummary,
    totals: &Totals,
    failed_resources: impl Serialize,
    configurations: impl Serialize,
) -> io::Result<()> {
    let parameters = &summary.heading.filter_parameters;
    let report = RunReport {
        leading: Object(fields::run_leading(summary, totals)),
        failed_resources,
        configurations,
        source: summary.heading.source.clone(),
        filter_parameters: (!parameters.is_empty()).then(|| parameters.clone().into()),
        shard: summary.heading.shard.map(|shard| shard.to_string()),
        sharded_nodes: summary.heading.sharded_nodes.clone(),
        pipeline_run: summary.heading.pipeline_run.clone(),
        schema_version: SCHEMA_VERSION,
    };
    pretty(to, &report)
}

fn records<'a>(records: impl Iterator<Item = Record<'a>> + Clone) -> impl Serialize {
    Array(
        records.map(|record| Object(record.columns().chain(record.details(fields::of_difference)))),
    )
}
