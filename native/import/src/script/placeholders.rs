//! Credentials that stand in for encrypted ones, since a composite wants a real `[pscredential]`.

use pipeline_model::{Diagnostic, Map, Result, Secret, Shape, Text, Value, caseless, map};
use pipeline_secrets::{CredentialPart, Sealed, is_encrypted, is_protected_data, protected_data};

/// The user name and the password of a credential for which a script would have prompted.
pub(super) const UNANSWERED: &str = "UnansweredGetCredential";

/// How the made-up names and passwords begin.
const MARK: &str = "ClosedCredential";

/// The `[ENC=…]` values of one node, in the order in which they were met.
#[derive(Default)]
pub(super) struct Placeholders {
    closed: Vec<(Text, Sealed)>,
    /// What comes before each made-up password, and each encrypted text.
    prefix: &'static str,
}

impl Placeholders {
    /// Others than the default ones. A composite that only passes them on gives the same with either.
    pub(super) fn unlike_the_default() -> Self {
        // Any way of escaping a text changes one of these characters.
        Self { prefix: "Other'\"<&% ClosedCredential", ..Self::default() }
    }

    /// `value` as a composite expects it: with hashtables, and credentials for `[ENC=…]`.
    pub(super) fn put_into(&mut self, value: &Value) -> Value {
        match value {
            Value::String(text) if is_encrypted(text) => self
                .stand_in(text)
                .map_or_else(|| format!("{}{text}", self.prefix).into(), Value::from),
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
            let user_name = self.closed[number]
                .1
                .holds_type("PSCredential")
                .then(|| self.mark(number, CredentialPart::UserName));
            secret.user_name() == user_name.as_deref()
                && secret.expose() == self.mark(number, CredentialPart::Password)
        };
        if let Some(number) = (0..self.closed.len()).find(is_whole) {
            return Ok(self.closed[number].0.clone().into());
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
        let mut restored = text.to_owned();
        for (number, (_, sealed)) in self.closed.iter().enumerate().filter(|_| text.contains(MARK))
        {
            for part in CredentialPart::ALL {
                restored = restored.replace(&self.mark(number, part), &part.spell(sealed));
            }
        }
        if !self.prefix.is_empty() {
            restored = restored.replace(self.prefix, "");
        }
        // A run opens such a value only where it stands alone.
        let is_within_text = restored.contains("[ENC=") && !is_protected_data(&restored);
        if is_within_text || caseless::contains(&restored, MARK) {
            return Err(computed());
        }
        Ok(restored.into())
    }

    /// The user name has two halves, so that code which splits it gets both.
    fn mark(&self, number: usize, part: CredentialPart) -> String {
        let half = |part| self.mark(number, part);
        match part {
            CredentialPart::UserName => {
                format!("{}\\{}", half(CredentialPart::Domain), half(CredentialPart::Account))
            }
            CredentialPart::Password => format!("{}{MARK}{number}Password", self.prefix),
            // Composites make names of these, and no user's name has those characters.
            half => format!("{MARK}{}{half:?}", number + self.prefix.len() * 1000),
        }
    }

    fn stand_in(&mut self, text: &Text) -> Option<Secret> {
        let sealed = protected_data(text)?;
        let is_credential = sealed.holds_type("PSCredential");
        if !is_credential && !sealed.holds_type("SecureString") {
            return None;
        }
        let number = self.closed.iter().position(|(known, _)| known == text).unwrap_or_else(|| {
            self.closed.push((text.clone(), sealed));
            self.closed.len() - 1
        });
        let user_name = is_credential.then(|| self.mark(number, CredentialPart::UserName).into());
        Some(Secret::new(user_name, self.mark(number, CredentialPart::Password).into(), None))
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

pub(super) fn computed() -> Diagnostic {
    Diagnostic::error(
        "SecretOutOfPlace",
        "The composite computes with an encrypted value, which only a run opens.",
    )
    .help(
        "It may pass the value on, or a credential's user name and password, but not change or compare them.",
    )
}
