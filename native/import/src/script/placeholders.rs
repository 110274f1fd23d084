//! Credentials that stand in for encrypted ones, since a composite wants a real `[pscredential]`.

use pipeline_model::{Diagnostic, Map, Result, Secret, Shape, Text, Value, caseless, map};
use pipeline_secrets::{CredentialPart, Sealed, is_encrypted, is_protected_data, protected_data};

/// The user name and the password of a credential for which a script would have prompted.
pub(super) const UNANSWERED: &str = "UnansweredGetCredential";

/// How the made-up names and passwords begin.
const MARK: &str = "ClosedCredential";

/// The `[ENC=…]` values of one node, in the order in which they were met.
#[derive(Default)]
pub(super) struct Placeholders(Vec<(Text, Sealed)>);

impl Placeholders {
    /// `value` as a composite expects it: with hashtables, and credentials for `[ENC=…]`.
    pub(super) fn put_into(&mut self, value: &Value) -> Value {
        match value {
            Value::String(text) => self.stand_in(text).map_or_else(|| value.clone(), Value::from),
            Value::List(items) => items.iter().map(|item| self.put_into(item)).collect(),
            Value::Map(map) => {
                map.map_values(|it| self.put_into(&it.value)).with_shape(Shape::Hashtable).into()
            }
            other => other.clone(),
        }
    }

    /// What `secret` stands for, or else itself.
    pub(super) fn restore_secret(&self, secret: &Secret) -> Result<Value> {
        let is_whole = |&number: &usize| {
            let user_name = self.0[number]
                .1
                .holds_type("PSCredential")
                .then(|| mark(number, CredentialPart::UserName));
            secret.user_name() == user_name.as_deref()
                && secret.expose() == mark(number, CredentialPart::Password)
        };
        if let Some(number) = (0..self.0.len()).find(is_whole) {
            return Ok(self.0[number].0.clone().into());
        }
        let user_name = secret.user_name().map(|it| self.restore_text(it)).transpose()?;
        let password = self.restore_text(secret.expose())?;
        Ok(if is_encrypted(&password) || user_name.as_deref().is_some_and(is_encrypted) {
            written_out(&Secret::new(user_name, password, None))
        } else {
            Secret::new(user_name, password, None).into()
        })
    }

    /// `text` with each made-up name or password replaced by what a run opens to the real one.
    pub(super) fn restore_text(&self, text: &str) -> Result<Text> {
        if text.contains("[ENC=") && !is_protected_data(text) {
            return Err(computed("It is put within a longer text, where no run opens it."));
        }
        let mut restored = text.to_owned();
        for (number, (_, sealed)) in self.0.iter().enumerate().filter(|_| text.contains(MARK)) {
            for part in CredentialPart::ALL {
                restored = restored.replace(&mark(number, part), &part.spell(sealed));
            }
        }
        if caseless::contains(&restored, MARK) {
            return Err(computed(
                "A composite may pass on its user name and its password, but not change them.",
            ));
        }
        Ok(restored.into())
    }

    fn stand_in(&mut self, text: &Text) -> Option<Secret> {
        let sealed = protected_data(text)?;
        let is_credential = sealed.holds_type("PSCredential");
        if !is_credential && !sealed.holds_type("SecureString") {
            return None;
        }
        let number = self.0.iter().position(|(known, _)| known == text).unwrap_or_else(|| {
            self.0.push((text.clone(), sealed));
            self.0.len() - 1
        });
        let user_name = is_credential.then(|| mark(number, CredentialPart::UserName).into());
        Some(Secret::new(user_name, mark(number, CredentialPart::Password).into(), None))
    }
}

/// `{ UserName: …, Password: … }` as a credential. Its password may be encrypted.
pub(super) fn credential_of(parts: &Map) -> Option<Secret> {
    let part = |key| parts.get(key).and_then(Value::written_text);
    Some(Secret::credential(part("UserName")?, part("Password")?)).filter(|_| parts.len() == 2)
}

/// `secret` as a document writes one.
pub(super) fn written_out(secret: &Secret) -> Value {
    match secret.user_name() {
        Some(user_name) => map! { "UserName" => user_name, "Password" => secret.expose() }.into(),
        None => secret.expose().into(),
    }
}

/// The user name has two halves, so that code which splits it gets both.
fn mark(number: usize, part: CredentialPart) -> String {
    match part {
        CredentialPart::UserName => {
            format!(
                "{}\\{}",
                mark(number, CredentialPart::Domain),
                mark(number, CredentialPart::Account)
            )
        }
        part => format!("{MARK}{number}{part:?}"),
    }
}

fn computed(help: &str) -> Diagnostic {
    Diagnostic::error(
        "SecretOutOfPlace",
        "It is computed from an encrypted value, which only a run opens.",
    )
    .help(help)
}
