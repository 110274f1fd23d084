//! A resource's properties as JSON.

use pipeline_model::redaction::{REDACTED, Redactor, is_sensitive_name, sensitive_words};
use pipeline_model::{Diagnostic, Host, Map, Result, Value, map};

/// Well below any system's limit on a command line.
const LONGEST_ARGUMENT: usize = 8 * 1024;

/// The keys with which DSC v3 marks a value as secret.
pub(crate) const SECURE_WRAPPERS: [&str; 2] = ["secureString", "secureObject"];

/// It has no `Debug`, because `json` holds secrets in the clear.
pub(crate) struct Payload {
    pub json: String,
    pub secrets: Redactor,
    /// Whether `json` may be shown in the process list.
    pub suits_command_line: bool,
    properties: Value,
}

impl Payload {
    pub(super) fn of(host: &dyn Host, properties: &Map) -> Result<Self> {
        let properties = properties.try_map_values(|entry| host.copy_as_data(&entry.value))?;
        let mut secrets = Redactor::default();
        secrets.learn_sensitive_in(&properties);
        let properties = Value::Map(properties);
        learn_secrets(&mut secrets, &properties, false);
        let json = to_json(&reveal(&properties))?;
        let suits_command_line = json.len() <= LONGEST_ARGUMENT
            && !holds_secret(&properties)
            && host.redact(&json) == json;
        Ok(Self { json, secrets, suits_command_line, properties })
    }

    /// The JSON for a log, built apart from the real one so that no spelling of a secret is missed.
    pub(crate) fn redacted_json(&self) -> String {
        to_json(&conceal(&self.properties)).unwrap_or_default()
    }
}

fn to_json(value: &Value) -> Result<String> {
    serde_json::to_string(value)
        .map_err(|error| Diagnostic::error("InvalidProperties", error.to_string()))
}

fn reveal(value: &Value) -> Value {
    match value {
        Value::Secret(secret) => match secret.user_name() {
            Some(user) => map! { "username" => user, "password" => secret.expose() }.into(),
            None => secret.expose().into(),
        },
        Value::List(items) => items.iter().map(reveal).collect(),
        Value::Map(map) => map.map_values(|entry| reveal(&entry.value)).into(),
        plain => plain.clone(),
    }
}

/// Leaves secrets as they are, since they serialise as a placeholder.
fn conceal(value: &Value) -> Value {
    match value {
        Value::List(items) => items.iter().map(conceal).collect(),
        Value::Map(map) => Value::Map(map.map_values(|entry| {
            let is_secret = is_sensitive_name(&entry.key) || is_wrapper(&entry.key);
            if is_secret { REDACTED.into() } else { conceal(&entry.value) }
        })),
        plain => plain.clone(),
    }
}

fn learn_secrets(secrets: &mut Redactor, value: &Value, is_wrapped: bool) {
    match value {
        Value::Secret(secret) => secrets.learn(secret.expose()),
        Value::String(text) if is_wrapped => secrets.learn(text),
        Value::List(items) => {
            items.iter().for_each(|item| learn_secrets(secrets, item, is_wrapped));
        }
        Value::Map(map) => map.entries().for_each(|entry| {
            learn_secrets(secrets, &entry.value, is_wrapped || is_wrapper(&entry.key));
        }),
        _ => {}
    }
}

/// `key` alone does not count: it names a registry key or an identifier far more often.
fn holds_secret(value: &Value) -> bool {
    let is_secret_name = |name: &str| is_wrapper(name) || sensitive_words(name).any(|w| w != "key");
    match value {
        Value::Secret(_) => true,
        Value::List(items) => items.iter().any(holds_secret),
        Value::Map(map) => map.entries().any(|e| is_secret_name(&e.key) || holds_secret(&e.value)),
        _ => false,
    }
}

fn is_wrapper(name: &str) -> bool {
    SECURE_WRAPPERS.contains(&name)
}

#[cfg(test)]
mod tests {
    use pipeline_model::Secret;
    use pipeline_model::host::FakeHost;

    use super::*;

    fn payload(properties: &Map) -> Payload {
        Payload::of(&FakeHost::new(), properties).unwrap()
    }

    #[test]
    fn secrets_are_plain_for_the_resource_and_hidden_in_the_log() {
        let logins = vec![Value::from(map! { "As" => Secret::credential("ada", "p\"w\\d") })];
        let payload = payload(&map! {
            "Logins" => logins, "Pin" => Secret::secure_string("1234"), "keyPath" => "HKLM", "Port" => 1,
        });
        assert_eq!(
            payload.json,
            r#"{"Logins":[{"As":{"username":"ada","password":"p\"w\\d"}}],"Pin":"1234","keyPath":"HKLM","Port":1}"#
        );
        assert_eq!(
            payload.redacted_json(),
            r#"{"Logins":[{"As":"[REDACTED]"}],"Pin":"[REDACTED]","keyPath":"[REDACTED]","Port":1}"#
        );
    }

    #[test]
    fn secrets_and_bulk_stay_off_the_command_line() {
        for (properties, suits) in [
            (map! {}, true),
            (map! { "keyPath" => "HKLM" }, true),
            (map! { "Db" => map! { "ApiToken" => "abc" } }, false),
            (map! { "SecretKey" => "abc" }, false),
            (map! { "Pin" => Secret::secure_string("1") }, false),
            (map! { "Pin" => map! { "secureString" => "1" } }, false),
            (map! { "Text" => "x".repeat(LONGEST_ARGUMENT) }, false),
        ] {
            assert_eq!(payload(&properties).suits_command_line, suits, "{properties:?}");
        }
    }
}
