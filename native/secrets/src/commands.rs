//! `Protect-DscRunnerSecret` and `Update-DscRunnerSecret`.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use pipeline_model::{
    Arguments, Category, Diagnostic, Host, Map, Origin, Result, Text, Value, document,
};

use crate::environment::refuse_short;
use crate::keys::{self, KEY_VARIABLE, Keys, is_private_key};
use crate::recipients::Recipients;
use crate::repository::{DEFINITION, repository_of};
use crate::rotation;

/// Reads the `PipelineRunnerSettings` of the repository in a folder.
pub type ReadSettings = fn(&Path) -> Result<Map>;

/// Lists the folders in which the repository in a folder has its data.
pub type ListStores = fn(&Path) -> Result<Vec<PathBuf>>;

pub fn protect(host: &dyn Host, arguments: &Arguments, settings: ReadSettings) -> Result<()> {
    let recipients = if let Some(given) = given_recipients(host, arguments)? {
        given
    } else {
        let start = host.resolve_path(arguments.text("Path").unwrap_or("."))?;
        listed_recipients(repository_of(&start)?.as_deref(), settings)?
    };
    let items = arguments.get("InputObject").map_or(&[][..], Value::items);
    if items.is_empty() {
        return Err(unusable("There is no secret to encrypt."));
    }
    let seal = |item: &Value| {
        let secret = match item {
            Value::Secret(secret) if secret.user_name().is_none() => secret.expose().into(),
            Value::String(text) => text.clone(),
            // PowerShell has already made 12345 of `012345`, and 10240 of `10kb`.
            Value::Number(_) => return Err(unusable("A secret is text. Put this one in quotes.")),
            other => {
                let kind = other.type_name();
                return Err(unusable(&format!(
                    "A secret is text or a secure string, not a {kind}."
                )));
            }
        };
        refuse_short(&secret, "The secret")?;
        recipients.seal(&secret)
    };
    for sealed in items.iter().map(seal).collect::<Result<Vec<_>>>()? {
        host.output(sealed);
    }
    Ok(())
}

pub fn update(
    host: &dyn Host,
    arguments: &Arguments,
    settings: ReadSettings,
    stores: ListStores,
) -> Result<()> {
    let root = arguments.required_path(host, "Path")?;
    let keys = Keys::load(host, &key_paths(host, arguments)?)?;
    let is_preview = arguments.is_preview()?;
    let (given, own_repository) =
        (given_recipients(host, arguments)?.map(Rc::new), repository_of(&root)?);
    let recipients_of = |repository: Option<&Path>| match (&given, repository) {
        (Some(_), Some(inner)) if repository != own_repository.as_deref() => Err(overridden(inner)),
        (Some(given), _) => Ok(given.clone()),
        (None, _) => listed_recipients(repository, settings).map(Rc::new),
    };
    let changed = rotation::rotate(host, &root, &keys, &recipients_of, stores, is_preview)?;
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

/// `-SecretKeyPath`. The keys are secrets from here on, whether or not a value needs them.
pub fn key_paths(host: &dyn Host, arguments: &Arguments) -> Result<Vec<PathBuf>> {
    let written = arguments.texts("SecretKeyPath").into_iter().filter(|it| !it.trim().is_empty());
    let resolve = |path: Text| {
        refuse_key_as_path(&path)?;
        let path = host.resolve_path(&path)?;
        // A file that cannot be read is an error only for a value that needs it.
        keys::keep_secret(host, &document::read_text(&path).unwrap_or_default());
        Ok(path)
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

/// `-Recipient`.
fn given_recipients(host: &dyn Host, arguments: &Arguments) -> Result<Option<Recipients>> {
    let mut texts = Vec::new();
    for given in arguments.texts("Recipient") {
        let file = host.resolve_path(&given).ok().filter(|path| path.is_file());
        texts.push(file.map_or_else(|| Ok(given.to_string()), |path| document::read_text(&path))?);
    }
    arguments.get("Recipient").map(|_| Recipients::parse(&texts)).transpose()
}

fn listed_recipients(repository: Option<&Path>, settings: ReadSettings) -> Result<Recipients> {
    let settings = repository.map(settings).transpose()?.unwrap_or_default();
    let listed = settings.get("SecretRecipients").map_or(&[][..], Value::items);
    // An item that is no text must fail, not leave its owner out.
    let texts: Vec<_> =
        listed.iter().map(|it| it.as_str().unwrap_or(it.type_name()).to_owned()).collect();
    let definition = repository.map(|folder| Origin::whole_file(folder.join(DEFINITION)));
    Recipients::parse(&texts)
        .map_err(|error| error.at(settings.origin_of("SecretRecipients").or(definition.as_ref())))
}

fn overridden(repository: &Path) -> Diagnostic {
    let message = format!(
        "'{}' has a {DEFINITION} of its own, which -Recipient would overrule. Nothing was changed.",
        repository.display()
    );
    Diagnostic::error("SeveralRepositories", message)
        .category(Category::InvalidArgument)
        .help(
            "Leave -Recipient out, so that each SecretRecipients decides, or name one repository.",
        )
        .at(Some(&Origin::whole_file(repository.join(DEFINITION))))
}

fn unusable(message: &str) -> Diagnostic {
    Diagnostic::error("InvalidSecret", message)
        .category(Category::InvalidArgument)
        .help("Pipe text or a secure string. Of a credential, pipe its Password.")
}
