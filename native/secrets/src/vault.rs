//! Opening the secrets of a run.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::path::PathBuf;

use pipeline_model::host::Script;
use pipeline_model::redaction::SHORTEST_SECRET;
use pipeline_model::{Diagnostic, Host, Map, Origin, Result, Secret, Text, Value, caseless, map};

use crate::environment::from_environment;
use crate::keys::Keys;
use crate::sealed::{self, Form, Sealed, unopened};

/// It reads no key until a value needs one, and opens each value once. Whatever it opens, the run
/// keeps secret from then on.
pub struct Vault {
    key_paths: Vec<PathBuf>,
    /// The parameters of Datum.ProtectedData's action.
    protected_data: Map,
    keys: OnceCell<Result<Keys>>,
    opened: RefCell<HashMap<String, Value>>,
}

impl Vault {
    pub fn new(key_paths: Vec<PathBuf>, protected_data: Map) -> Self {
        Self { key_paths, protected_data, keys: OnceCell::new(), opened: RefCell::default() }
    }

    /// Text; or, from Datum.ProtectedData, whatever was encrypted.
    pub fn open(&self, host: &dyn Host, sealed: &Sealed, origin: Option<&Origin>) -> Result<Value> {
        if sealed.form == Form::Environment {
            let secret = from_environment(host, &sealed.content);
            return secret.map(Value::String).map_err(|error| error.at(origin));
        }
        let whole = self.open_whole(host, sealed, origin)?;
        let Form::PartOf(part) = sealed.form else { return Ok(whole) };
        let found = if let Value::Secret(secret) = &whole { part.of(secret) } else { None };
        found.map(Value::String).ok_or_else(|| {
            let why = format!("has no {part:?}, which a composite reads from it.");
            unopened("SecretPartMissing", origin, &why)
        })
    }

    fn open_whole(
        &self,
        host: &dyn Host,
        sealed: &Sealed,
        origin: Option<&Origin>,
    ) -> Result<Value> {
        if let Some(known) = self.opened.borrow().get(&sealed.content) {
            return Ok(known.clone());
        }
        let secret = if sealed.form == Form::Age {
            let keys = self.keys.get_or_init(|| Keys::load(host, &self.key_paths)).as_ref();
            let unusable = |error: &Diagnostic| {
                let mut wider = unopened(error.code, origin, &format!("cannot be opened. {error}"));
                wider.help.clone_from(&error.help);
                wider
            };
            keys.map_err(unusable)?.open(sealed, origin)?.into()
        } else {
            self.unprotect(host, sealed, origin)?
        };
        keep(host, &secret, origin);
        self.opened.borrow_mut().insert(sealed.content.clone(), secret.clone());
        Ok(secret)
    }

    /// `value`, which nothing expands, with each secret in place of what stands for it.
    pub fn reveal(&self, host: &dyn Host, value: &Value, origin: Option<&Origin>) -> Result<Value> {
        self.replace(host, value, origin, |_| true)
    }

    /// `expanded` with its encrypted values opened. That comes after the expansion, which would
    /// take a secret's dollar signs for variables.
    pub fn decrypt(&self, host: &dyn Host, expanded: &Map) -> Result<Map> {
        expanded.try_map_values(|entry| {
            self.replace(host, &entry.value, entry.origin.as_ref(), Sealed::is_encrypted)
        })
    }

    /// [`reveal`](Self::reveal) for an action's block. A `Static` credential gets its password as
    /// a secure string, by which it knows that the repository does not hold it in the clear.
    pub fn reveal_block(&self, host: &dyn Host, block: &Map) -> Result<Map> {
        let action = block.get("action").and_then(Value::as_str).unwrap_or_default();
        block.try_map_values(|entry| match &entry.value {
            Value::Map(inner) => self.reveal_block(host, inner).map(Value::Map),
            value if !sealed::uses_secret(value) => Ok(value.clone()),
            value => Ok(match self.reveal(host, value, entry.origin.as_ref())? {
                Value::String(password)
                    if caseless::eq(action.trim(), "Static")
                        && caseless::eq(&entry.key, "Password") =>
                {
                    Secret::secure_string(password).into()
                }
                revealed => revealed,
            }),
        })
    }

