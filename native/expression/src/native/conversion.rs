//! PowerShell's conversions to text, truth and items.

use pipeline_model::host::Contents;
use pipeline_model::{Text, Value};

use super::{Evaluation, Flow, Stop, certain, seen};
use crate::in_text;
use crate::operands::Use;
use crate::scalars::{scalar_text, scalar_truth};

pub(super) fn join(items: &[Value], separator: &str) -> Option<String> {
    Some(items.iter().map(scalar_text).collect::<Option<Vec<_>>>()?.join(separator))
}

/// The guards of the hand-over refuse such an operand.
pub(super) fn leave_if_misread(usage: Use, operand: &Value) -> Flow<()> {
    certain((!usage.misreads(operand)).then_some(()))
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

    /// `"$value"`, after the guard that the hand-over puts around it.
    pub(super) fn text(&self, value: &Value) -> Flow<Text> {
        let value = &match value {
            Value::String(text) => return Ok(text.clone()),
            other => seen(in_text::guard(self.host, other))?,
        };
        if let Some(text) = scalar_text(value) {
            return Ok(text);
        }
        let items = certain(self.items(value)?)?;
        let has_default_separator =
            self.host.variable("OFS").is_none_or(|separator| separator.is_null());
        certain(join(&items, " ").filter(|_| has_default_separator).map(Text::from))
    }

    pub(super) fn is_true(&self, value: &Value) -> Flow<bool> {
        leave_if_misread(Use::Truth, value)?;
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
