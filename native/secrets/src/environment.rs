//! `secret 'NAME'`.

use pipeline_model::redaction::SHORTEST_SECRET;
use pipeline_model::{Category, Diagnostic, Failure, Host, Result, Text};

/// The environment variable `name`, which the run keeps secret from here on.
pub fn from_environment(host: &dyn Host, name: &str) -> Result<Text> {
    let value = host.environment_setting(name);
    // Azure Pipelines leaves the reference to a variable that it does not know as it is.
    let is_macro = |value: &String| {
        let inner = value.strip_prefix("$(").and_then(|it| it.strip_suffix(')'));
        inner.is_some_and(|it| it.chars().all(|it| it.is_alphanumeric() || "_.-".contains(it)))
    };
    let state = match value {
        None => "is not set, or is empty",
        Some(value) if is_macro(&value) => {
            "holds the name of a pipeline variable that is not defined"
        }
        Some(value) => {
            refuse_short(&value, &format!("The environment variable '{name}'"))?;
            host.keep_secret(&value);
            return Ok(value.into());
        }
    };
    let message = format!("The environment variable '{name}' {state}.");
    Err(Diagnostic::error("SecretNotSet", message)
        .category(Category::ObjectNotFound)
        .failure(Failure::UnusableSecret)
        .help("Set it in the environment of the step that runs the configuration."))
}

pub(crate) fn refuse_short(secret: &str, subject: &str) -> Result<()> {
    if secret.trim().chars().count() >= SHORTEST_SECRET {
        return Ok(());
    }
    let message = format!(
        "{subject} has fewer than {SHORTEST_SECRET} characters, and could not be kept out of logs."
    );
    Err(Diagnostic::error("SecretTooShort", message).failure(Failure::UnusableSecret))
}
