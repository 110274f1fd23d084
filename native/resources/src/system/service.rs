use pipeline_model::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::check_name;
use super::unit::Unit;
use crate::Context;
use crate::error::failed;
use crate::resource::{Difference, Properties, Resource};

/// A service of systemd, or another of its units.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "PascalCase")]
pub(crate) struct Service {
    /// Its name, such as `nginx` or `backup.timer`. It must exist.
    name: String,
    /// Whether it runs now.
    state: Option<State>,
    /// Whether it starts at boot.
    enabled: Option<bool>,
    /// What a notification does to it while it runs.
    #[serde(default)]
    on_notify: OnNotify,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
enum State {
    Running,
    Stopped,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
enum OnNotify {
    #[default]
    Restart,
    Reload,
}

impl Properties for Service {
    const KEYS: &[&str] = &["Name"];
    const NEEDS_LINUX: bool = true;

    fn check(&self) -> Result<()> {
        check_name("Name", &self.name, r".-@:\")
    }
}

impl Resource for Service {
    fn test(&self, context: &Context<'_>) -> Result<Vec<Difference>> {
        let unit = Unit::read(context, &self.name)?;
        if !unit.exists() {
            return Ok(vec![Difference::new("Name", self.name.as_str(), "There is no such unit")]);
        }
        let enabled = self.enabled.map(|_| unit.is_enabled()).transpose()?;
        let state = self.state.map(|_| state_of(&unit)).transpose()?;
        let differences = [
            unit.is_outdated()
                .then(|| Difference::new("Unit file", "Loaded", "Changed since it was loaded")),
            state.and_then(|actual| Difference::between("State", Some(json!(self.state)), actual)),
            enabled.and_then(|actual| Difference::between("Enabled", self.enabled, actual)),
        ];
        Ok(differences.into_iter().flatten().collect())
    }

    fn set(&self, context: &Context<'_>) -> Result<()> {
        let unit = self.loaded_unit(context)?;
        if let Some(wanted) = self.enabled
            && unit.is_enabled()? != wanted
        {
            unit.enable(wanted)?;
        }
        // One that someone has stopped stays so. One that has failed may be mended by this change.
        let takes_notice = context.is_notified && unit.activity() != "inactive";
        match self.state {
            Some(State::Stopped) if unit.is_stopped() => Ok(()),
            Some(State::Stopped) => unit.stop(),
            _ if takes_notice && unit.is_running() && self.on_notify == OnNotify::Reload => {
                unit.bring_up("reload")
            }
            _ if takes_notice => unit.bring_up("restart"),
            Some(State::Running) if context.follows_failure || !unit.runs_steadily()? => {
                unit.bring_up("start")
            }
            _ => Ok(()),
        }
    }

    fn get(&self, context: &Context<'_>) -> Result<Value> {
        let unit = Unit::read(context, &self.name)?;
        let enabled = unit.exists().then(|| unit.is_enabled()).transpose()?;
        Ok(
            json!({ "Name": self.name, "State": unit.exists().then(|| state_of(&unit)).transpose()?, "Enabled": enabled }),
        )
    }
}

impl Service {
    /// A new drop-in outside the unit's own folder in `/etc` goes unnoticed, so a notification counts as one.
    fn loaded_unit<'a>(&self, context: &'a Context<'a>) -> Result<Unit<'a>> {
        let mut unit = Unit::read(context, &self.name)?;
        if !unit.exists() || unit.is_outdated() || context.is_notified {
            Unit::reload_all(context)?;
            unit = Unit::read(context, &self.name)?;
        }
        if unit.exists() {
            Ok(unit)
        } else {
            Err(failed(format!("systemd has no unit {}.", unit.id())))
        }
    }
}

fn state_of(unit: &Unit<'_>) -> Result<Value> {
    Ok(match (unit.is_running(), unit.is_stopped()) {
        (true, _) if unit.runs_steadily()? => json!(State::Running),
        (true, _) => "Crashing and restarting".into(),
        (_, true) => json!(State::Stopped),
        _ => unit.activity().into(),
    })
}
