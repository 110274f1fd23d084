//! `PipelineRunnerSettings`, parsed. Its `Report` block is read by the crate that reports.

mod modules;
mod version;

use std::time::Duration;

pub use modules::{ModuleSettings, is_module_name};
use pipeline_model::{Diagnostic, Entry, Map, Result, SettingsBlock, Text};
pub use version::Version;

use crate::keys::SECONDS;
use crate::target::{LOCAL_TARGET, read_default_target};

const DEFAULT_REBOOT_TIMEOUT: Duration = Duration::from_mins(15);

const KEYS: [&str; 20] = [
    "AllowExecutionScripts",
    "ConfigurationVersion",
    "DefaultTarget",
    "DSCResourceVersion",
    "Engine",
    "GetPolicy",
    "Modules",
    "OnDependencyFailure",
    "PipelineRunnerVersion",
    "ProtectedData",
    "Reboot",
    "RebootTimeoutSeconds",
    "Report",
    "RequiredLayers",
    "RestrictPropertyExpressions",
    "SecretRecipients",
    "ShipModules",
    "Target",
    "TimeoutSeconds",
    "VerifySet",
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reboot {
    /// A target is restarted. On the runner, the node waits for its restart.
    #[default]
    Fail,
    /// As `Fail`, but on the runner the node goes on.
    Ignore,
    /// No machine is restarted, and the node waits.
    Defer,
    /// As `Fail`, and the runner restarts its own machine after the run.
    Restart,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GetPolicy {
    #[default]
    Always,
    WhenNeeded,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum OnDependencyFailure {
    /// Dependants are tested, and not changed.
    #[default]
    Hold,
    Skip,
    Continue,
}

#[derive(Clone, Debug)]
pub struct Settings {
    /// Everything that was written, for rules and reports.
    pub block: SettingsBlock,
    pub allow_execution_scripts: bool,
    pub restrict_property_expressions: bool,
    pub reboot: Reboot,
    pub reboot_timeout: Duration,
    pub get_policy: GetPolicy,
    pub on_dependency_failure: OnDependencyFailure,
    pub modules: ModuleSettings,
    engine: Option<Text>,
    /// `DSCResourceVersion`, as written.
    pub resource_version: Option<Text>,
    /// The parameters of Datum.ProtectedData's action.
    pub protected_data: Map,
    pub target: Text,
    /// The block of a node that has no `defaultTarget` of its own.
    pub default_target: Option<Entry>,
    pub timeout: Option<Duration>,
    /// Without one, the engine and the kind of run decide.
    pub verify_set: Option<bool>,
}

impl Settings {
    pub fn new(values: Map) -> Result<Self> {
        let block = SettingsBlock::new("PipelineRunnerSettings", values);
        let seconds =
            |key| block.whole_number(key, SECONDS).map(|set| set.map(Duration::from_secs));
        let reboots = [
            ("Fail", Reboot::Fail),
            ("Ignore", Reboot::Ignore),
            ("Defer", Reboot::Defer),
            ("Restart", Reboot::Restart),
        ];
        let gets = [("Always", GetPolicy::Always), ("WhenNeeded", GetPolicy::WhenNeeded)];
        let failures = [
            ("Hold", OnDependencyFailure::Hold),
            ("Skip", OnDependencyFailure::Skip),
            ("Continue", OnDependencyFailure::Continue),
        ];
        Ok(Self {
            allow_execution_scripts: block.flag("AllowExecutionScripts")?.unwrap_or_default(),
            restrict_property_expressions: block
                .flag("RestrictPropertyExpressions")?
                .unwrap_or_default(),
            reboot: block.choice("Reboot", &reboots)?.unwrap_or_default(),
            reboot_timeout: seconds("RebootTimeoutSeconds")?.unwrap_or(DEFAULT_REBOOT_TIMEOUT),
            get_policy: block.choice("GetPolicy", &gets)?.unwrap_or_default(),
            on_dependency_failure: block
                .choice("OnDependencyFailure", &failures)?
                .unwrap_or_default(),
            modules: ModuleSettings::read(&block)?,
            engine: block.text("Engine")?,
            resource_version: block.text("DSCResourceVersion")?,
            protected_data: block.block("ProtectedData")?.values().clone(),
            target: block.text("Target")?.unwrap_or_else(|| LOCAL_TARGET.into()),
            default_target: read_default_target(&block)?,
            timeout: seconds("TimeoutSeconds")?,
            verify_set: block.flag("VerifySet")?,
            block,
        })
    }

    /// Those of `values` that are sound, for a command that a mistake in another must not stop.
    pub fn sound_among(values: &Map) -> Self {
        let is_sound = |entry: &&Entry| Self::new(Map::from_iter([(*entry).clone()])).is_ok();
        Self::new(values.entries().filter(is_sound).cloned().collect())
            .expect("each is sound by itself")
    }

    pub fn chooses_engine(&self) -> bool {
        self.engine.is_some() || self.resource_version.is_some()
    }

    /// The engine that they name or imply. `Auto` stays as it is.
    pub fn engine(&self) -> Result<Text> {
        match (&self.engine, self.resource_version.as_deref().map(Version::major_of)) {
            (Some(name), _) => Ok(name.clone()),
            (None, None | Some(Some(2))) => Ok("DscV2".into()),
            (None, Some(Some(3))) => Ok("DscV3".into()),
            (None, Some(_)) => {
                Err(self.block.invalid("DSCResourceVersion", "major version 2 or 3"))
            }
        }
    }

    pub fn warnings(&self) -> Vec<Diagnostic> {
        let values = self.block.values();
        let parameters = ["Source", "Connect"].into_iter().filter_map(|name| {
            let message = format!("PipelineRunnerSettings.{name} is ignored: it is a parameter.");
            let warning = Diagnostic::warning("IgnoredSettings", message)
                .help(format!("Pass -{name} to Invoke-DscRunner."));
            Some(warning.at(values.entry(name)?.origin.as_ref()))
        });
        self.block.near_misses(&KEYS).into_iter().chain(parameters).collect()
    }
}

#[cfg(test)]
mod tests {
    use pipeline_model::map;

    use super::*;

    fn engine(values: Map) -> String {
        Settings::new(values)
            .unwrap()
            .engine()
            .map_or_else(|error| error.to_string(), |name| name.to_string())
    }

    #[test]
    fn the_engine_is_the_named_one_or_else_that_of_the_version() {
        assert_eq!(engine(map! { "Engine" => "Auto", "DSCResourceVersion" => 3 }), "Auto");
        assert_eq!(engine(map! { "Engine" => " ", "DSCResourceVersion" => 3 }), "DscV3");
        assert_eq!(engine(map! { "DSCResourceVersion" => "2.0.7" }), "DscV2");
        assert_eq!(engine(map! {}), "DscV2");
        assert_eq!(
            engine(map! { "DSCResourceVersion" => "1.1" }),
            "PipelineRunnerSettings.DSCResourceVersion is '1.1'; expected major version 2 or 3."
        );
    }
}
