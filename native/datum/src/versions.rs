//! The version checks of `Test-DatumConfiguration`.

use std::ops::RangeInclusive;

use pipeline_model::{Diagnostic, Map, Result, Value};

use crate::definition::SETTINGS;
use crate::nodes::Store;

/// The `ConfigurationVersion`s that compile, as major and minor.
const SUPPORTED: RangeInclusive<(u32, u32)> = (0, 1)..=(0, 9);

/// Checks the `PipelineRunnerSettings` of a definition.
pub(crate) fn check(definition: &Map, store: Store) -> Vec<Diagnostic> {
    let settings = definition.get(SETTINGS).and_then(Value::as_map);
    // Such a repository was not written for this module, and need not say for which version.
    if store == Store::AllNodes
        && !settings.is_some_and(|it| it.contains_key("ConfigurationVersion"))
    {
        return Vec::new();
    }
    let Some(settings) = settings else {
        let reason = "does not contain the PipelineRunnerSettings property";
        let help = "Add it to Datum.yml, with ConfigurationVersion: '0.1' and PipelineRunnerVersion: '2.0'.";
        let origin = definition.origin_of(SETTINGS);
        return vec![invalid("MissingRunnerSettings", reason).help(help).at(origin)];
    };
    // It says what the configuration was written for, and has never been compared with anything.
    let runner = version(settings, "PipelineRunnerVersion", "PipelineRunnerVersion");
    [check_configuration_version(settings).err(), runner.err()].into_iter().flatten().collect()
}

fn check_configuration_version(settings: &Map) -> Result<()> {
    const KEY: &str = "ConfigurationVersion";
    if SUPPORTED.contains(&version(settings, KEY, "DatumConfigurationVersion")?) {
        return Ok(());
    }
    let written = settings.get(KEY).and_then(Value::scalar_text).unwrap_or_default();
    let reason = format!("Version {written} is outside the valid range (0.1 to 0.9)");
    Err(invalid("UnsupportedConfigurationVersion", &reason)
        .help("Set PipelineRunnerSettings.ConfigurationVersion to a version in that range.")
        .at(settings.origin_of(KEY)))
}

fn version(settings: &Map, key: &str, label: &str) -> Result<(u32, u32)> {
    let written = settings.get(key).and_then(Value::scalar_text);
    written.as_deref().and_then(major_and_minor).ok_or_else(|| {
        invalid("InvalidVersion", &format!("Version for {label} is not a valid version"))
            .help(format!("Set PipelineRunnerSettings.{key} to a version such as '0.1'."))
            .at(settings.origin_of(key))
    })
}

fn major_and_minor(version: &str) -> Option<(u32, u32)> {
    let parts: Option<Vec<u32>> = version.trim().split('.').map(|part| part.parse().ok()).collect();
    match parts?[..] {
        [major] => Some((major, 0)),
        [major, minor] | [major, minor, _] | [major, minor, _, _] => Some((major, minor)),
        _ => None,
    }
}

fn invalid(code: &'static str, reason: &str) -> Diagnostic {
    Diagnostic::error(code, format!("[Test-DatumConfiguration] The Datum Configuration {reason}."))
}
