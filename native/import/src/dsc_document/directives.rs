//! Refusing the keys that tell dsc or `winget` to run something otherwise than the runner would.

use pipeline_model::{Diagnostic, Entry, Map, Value, caseless};

use super::dialect::Dialect;
use super::keys::mapping;

/// A key that is refused, and what to do about it.
type Refused = (&'static str, &'static str);

const OF_DOCUMENT: [Refused; 2] =
    [("functions", "Write the values that they give"), ("outputs", "Remove them")];

const OF_RESOURCE: [Refused; 4] = [
    ("copy", "Write each resource out"),
    ("requireVersion", "Remove it"),
    ("apiVersion", "Remove it"),
    ("resources", "Put them under 'properties' of a Microsoft.DSC/Group"),
];

/// dsc hands a resource its metadata, so only what plainly describes it can be left out.
const DESCRIPTIVE: [&str; 7] =
    ["description", "displayName", "author", "owner", "comments", "notes", "tags"];

/// The members of `metadata` that hold directives.
const DSC: &str = "Microsoft.DSC";
const WINGET: &str = "winget";

pub(super) fn refusals_of_document(dialect: Dialect, document: &Map) -> Vec<Diagnostic> {
    refusals(dialect, document, &OF_DOCUMENT)
}

pub(super) fn refusals_of_resource(dialect: Dialect, resource: &Map) -> Vec<Diagnostic> {
    let is_known =
        |key: &str| DESCRIPTIVE.iter().chain(&[DSC, WINGET]).any(|known| caseless::eq(known, key));
    let metadata = mapping(resource, "metadata");
    let for_resource = metadata.entries().filter(|entry| !is_known(&entry.key));
    let for_resource = for_resource.map(|entry| refusal(dialect, "metadata.", entry, "Remove it"));
    for_resource.chain(refusals(dialect, resource, &OF_RESOURCE)).collect()
}

fn refusals(dialect: Dialect, block: &Map, refused: &[Refused]) -> Vec<Diagnostic> {
    let by_key = refused.iter().filter_map(|(key, remedy)| {
        let entry = block.entry(key).filter(|entry| !is_empty(&entry.value))?;
        Some(refusal(dialect, "", entry, remedy))
    });
    let mut refusals: Vec<_> = by_key.collect();
    let metadata = mapping(block, "metadata");
    for (path, directives) in [
        ("directives.", mapping(block, "directives")),
        ("metadata.Microsoft.DSC.", without_records(&mapping(&metadata, DSC))),
        ("metadata.winget.", mapping(&metadata, WINGET)),
    ] {
        let unmet = directives.entries().filter(|entry| !is_met(entry));
        refusals.extend(unmet.map(|entry| refusal(dialect, path, entry, remedy_for(entry))));
    }
    refusals
}

/// The rest of dsc's own metadata only records an earlier run, such as an export.
fn without_records(metadata: &Map) -> Map {
    metadata.entries().filter(|entry| is_security_context(entry)).cloned().collect()
}

fn is_security_context(directive: &Entry) -> bool {
    caseless::contains(&directive.key, "securityContext")
}

/// Whether the directive asks only for what the runner does anyway.
fn is_met(directive: &Entry) -> bool {
    let is = |value: &Value, word| value.as_str().is_some_and(|text| caseless::eq(text, word));
    let value = &directive.value;
    match &*directive.key {
        _ if value.is_null() => true,
        _ if is_security_context(directive) => is(value, "current"),
        "resourceDiscovery" => is(value, "preDeployment") || is(value, "duringDeployment"),
        "processor" => match value {
            Value::Map(processor) => {
                processor.entries().all(|it| &*it.key == "identifier" && is(&it.value, "dscv3"))
            }
            identifier => is(identifier, "dscv3"),
        },
        _ => false,
    }
}

fn remedy_for(directive: &Entry) -> &'static str {
    if is_security_context(directive) {
        "Remove it and start the runner with the rights that it asks for"
    } else {
        "Remove it"
    }
}

fn is_empty(value: &Value) -> bool {
    value.items().is_empty() || value.as_map().is_some_and(Map::is_empty)
}

fn refusal(dialect: Dialect, path: &str, entry: &Entry, remedy: &str) -> Diagnostic {
    dialect.refusal(&format!("'{path}{}'", entry.key), remedy).at(entry.origin.as_ref())
}
