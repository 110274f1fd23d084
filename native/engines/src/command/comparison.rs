//! Comparing states by `dsc`'s rules. The JSON parser has bounded their depth.

use serde_json::Value as Json;

use crate::v3::SECURE_WRAPPERS;

const EXIST: &str = "_exist";

/// References can go in a circle.
const MOST_REFERENCES: usize = 100;

/// The keys of `expected` that `actual` lacks or has another value for.
pub(super) fn differing(expected: &Json, actual: &Json) -> Vec<String> {
    differing_under(&Json::Null, expected, actual)
}

/// As [`differing`], but a key that `schema` calls `writeOnly` is passed over, and one that `actual`
/// lacks has its `default`. `dsc` compares so only for a resource that has no test of its own.
pub(super) fn differing_under(schema: &Json, expected: &Json, actual: &Json) -> Vec<String> {
    const TRUE: &Json = &Json::Bool(true);
    let Some(expected) = expected.as_object() else { return Vec::new() };
    let implied = (!expected.contains_key(EXIST)).then_some((EXIST, TRUE));
    let agrees = |key: &str, wanted: &Json| {
        let found = match actual.get(key) {
            None | Some(Json::Null) if key == EXIST && actual.is_object() => Some(TRUE),
            found => found,
        };
        match (wanted, found) {
            _ if is_secure(wanted) || schemas_of(schema, key).any(|it| it["writeOnly"] == true) => {
                true
            }
            (Json::Object(_), _) => {
                let inner = schemas_of(schema, key).last().unwrap_or(&Json::Null);
                differing_under(inner, wanted, found.unwrap_or(&Json::Null)).is_empty()
            }
            _ if key == "$schema" => true,
            (Json::Array(wanted), Some(Json::Array(found))) => same_items(wanted, found),
            (_, None) => {
                actual.is_object() && schema["properties"][key].get("default") == Some(wanted)
            }
            (_, Some(found)) => wanted == found,
        }
    };
    let pairs = expected.iter().map(|(key, wanted)| (key.as_str(), wanted)).chain(implied);
    pairs.filter(|(key, wanted)| !agrees(key, wanted)).map(|(key, _)| key.to_owned()).collect()
}

/// The schema of the property `key`, then each that its `$ref` leads to within `schema`.
fn schemas_of<'a>(schema: &'a Json, key: &str) -> impl Iterator<Item = &'a Json> {
    let referred = |from: &&Json| schema.pointer(from["$ref"].as_str()?.strip_prefix('#')?);
    std::iter::successors(schema["properties"].get(key), referred).take(MOST_REFERENCES)
}

fn same_items(wanted: &[Json], found: &[Json]) -> bool {
    let same = |wanted: &Json, found: &Json| match (wanted, found) {
        (Json::Object(_), Json::Object(_)) => differing(wanted, found).is_empty(),
        (Json::Array(wanted), Json::Array(found)) => same_items(found, wanted),
        (Json::Number(wanted), Json::Number(found)) if wanted.is_f64() && found.is_f64() => {
            wanted.as_f64().zip(found.as_f64()).is_some_and(|(a, b)| (a - b).abs() < 0.1)
        }
        _ => wanted == found,
    };
    wanted.len() == found.len()
        && wanted.iter().all(|item| found.iter().any(|other| same(item, other)))
}

/// `state` with each secure wrapper replaced by `dsc`'s placeholder.
pub(super) fn masked(state: &Json) -> Json {
    match state {
        _ if is_secure(state) => "<secureValue>".into(),
        Json::Array(items) => items.iter().map(masked).collect(),
        Json::Object(members) => members.iter().map(|(key, value)| (key, masked(value))).collect(),
        plain => plain.clone(),
    }
}

fn is_secure(value: &Json) -> bool {
    value.as_object().is_some_and(|members| {
        members.len() == 1 && SECURE_WRAPPERS.iter().any(|key| members.contains_key(*key))
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn states_compare_as_in_dsc() {
        for (expected, actual, names) in [
            (json!({"a": 1}), json!({"a": 1, "b": 2}), ""),
            (json!({"a": null}), json!({}), "a"),
            (json!({"a": 1, "b": "x"}), json!({"a": 1.0, "b": "X"}), "a,b"),
            (json!({"a": 1}), json!({"_exist": false}), "a,_exist"),
            (json!({"_exist": true, "$schema": "x"}), json!({"_exist": null}), ""),
            (json!({"a": [1, 1], "b": [0.55]}), json!({"a": [2, 1], "b": [0.5]}), ""),
            (json!({"a": [1]}), json!({"a": [1, 2]}), "a"),
            (json!({"a": {"b": 1}, "c": {}}), json!({"a": {"b": 1, "d": 2}}), "c"),
            (json!({"a": {"secureString": "x"}}), json!({}), ""),
        ] {
            assert_eq!(differing(&expected, &actual).join(","), names, "{expected} {actual}");
        }
    }

    #[test]
    fn a_schema_hides_what_is_write_only_and_supplies_defaults() {
        let schema = json!({
            "properties": {
                "password": { "writeOnly": true },
                "action": { "$ref": "#/$defs/action" },
                "circle": { "$ref": "#/properties/circle" },
                "port": { "default": 80 },
                "tls": { "$ref": "#/$defs/tls" },
            },
            "$defs": {
                "action": { "writeOnly": true },
                "tls": { "properties": { "key": { "writeOnly": true }, "on": { "default": true } } },
            },
        });
        for (expected, actual, names) in [
            (
                json!({"password": "a", "action": "b", "circle": 1}),
                json!({"password": "c"}),
                "circle",
            ),
            (json!({"port": 80}), json!({}), ""),
            (json!({"port": 443}), json!({}), "port"),
            (json!({"port": 80}), json!({"port": 443}), "port"),
            (json!({"port": 80}), json!({"port": null}), "port"),
            (json!({"tls": {"key": "k", "on": true}}), json!({"tls": {}}), ""),
            (json!({"tls": {"on": true}}), json!({}), "tls"),
        ] {
            let found = differing_under(&schema, &expected, &actual);
            assert_eq!(found.join(","), names, "{expected} {actual}");
        }
    }
}
