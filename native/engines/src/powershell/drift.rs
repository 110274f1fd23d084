//! Naming the properties behind a failed Test, which itself only says yes or no.

use pipeline_model::{Host, Map, Result, Text, Value, caseless};

type SameText = fn(&str, &str) -> bool;

/// The properties of `desired` that `state`, a Get's result, reports with another value.
pub(crate) fn differing(host: &dyn Host, desired: &Map, state: &Value) -> Result<Vec<Text>> {
    let mut pairs = Vec::new();
    for entry in desired.entries() {
        if let [Some(actual)] = host.members_of(state, [&entry.key])? {
            pairs.push((&entry.key, host.copy_as_data(&entry.value)?, host.copy_as_data(&actual)?));
        }
    }
    let names = |same_text: SameText| -> Vec<Text> {
        let wrong = pairs.iter().filter(|(_, desired, actual)| !agrees(desired, actual, same_text));
        wrong.map(|(name, ..)| Text::clone(name)).collect()
    };
    // Most resources ignore case, so case is blamed only when nothing else explains the drift.
    let beyond_case = names(caseless::eq);
    Ok(if beyond_case.is_empty() { names(|left, right| left == right) } else { beyond_case })
}

fn agrees(desired: &Value, actual: &Value, same_text: SameText) -> bool {
    match (desired, actual) {
        // A resource does not give its secrets back.
        (Value::Secret(_), _) => true,
        (Value::Map(desired), Value::Map(actual)) => desired.entries().all(|entry| {
            agrees(&entry.value, actual.get(&entry.key).unwrap_or(&Value::Null), same_text)
        }),
        (Value::List(_), _) | (_, Value::List(_)) => {
            let (desired, actual) = (desired.items(), actual.items());
            let is_there = |item| actual.iter().any(|other| agrees(item, other, same_text));
            desired.len() == actual.len() && desired.iter().all(is_there)
        }
        (Value::Number(desired), Value::Number(actual)) => {
            desired.to_f64().total_cmp(&actual.to_f64()).is_eq()
        }
        _ => match (text(desired), text(actual)) {
            (Some(desired), Some(actual)) => same_text(&desired, &actual),
            _ => false,
        },
    }
}

/// A `[string]` property cannot tell null from empty.
fn text(value: &Value) -> Option<Text> {
    if value.is_null() { Some("".into()) } else { value.scalar_text() }
}

#[cfg(test)]
mod tests {
    use pipeline_model::host::FakeHost;
    use pipeline_model::{Secret, map};

    use super::*;

    fn names(desired: &Map, actual: Map) -> String {
        differing(&FakeHost::new(), desired, &actual.into()).unwrap().join(",")
    }

    #[test]
    fn only_real_differences_are_named() {
        let list = |items: [&str; 2]| items.into_iter().collect::<Value>();
        let desired = map! {
            "Ensure" => "present", "Tags" => list(["a", "b"]), "Note" => "", "Port" => 80,
            "Login" => Secret::secure_string("hunter2"), "Force" => true,
        };
        let actual = map! {
            "Ensure" => "Present", "Tags" => list(["b", "a"]), "Note" => Value::Null, "Port" => 81,
            "Login" => Value::Null,
        };
        assert_eq!(names(&desired, actual), "Port");
    }

    #[test]
    fn case_is_blamed_when_nothing_else_differs() {
        assert_eq!(names(&map! { "Content" => "Hi" }, map! { "Content" => "hi" }), "Content");
    }
}
