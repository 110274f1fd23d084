//! Values as text, the same in every culture.

use pipeline_model::{Host, Result, Text, Value, caseless};

use crate::in_text;

pub(super) fn of(host: &dyn Host, value: &Value) -> Result<Text> {
    match value {
        Value::Null => Ok(Text::default()),
        other => other.written_text().map_or_else(|| host.text_of(other), Ok),
    }
}

/// [`of`], but it refuses what a string would refuse.
pub(super) fn as_in_string(host: &dyn Host, value: &Value) -> Result<Text> {
    of(host, &in_text::guard(host, value)?)
}

pub(super) fn concat(host: &dyn Host, values: &[Value]) -> Result<String> {
    values.iter().try_fold(String::new(), |joined, value| Ok(joined + &as_in_string(host, value)?))
}

/// Maps one character to one, as .NET does, so `İ` stays and `Σ` never becomes `ς`.
pub(crate) fn to_lower(text: &str) -> String {
    let lower = |character: char| {
        let mut lower = character.to_lowercase();
        lower.next().filter(|_| lower.len() == 0).unwrap_or(character)
    };
    text.chars().map(lower).collect()
}

pub(crate) fn to_upper(text: &str) -> String {
    caseless::fold(text)
}
