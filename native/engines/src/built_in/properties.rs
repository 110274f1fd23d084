//! From a configuration's values to a built-in resource's properties, by the rules of `Direct`.

use pipeline_model::{Entry, Host, Map, Result, Value, caseless};
use pipeline_plan::RUN_AS;
use pipeline_resources::{Definition, Shape};
use pipeline_secrets::holds_encrypted;

use super::SHARE_LOGIN;
use crate::powershell::{convert, convert_members, unconvertible};
use crate::schema::{Property, Schema, Subject};

/// Under their declared names, and with secrets in clear.
pub(super) type Given = serde_json::Map<String, serde_json::Value>;

type Conversion = fn(&Schema, Subject<'_>, &Map) -> Result<Map>;

pub(super) fn schema_of(definition: &Definition) -> Schema {
    let property = |own: &pipeline_resources::Property| Property {
        name: own.name.as_str().into(),
        element_type: match own.shape {
            Shape::Text | Shape::Texts | Shape::Choice(_) => "String",
            Shape::Flag => "Boolean",
            Shape::Number => "UInt32",
            Shape::Table => "Hashtable",
        }
        .into(),
        is_array: own.shape == Shape::Texts,
        is_enum: false,
        is_key: own.is_key,
        mandatory: own.is_mandatory,
        permitted: own.shape.words().iter().map(|word| word.as_str().into()).collect(),
    };
    Schema { properties: definition.properties.iter().map(property).collect(), ..Schema::default() }
}

pub(super) fn read(host: &dyn Host, definition: &Definition, values: &Map) -> Result<Given> {
    read_with(convert, host, definition, values)
}

/// Of `values` that may be incomplete, or still encrypted.
pub(super) fn read_known(host: &dyn Host, definition: &Definition, values: &Map) -> Result<Given> {
    let known = values.entries().filter(|it| is_known(Some(&it.value))).cloned().collect();
    read_with(convert_members, host, definition, &known)
}

pub(super) fn is_known(value: Option<&Value>) -> bool {
    value.is_some_and(|it| !holds_encrypted(it))
}

fn read_with(
    conversion: Conversion,
    host: &dyn Host,
    definition: &Definition,
    values: &Map,
) -> Result<Given> {
    let schema = schema_of(definition);
    let subject = Subject {
        module_name: definition.module,
        name: &definition.name,
        properties: &schema.properties,
    };
    let mut values = values.clone();
    values.remove(RUN_AS);
    if values.get(SHARE_LOGIN).is_some_and(Value::is_null) {
        values.remove(SHARE_LOGIN);
    }
    // The conversion would write a boolean as PowerShell does, `True`.
    let data = values.try_map_values(|entry| match entry.value {
        Value::Bool(flag) => Ok(flag.to_string().into()),
        _ => host.copy_as_data(&entry.value),
    })?;
    let to_json = |Entry { key, value, .. }: &Entry| {
        let json = definition.property(key).and_then(|property| json_of(&property.shape, value));
        let misfit = |property| unconvertible(subject, property, "its value is of another kind");
        Ok((
            key.to_string(),
            json.ok_or_else(|| subject.find(key).map_or_else(|unknown| unknown, misfit))?,
        ))
    };
    conversion(&schema, subject, &data)?.entries().map(to_json).collect()
}

fn json_of(shape: &Shape, value: &Value) -> Option<serde_json::Value> {
    match shape {
        Shape::Text => text_of(value),
        Shape::Choice(words) => words
            .iter()
            .find(|word| value.as_str().is_some_and(|it| caseless::eq(word, it)))
            .cloned()
            .map(Into::into),
        Shape::Flag => value.as_bool().map(Into::into),
        Shape::Number => value.scalar_text()?.parse::<u32>().ok().map(Into::into),
        Shape::Texts => value.items().iter().map(text_of).collect(),
        Shape::Table => {
            value.as_map()?.entries().map(|it| Some((&*it.key, text_of(&it.value)?))).collect()
        }
    }
}

fn text_of(value: &Value) -> Option<serde_json::Value> {
    match value {
        Value::Secret(secret) if secret.user_name().is_none() => Some(secret.expose().into()),
        // A shell or a server expects these in the case in which YAML has them.
        Value::Bool(flag) => Some(flag.to_string().into()),
        other => other.written_text().map(|text| (*text).into()),
    }
}
