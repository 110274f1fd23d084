//! Comparing states by `dsc`'s rules. The JSON parser has bounded their depth.

use serde_json::Value as Json;

use crate::v3::SECURE_WRAPPERS;

const EXIST: &str = "_exist";

/// The keys of `expected` that `actual` lacks or has another value for.
pub(super) fn differing(expected: &Json, actual: &Json) -> Vec<String> {
    const TRUE: &Json = &Json::Bool(true);
    let Some(expected) = expected.as_object() else { return Vec::new() };
    let implied = (!expected.contains_key(EXIST)).then_some((EXIST, TRUE));
    let agrees = |key: &str, wanted: &Json| {
        let found = match actual.get(key) {
            None | Some(Json::Null) if key == EXIST && actual.is_object() => Some(TRUE),
            found => found,
        };
        match (wanted, found) {
            _ if is_secure(wanted) => true,
            (Json::Object(_), _) => differing(wanted, found.unwrap_or(&Json::Null)).is_empty(),
            _ if key == "$schema" => true,
            (Json::Array(wanted), Some(Json::Array(found))) => same_items(wanted, found),
            _ => Some(wanted) == found,
        }
    };
    let pairs = expected.iter().map(|(key, wanted)| (key.as_str(), wanted)).chain(implied);
    pairs.filter(|(key, wanted)| !agrees(key, wanted)).map(|(key, _)| key.to_owned()).collect()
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
}
