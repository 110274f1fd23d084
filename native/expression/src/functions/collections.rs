//! The functions that look into lists and maps.

use pipeline_model::host::Contents;
use pipeline_model::{Category, Diagnostic, Host, Result, Shape, Value, caseless, limits};

use super::text;
use crate::{hand_over, scalars};

/// A list or dictionary in PowerShell as one of ours, one level deep. Anything else as it is.
pub(crate) fn opened(host: &dyn Host, value: &Value) -> Result<Value> {
    let Value::Object(object) = value else { return Ok(value.clone()) };
    Ok(match host.open(object)? {
        Contents::List(items) => items.into(),
        Contents::Bytes(bytes) => bytes.into_iter().map(i32::from).collect(),
        Contents::Dictionary(entries) => entries.with_shape(Shape::Hashtable).into(),
        _ => value.clone(),
    })
}

fn is_dictionary(shape: Shape) -> bool {
    matches!(shape, Shape::Hashtable | Shape::OrderedDictionary)
}

/// `values` with their lists unrolled at every depth.
pub(super) fn flatten(host: &dyn Host, values: &[Value]) -> Result<Vec<Value>> {
    let mut flat = Vec::with_capacity(values.len());
    flatten_into(&mut flat, host, values, 0)?;
    Ok(flat)
}

fn flatten_into(
    flat: &mut Vec<Value>,
    host: &dyn Host,
    values: &[Value],
    depth: usize,
) -> Result<()> {
    if depth > limits::NESTING || flat.len() > limits::COPIED_VALUES {
        let message = "A list is nested too deeply, holds too many items, or contains itself.";
        return Err(Diagnostic::error("ObjectTooLarge", message).category(Category::LimitsExceeded));
    }
    for value in values {
        match opened(host, value)? {
            Value::List(items) => flatten_into(flat, host, &items, depth + 1)?,
            _ => flat.push(value.clone()),
        }
    }
    Ok(())
}

pub(super) fn is_empty(host: &dyn Host, value: &Value) -> Result<bool> {
    Ok(match opened(host, value)? {
        Value::Null => true,
        Value::String(text) => text.is_empty(),
        Value::List(items) => items.is_empty(),
        Value::Map(map) => map.is_empty() && is_dictionary(map.shape()),
        _ => false,
    })
}

pub(super) fn contains(
    host: &dyn Host,
    container: &Value,
    wanted: &Value,
    case_sensitive: bool,
) -> Result<bool> {
    let wanted_text = text::of(host, wanted)?;
    let is_wanted = |text: &str| {
        if case_sensitive { *text == *wanted_text } else { caseless::eq(text, &wanted_text) }
    };
    let matches = |item: &Value| match (item, wanted) {
        (Value::Null, _) | (_, Value::Null) => Ok(item == wanted),
        (Value::String(_), _) | (_, Value::String(_)) => Ok(is_wanted(&text::of(host, item)?)),
        _ => scalars::equal(item, wanted).map_or_else(|| hand_over::equal(host, item, wanted), Ok),
    };
    match opened(host, container)? {
        Value::Null => Ok(false),
        Value::Map(map) if is_dictionary(map.shape()) => Ok(map.keys().any(is_wanted)),
        Value::List(items) => {
            items.iter().map(matches).find(|found| !matches!(found, Ok(false))).unwrap_or(Ok(false))
        }
        _ if case_sensitive => Ok(text::of(host, container)?.contains(&*wanted_text)),
        _ => Ok(caseless::contains(&text::of(host, container)?, &wanted_text)),
    }
}
