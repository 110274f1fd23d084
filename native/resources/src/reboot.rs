use pipeline_model::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::Context;
use crate::disk::{LocalPath, Way};
use crate::resource::{Difference, Nature, Properties, Resource};

/// A restart of the machine, when it is notified or a file says that one is due.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "PascalCase")]
pub(crate) struct Reboot {
    /// A restart is due while this path exists. The restart must remove it, as it does all that is in `/run`.
    when_exists: Option<LocalPath>,
}

impl Properties for Reboot {
    const KEYS: &[&str] = &[];
    const PATHS: &[&str] = &["WhenExists"];
    const GUARDS: &str = "WhenExists";
    const RESTARTS: bool = true;
}

impl Resource for Reboot {
    fn test(&self, context: &Context<'_>) -> Result<Vec<Difference>> {
        let Some(path) = &self.when_exists else {
            return Ok(vec![Difference::new("Restart", "Made", "Due")]);
        };
        let exists = Way::to(context, path)?.found()?.is_some();
        let difference = || Difference::new("WhenExists", format!("No {path}"), "It exists");
        Ok(exists.then(difference).into_iter().collect())
    }

    /// The runner restarts the machine, since only it can wait for the new boot.
    fn set(&self, _: &Context<'_>) -> Result<()> {
        Ok(())
    }

    fn get(&self, _: &Context<'_>) -> Result<Value> {
        Ok(json!({}))
    }

    fn nature(&self) -> Nature {
        if self.when_exists.is_some() { Nature::State } else { Nature::Action }
    }
}
