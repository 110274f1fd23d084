//! Explaining a failed Test, which itself only says yes or no, by what Get returns.

use pipeline_model::host::{Contents, Script};
use pipeline_model::{Host, Map, Result, Text, Value, caseless, map};

use crate::schema::{Property, Schema};

/// The resource's own account: the `Phrase` of each of its `Reasons`.
pub(super) fn reasons(host: &dyn Host, state: &Value) -> Result<Vec<Text>> {
    let [reasons] = host.members_of(state, ["Reasons"])?;
    let mut phrases = Vec::new();
    for reason in host.items_of(&reasons.unwrap_or_default())? {
        if let [Some(Value::String(phrase))] = host.members_of(&reason, ["Phrase"])?
            && !phrase.trim().is_empty()
        {
            phrases.push(phrase.trim().into());
        }
    }
    Ok(phrases)
}

/// The properties of `desired` that `state` reports with another value.
pub(super) fn differing(
    host: &dyn Host,
    schema: &Schema,
    desired: &Map,
    state: &Value,
) -> Result<Vec<Text>> {
    let names = |ignores_case| {
        let comparer = Comparer { host, schema, ignores_case };
        let mut names = Vec::new();
        for entry in desired.entries() {
            if let [Some(actual)] = host.members_of(state, [&entry.key])?
                && !comparer.agrees(named(&schema.properties, &entry.key), &entry.value, &actual)?
            {
                names.push(entry.key.clone());
            }
        }
        Ok(names)
    };
    // Most resources ignore case, so case is blamed only when nothing else explains the drift.
    match names(true) {
        Ok(beyond_case) if beyond_case.is_empty() => names(false),
        other => other,
    }
}

/// Walks the desired value, and so opens no more of the actual one than it must.
struct Comparer<'a> {
    host: &'a dyn Host,
    schema: &'a Schema,
    ignores_case: bool,
}

impl Comparer<'_> {
    fn agrees(&self, property: Option<&Property>, desired: &Value, actual: &Value) -> Result<bool> {
        // A set of flags may be written as a list, but is one value.
        if property.is_some_and(|property| property.is_enum && !property.is_array) {
            return self.item_agrees(property, desired, actual);
        }
        let actual = match desired {
            Value::Map(_) if property.is_some_and(Property::holds_pairs) => {
                vec![self.as_dictionary(actual)?]
            }
            _ => self.host.items_of(actual)?,
        };
        if desired.as_list().is_none() && actual.len() <= 1 {
            return self.item_agrees(property, desired, actual.first().unwrap_or(&Value::Null));
        }
        let desired = self.host.items_of(desired)?;
        if desired.len() != actual.len() {
            return Ok(false);
        }
        'items: for item in &desired {
            for other in &actual {
                if self.item_agrees(property, item, other)? {
                    continue 'items;
                }
            }
            return Ok(false);
        }
        Ok(true)
    }

    fn item_agrees(
        &self,
        property: Option<&Property>,
        desired: &Value,
        actual: &Value,
    ) -> Result<bool> {
        let is_enum = property.is_some_and(|property| property.is_enum);
        match desired {
            // A resource does not give its secrets back.
            Value::Secret(_) => Ok(true),
            Value::Map(desired) => {
                let members = property.and_then(|it| self.schema.members_of(it)).unwrap_or(&[]);
                for entry in desired.entries() {
                    let [member] = self.host.members_of(actual, [&entry.key])?;
                    let member = member.unwrap_or_default();
                    if !self.agrees(named(members, &entry.key), &entry.value, &member)? {
                        return Ok(false);
                    }
                }
                Ok(true)
            }
            Value::List(_) if !is_enum => self.agrees(None, desired, actual),
            _ if is_enum && self.flags(desired)? == self.flags(actual)? => Ok(true),
            _ => self.scalar_agrees(desired, actual),
        }
    }

    fn scalar_agrees(&self, desired: &Value, actual: &Value) -> Result<bool> {
        if let (Some(desired), Some(actual)) = (self.text(desired)?, self.text(actual)?)
            && (desired == actual || self.ignores_case && caseless::eq(&desired, &actual))
        {
            return Ok(true);
        }
        match (desired, actual) {
            (Value::Number(desired), Value::Number(actual)) => {
                Ok(desired.to_f64().total_cmp(&actual.to_f64()).is_eq())
            }
            // Only PowerShell knows the ways to write a date, a time span or `10MB`.
            (Value::String(_), Value::Number(_)) | (_, Value::Object(_)) => {
                let pair = map! { "Actual" => actual.clone(), "Desired" => desired.clone() };
                Ok(self.host.call(Script::Private("Test-SameValue"), &pair)? == [true.into()])
            }
            _ => Ok(false),
        }
    }

    /// A `[string]` property cannot tell null from empty.
    fn text(&self, value: &Value) -> Result<Option<Text>> {
        Ok(match value {
            Value::Null => Some("".into()),
            Value::Object(object) => match self.host.open(object)? {
                Contents::Scalar(scalar) => scalar.scalar_text(),
                Contents::ScriptBlock(source) => Some(source),
                _ => None,
            },
            other => other.scalar_text(),
        })
    }

    /// An enum's names in one case and order. A target sends them as text.
    fn flags(&self, value: &Value) -> Result<Vec<String>> {
        let mut names = Vec::new();
        for item in value.items() {
            let text = self.text(item)?.unwrap_or_default();
            names.extend(text.split(',').map(|name| name.trim().to_lowercase()));
        }
        names.sort_unstable();
        Ok(names)
    }

    /// Get may give key-value pairs as a dictionary, or as instances.
    fn as_dictionary(&self, actual: &Value) -> Result<Value> {
        let mut pairs = Map::new();
        for item in self.host.items_of(actual)? {
            let [Some(Value::String(key)), Some(value)] =
                self.host.members_of(&item, ["Key", "Value"])?
            else {
                return Ok(actual.clone());
            };
            pairs.insert(key, value);
        }
        Ok(pairs.into())
    }
}

fn named<'a>(properties: &'a [Property], name: &str) -> Option<&'a Property> {
    properties.iter().find(|property| caseless::eq(&property.name, name))
}

#[cfg(test)]
mod tests {
    use pipeline_model::Secret;
    use pipeline_model::host::FakeHost;

    use super::*;

    fn names(desired: &Map, actual: Map) -> String {
        let rights = Property { name: "Rights".into(), is_enum: true, ..Property::default() };
        let schema = Schema { properties: vec![rights], ..Schema::default() };
        differing(&FakeHost::new(), &schema, desired, &actual.into()).unwrap().join(",")
    }

    #[test]
    fn only_real_differences_are_named() {
        let list = |items: [&str; 2]| items.into_iter().collect::<Value>();
        let desired = map! {
            "Ensure" => "present", "Tags" => list(["a", "b"]), "Note" => "", "Port" => 80,
            "Login" => Secret::secure_string("hunter2"), "Force" => true,
            "Rights" => list(["write", "Read"]), "Owner" => "a",
        };
        let actual = map! {
            "Ensure" => "Present", "Tags" => list(["b", "a"]), "Note" => Value::Null, "Port" => 81,
            "Login" => Value::Null, "Rights" => "Read, Write", "Owner" => list(["a", "b"]),
        };
        assert_eq!(names(&desired, actual), "Port,Owner");
    }

    #[test]
    fn case_is_blamed_when_nothing_else_differs() {
        assert_eq!(names(&map! { "Content" => "Hi" }, map! { "Content" => "hi" }), "Content");
    }
}
