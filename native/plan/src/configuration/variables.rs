//! The names under which variables and parameters reach PowerShell.

use pipeline_expression::is_preference;
use pipeline_model::{Diagnostic, Entry, Map, caseless};

/// The variable that says whether a run tests or sets.
pub const MODE_VARIABLE: &str = "Mode";

const RESERVED: [&str; 40] = [
    "references",
    "variables",
    "parameters",
    "StopTaskProcessing",
    "notifyDeclarations",
    "resourceOutputs",
    "pendingNotifyRefresh",
    "currentResourceKey",
    "currentResourceResult",
    "currentNodeName",
    "currentConfigurationFile",
    "RunnerTemporaryDirectoryRegistry",
    "RunnerExportedEnv",
    "ModuleConfigurationData",
    "PSDefaultParameterValues",
    "null",
    "true",
    "false",
    "_",
    "PSItem",
    "args",
    "input",
    "this",
    "Error",
    "Matches",
    "LASTEXITCODE",
    "ExecutionContext",
    "Host",
    "HOME",
    "PID",
    "PWD",
    "PSScriptRoot",
    "PSCommandPath",
    "MyInvocation",
    "PSBoundParameters",
    "PSCmdlet",
    "OFS",
    "PSVersionTable",
    "ShellId",
    "StackTrace",
];

/// The PowerShell and environment variable that stands for `name`, if it can have one.
pub fn published_name(name: &str) -> Option<String> {
    let name = name.replace('.', "_");
    let is_identifier = name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    is_identifier.then_some(name)
}

/// An error for each name in `section` that PowerShell or the runner needs for itself.
pub fn check_names(section: &Map) -> impl Iterator<Item = Diagnostic> {
    let is_reserved = |name: String| {
        is_preference(&name) || RESERVED.iter().any(|reserved| caseless::eq(reserved, &name))
    };
    section
        .entries()
        .filter(move |entry| published_name(&entry.key).is_some_and(is_reserved))
        .map(reserved_name)
}

fn reserved_name(entry: &Entry) -> Diagnostic {
    let message = format!(
        "[Set-Variables] The variable name '{}' is reserved by the runner or PowerShell and cannot be \
         used in a configuration. Rename it.",
        entry.key
    );
    Diagnostic::error("ReservedVariableName", message).at(entry.origin.as_ref())
}

pub(super) fn default_values(declarations: &Map, warnings: &mut Vec<Diagnostic>) -> Map {
    let mut defined = Map::new();
    for Entry { key, value, origin } in declarations.entries() {
        if let Some(default) = value.as_map().and_then(|declared| declared.get("defaultValue")) {
            defined.insert_entry(Entry {
                key: key.clone(),
                value: default.clone(),
                origin: origin.clone(),
            });
        } else {
            let message = format!(
                "[Get-DefaultValues] Parameter '{key}' declares no 'defaultValue' and is ignored."
            );
            let help = format!("Write it as '{key}: {{ defaultValue: <value> }}'.");
            warnings.push(
                Diagnostic::warning("ParameterWithoutDefault", message)
                    .help(help)
                    .at(origin.as_ref()),
            );
        }
    }
    defined
}
