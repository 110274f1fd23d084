//! Choosing, among the runner's modules, the one that is wanted and all that it requires.

use std::path::PathBuf;

use pipeline_model::{Category, Diagnostic, Host, Map, Result, Text, Value, map};
use pipeline_plan::{ModuleSettings, Version, is_module_name};

use super::Catalogue;

/// One installed copy of a module.
pub(super) struct Installed {
    pub name: Text,
    pub version: Text,
    pub folder: PathBuf,
    /// Every PowerShell has its own.
    is_built_in: bool,
    required: Vec<Map>,
}

/// The module first, then those that it requires. Empty when the runner has nothing to send.
pub(super) fn closure(
    host: &dyn Host,
    catalogue: &Catalogue,
    settings: &ModuleSettings,
    name: &str,
) -> Result<Vec<Installed>> {
    let mut chosen = Vec::from_iter(
        choose(host, catalogue, settings, name, &Map::new())?.filter(|it| !it.is_built_in),
    );
    let mut next = 0;
    while let Some(module) = chosen.get(next) {
        let (parent, required) = (module.name.clone(), module.required.clone());
        // A module that is required by its path lies within its parent, or is the target's to have.
        for range in required.iter().filter(|range| is_module_name(&text(range, "ModuleName"))) {
            let module = choose(host, catalogue, settings, &text(range, "ModuleName"), range)?
                .ok_or_else(|| unmet(&parent, range))?;
            if !module.is_built_in && chosen.iter().all(|known| known.folder != module.folder) {
                chosen.push(module);
            }
        }
        next += 1;
    }
    Ok(chosen)
}

/// The newest copy that fits both the pin and `range`; of equals, the first on `PSModulePath`.
fn choose(
    host: &dyn Host,
    catalogue: &Catalogue,
    settings: &ModuleSettings,
    name: &str,
    range: &Map,
) -> Result<Option<Installed>> {
    let mut copies = installed(host, catalogue, name)?;
    if let Some(pin) = settings.pin(name) {
        let versions: Vec<_> = copies.iter().map(|copy| copy.version.clone()).collect();
        copies.retain(|copy| *copy.version == *pin);
        if copies.is_empty() {
            return Err(settings.missing(name, "the runner", &versions));
        }
    }
    copies
        .retain(|copy| Version::parse(&copy.version).is_some_and(|version| fits(&version, range)));
    Ok(copies.into_iter().rev().max_by_key(|copy| Version::parse(&copy.version)))
}

fn fits(version: &Version, range: &Map) -> bool {
    let bound = |key| range.get(key).and_then(Value::scalar_text);
    bound("RequiredVersion").is_none_or(|exact| Version::parse(&exact).as_ref() == Some(version))
        && bound("ModuleVersion")
            .is_none_or(|least| Version::parse(&least).as_ref() <= Some(version))
        && bound("MaximumVersion").is_none_or(|limit| version.is_at_most(&limit))
}

fn installed(host: &dyn Host, catalogue: &Catalogue, name: &str) -> Result<Vec<Installed>> {
    let described = catalogue.describe(host, "Get-ModuleCopy", &map! { "Name" => name })?;
    let read = |copy: &Map| Installed {
        name: text(copy, "Name"),
        version: text(copy, "Version"),
        folder: (*text(copy, "Folder")).into(),
        is_built_in: copy.get("IsBuiltIn") == Some(&Value::Bool(true)),
        required: maps(copy.get("Required").unwrap_or(&Value::Null)).cloned().collect(),
    };
    Ok(maps(&described).map(read).collect())
}

fn unmet(parent: &str, range: &Map) -> Diagnostic {
    let bounds = [("RequiredVersion", "="), ("ModuleVersion", ">="), ("MaximumVersion", "<=")]
        .into_iter()
        .filter(|(key, _)| range.contains_key(key))
        .map(|(key, sign)| format!("{sign} {}", text(range, key)));
    let wanted: Vec<_> =
        [text(range, "ModuleName").to_string()].into_iter().chain(bounds).collect();
    let message =
        format!("Module [{parent}] requires [{}], which the runner cannot ship", wanted.join(" "));
    Diagnostic::error("RequiredModuleNotFound", message)
        .category(Category::NotInstalled)
        .help("Install it on the runner, and see that PipelineRunnerSettings.Modules pins no other version.")
}

fn maps(list: &Value) -> impl Iterator<Item = &Map> {
    list.items().iter().filter_map(Value::as_map)
}

fn text(map: &Map, key: &str) -> Text {
    map.get(key).and_then(Value::scalar_text).unwrap_or_default()
}
