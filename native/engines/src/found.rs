//! What a search for a resource type among the PowerShell modules can come to.

use pipeline_model::{Category, Diagnostic, Failure, Host, Result, suggest};

use pipeline_remote::ResourceRuntime;

use crate::call::ResourceType;
use crate::powershell::windows_schema;

#[derive(Clone)]
pub(crate) enum Found<T> {
    Resource(T),
    /// The module has it, but it is of a kind that cannot run here.
    Unsupported(Diagnostic),
    /// The module has a resource of nearly that name.
    Misspelt {
        suggestion: String,
    },
    NotInModule,
    NoModule,
}

impl<T> Found<T> {
    /// The outcome for a module that has only resources of other names.
    pub(crate) fn among<'a>(
        wanted: ResourceType<'a>,
        others: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        suggest::nearest(wanted.name, others).map_or(Self::NotInModule, |name| Self::Misspelt {
            suggestion: format!("Did you mean '{}'?", ResourceType { name, ..wanted }),
        })
    }
}

pub(crate) fn not_found(wanted: ResourceType<'_>, suggestion: Option<String>) -> Diagnostic {
    let message =
        format!("Resource [{}] was not found in module [{}]", wanted.name, wanted.module_name);
    let help = suggestion
        .unwrap_or_else(|| advice(wanted, "Check the type's spelling, and that it is installed."));
    Diagnostic::error("ResourceTypeNotFound", message)
        .category(Category::ObjectNotFound)
        .failure(Failure::UnknownType)
        .help(help)
}

/// The error for a type whose module is not on a machine.
pub(crate) fn module_missing(
    host: &dyn Host,
    runtime: &dyn ResourceRuntime,
    wanted: ResourceType<'_>,
) -> Result<Diagnostic> {
    let message = format!(
        "Module [{}] is not installed on {}, so [{wanted}] cannot run. {}",
        wanted.module_name,
        runtime.name(),
        where_looked(host, runtime)?
    );
    Ok(Diagnostic::error("ResourceTypeNotFound", message)
        .category(Category::ObjectNotFound)
        .failure(Failure::NotInstalled)
        .help(advice(
            wanted,
            "Install it in one of those folders, or add its folder to PSModulePath.",
        )))
}

/// No installing helps with a resource that is part of Windows.
fn advice(wanted: ResourceType<'_>, otherwise: &str) -> String {
    let of_windows =
        "It is part of Windows PowerShell 5.1, and runs only on a machine that has that.";
    if windows_schema(wanted).is_some() { of_windows } else { otherwise }.to_owned()
}

pub(crate) fn where_looked(host: &dyn Host, runtime: &dyn ResourceRuntime) -> Result<String> {
    Ok(format!("It was looked for in PSModulePath: {}", runtime.module_folders(host)?.join(", ")))
}