    fn replace(
        &self,
        host: &dyn Host,
        value: &Value,
        origin: Option<&Origin>,
        selects: fn(&Sealed) -> bool,
    ) -> Result<Value> {
        match value {
            Value::String(text) => self.replace_in_text(host, text, origin, selects),
            Value::List(items) => {
                items.iter().map(|item| self.replace(host, item, origin, selects)).collect()
            }
            Value::Map(map) => map
                .try_map_values(|entry| {
                    self.replace(host, &entry.value, entry.origin.as_ref().or(origin), selects)
                })
                .map(Value::Map),
            other => Ok(other.clone()),
        }
    }

    fn replace_in_text(
        &self,
        host: &dyn Host,
        text: &Text,
        origin: Option<&Origin>,
        selects: fn(&Sealed) -> bool,
    ) -> Result<Value> {
        let (mut revealed, mut copied) = (String::new(), 0);
        for sealed in sealed::find(text).into_iter().filter(selects) {
            let secret = self.open(host, &sealed, origin)?;
            if sealed.form == Form::ProtectedData {
                return Ok(secret);
            }
            revealed
                .extend([&text[copied..sealed.place.start], secret.as_str().unwrap_or_default()]);
            copied = sealed.place.end;
        }
        Ok(if copied == 0 { text.clone().into() } else { (revealed + &text[copied..]).into() })
    }

    fn unprotect(
        &self,
        host: &dyn Host,
        sealed: &Sealed,
        origin: Option<&Origin>,
    ) -> Result<Value> {
        sealed.check(origin)?;
        if self.protected_data.is_empty() {
            let why = "cannot be opened: Datum.ProtectedData has no certificate or password.";
            return Err(unopened("SecretKeyMissing", origin, why).help(
                "Give the handler CommandOptions in Datum.yml, or set ProtectedData in the runner's settings.",
            ));
        }
        let options = self.protected_data.try_map_values(|entry| -> Result<Value> {
            if entry.value.as_str().is_some_and(|text| text.trim().starts_with("[ENC=")) {
                let why = "is the password of Datum.ProtectedData, and cannot open itself.";
                return Err(unopened("SecretKeyInvalid", entry.origin.as_ref(), why));
            }
            let option = self.reveal(host, &entry.value, entry.origin.as_ref())?;
            if caseless::eq(&entry.key, "PlainTextPassword") {
                host.keep_secret(&option.scalar_text().unwrap_or_default());
            }
            Ok(option)
        })?;
        let arguments =
            map! { "Text" => format!("[ENC={}]", sealed.content), "Options" => options };
        let needs_windows = !cfg!(windows) && self.protected_data.contains_key("Certificate");
        let failed = |why: &str| {
            if needs_windows {
                let why = format!(
                    "cannot be opened: ProtectedData supports a certificate only on Windows, whose certificate store and key types it needs. It said: {why}"
                );
                return unopened("SecretKeyUnsupported", origin, &why).help(
                    "Run on Windows, or encrypt the secret anew with Protect-DscRunnerSecret.",
                );
            }
            unopened(
                "SecretKeyWrong",
                origin,
                &format!("cannot be opened by Datum.ProtectedData: {why}"),
            )
        };
        match host.call(Script::Private("Unprotect-DatumValue"), &arguments).map(Value::from_output)
        {
            Ok(Value::Null) => Err(failed("it returned nothing.")),
            Ok(secret) => Ok(secret),
            Err(error) if error.is_cancellation() => Err(error),
            Err(error) => Err(failed(&error.message)),
        }
    }
}

fn keep(host: &dyn Host, secret: &Value, origin: Option<&Origin>) {
    host.keep_secrets_in(secret);
    let Some(text) = secret.as_str() else { return };
    let is_new = !host.secrets().knows(text);
    host.keep_secret(text);
    if is_new && text.chars().count() < SHORTEST_SECRET {
        host.warn(
            &unopened("SecretTooShort", origin, "is too short to be kept out of logs.").message,
        );
    }
}
