use pipeline_model::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{check_account_name, option};
use crate::Context;
use crate::accounts::{AccountGroup, Record};
use crate::resource::{Difference, Ensure, Properties, Resource};

/// A local group. Its members are given with `Builtin/User`.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "PascalCase")]
pub(crate) struct Group {
    /// Its name.
    name: String,
    /// `Absent` fails while it is a user's primary group.
    #[serde(default)]
    ensure: Ensure,
    /// Its number. Files keep the old one when it changes.
    gid: Option<u32>,
    /// Gives a new group a number from the system's range.
    #[serde(default)]
    system: bool,
}

impl Properties for Group {
    const KEYS: &[&str] = &["Name"];
    const NEEDS_LINUX: bool = true;

    fn check(&self) -> Result<()> {
        check_account_name(&self.name)
    }
}

impl Resource for Group {
    fn test(&self, context: &Context<'_>) -> Result<Vec<Difference>> {
        let found = AccountGroup::find(context, &self.name)?;
        let in_number = found.as_ref().and_then(|it| Difference::between("Gid", self.gid, it.gid));
        Ok(Vec::from_iter(self.ensure.difference(found.is_some()).or(in_number)))
    }

    fn set(&self, context: &Context<'_>) -> Result<()> {
        let mut options = option("--gid", self.gid);
        let program = match (self.ensure, AccountGroup::find(context, &self.name)?) {
            (Ensure::Present, None) => {
                options.extend(self.system.then(|| "--system".to_owned()));
                "groupadd"
            }
            (Ensure::Present, Some(found)) if self.gid.is_some_and(|gid| gid != found.gid) => {
                "groupmod"
            }
            (Ensure::Absent, Some(_)) => {
                options.clear();
                "groupdel"
            }
            _ => return Ok(()),
        };
        context.run(program, context.tool(program)?.args(options).arg(&self.name)).map(drop)
    }

    fn get(&self, context: &Context<'_>) -> Result<Value> {
        let found = AccountGroup::find(context, &self.name)?;
        Ok(json!({
            "Name": self.name,
            "Ensure": Ensure::of(found.is_some()),
            "Gid": found.as_ref().map(|it| it.gid),
            "Members": found.map(|it| it.members),
        }))
    }
}
