//! Values on their way between files and PowerShell code.

use std::path::Path;

use pipeline_model::{
    Category, Diagnostic, Entry, Host, Map, Number, Origin, Result, Shape, Value, document,
};

/// What code gave, as the value that a file holding it at `origin` would give.
pub(crate) fn from_code(host: &dyn Host, result: &Value, origin: Option<&Origin>) -> Result<Value> {
    let data = as_written(&host.copy_as_data(result)?, origin)?;
    if host.secrets().are_present() && host.secrets().occur_in(&data) {
        let message = "A handler gave the value of an environment variable with a sensitive name, \
                       and a secret is never written to a compiled file.";
        return Err(Diagnostic::error("SecretInConfiguration", message)
            .category(Category::SecurityError)
            .help("Write $(secret 'NAME') in place of the handler, or rename the variable if it is no secret.")
            .at(origin));
    }
    Ok(data)
}

fn as_written(value: &Value, origin: Option<&Origin>) -> Result<Value> {
    match value {
        Value::Secret(_) | Value::Object(_) => Err(secret_refusal(value).at(origin)),
        Value::Number(number) => Ok(reread(number)),
        Value::List(items) => items.iter().map(|item| as_written(item, origin)).collect(),
        Value::Map(map) => {
            let entry = |entry: &Entry| {
                let origin = entry.origin.as_ref().or(origin);
                let value = as_written(&entry.value, origin)?;
                Ok(Entry { key: entry.key.clone(), value, origin: origin.cloned() })
            };
            let entries: Map = map.entries().map(entry).collect::<Result<_>>()?;
            Ok(entries.with_origin(map.origin().or(origin).cloned()).into())
        }
        scalar => Ok(scalar.clone()),
    }
}

fn secret_refusal(value: &Value) -> Diagnostic {
    let message = format!(
        "A handler gave a {}, and a secret is never written to a compiled file.",
        value.type_name()
    );
    Diagnostic::error("SecretInConfiguration", message)
        .category(Category::SecurityError)
        .help("Give the resource a resourceCredential block, which is resolved when it runs.")
}

/// `number` with the type that it gets when it is written to YAML and read again.
pub(crate) fn reread(number: &Number) -> Value {
    match number {
        Number::Int(_) | Number::Written(_) => number.clone().into(),
        Number::Double(real) if real.is_finite() => {
            yaml_scalar(format!("{real:?}").trim_end_matches(".0"))
        }
        _ => yaml_scalar(&number.to_string()),
    }
}

pub(crate) fn yaml_scalar(text: &str) -> Value {
    document::parse(text, Path::new("")).unwrap_or_else(|_| text.into())
}

/// `value` with ordered dictionaries, as Datum has them. But one of those takes `[12]` for a position.
pub(crate) fn for_code(value: &Value) -> Value {
    value.reshaped(|map| {
        let is_numbered = map.keys().any(|key| key.parse::<i32>().is_ok());
        if is_numbered { Shape::Hashtable } else { Shape::OrderedDictionary }
    })
}

/// Whether anything in `value` lies more than `levels` below it.
pub(crate) fn is_deeper_than(value: &Value, levels: usize) -> bool {
    let is_too_deep = |child| levels == 0 || is_deeper_than(child, levels - 1);
    match value {
        Value::List(items) => items.iter().any(is_too_deep),
        Value::Map(map) => map.values().any(is_too_deep),
        _ => false,
    }
}
