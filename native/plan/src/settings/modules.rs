//! The settings `Modules` and `ShipModules`.

use pipeline_model::{Category, Diagnostic, Failure, Map, Result, SettingsBlock, Text, Value};

use super::Version;

#[derive(Clone, Debug, Default)]
pub struct ModuleSettings {
    /// Each version as text.
    pins: Map,
    pub ship: bool,
}

impl ModuleSettings {
    pub(super) fn read(settings: &SettingsBlock) -> Result<Self> {
        let block = settings.block("Modules")?;
        let pins = block.values().try_map_values(|entry| {
            let version = entry.value.scalar_text().filter(|text| Version::parse(text).is_some());
            version.map(Value::from).ok_or_else(|| {
                block.invalid(&entry.key, "a version as in the module's manifest, such as 1.2.0")
            })
        })?;
        let ship = settings.flag("ShipModules")?.unwrap_or(false);
        Ok(Self { pins, ship })
    }

    pub fn pin(&self, module_name: &str) -> Option<&str> {
        self.pins.get(module_name)?.as_str()
    }

    /// The error for a pinned module of which `place` has only the versions `installed`.
    pub fn missing(&self, module_name: &str, place: &str, installed: &[Text]) -> Diagnostic {
        let version = self.pin(module_name).unwrap_or_default();
        let has = if installed.is_empty() { "none".to_owned() } else { installed.join(", ") };
        let message =
            format!("Module [{module_name}] is pinned to version {version}, but {place} has {has}");
        Diagnostic::error("ModuleVersionNotFound", message)
            .category(Category::NotInstalled)
            .failure(Failure::NotInstalled)
            .help("Install that version, or change PipelineRunnerSettings.Modules.")
            .at(self.pins.origin_of(module_name))
    }
}
