//! Values as dsc sees them, and the secrets among them.

use pipeline_model::redaction::SHORTEST_SECRET;
use pipeline_model::{Entry, Host, Map, Secret, Value, caseless, map};

/// `document` with each number like `0644` as the text that dsc takes it for.
pub(super) fn as_dsc_types(document: &Map) -> Map {
    document.map_values(|entry| retyped(&entry.value))
}

fn retyped(value: &Value) -> Value {
    match value {
        Value::Number(number) if has_leading_zero(&number.spelling()) => number.spelling().into(),
        Value::List(items) => items.iter().map(retyped).collect(),
        Value::Map(map) => as_dsc_types(map).into(),
        other => other.clone(),
    }
}

fn has_leading_zero(numeral: &str) -> bool {
    let rest = numeral.trim_start_matches(['+', '-']).strip_prefix('0');
    rest.is_some_and(|rest| !rest.is_empty() && rest.bytes().all(|byte| byte.is_ascii_digit()))
}

/// The value under `key`. Unlike our maps, dsc minds its case.
pub(super) fn exactly<'a>(map: &'a Map, key: &str) -> Option<&'a Value> {
    map.entry(key).filter(|entry| *entry.key == *key).map(|entry| &entry.value)
}

/// The text of a string, even a secure one. It must not reach a message.
pub(super) fn exposed_text(value: &Value) -> Option<&str> {
    match value {
        Value::Secret(secret) if secret.user_name().is_none() => Some(secret.expose()),
        other => other.as_str(),
    }
}

pub(super) fn whole_number(value: &Value) -> Option<i64> {
    match value {
        Value::Number(number) => number.as_i64(),
        _ => None,
    }
}

pub(super) fn secret(host: &dyn Host, text: &str) -> Value {
    host.keep_secret(text);
    Secret::secure_string(text).into()
}

/// `value` with each of its texts as a secret. A number keeps its type, and is only redacted.
pub(super) fn concealed(host: &dyn Host, value: &Value) -> Value {
    match value {
        Value::String(text) => secret(host, text),
        Value::Number(number) if number.spelling().len() >= SHORTEST_SECRET => {
            host.keep_secret(&number.spelling());
            value.clone()
        }
        Value::List(items) => items.iter().map(|item| concealed(host, item)).collect(),
        Value::Map(map) => Value::Map(map.map_values(|entry| {
            if is_user_name(map, entry) {
                entry.value.clone()
            } else {
                concealed(host, &entry.value)
            }
        })),
        other => other.clone(),
    }
}

/// The engines make a credential of such a mapping, and need its user's name as plain text.
fn is_user_name(map: &Map, entry: &Entry) -> bool {
    map.len() == 2 && map.contains_key("password") && caseless::eq(&entry.key, "username")
}

/// `value`, or the mapping by which dsc knows it if it is a credential.
pub(super) fn credential_as_mapping(value: &Value) -> Value {
    let Value::Secret(secret) = value else { return value.clone() };
    let Some(user) = secret.user_name() else { return value.clone() };
    map! { "username" => user, "password" => Secret::secure_string(secret.expose()) }.into()
}
