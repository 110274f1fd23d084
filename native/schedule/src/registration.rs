//! The parameters of `Register-DscRunnerSchedule`. All is read and checked before anything is written.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use pipeline_model::{Arguments, Category, Diagnostic, Host, Map, Result, Value};

use crate::definition::{Definition, SOURCE, Timing, VERSION};

const PASSED_ON: [&str; 8] = [
    "ConfigurationRevision",
    "Mode",
    "Engine",
    "RunnerSettings",
    "Tag",
    "SkipTag",
    "RequirePolicy",
    "LockTimeoutSeconds",
];

/// The parameters that name a file for Git, each with the name of its copy.
const GIT_FILES: [(&str, &str); 2] =
    [("KeyFilePath", "git-key"), ("KnownHostsPath", "known-hosts")];

pub(crate) struct Registration {
    pub definition: Definition,
    /// The files to keep in the schedule's folder, by name.
    pub copies: BTreeMap<String, Vec<u8>>,
    /// What each run reads where it lies, and obeys.
    pub trusted: Vec<PathBuf>,
}

impl Registration {
    pub(crate) fn read(host: &dyn Host, arguments: &Arguments) -> Result<Self> {
        let number = |name, default| {
            arguments.count(name).and_then(|it| it.try_into().ok()).unwrap_or(default)
        };
        let variables = arguments.table(host, "Environment")?;
        let definition = Definition {
            version: VERSION.to_owned(),
            timing: Timing {
                interval_minutes: number("IntervalMinutes", 30),
                random_delay_minutes: number("RandomDelayMinutes", 5),
                time_limit_minutes: number("TimeLimitMinutes", 120),
            },
            keep_reports: arguments.count("KeepReports").unwrap_or(100),
            parameters: serde_json::Map::new(),
            environment: environment(host, &variables)?,
            secret_variables: secret_variables(&variables),
            token: arguments.get("Token").map(|it| plain_text("-Token", it)).transpose()?,
            git_files: BTreeMap::new(),
            secret_keys: Vec::new(),
        };
        let mut registration = Self { definition, copies: BTreeMap::new(), trusted: Vec::new() };
        registration.read_parameters(host, arguments)?;
        registration.read_keys(host, arguments)?;
        Ok(registration)
    }

    fn read_parameters(&mut self, host: &dyn Host, arguments: &Arguments) -> Result<()> {
        let mut all = Map::new();
        for (name, value) in PASSED_ON.iter().filter_map(|name| Some((*name, arguments.get(name)?)))
        {
            all.insert(name, host.copy_collections(value)?);
        }
        all.insert("Node", node(arguments)?);
        let source = arguments.required_text(SOURCE)?;
        if pipeline_hooks::is_git_url(source) {
            pipeline_hooks::check_git_url(source)?;
            all.insert(SOURCE, source);
        } else {
            all.insert(SOURCE, self.trust(host, source)?);
        }
        if let Some(path) = arguments.text("PolicyPath") {
            all.insert("PolicyPath", self.trust(host, path)?);
        }
        let actions = arguments.texts("ActionPath").into_iter().map(|it| self.trust(host, &it));
        all.insert("ActionPath", actions.collect::<Result<Value>>()?);
        for entry in all.entries() {
            let json = serde_json::to_value(&entry.value).ok().filter(|_| is_plain(&entry.value));
            let refusal = || {
                invalid(format!(
                    "-{} holds an object or a secret, which cannot be kept.",
                    entry.key
                ))
            };
            self.definition.parameters.insert(entry.key.to_string(), json.ok_or_else(refusal)?);
        }
        Ok(())
    }

    fn trust(&mut self, host: &dyn Host, written: &str) -> Result<Value> {
        let path = host.resolve_path(written)?;
        if !path.exists() {
            return Err(invalid(format!(
                "'{}' does not exist.",
                pipeline_hooks::mask_url(written)
            )));
        }
        Ok((*self.trusted.push_mut(path).to_string_lossy()).into())
    }

    fn read_keys(&mut self, host: &dyn Host, arguments: &Arguments) -> Result<()> {
        for (parameter, name) in GIT_FILES {
            if let Some(path) = arguments.path(host, parameter)? {
                // ssh reads no key with carriage returns, or without the last line's end.
                let text = pipeline_model::document::read_text(&path)
                    .map_err(|_| unreadable(parameter, &path))?;
                self.copies.insert(
                    name.to_owned(),
                    format!("{}\n", text.trim_end().replace("\r\n", "\n")).into(),
                );
                self.definition.git_files.insert(parameter.to_owned(), name.to_owned());
            }
        }
        for (path, number) in
            pipeline_secrets::commands::key_paths(host, arguments)?.iter().zip(1..)
        {
            let name = format!("secret-key-{number}");
            self.copies.insert(
                name.clone(),
                fs::read(path).map_err(|_| unreadable("SecretKeyPath", path))?,
            );
            self.definition.secret_keys.push(name);
        }
        Ok(())
    }
}

/// Each run applies it to this machine, so it is one name.
fn node(arguments: &Arguments) -> Result<String> {
    let own = || whoami::fallible::hostname().ok()?.split('.').next().map(str::to_owned);
    let name = arguments.text("Node").map(str::to_owned).or_else(own);
    name.filter(|name| !name.is_empty() && !name.contains(['*', '?', '[', ',']))
        .ok_or_else(|| invalid("-Node must be the name of one node, without wildcards.".to_owned()))
}

fn secret_variables(given: &Map) -> Vec<String> {
    given
        .entries()
        .filter(|it| matches!(it.value, Value::Secret(_)))
        .map(|it| it.key.to_string())
        .collect()
}

fn environment(host: &dyn Host, given: &Map) -> Result<BTreeMap<String, String>> {
    let mut variables = BTreeMap::new();
    // Without it the schedule would not take the lock that this machine's other runs take.
    if let Some(folder) = host.environment_setting(pipeline_state::VARIABLE) {
        let folder = host.resolve_path(folder.trim())?.to_string_lossy().into_owned();
        variables.insert(pipeline_state::VARIABLE.to_owned(), folder);
    }
    for entry in given.entries() {
        let text =
            plain_text(&format!("The variable '{}' of -Environment", entry.key), &entry.value)?;
        variables.insert(entry.key.to_string(), text);
    }
    Ok(variables)
}

fn plain_text(what: &str, value: &Value) -> Result<String> {
    let text = match value {
        Value::Secret(secret) => Some(secret.expose().into()),
        other => other.scalar_text(),
    };
    let text = text.filter(|it| !it.trim().is_empty()).map(|it| it.to_string());
    text.ok_or_else(|| invalid(format!("{what} must be a text or a secure string, and not empty.")))
}

fn is_plain(value: &Value) -> bool {
    match value {
        Value::Map(entries) => entries.values().all(is_plain),
        Value::List(items) => items.iter().all(is_plain),
        other => !matches!(other, Value::Object(_) | Value::Secret(_)),
    }
}

/// Whoever gives a key in place of its path must not see it in the error.
fn unreadable(parameter: &str, path: &Path) -> Diagnostic {
    let shown = Some(path.display().to_string()).filter(|it| !it.contains("PRIVATE KEY"));
    let what = shown.map_or("a key".to_owned(), |it| format!("'{it}'"));
    invalid(format!("-{parameter} is {what}, which is no file that can be read."))
}

pub(crate) fn invalid(message: String) -> Diagnostic {
    Diagnostic::error("InvalidSchedule", message).category(Category::InvalidArgument)
}
