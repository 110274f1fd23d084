//! PowerShell's conversions to text, truth and items.

use pipeline_model::host::Contents;
use pipeline_model::{Text, Value};

use super::{Evaluation, Flow, Stop, certain, seen};

/// The text of null, a boolean, a number or a string.
pub(super) fn scalar_text(value: &Value) -> Option<Text> {
    if value.is_null() { Some(Text::default()) } else { value.scalar_text() }
}

/// The truth of null, a boolean, a number or a string.
pub(super) fn scalar_truth(value: &Value) -> Option<bool> {
    match value {
        Value::Null => Some(false),
        Value::Bool(flag) => Some(*flag),
        Value::Number(number) => Some(number.to_f64() != 0.0),
        Value::String(text) => Some(!text.is_empty()),
        _ => None,
    }
}

pub(super) fn join(items: &[Value], separator: &str) -> Option<String> {
    Some(items.iter().map(scalar_text).collect::<Option<Vec<_>>>()?.join(separator))
}

impl Evaluation<'_> {
    /// What the pipeline unrolls `value` into, or `None` when it stays whole.
    pub(super) fn items(&self, value: &Value) -> Flow<Option<Vec<Value>>> {
        match value {
            Value::List(items) => Ok(Some(items.to_vec())),
            Value::Object(object) => match seen(self.host.open(object))? {
                Contents::List(items) => Ok(Some(items)),
                Contents::Bytes(_) => Err(Stop::Unsure),
                _ => Ok(None),
            },
            _ => Ok(None),
        }
    }

    /// `"$value"`.
    pub(super) fn text(&self, value: &Value) -> Flow<Text> {
        if let Some(text) = scalar_text(value) {
            return Ok(text);
        }
        let items = certain(self.items(value)?)?;
        let has_default_separator = self.host.variable("OFS").is_null();
        certain(join(&items, " ").filter(|_| has_default_separator).map(Text::from))
    }

    pub(super) fn is_true(&self, value: &Value) -> Flow<bool> {
        match value {
            Value::List(items) => match &items[..] {
                [only] => certain(scalar_truth(only)),
                items => Ok(!items.is_empty()),
            },
            Value::Map(_) | Value::Secret(_) => Ok(true),
            Value::Object(_) => seen(self.host.is_true(value)),
            scalar => certain(scalar_truth(scalar)),
        }
    }
}
