//! A value on one line, for people.

use pipeline_model::Value;
use pipeline_model::redaction::as_log_line;

use crate::data;
use crate::merge::item_name;

/// Flow YAML, but a list of named maps shows only the names.
pub(super) fn inline(value: &Value) -> String {
    match value {
        Value::List(items) => {
            let item = |item| match (Value::as_map(item), item_name(item)) {
                (Some(_), Some(name)) => {
                    format!("{{name: {}}}", inline(&name.into())).replace('}', ", ..}")
                }
                _ => inline(item),
            };
            format!("[{}]", items.iter().map(item).collect::<Vec<_>>().join(", "))
        }
        Value::Map(map) => {
            let entries = map
                .entries()
                .map(|entry| format!("{}: {}", as_log_line(&entry.key), inline(&entry.value)));
            format!("{{{}}}", entries.collect::<Vec<_>>().join(", "))
        }
        Value::String(text) if !text.contains(',') && data::yaml_scalar(text) == *value => {
            as_log_line(text).into_owned()
        }
        Value::String(text) => format!("'{}'", as_log_line(text)),
        Value::Bool(flag) => flag.to_string(),
        other => other.scalar_text().map_or_else(|| "null".into(), |text| text.to_string()),
    }
}
