//! `Protect-DscRunnerSecret` and `Update-DscRunnerSecret`.

use std::path::{Path, PathBuf};

use pipeline_model::{Arguments, Category, Diagnostic, Host, Map, Result, Text, Value, document};

use crate::environment::refuse_short;
use crate::keys::{KEY_VARIABLE, Keys, is_private_key};
use crate::recipients::Recipients;
use crate::rotation;

/// Reads the `PipelineRunnerSettings` of the repository in a folder.
pub type ReadSettings = fn(&Path) -> Result<Map>;

pub fn protect(host: &dyn Host, arguments: &Arguments, settings: ReadSettings) -> Result<()> {
    let recipients = recipients(host, arguments, settings)?;
    let items = arguments.get("InputObject").map_or(&[][..], Value::items);
    if items.is_empty() {
        return Err(unusable("There is no secret to encrypt."));
    }
    let seal = |item: &Value| {
        let secret = match item {
            Value::Secret(secret) if secret.user_name().is_none() => secret.expose().into(),
            other => other.scalar_text().ok_or_else(|| {
                unusable(&format!(
                    "A secret is text or a secure string, not a {}.",
                    other.type_name()
                ))
            })?,
        };
        refuse_short(&secret, "The secret")?;
        recipients.seal(&secret)
    };
    for sealed in items.iter().map(seal).collect::<Result<Vec<_>>>()? {
        host.output(sealed);
    }
    Ok(())
}

pub fn update(host: &dyn Host, arguments: &Arguments, settings: ReadSettings) -> Result<()> {
    let root = arguments.required_path(host, "Path")?;
    let recipients = recipients(host, arguments, settings)?;
    let keys = Keys::load(host, &key_paths(host, arguments)?)?;
    let is_preview = arguments.is_preview()?;
    let changed = rotation::rotate(host, &root, &keys, &recipients, is_preview)?;
    if changed.is_empty() {
        host.warn(&format!("There is no AGE( ) value in '{}'.", root.display()));
    }
    for path in changed {
        if is_preview {
            host.info(&format!("What if: '{}' would be encrypted anew.", path.display()));
        } else {
            host.output(path.display().to_string());
        }
    }
    Ok(())
}

/// `-SecretKeyPath`.
pub fn key_paths(host: &dyn Host, arguments: &Arguments) -> Result<Vec<PathBuf>> {
    let written = arguments.texts("SecretKeyPath").into_iter().filter(|it| !it.trim().is_empty());
    let resolve = |path: Text| {
        refuse_key_as_path(&path)?;
        host.resolve_path(&path)
    };
    written.map(resolve).collect()
}

/// Whoever gives the key in place of its path must not see it in the error.
fn refuse_key_as_path(path: &str) -> Result<()> {
    if !is_private_key(path) {
        return Ok(());
    }
    Err(Diagnostic::error("SecretKeyInvalid", "-SecretKeyPath is a key, not the path of a file.")
        .category(Category::InvalidArgument)
        .help(format!("Put the key in {KEY_VARIABLE}.")))
}

/// `-Recipient`, or else the list in the nearest `Datum.yml` at or above `-Path`.
fn recipients(
    host: &dyn Host,
    arguments: &Arguments,
    settings: ReadSettings,
) -> Result<Recipients> {
    let mut texts = Vec::new();
    for given in arguments.texts("Recipient") {
        let file = host.resolve_path(&given).ok().filter(|path| path.is_file());
        texts.push(file.map_or_else(|| Ok(given.to_string()), |path| document::read_text(&path))?);
    }
    if arguments.get("Recipient").is_some() {
        return Recipients::parse(&texts);
    }
    let start = host.resolve_path(arguments.text("Path").unwrap_or("."))?;
    start.metadata().map_err(|error| document::unreadable(&start, &error))?;
    let root = start.ancestors().find(|folder| folder.join("Datum.yml").is_file());
    let settings = root.map(settings).transpose()?.unwrap_or_default();
    let listed = settings.get("SecretRecipients").map_or(&[][..], Value::items);
    // An item that is no text must fail, not leave its owner out.
    texts.extend(listed.iter().map(|it| it.as_str().unwrap_or(it.type_name()).to_owned()));
    Recipients::parse(&texts).map_err(|error| error.at(settings.origin_of("SecretRecipients")))
}

fn unusable(message: &str) -> Diagnostic {
    Diagnostic::error("InvalidSecret", message)
        .category(Category::InvalidArgument)
        .help("Pipe text or a secure string. Of a credential, pipe its Password.")
}
