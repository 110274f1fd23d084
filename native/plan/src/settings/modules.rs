//! The settings `Modules` and `ShipModules`.

use pipeline_model::suggest::nearest;
use pipeline_model::{Category, Diagnostic, Failure, Map, Result, SettingsBlock, Text, Value};

use super::Version;

#[derive(Clone, Debug, Default)]
pub struct ModuleSettings {
    /// Each version as text.
    pins: Map,
    pub ship: bool,
}

impl ModuleSettings {
    pub(crate) fn read(settings: &SettingsBlock) -> Result<Self> {
        let block = settings.block("Modules")?;
        let pins = block.values().try_map_values(|entry| {
            if !is_module_name(&entry.key) {
                let message = format!(
                    "PipelineRunnerSettings.Modules has '{}', which is no module's name",
                    entry.key
                );
                return Err(Diagnostic::error("InvalidModulePin", message)
                    .help("Give the part of a resource's type that comes before the slash.")
                    .at(entry.origin.as_ref()));
            }
            let version = entry.value.scalar_text().filter(|text| Version::parse(text).is_some());
            version.map(Value::from).ok_or_else(|| {
                block.invalid(&entry.key, "a version as in the module's manifest, such as 1.2.0")
            })
        })?;
        let ship = settings.flag("ShipModules")?.unwrap_or(false);
        Ok(Self { pins, ship })
    }

    /// These settings, with the versions that a node asks for wherever they pin none.
    #[must_use]
    pub fn with_defaults(&self, asked: &Map) -> Self {
        let pins = asked.entries().chain(self.pins.entries()).cloned().collect();
        Self { pins, ship: self.ship }
    }

    pub fn pin(&self, module_name: &str) -> Option<&str> {
        self.pins.get(module_name)?.as_str()
    }

    /// Each module's name, with its version as text.
    pub fn pins(&self) -> &Map {
        &self.pins
    }

    /// Fails when `module_name` has no pin, but a name very like it has, and no such module `exists`.
    pub fn check_spelling(
        &self,
        module_name: &str,
        exists: impl FnOnce(&str) -> Result<bool>,
    ) -> Result<()> {
        let written = nearest(module_name, self.pins.keys());
        let Some(written) = written.filter(|_| self.pin(module_name).is_none()) else {
            return Ok(());
        };
        if exists(written)? {
            return Ok(());
        }
        let message = format!(
            "PipelineRunnerSettings.Modules pins [{written}], which is not installed on the runner, and leaves [{module_name}] unpinned"
        );
        Err(Diagnostic::error("MisspeltModulePin", message)
            .help(format!("Did you mean '{module_name}'? If these are two modules, pin both."))
            .at(self.pins.origin_of(written)))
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
            .help("Install that version, or pin another under PipelineRunnerSettings.Modules.")
            .at(self.pins.origin_of(module_name))
    }
}

/// `Get-Module` would take anything else for a path or a pattern.
pub fn is_module_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphanumeric() || c == '_')
        && text.chars().all(|c| c.is_alphanumeric() || "_-. ".contains(c))
}
