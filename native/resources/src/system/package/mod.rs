mod apt;
mod dnf;

use std::path::Path;

use pipeline_model::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{Names, check_name};
use crate::Context;
use crate::error::{failed, require};
use crate::resource::{Difference, Ensure, Properties, Resource};

/// Packages of apt or dnf.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "PascalCase")]
pub(crate) struct Package {
    /// One package or several, also in one text, which are installed or removed in one transaction.
    name: Names,
    /// `Absent` keeps their configuration files.
    #[serde(default)]
    ensure: Ensure,
    /// The version of each, to which it is upgraded or downgraded. It may end in `*`. Without it, any will do.
    #[schemars(example = &"1.22.*")]
    version: Option<String>,
    /// By default `Apt` on Debian and its relatives, and else `Dnf`.
    manager: Option<ManagerName>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
enum ManagerName {
    Apt,
    Dnf,
}

/// A package that is on the machine.
struct Installed {
    /// Each way to name it, with its architecture or without.
    names: Vec<String>,
    /// Each way to write its version, the usual one first.
    versions: Vec<String>,
    /// False for one whose installation or removal has failed midway.
    is_whole: bool,
}

trait Manager {
    fn installed(&self, context: &Context<'_>) -> Result<Vec<Installed>>;

    /// Fails rather than remove another package, or install one in place of a named one.
    fn install(&self, context: &Context<'_>, names: &[&str], version: Option<&str>) -> Result<()>;

    /// Fails rather than remove another package.
    fn remove(&self, context: &Context<'_>, names: &[&str]) -> Result<()>;
}

impl Properties for Package {
    const KEYS: &[&str] = &["Name"];
    const NEEDS_LINUX: bool = true;

    fn check(&self) -> Result<()> {
        for name in self.name.iter() {
            check_name("Name", name, "+.-:")?;
            // To apt the first is a request to remove, and to both the second is a file.
            let is_other = ["-", ".deb", ".rpm"].iter().any(|ending| name.ends_with(ending));
            require(!is_other, format!("Name '{name}' is no name of a package."))?;
        }
        let Some(version) = &self.version else { return Ok(()) };
        require(
            version.starts_with(|c: char| c.is_ascii_digit()),
            "Version must start with a digit. Leave it out for any version.",
        )?;
        check_name("Version", version.strip_suffix('*').unwrap_or(version), "+.-:~^")
    }
}

impl Resource for Package {
    fn test(&self, context: &Context<'_>) -> Result<Vec<Difference>> {
        let installed = self.manager().installed(context)?;
        Ok(self.name.iter().filter_map(|name| self.difference(name, &installed)).collect())
    }

    /// Only those that differ are named, since to install the others would upgrade them.
    fn set(&self, context: &Context<'_>) -> Result<()> {
        let differences = self.test(context)?;
        let names: Vec<_> = differences.iter().map(|it| it.name.as_str()).collect();
        match self.ensure {
            _ if names.is_empty() => Ok(()),
            Ensure::Present => self.manager().install(context, &names, self.version.as_deref()),
            Ensure::Absent => self.manager().remove(context, &names),
        }
    }

    fn get(&self, context: &Context<'_>) -> Result<Value> {
        let installed = self.manager().installed(context)?;
        let version = |name: &String| {
            let found = installed.iter().find(|it| it.is_whole && it.names.contains(name));
            (name.clone(), found.map(|it| it.versions[0].clone()).into())
        };
        let versions: Map<_, _> = self.name.iter().map(version).collect();
        let ensure = Ensure::of(!versions.values().any(Value::is_null));
        Ok(json!({ "Name": *self.name, "Ensure": ensure, "Versions": versions }))
    }
}

impl Package {
    fn manager(&self) -> &'static dyn Manager {
        match self.manager {
            Some(ManagerName::Apt) => &apt::Apt,
            None if Path::new("/etc/debian_version").exists() => &apt::Apt,
            Some(ManagerName::Dnf) | None => &dnf::Dnf,
        }
    }

    fn difference(&self, name: &str, installed: &[Installed]) -> Option<Difference> {
        let found: Vec<_> =
            installed.iter().filter(|it| it.names.iter().any(|own| own == name)).collect();
        let (is_right, desired) = match self.ensure {
            Ensure::Absent => (found.is_empty(), None),
            Ensure::Present => {
                (found.iter().any(|it| it.is_whole && self.accepts(it)), self.version.as_deref())
            }
        };
        let actual = match found.first() {
            None => Ensure::Absent.into(),
            Some(it) if it.is_whole => Value::from(it.versions[0].as_str()),
            Some(it) => format!("{}, half installed", it.versions[0]).into(),
        };
        (!is_right)
            .then(|| Difference::new(name, desired.map_or(self.ensure.into(), Value::from), actual))
    }

    fn accepts(&self, package: &Installed) -> bool {
        let Some(wanted) = &self.version else { return true };
        let fits = |it: &String| {
            wanted.strip_suffix('*').map_or(it == wanted, |start| it.starts_with(start))
        };
        package.versions.iter().any(fits)
    }
}

/// Fails when there are `others` that a change would take along.
fn refuse_removals<'a>(others: impl Iterator<Item = &'a str>) -> Result<()> {
    let others: Vec<_> = others.collect();
    if others.is_empty() {
        return Ok(());
    }
    Err(failed(format!(
        "That would also remove {}. If they should go, name them in a Builtin/Package with 'Ensure: Absent'.",
        others.join(", ")
    )))
}

/// Both managers install a package that only provides a name, after which Test would still miss it.
fn refuse_substitutes(names: &[&str], is_incoming: impl Fn(&str) -> bool) -> Result<()> {
    match names.iter().find(|name| !is_incoming(name)) {
        Some(name) => Err(failed(format!(
            "There is no package '{name}', only another that provides or replaces it. Give the name of that one."
        ))),
        None => Ok(()),
    }
}
