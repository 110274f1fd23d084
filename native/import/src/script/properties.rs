//! From the values in a resource's block to its properties, as Microsoft's compiler writes them.

use pipeline_engines::{ExportedResource, Property};
use pipeline_model::host::Contents;
use pipeline_model::{Diagnostic, Entry, Host, Map, Result, Secret, Value, caseless};
use pipeline_plan::RUN_AS;
use pipeline_plan::fail_on_any;

use super::placeholders::{Placeholders, UNANSWERED};

/// Turns PowerShell's objects into data.
pub(super) struct Values<'a> {
    pub host: &'a dyn Host,
    pub placeholders: &'a Placeholders,
    /// In a comparison: the folder of this side, whose path would differ from the other's.
    pub own_folder: Option<&'a str>,
    /// Gives the value for a credential that is in clear.
    pub admit: &'a dyn Fn(&Secret) -> Result<Value>,
}

impl Values<'_> {
    pub(super) fn of(&self, written: &Map) -> Result<Map> {
        written.try_map_values(|entry| {
            self.plain(&entry.value).map_err(|mut error| {
                error.message = format!("The property {} cannot be written. {error}", entry.key);
                error.at(entry.origin.as_ref())
            })
        })
    }

    fn plain(&self, value: &Value) -> Result<Value> {
        match value {
            // A MOF has no carriage returns, so it does not matter how the script was saved.
            Value::String(text) => {
                let text = text.replace("\r\n", "\n");
                let text = self.own_folder.map_or(text.clone(), |it| text.replace(it, "<folder>"));
                self.placeholders.restore_text(&text).map(Value::from)
            }
            Value::List(items) => items.iter().map(|item| self.plain(item)).collect(),
            Value::Map(map) => map.try_map_values(|it| self.plain(&it.value)).map(Value::Map),
            Value::Secret(secret) => match self.placeholders.restore_secret(secret)? {
                Value::Secret(in_clear) => (self.admit)(&in_clear),
                encrypted => Ok(encrypted),
            },
            Value::Object(object) => match self.host.open(object)? {
                Contents::Scalar(number @ Value::Number(_)) => Ok(number),
                _ => self.plain(&self.host.text_of(value)?.into()),
            },
            other => Ok(other.clone()),
        }
    }
}

/// `given` under the names and types that `resource` declares. It fails with all that is wrong.
pub(super) fn fit(resource: &ExportedResource, given: &Map) -> Result<Map> {
    let (mut fitted, mut errors) = (Map::new(), resource.omissions(given));
    for entry in given.entries() {
        let converted = match resource.property(&entry.key) {
            // Whether it can be honoured is for the engine to say.
            None if caseless::eq(&entry.key, RUN_AS) => {
                Ok(Some(entry.clone()).filter(|it| !it.value.is_null()))
            }
            None => resource.convert(entry),
            Some(property) => resource
                .convert(&Entry { value: as_compiled(property, &entry.value), ..entry.clone() }),
        };
        match converted {
            Ok(converted) => _ = converted.map(|it| fitted.insert_entry(it)),
            Err(error) => errors.push(error),
        }
    }
    fail_on_any(errors.into_iter().map(|it| it.at(given.origin())).collect()).map(|()| fitted)
}

/// `given` as `Get-DscSplattedResource` passes it on. YAML writes an empty text as a null, and an
/// embedded instance takes only the keys that its class has.
pub(super) fn as_splatted(
    resource: &ExportedResource,
    given: &Map,
    warn: &mut dyn FnMut(Diagnostic),
) -> Map {
    given.map_values(|entry| match (resource.property(&entry.key), &entry.value) {
        (Some(property), Value::Null) if property.mandatory && property.is("String") => "".into(),
        (Some(property), value) => {
            let mut left_out = |key: &str| {
                let message = format!(
                    "{}.{} has no '{key}', so that is left out.",
                    resource.name, property.name
                );
                warn(Diagnostic::warning("UnknownProperty", message).at(entry.origin.as_ref()));
            };
            known_members(resource, property, value, &mut left_out)
        }
        (None, value) => value.clone(),
    })
}

