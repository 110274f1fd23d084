//! Reading an action's context.

use pipeline_model::actions::invalid_context;
use pipeline_model::{Host, Map, Result, Text, Value};

/// The text under `key`, unless it is absent or blank.
pub(crate) fn context_text(host: &dyn Host, context: &Map, key: &str) -> Result<Option<Text>> {
    Ok(context_value(host, context, key)?.filter(|text| !text.trim().is_empty()))
}

/// The text under `key`, unless it is absent or null. A secure string gives its plain text.
pub(crate) fn context_value(host: &dyn Host, context: &Map, key: &str) -> Result<Option<Text>> {
    let text = match context.present(key) {
        None => return Ok(None),
        Some(Value::Secret(secret)) => secret.expose().into(),
        Some(value @ (Value::List(_) | Value::Map(_))) => {
            let message = format!("'{key}' must be a single value, not a {}.", value.type_name());
            return Err(invalid_context(message).at(context.origin_of(key)));
        }
        Some(value) => value.scalar_text().map_or_else(|| host.text_of(value), Ok)?,
    };
    Ok(Some(text))
}
