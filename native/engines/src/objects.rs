//! Looking one level into what PowerShell returned, and leaving what is inside as it is.

use pipeline_model::host::Contents;
use pipeline_model::{Host, Result, Text, Value};

/// The keys of a dictionary or the properties of an object; `None` for any other value.
pub(crate) fn member_names(host: &dyn Host, value: &Value) -> Result<Option<Vec<Text>>> {
    let members = match value {
        Value::Map(map) => map.clone(),
        Value::Object(object) => match host.open(object)? {
            Contents::Dictionary(map) | Contents::Properties { readable: map, .. } => map,
            _ => return Ok(None),
        },
        _ => return Ok(None),
    };
    Ok(Some(members.entries().map(|entry| entry.key.clone()).collect()))
}