fn known_members(
    resource: &ExportedResource,
    property: &Property,
    value: &Value,
    left_out: &mut dyn FnMut(&str),
) -> Value {
    match (value, resource.members_of(property)) {
        (Value::List(items), Some(_)) => {
            items.iter().map(|it| known_members(resource, property, it, left_out)).collect()
        }
        (Value::Map(instance), Some(members)) => {
            let mut known = Map::new();
            for Entry { key, value, .. } in instance.entries() {
                match members.iter().find(|it| caseless::eq(&it.name, key)) {
                    Some(member) => {
                        known.insert(key.clone(), known_members(resource, member, value, left_out));
                    }
                    None => left_out(key),
                }
            }
            known.into()
        }
        _ => value.clone(),
    }
}

/// Whether a prompt that nobody answered has left its trace in `value`.
pub(super) fn is_unanswered(value: &Value) -> bool {
    value.any_leaf(&mut |leaf| match leaf {
        Value::String(text) => text.contains(UNANSWERED),
        Value::Secret(secret) => [secret.user_name(), Some(secret.expose())]
            .into_iter()
            .flatten()
            .any(|it| it.contains(UNANSWERED)),
        _ => false,
    })
}

pub(super) fn unanswered(id: &str, property: &Entry) -> Diagnostic {
    let message = format!(
        "The {} of {id} comes from Get-Credential, and a pipeline has nobody to answer it.",
        property.key
    );
    Diagnostic::error("UnresolvedImport", message)
        .help("Make it a parameter of the script or the configuration, and pass it with -ConfigurationParameter.")
        .at(property.origin.as_ref())
}

/// An enum is its name to a text property, and its value to a number.
pub(super) fn with_numbers_for_enums(
    host: &dyn Host,
    resource: &ExportedResource,
    written: &Map,
) -> Result<Map> {
    written.try_map_values(|Entry { key, value, .. }| {
        if value.as_object().is_none() || !resource.property(key).is_some_and(is_whole_number) {
            return Ok(value.clone());
        }
        let [number] = host.members_of(value, ["value__"])?;
        Ok(number.unwrap_or_else(|| value.clone()))
    })
}

/// The compiler casts a value to the property's type, and spells a listed one as the schema does.
fn as_compiled(property: &Property, value: &Value) -> Value {
    let (is_number, is_flag) = (is_whole_number(property), property.is("Boolean"));
    match value {
        Value::Null if is_flag && !property.is_array => false.into(),
        Value::Null if is_number && !property.is_array => 0.into(),
        Value::Bool(flag) if is_number => i32::from(*flag).into(),
        Value::Number(number) if is_flag => (number.to_f64() != 0.0).into(),
        Value::Number(number)
            if is_number && number.as_i64().is_none() && number.to_f64().fract() != 0.0 =>
        {
            number.to_f64().round_ties_even().into()
        }
        Value::String(text) if is_number && text.is_empty() => 0.into(),
        Value::String(text) => {
            let listed = property.permitted.iter().find(|known| caseless::eq(known, text));
            listed.unwrap_or(text).clone().into()
        }
        Value::List(items) if property.is("MSFT_KeyValuePair") && items.iter().all(is_table) => {
            items
                .iter()
                .filter_map(Value::as_map)
                .flat_map(Map::entries)
                .cloned()
                .collect::<Map>()
                .into()
        }
        Value::List(items) if property.is_array || property.element_type.is_empty() => {
            items.iter().flat_map(Value::items).map(|item| as_compiled(property, item)).collect()
        }
        Value::List(items) if items.len() == 1 => as_compiled(property, &items[0]),
        other => other.clone(),
    }
}

fn is_whole_number(property: &Property) -> bool {
    ["Int16", "Int32", "Int64", "Byte"]
        .iter()
        .any(|it| caseless::contains(&property.element_type, it))
}

/// A hashtable of pairs, and not one `MSFT_KeyValuePair`.
fn is_table(value: &Value) -> bool {
    value.as_map().is_some_and(|it| !(it.contains_key("Key") && it.contains_key("Value")))
}
