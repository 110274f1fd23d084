//! Values as dsc sees them, and the secrets among them.

use pipeline_model::redaction::SHORTEST_SECRET;
use pipeline_model::{Entry, Host, Map, Number, Secret, Value, caseless, map};
use serde_yaml::Value as Yaml;

/// `document` with the types that dsc's own YAML reader gives: `0644` is a text, and `0x1F` a number.
pub(super) fn as_dsc_types(document: &Map, text: &str) -> Map {
    let theirs = serde_yaml::from_str(text).unwrap_or_default();
    document.map_values(|entry| retyped_entry(entry, &theirs))
}

fn retyped_entry(entry: &Entry, parent: &Yaml) -> Value {
    retyped(&entry.value, &parent[&*entry.key])
}

fn retyped(value: &Value, theirs: &Yaml) -> Value {
    match (value, theirs) {
        (Value::Number(number), Yaml::String(_)) => number.spelling().into(),
        (Value::String(_), Yaml::Number(number)) => {
            number.as_i64().map_or_else(|| value.clone(), |it| Number::narrowest(it).into())
        }
        (Value::List(items), _) => {
            items.iter().zip(0_usize..).map(|(it, at)| retyped(it, &theirs[at])).collect()
        }
        (Value::Map(map), _) => map.map_values(|entry| retyped_entry(entry, theirs)).into(),
        _ => value.clone(),
    }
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
