//! A value within a string. PowerShell would make `644` of `0644`, and the name of a type of a map.
//!
//! The advice is part of each message, which is all that survives PowerShell.

use pipeline_model::{Diagnostic, Handle, Host, Number, Result, Value};

use crate::functions::opened;

const CUSTOM_OBJECT: &str = "System.Management.Automation.PSCustomObject";

/// What a string gets in the place of `value`.
pub(crate) fn guard(host: &dyn Host, value: &Value) -> Result<Value> {
    match opened(host, value)? {
        Value::List(items) => {
            items.iter().map(|it| single(host, opened(host, it)?, true)).collect()
        }
        other => single(host, other, false),
    }
}

/// In `$Dns[0]`, PowerShell would write all of the list, and then `[0]`.
pub(crate) fn guard_before_index(host: &dyn Host, value: &Value) -> Result<Value> {
    let value = guard(host, value)?;
    if value.as_list().is_some() {
        let message =
            "In a string, the index after a list is only text. Write it as in $($Dns[0]).";
        return Err(Diagnostic::error("IndexInText", message));
    }
    Ok(value)
}

fn single(host: &dyn Host, value: Value, is_in_list: bool) -> Result<Value> {
    let (what, advice) = match &value {
        Value::Number(number @ Number::Written(_)) => return Ok(number.spelling().into()),
        Value::Map(_) | Value::List(_) => {
            ("A map, or a list of maps or lists,", "Read one of its keys, as in $($Site.Name).")
        }
        Value::Secret(_) => (
            "A credential or a secure string",
            "Give the secret as text: where a resource takes a secure string, it gets one.",
        ),
        Value::Object(object) if lacks_text(host, object, is_in_list)? => {
            ("An object", "Read one of its properties, as in $($Site.Name).")
        }
        _ => return Ok(value),
    };
    Err(Diagnostic::error("MapInText", format!("{what} stands in a text and has none. {advice}")))
}

/// A custom object is written as `@{Name=…}`, with the type's name for a map in it, and as nothing in a list.
fn lacks_text(host: &dyn Host, object: &Handle, is_in_list: bool) -> Result<bool> {
    let names = Value::from(host.members(object, &["PSTypeNames"])?.pop().flatten());
    let text = host.text_of(&object.clone().into())?;
    if text.is_empty() || text.starts_with("@{") {
        let is_custom =
            opened(host, &names)?.items().iter().any(|it| it.as_str() == Some(CUSTOM_OBJECT));
        return Ok(
            is_custom && (is_in_list || text.is_empty() || text.contains("=System.Collections."))
        );
    }
    Ok(opened(host, &names)?.items().first().and_then(Value::as_str) == Some(&*text))
}
