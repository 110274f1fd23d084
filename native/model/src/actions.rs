//! Finding the script behind an action's name, and reading what it returns.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::host::{Host, Script};
use crate::{Category, Diagnostic, Result, Text, Value, caseless, map};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hook {
    Source,
    Connect,
    Engine,
    Target,
    Credential,
    Report,
}

impl fmt::Display for Hook {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, formatter)
    }
}

/// What a name stands for. `B` names the hook's built-in actions.
#[derive(Clone, Debug, PartialEq)]
pub enum Action<B> {
    Script(ActionScript),
    BuiltIn(B),
}

#[derive(Clone, Debug, PartialEq)]
pub struct ActionScript {
    pub path: PathBuf,
    /// False for a script found through `-ActionPath`.
    pub in_module: bool,
}

impl ActionScript {
    /// Calls the script with `-Context` and returns its output.
    pub fn call(&self, host: &dyn Host, context: impl Into<Value>) -> Result<Vec<Value>> {
        host.call(Script::File(&self.path), &map! { "Context" => context })
    }
}

/// The folders that hold `Actions/` and `Pipeline Rules/`: those of `-ActionPath`, then the module's.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Catalog {
    extra_roots: Vec<PathBuf>,
    module_root: PathBuf,
}

impl Catalog {
    pub fn new(extra_roots: Vec<PathBuf>, module_root: PathBuf) -> Self {
        Self { extra_roots, module_root }
    }

    /// The folder of this module.
    pub fn module_root(&self) -> &Path {
        &self.module_root
    }

    /// The names of the actions for `hook` that a team has added through `-ActionPath`.
    pub fn team_actions(&self, hook: Hook) -> impl Iterator<Item = Text> {
        let scripts = self.scripts_in(&Path::new("Actions").join(hook.to_string()));
        scripts
            .into_iter()
            .filter(|script| !script.in_module)
            .map(|script| stem(&script.path).into())
    }

    /// Resolves `name` to the first script of that name, else to one of `built_ins`.
    pub fn find<B: Copy>(
        &self,
        hook: Hook,
        name: &str,
        built_ins: &[(&str, B)],
    ) -> Result<Action<B>> {
        check_name(hook, name)?;
        let folder = Path::new("Actions").join(hook.to_string());
        let scripts = self.scripts_in(&folder);
        if let Some(script) = scripts.iter().find(|script| caseless::eq(stem(&script.path), name)) {
            return Ok(Action::Script(script.clone()));
        }
        if let Some((_, built_in)) = built_ins.iter().find(|(known, _)| caseless::eq(known, name)) {
            return Ok(Action::BuiltIn(*built_in));
        }
        let mut known: Vec<_> = built_ins.iter().map(|(known, _)| *known).collect();
        known.extend(scripts.iter().map(|script| stem(&script.path)));
        known.sort_unstable();
        known.dedup();
        let path = self.module_root.join(folder).join(format!("{name}.ps1"));
        let message = format!(
            "[Invoke-Action] Action '{name}' for hook '{hook}' was not found at: {}",
            path.display()
        );
        Err(Diagnostic::error("ActionNotFound", message)
            .category(Category::ObjectNotFound)
            .help(format!("Use one of {}, or add the script under -ActionPath.", known.join(", "))))
    }

    /// The scripts directly in `folder` of every root, by name. An earlier root hides a later one.
    pub fn scripts_in(&self, folder: &Path) -> Vec<ActionScript> {
        let roots = self.extra_roots.iter().map(|root| (root, false));
        let mut scripts = Vec::new();
        for (root, in_module) in roots.chain([(&self.module_root, true)]) {
            let entries = std::fs::read_dir(root.join(folder)).into_iter().flatten().flatten();
            let paths = entries.map(|entry| entry.path()).filter(|path| {
                path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ps1"))
            });
            scripts.extend(paths.map(|path| ActionScript { path, in_module }));
        }
        scripts.sort_by(|left, right| caseless::cmp(stem(&left.path), stem(&right.path)));
        scripts.dedup_by(|later, earlier| caseless::eq(stem(&later.path), stem(&earlier.path)));
        scripts
    }
}

/// A script's name without its folder and extension.
pub fn stem(path: &Path) -> &str {
    path.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}

pub fn invalid_context(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error("InvalidActionContext", message).category(Category::InvalidArgument)
}

pub fn invalid_result(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error("InvalidActionResult", message).category(Category::InvalidResult)
}

/// What a script returned: its last output, because the commands it ran may have left some too.
pub fn returned(output: Vec<Value>) -> Value {
    output.into_iter().rfind(|value| !value.is_null()).unwrap_or_default()
}

/// What `value` is, for a message that must not show it.
pub fn describe(value: &Value) -> String {
    match value {
        Value::Null => "nothing".to_owned(),
        Value::Object(_) => "an object of another type".to_owned(),
        other => format!("a {}", other.type_name()),
    }
}

fn check_name(hook: Hook, name: &str) -> Result<()> {
    let well_formed = name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "_.-".contains(c))
        && !name.contains("..");
    let message = if well_formed {
        return Ok(());
    } else if name.trim().is_empty() {
        format!("[Invoke-Action] No action name or -ScriptBlock supplied for hook '{hook}'.")
    } else {
        format!("'{name}' is not a valid action name for hook '{hook}'.")
    };
    Err(Diagnostic::error("InvalidActionName", message)
        .category(Category::InvalidArgument)
        .help("An action name is made of letters, digits, '_', '.' and '-'."))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    const BUILT_INS: [(&str, u8); 2] = [("Git", 1), ("Local", 2)];

    fn root_with(names: &[&str]) -> tempfile::TempDir {
        let root = tempfile::tempdir().unwrap();
        let folder = root.path().join("Actions/Source");
        fs::create_dir_all(&folder).unwrap();
        for name in names {
            fs::write(folder.join(format!("{name}.ps1")), "").unwrap();
        }
        root
    }

    #[test]
    fn the_action_path_wins_over_the_module_and_both_over_built_ins() {
        let (team, module) = (root_with(&["Zip"]), root_with(&["Zip", "Git"]));
        let catalog = Catalog::new(vec![team.path().into()], module.path().into());
        let in_module = |name| match catalog.find(Hook::Source, name, &BUILT_INS).unwrap() {
            Action::Script(script) => Some(script.in_module),
            Action::BuiltIn(_) => None,
        };
        assert_eq!(["zip", "Git", "Local"].map(in_module), [Some(false), Some(true), None]);
    }

    #[test]
    fn a_name_cannot_leave_its_folder() {
        let catalog = Catalog::new(Vec::new(), "module".into());
        for name in ["../x", "a/b", "a..b", ".x", ""] {
            let error = catalog.find(Hook::Source, name, &BUILT_INS).unwrap_err();
            assert_eq!(error.code, "InvalidActionName", "{name}");
        }
    }
}
