//! The Credential hook, which turns a block of a configuration into a secret.

use pipeline_model::actions::{
    Action, ActionScript, Catalog, Hook, describe, invalid_context, invalid_result, returned, stem,
};
use pipeline_model::{Category, Diagnostic, Host, Map, Result, Secret, Text, Value};

use crate::action::{context_text, context_value};

#[derive(Clone, Copy)]
enum BuiltIn {
    Environment,
    Static,
}

const DEFAULT_ACTION: &str = "Environment";
const BUILT_INS: [(&str, BuiltIn); 2] =
    [(DEFAULT_ACTION, BuiltIn::Environment), ("Static", BuiltIn::Static)];

/// Resolves a `resourceCredential`, `target.credential` or Webhook block. The run learns
/// the secret, and so keeps it out of its streams and reports.
pub fn resolve_credential(host: &dyn Host, catalog: &Catalog, block: &Map) -> Result<Secret> {
    let secret = match action_of(host, catalog, block)? {
        Action::BuiltIn(BuiltIn::Environment) => from_environment(host, block),
        Action::BuiltIn(BuiltIn::Static) => from_block(host, block),
        Action::Script(script) => from_script(host, &script, block),
    };
    let secret = secret.map_err(|error| error.at(block.origin()))?;
    host.keep_secret(secret.expose());
    Ok(secret)
}

/// Fails when there is no Credential action of this name. Nothing runs.
pub fn check_credential_action(catalog: &Catalog, name: &str) -> Result<()> {
    catalog.find(Hook::Credential, name, &BUILT_INS).map(drop)
}

/// Fails when `block` lacks a key that its built-in action needs. Nothing runs.
pub fn check_credential_keys(host: &dyn Host, catalog: &Catalog, block: &Map) -> Result<()> {
    let checked = match action_of(host, catalog, block) {
        Ok(Action::BuiltIn(BuiltIn::Environment)) => variable_names(host, block).map(drop),
        Ok(Action::BuiltIn(BuiltIn::Static)) => account(host, block).map(drop),
        _ => Ok(()),
    };
    checked.map_err(|error| error.at(block.origin()))
}

/// The password that `block` will give, if that can be told without running or writing anything.
pub fn foreseen_password(host: &dyn Host, catalog: &Catalog, block: &Map) -> Option<Text> {
    match action_of(host, catalog, block).ok()? {
        Action::BuiltIn(BuiltIn::Environment) => {
            Some(from_environment(host, block).ok()?.expose().into())
        }
        Action::BuiltIn(BuiltIn::Static) => Some(account(host, block).ok()?.1),
        Action::Script(_) => None,
    }
}

fn action_of(host: &dyn Host, catalog: &Catalog, block: &Map) -> Result<Action<BuiltIn>> {
    let name = context_text(host, block, "action")?;
    catalog
        .find(Hook::Credential, name.as_deref().map_or(DEFAULT_ACTION, str::trim), &BUILT_INS)
        .map_err(|error| error.at(block.origin_of("action")))
}

fn variable_names(host: &dyn Host, block: &Map) -> Result<(Text, Text)> {
    let text = |key| context_text(host, block, key);
    let (Some(user), Some(password)) = (text("UserNameVariable")?, text("PasswordVariable")?)
    else {
        return Err(invalid_context(
            "[Actions/Credential/Environment] 'UserNameVariable' and 'PasswordVariable' are both required in the Credential context.",
        ));
    };
    Ok((user, password))
}

fn from_environment(host: &dyn Host, block: &Map) -> Result<Secret> {
    let (user, password) = variable_names(host, block)?;
    let read = |name: &str| host.environment_variable(name).filter(|value| !value.is_empty());
    let unset = match (read(&user), read(&password)) {
        (Some(user), Some(password)) => return Ok(Secret::credential(user, password)),
        (None, Some(_)) => format!("'{user}'"),
        (Some(_), None) => format!("'{password}'"),
        (None, None) => "both".to_owned(),
    };
    let message = format!(
        "[Actions/Credential/Environment] Environment variable(s) '{user}'/'{password}' are not set."
    );
    Err(Diagnostic::error("CredentialNotSet", message)
        .category(Category::ObjectNotFound)
        .help(format!("Set {unset} in the environment of the step that runs the configuration.")))
}

fn account(host: &dyn Host, block: &Map) -> Result<(Text, Text)> {
    // An account such as `CORP\svc$` has no password, which the block must still say.
    let password = context_value(host, block, "Password")?
        .or_else(|| block.contains_key("Password").then(|| "".into()));
    let (Some(user), Some(password)) = (context_text(host, block, "UserName")?, password) else {
        return Err(invalid_context(
            "[Actions/Credential/Static] 'UserName' and 'Password' are both required in the Credential context.",
        ));
    };
    Ok((user, password))
}

fn from_block(host: &dyn Host, block: &Map) -> Result<Secret> {
    let (user, password) = account(host, block)?;
    if matches!(block.get("Password"), Some(Value::Secret(_))) {
        return Ok(Secret::credential(user, password));
    }
    host.warn(
        "[Actions/Credential/Static] Using a statically-configured credential. Prefer the 'Environment' or 'SecretManagement' Credential actions in production.",
    );
    Ok(Secret::credential(user, password))
}

fn from_script(host: &dyn Host, script: &ActionScript, block: &Map) -> Result<Secret> {
    match returned(script.call(host, block.clone())?) {
        Value::Secret(secret) => Ok(secret),
        other => Err(invalid_result(format!(
            "The Credential action '{}' returned {}, not a PSCredential or SecureString.",
            stem(&script.path),
            describe(&other)
        ))),
    }
}
