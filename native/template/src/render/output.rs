//! What a file, a macro or a `set` block writes.

use crate::budget::{Budget, check_text};
use crate::fault::{Fault, Outcome};
use crate::value::{Tuples, Value};

#[derive(Default)]
pub(super) struct Output {
    text: String,
    parts: usize,
    first: Option<Value>,
    /// Whether a trial has left something out.
    pub has_gap: bool,
    /// Whether its template has come to `extends`, after which only the parent writes.
    pub is_closed: bool,
}

impl Output {
    pub(super) fn write(&mut self, value: Value, budget: &Budget) -> Outcome<()> {
        if value.is_none() {
            return Ok(());
        }
        budget.read_whole(&value)?;
        value.mark_written();
        let text = value.spell(Tuples::OnlyGroups)?;
        check_text(self.text.len() + text.len())?;
        self.text.push_str(&text);
        self.parts += 1;
        self.first.get_or_insert(value);
        Ok(())
    }

    /// In Ansible, a value that is written alone keeps its type, and nothing at all is null.
    pub(super) fn into_value(self) -> Outcome<Value> {
        match self.parts {
            _ if self.has_gap => Err(Fault::NotYetKnown),
            0 | 1 => Ok(self.first.unwrap_or(Value::None)),
            _ => Ok(self.text.into()),
        }
    }

    /// Ansible makes a text end in at least as many line breaks as its `template` does.
    pub(super) fn into_file(self, template: &str) -> Outcome<String> {
        if self.has_gap {
            return Err(Fault::NotYetKnown);
        }
        match self.first {
            None => Ok(self.text),
            Some(only) if self.parts == 1 && !only.is_text() => {
                Ok(only.spell(Tuples::None)?.into_owned())
            }
            Some(_) => {
                let missing = last_line_ends(template).saturating_sub(last_line_ends(&self.text));
                let ending = if template.ends_with("\r\n") { "\r\n" } else { "\n" };
                Ok(self.text + &ending.repeat(missing))
            }
        }
    }
}

fn last_line_ends(text: &str) -> usize {
    text.bytes().rev().take_while(|it| b"\r\n".contains(it)).filter(|it| *it == b'\n').count()
}
