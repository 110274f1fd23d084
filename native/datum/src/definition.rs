//! `Datum.yml`, the file that defines a hierarchy.

use std::path::Path;

use pipeline_model::{
    Category, Diagnostic, Entry, Map, Origin, Result, Value, caseless, document, submodule, suggest,
};

use crate::problems::Problems;

const FILE_NAME: &str = "Datum.yml";

pub(crate) const PROTECTED_DATA: &str = "Datum.ProtectedData::ProtectedDatum";

/// A handler that fails is always an error.
const UNUSED_KEY: &str = "DatumHandlersThrowOnError";

/// Names the key under which the layers keep the settings of the Local Configuration Manager.
pub(crate) const LCM_KEY_NAME: &str = "DscLocalConfigurationManagerKeyName";

pub(crate) const SETTINGS: &str = "PipelineRunnerSettings";

const KNOWN_KEYS: [&str; 8] = [
    LCM_KEY_NAME,
    "ResolutionPrecedence",
    SETTINGS,
    "DatumStructure",
    "DatumHandlers",
    UNUSED_KEY,
    "default_lookup_options",
    "lookup_options",
];

/// The `PipelineRunnerSettings` block of `<root>/Datum.yml`; empty when the file or block is missing.
/// Its `ProtectedData` defaults to the options of that handler, which the run calls.
pub fn read_settings(root: &Path) -> Result<Map> {
    if !root.join(FILE_NAME).exists() {
        return Ok(Map::new());
    }
    let definition = read(root)?;
    let mut settings = block(&definition, SETTINGS)?;
    let handler = definition.get("DatumHandlers").and_then(|it| it.as_map()?.get(PROTECTED_DATA));
    if let Some(options) = handler.and_then(|it| it.as_map()?.present("CommandOptions"))
        && !settings.contains_key("ProtectedData")
    {
        settings.insert("ProtectedData", options.clone());
    }
    Ok(settings)
}

/// `definition` with `given` laid over its settings. A block that is no map stays, to be refused.
pub(crate) fn with_settings(definition: &Map, given: &Map) -> Map {
    let mut whole = definition.clone();
    if let Ok(written) = block(definition, SETTINGS)
        && !given.is_empty()
    {
        let origin = definition.origin_of(SETTINGS).cloned();
        let settings = written.entries().chain(given.entries()).cloned().collect::<Map>();
        let value = settings.with_origin(written.origin().cloned()).into();
        whole.insert_entry(Entry { key: SETTINGS.into(), value, origin });
    }
    whole
}

pub(crate) fn read(root: &Path) -> Result<Map> {
    let path = root.join(FILE_NAME);
    if !path.exists() {
        return Err(submodule::not_fetched(root).unwrap_or_else(|| missing(root)));
    }
    match document::read(&path)? {
        Value::Map(definition) => Ok(definition),
        Value::Null => Ok(Map::new().with_origin(Some(Origin::whole_file(path)))),
        _ => Err(invalid("Datum.yml must be a map.", Some(&Origin::whole_file(path)))),
    }
}

fn missing(root: &Path) -> Diagnostic {
    let help = match ["Datum.yaml", "datum.yml"].iter().find(|name| root.join(name).exists()) {
        Some(name) => format!("Rename {name} to {FILE_NAME}."),
        None => format!("Give the folder that holds {FILE_NAME}."),
    };
    Diagnostic::error(
        "DefinitionNotFound",
        format!("There is no {FILE_NAME} in '{}'.", root.display()),
    )
    .category(Category::ObjectNotFound)
    .help(help)
}

/// The map under `key`, which is empty when unset.
pub(crate) fn block(parent: &Map, key: &str) -> Result<Map> {
    match parent.present(key) {
        None => Ok(Map::new()),
        Some(Value::Map(block)) => Ok(block.clone()),
        Some(_) => Err(invalid(format!("{key} must be a map."), parent.origin_of(key))),
    }
}

/// The boolean under `key`, with or without quotes, which is false when unset.
pub(crate) fn flag(parent: &Map, key: &str) -> Result<bool> {
    let Some(value) = parent.present(key) else { return Ok(false) };
    match value.scalar_text().map(|text| text.trim().to_ascii_lowercase()).as_deref() {
        Some("true" | "yes" | "1") => Ok(true),
        Some("false" | "no" | "0" | "") => Ok(false),
        _ => Err(invalid(format!("{key} must be true or false."), parent.origin_of(key))),
    }
}

pub(crate) fn invalid(message: impl Into<String>, origin: Option<&Origin>) -> Diagnostic {
    Diagnostic::error("InvalidDefinition", message).at(origin)
}

pub(crate) fn refuse_misspelt_keys(definition: &Map, problems: &Problems) {
    note_near_misses(definition, &KNOWN_KEYS, problems, |meant, _| meant != UNUSED_KEY);
}

/// Notes each key that looks like a slip for one of `known` that `map` lacks. It is an error where
/// `would_be_lost` holds of the key that was meant and the value.
pub(crate) fn note_near_misses(
    map: &Map,
    known: &[&str],
    problems: &Problems,
    would_be_lost: fn(&str, &Value) -> bool,
) {
    for Entry { key, value, .. } in map.entries() {
        if known.iter().any(|name| caseless::eq(name, key)) {
            continue;
        }
        let absent = known.iter().copied().filter(|name| !map.contains_key(name));
        let Some(meant) = suggest::nearest(key, absent) else { continue };
        let finding =
            if would_be_lost(meant, value) { Diagnostic::error } else { Diagnostic::warning };
        let message = format!("The key '{key}' is not one that the compile reads.");
        let help = format!("Did you mean '{meant}'?");
        problems.add(finding("MisspeltKey", message).help(help).at(map.origin_of(key)));
    }
}
