//! `schedule.json`, which every later release must read.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use pipeline_model::{Arguments, Map, Secret, Value, map};
use serde::{Deserialize, Serialize};

pub(crate) const VERSION: &str = "1.0";

pub(crate) const SOURCE: &str = "ConfigurationSourcePath";

/// It has no `Debug`, since it holds secrets.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(crate) struct Definition {
    pub version: String,
    pub timing: Timing,
    pub keep_reports: usize,
    /// Those that `Invoke-DscRunner` gets as they are.
    pub parameters: serde_json::Map<String, serde_json::Value>,
    #[serde(default)]
    pub environment: BTreeMap<String, String>,
    /// The names of those that were given as secure strings.
    #[serde(default)]
    pub secret_variables: Vec<String>,
    pub token: Option<String>,
    /// The names of the copies in the schedule's folder, by the keys of the Git source's context.
    #[serde(default)]
    pub git_files: BTreeMap<String, String>,
    /// Likewise.
    #[serde(default)]
    pub secret_keys: Vec<String>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
#[expect(clippy::struct_field_names, reason = "they are named as the parameters are")]
pub(crate) struct Timing {
    pub interval_minutes: u32,
    pub random_delay_minutes: u32,
    pub time_limit_minutes: u32,
}

impl Timing {
    /// The most that lies between the end of one run and the start of the next.
    pub(crate) fn longest_pause(self) -> Duration {
        Duration::from_mins((self.interval_minutes + self.random_delay_minutes).into())
    }
}

impl Definition {
    pub(crate) fn parameter(&self, name: &str) -> Option<&str> {
        self.parameters.get(name)?.as_str()
    }

    /// Those of `Invoke-DscRunner`, for a schedule that is kept in `folder`.
    pub(crate) fn arguments(&self, folder: &Path, reports: &Path) -> Arguments {
        let text = |path: &Path| Value::from(&*path.to_string_lossy());
        let mut all: Map =
            self.parameters.iter().map(|(name, value)| (name.as_str(), value)).collect();
        if self.parameter(SOURCE).is_some_and(pipeline_hooks::is_git_url) {
            let mut context = map! { "Token" => self.token.as_deref().map(Secret::secure_string) };
            for (key, name) in &self.git_files {
                context.insert(key.as_str(), text(&folder.join(name)));
            }
            all.insert("Source", "Git");
            all.insert("SourceContext", context);
        }
        let keys = self.secret_keys.iter().map(|name| text(&folder.join(name)));
        all.insert("SecretKeyPath", keys.collect::<Value>());
        all.insert("ReportPath", text(reports));
        Arguments(all)
    }
}
