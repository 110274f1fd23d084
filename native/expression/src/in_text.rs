//! A value within a string. PowerShell would make `644` of `0644`, and the name of a type of a map.

use pipeline_model::{Diagnostic, Host, Number, Result, Text, Value};

use crate::functions::opened;
use crate::syntax::{Piece, pieces};

/// What a string gets in the place of `value`.
pub(crate) fn guard(host: &dyn Host, value: &Value) -> Result<Value> {
    let whole = opened(host, value)?;
    let item = |item: &Value| match (opened(host, item)?, item) {
        (_, Value::Number(number @ Number::Written(_))) => Ok(number.spelling().into()),
        (Value::Map(_) | Value::List(_), _) => Err(no_text()),
        _ => Ok(item.clone()),
    };
    whole.as_list().map_or_else(|| item(value), |items| items.iter().map(item).collect())
}

/// In `$Dns[0]`, PowerShell would write all of the list, and then `[0]`.
pub(crate) fn refuse_bare_index(host: &dyn Host, template: &Text) -> Result<()> {
    let mut pieces = pieces(template).peekable();
    while let Some(piece) = pieces.next() {
        if let Piece::Variable(written) = piece
            && pieces.next_if(|it| matches!(it, Piece::Plain('['))).is_some()
            && let Some(Piece::Plain('0'..='9' | '-' | '$') | Piece::Variable(_)) = pieces.peek()
            && let Some(value) = host.variable(&written[1..])
            && opened(host, &value)?.as_list().is_some()
        {
            let message = format!(
                "'{written}' is a list, and the index after it is only text. Write $({written}[0])."
            );
            return Err(Diagnostic::error("IndexInText", message));
        }
    }
    Ok(())
}

/// The advice is part of the message, which is all that survives PowerShell.
fn no_text() -> Diagnostic {
    let message = "A map, or a list of maps or lists, stands in a text and has none. \
                   Read one of its keys, as in $($Site.Name).";
    Diagnostic::error("MapInText", message)
}
