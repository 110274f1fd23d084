//! The arguments of a module's composite, which runs during the compile.
//!
//! They can use the node's variables and parameters, and nothing that only a run knows.

use std::cell::{Cell, RefCell};

use pipeline_expression::{Evaluator, parameter_token};
use pipeline_model::{Diagnostic, Entry, Map, Result, Text, Value};
use pipeline_plan::{Configuration, NodeValue};
use pipeline_secrets::{holds_encrypted, uses_secret};

use super::mistake;

pub(super) struct EarlyValues<'a> {
    node: &'a Configuration,
    evaluator: Evaluator,
    /// The variables and parameters that have gone into the arguments.
    read: RefCell<Vec<Entry>>,
}

impl<'a> EarlyValues<'a> {
    pub(super) fn of(node: &'a Configuration) -> Self {
        Self { node, evaluator: Evaluator::quiet(), read: RefCell::default() }
    }

    pub(super) fn put_into(&self, written: &Map) -> Result<Map> {
        self.entries(written, true)
    }

    pub(super) fn into_read(self) -> Vec<Entry> {
        self.read.into_inner()
    }

    /// As in a run, a token within a parameter's value stays text.
    fn entries(&self, map: &Map, has_tokens: bool) -> Result<Map> {
        map.try_map_values(|entry| {
            self.value(&entry.value, has_tokens).map_err(|error| error.at(entry.origin.as_ref()))
        })
    }

    fn value(&self, value: &Value, has_tokens: bool) -> Result<Value> {
        match value {
            Value::List(items) => items.iter().map(|item| self.value(item, has_tokens)).collect(),
            Value::Map(map) => self.entries(map, has_tokens).map(Value::Map),
            Value::String(text) => match parameter_token(text).filter(|_| has_tokens) {
                Some(name) => {
                    let parameter = self
                        .node
                        .parameter(name)
                        .ok_or_else(|| unknown(&format!("The node has no parameter '{name}'")))?;
                    self.value(self.note(parameter), false)
                }
                None => self.expand(text).map(Value::from),
            },
            other => Ok(other.clone()),
        }
    }

    fn expand(&self, text: &Text) -> Result<Text> {
        let unusable = Cell::new(None);
        let expanded = self.evaluator.preview(text, |name| {
            let value = self.node.published(name).map(|it| self.note(it));
            let text = value
                .filter(|it| holds_encrypted(it) || !uses_secret(it))
                .and_then(Value::written_text);
            if text.is_none() {
                unusable.set(Some(format!(
                    "${name} is no variable of the node that holds a single, known value"
                )));
            }
            text
        });
        expanded.ok_or_else(|| {
            unknown(
                &unusable.take().unwrap_or_else(|| "This value is known only in a run".to_owned()),
            )
        })
    }

    fn note(&self, value: NodeValue<'a>) -> &'a Value {
        let sources = self.node.sources_of(value).into_iter();
        self.read.borrow_mut().extend(sources.map(|it| it.entry.clone()));
        &value.entry.value
    }
}

fn unknown(reason: &str) -> Diagnostic {
    let reason = format!("{reason}, and a module's composite runs during the compile.");
    mistake("InvalidCompositeInstance", &reason, None)
        .help("Use plain values, $Variable for a text, <params=Name> for anything else, or AGE(…). Write `$ for a dollar sign.")
}
