//! The secrets that a handler reads.

use pipeline_expression::mentions;
use pipeline_model::redaction::names_a_secret;
use pipeline_model::{Diagnostic, Entry, Map, Result, Shape, Text, Value};
use pipeline_secrets::{holds_encrypted, is_encrypted};

use super::Interpreter;
use super::members::member_paths;

impl Interpreter<'_> {
    /// A folder is passed over, since a search of it for every node would be quadratic.
    pub(super) fn note_sensitive_reads(&self, code: &str, locals: &Map) {
        let is_folder =
            |it: &Entry| it.value.as_map().is_some_and(|map| map.shape() == Shape::CustomObject);
        let read = named_values(code, locals).filter(|it| !is_folder(it) && names_a_secret(it));
        self.sensitive_reads.borrow_mut().extend(read);
    }

    /// A handler sees an encrypted value as its ciphertext, which it may pass on but not change.
    pub(super) fn refuse_changed_ciphertext(
        &self,
        code: &str,
        locals: &Map,
        result: &Value,
    ) -> Result<()> {
        let reads_ciphertext = |code: &str| {
            named_values(code, locals).any(|it| it.value.as_str().is_some_and(is_encrypted))
        };
        if result.as_str().is_none() || !reads_ciphertext(code) {
            return Ok(());
        }
        // Escaping leaves a ciphertext whole, and its secret unescaped.
        let changes = |call: &Text| {
            let escapes = mentions(call, "replace") || mentions(call, "escape");
            reads_ciphertext(call) && (escapes || !holds_encrypted(result))
        };
        if self.evaluator.changing_calls(self.host, code).iter().any(changes) {
            let message = "It computes with an encrypted value, which only a run opens.";
            return Err(Diagnostic::error("HandlerFailed", message)
                .help("Put the value in a variable, and compute with that in the property."));
        }
        Ok(())
    }
}

/// What each path leads to that `code` spells out from `$Node` or into `$Datum`, under that path.
fn named_values<'a>(code: &'a str, locals: &'a Map) -> impl Iterator<Item = Entry> {
    ["Datum", "Node"].into_iter().flat_map(move |variable| {
        let paths = member_paths(code, variable).into_iter();
        paths.filter(move |path| variable == "Node" || !path.is_empty()).filter_map(move |path| {
            let value =
                path.iter().try_fold(locals.get(variable)?, |it, key| it.as_map()?.get(key))?;
            Some(Entry { key: path.join(".").into(), value: value.clone(), origin: None })
        })
    })
}
