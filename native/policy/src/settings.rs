//! Holding `PipelineRunnerSettings` to the values that a policy permits.

use pipeline_model::{Diagnostic, Entry, Failure, Map, Origin, Text, Value, caseless};
use pipeline_plan::{LOCAL_TARGET, is_expanded};

use crate::capability::{Capability, Need};
use crate::file_owners::{DEFINITION, FileOwners};
use crate::pattern::Pattern;
use crate::violation::violation;

const OFF: &str = "False";

/// The settings that a policy can limit, each with its default.
pub(crate) const LIMITED: [(&str, &str); 5] = [
    ("AllowExecutionScripts", OFF),
    ("Engine", "DscV2"),
    ("Reboot", "Fail"),
    ("ShipModules", OFF),
    ("Target", LOCAL_TARGET),
];

pub(crate) fn is_flag(key: &str) -> bool {
    LIMITED.iter().any(|(name, default)| caseless::eq(name, key) && *default == OFF)
}

pub(crate) fn of(definition: &Map) -> Map {
    definition.get("PipelineRunnerSettings").and_then(Value::as_map).cloned().unwrap_or_default()
}

pub(crate) fn effective(settings: &Map, key: &str) -> Text {
    let written = |key| {
        let text = settings.get(key).and_then(Value::scalar_text)?;
        Some(Text::from(text.trim())).filter(|text| !text.is_empty())
    };
    let is_v3 =
        || written("DSCResourceVersion").is_some_and(|it| it.split('.').next() == Some("3"));
    written(key).unwrap_or_else(|| match LIMITED.iter().find(|(name, _)| *name == key) {
        Some(("Engine", _)) if is_v3() => "DscV3".into(),
        found => found.map_or("", |(_, default)| default).into(),
    })
}

impl FileOwners {
    pub(crate) fn judge_settings(&self, settings: &Map, exempts_engine: bool) -> Vec<Diagnostic> {
        let judged = LIMITED.iter().filter(|(key, _)| !(exempts_engine && *key == "Engine"));
        let mut found: Vec<_> =
            judged.filter_map(|(key, _)| self.judge_setting(settings, key)).collect();
        let ships = !caseless::eq(&effective(settings, "ShipModules"), OFF);
        for (key, is_used) in
            [("ShipModules", ships), ("Modules", settings.contains_key("Modules"))]
        {
            let whole_file = Origin::whole_file(self.root.join(DEFINITION));
            let origin = settings.origin_of(key).unwrap_or(&whole_file);
            let need = Need::Flag(Capability::ShipModules);
            found.extend(
                self.permit(origin, need, &format!("sets {key}")).err().filter(|_| is_used),
            );
        }
        found.extend(
            settings
                .entry("DefaultTarget")
                .into_iter()
                .flat_map(|it| self.judge_default_target(it)),
        );
        found
    }

    /// It is held to the limits of `Target`, whose place it takes.
    fn judge_default_target(&self, setting: &Entry) -> Vec<Diagnostic> {
        let whole_file = Origin::whole_file(self.root.join(DEFINITION));
        let origin = setting.origin.as_ref().unwrap_or(&whole_file);
        let action = setting.value.as_map().and_then(|block| block.entry("action"));
        let as_target =
            action.map(|it| Map::from_iter([Entry { key: "Target".into(), ..it.clone() }]));
        let as_code = is_expanded(setting)
            .then(|| self.permit(origin, Need::Code, "has an expression in DefaultTarget"));
        [
            self.permit(origin, Need::Flag(Capability::DefaultTarget), "sets DefaultTarget").err(),
            as_target.and_then(|settings| self.judge_setting(&settings, "Target")),
            as_code.and_then(Result::err),
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    fn judge_setting(&self, settings: &Map, key: &str) -> Option<Diagnostic> {
        let limit = self.policy.settings.entry(key)?;
        let permitted: Vec<_> = limit.value.items().iter().filter_map(Value::scalar_text).collect();
        let value = effective(settings, key);
        if permitted
            .iter()
            .filter_map(|it| Pattern::new(it.trim().into()))
            .any(|it| it.matches(&value))
        {
            return None;
        }
        let message = format!(
            "PipelineRunnerSettings.{key} is '{value}', but the policy permits only: {}.",
            permitted.join(", ")
        );
        let place = limit.origin.as_ref().map(Origin::to_string).unwrap_or_default();
        let mut error = violation(message, settings.origin_of(key))
            .help(format!("To allow it, add '{value}' to 'Settings.{key}' at {place}."));
        error.code = "PolicySettingViolation";
        error = error.failure(Failure::SettingViolation);
        Some(error)
    }
}

/// Versions of the script module from before policies would run such a configuration unchecked.
pub(crate) fn old_versions(settings: &Map) -> impl Iterator<Item = Diagnostic> {
    let least = [("ConfigurationVersion", [0, 6]), ("PipelineRunnerVersion", [1, 2])];
    least.into_iter().filter_map(|(key, least @ [major, minor])| {
        let written = settings.get(key)?.scalar_text()?;
        let parts: Vec<u32> = written.trim().split('.').map_while(|it| it.parse().ok()).collect();
        let message = format!(
            "{key} is {written}. A runner that predates policies accepts that, and ignores the policy."
        );
        let warning = Diagnostic::warning("VersionPredatesPolicies", message)
            .help(format!("Set it to '{major}.{minor}' or later."));
        (parts[..] < least[..]).then(|| warning.at(settings.origin_of(key)))
    })
}
