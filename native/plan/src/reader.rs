//! Holding a map against a table of keys.

use std::fmt::Display;

use pipeline_model::{Diagnostic, Entry, Map, Text, Value, suggest};

use crate::keys;
use crate::kind::{Key, Kind};

/// What is wrong with how something is written.
#[derive(Clone, Debug, Default)]
pub(crate) struct Problems {
    /// Warnings, and the errors that refuse the whole file.
    pub findings: Vec<Diagnostic>,
    /// Values that cannot be used, which concern only their own resource.
    pub faults: Vec<Fault>,
}

#[derive(Clone, Debug)]
pub struct Fault {
    /// The keys that lead to the value, such as `target.port`.
    pub path: String,
    /// What is wrong with it, such as `must be a mapping`.
    pub detail: String,
    pub error: Diagnostic,
}

pub(crate) struct Reader<'a> {
    /// What messages call the thing that is read, such as `resource [A/B/c]`.
    pub subject: &'a dyn Display,
    /// Whether text may hold variables, so that its kind is known only in the run.
    pub expands: bool,
    pub problems: Problems,
}

impl Reader<'_> {
    /// `path` is empty, or the keys that lead to `map`, each followed by a dot.
    pub(crate) fn check_map(&mut self, map: &Map, table: &'static [Key], path: &str) {
        for entry in map.entries() {
            match keys::find(table, &entry.key) {
                Some(key) => self.check_entry(entry, key, path),
                None => self.check_unknown(entry, table, path),
            }
        }
    }

    pub(crate) fn check_entry(&mut self, entry: &Entry, key: &Key, path: &str) {
        let is_template = self.expands
            && matches!(key.kind, Kind::WholeNumber(_) | Kind::Flag)
            && entry.value.as_str().is_some_and(|text| text.contains(['$', '<']));
        if let Some(expected) = key.kind.expected_instead_of(&entry.value).filter(|_| !is_template)
        {
            return self.wrong_kind(entry, key, path, &expected);
        }
        let table = match key.kind {
            Kind::Target => keys::TARGET,
            Kind::Credential => keys::CREDENTIAL,
            _ => return,
        };
        if let Value::Map(block) = &entry.value {
            self.check_map(block, table, &format!("{path}{}.", key.name));
        }
    }

    /// The value itself is never shown: it may be a password.
    fn wrong_kind(&mut self, entry: &Entry, key: &Key, path: &str, expected: &str) {
        let path = format!("{path}{}", key.name);
        let found = match (&key.kind, &entry.value) {
            (Kind::WholeNumber(_) | Kind::Flag | Kind::Choice(_), _) => String::new(),
            (Kind::Links | Kind::Names, Value::List(_)) => {
                ", not a List with collections in it".to_owned()
            }
            (Kind::Target, value) => {
                format!(" (action, computerName, credential), not a {}", value.type_name())
            }
            (Kind::Credential, value) => {
                format!(" (action, propertyName), not a {}", value.type_name())
            }
            (_, value) => format!(", not a {}", value.type_name()),
        };
        let message = format!("The '{path}' of {} must be {expected}{found}.", self.subject);
        let error = Diagnostic::error("InvalidResourceKey", message).at(entry.origin.as_ref());
        let error = match key.kind {
            // Without it the order of the whole file is unknown.
            Kind::Links => return self.problems.findings.push(error),
            Kind::Condition => {
                error.help("Put quotes around an expression that begins with '{' or '['.")
            }
            _ => error,
        };
        self.problems.faults.push(Fault { path, detail: format!("must be {expected}"), error });
    }

    fn check_unknown(&mut self, entry: &Entry, table: &'static [Key], path: &str) {
        let foreign = keys::advice_for_foreign(&entry.key).filter(|_| path.is_empty());
        let nearest = suggest::nearest(&entry.key, table.iter().map(|key| key.name));
        let has = || {
            let subject = capitalised(&self.subject.to_string());
            format!("{subject} has the unknown key '{path}{}'", entry.key)
        };
        let finding = match (foreign, nearest.and_then(|name| keys::find(table, name))) {
            (Some(advice), _) => {
                Diagnostic::error("ForeignKey", format!("{}, which would be ignored.", has()))
                    .help(advice)
            }
            (None, Some(meant)) => {
                let finding = if meant.directs {
                    Diagnostic::error("MisspeltKey", format!("{}.", has()))
                } else {
                    Diagnostic::warning("MisspeltKey", format!("{}, which is ignored.", has()))
                };
                finding.help(format!("Did you mean '{}'?", meant.name))
            }
            (None, None) => return,
        };
        self.problems.findings.push(finding.at(entry.origin.as_ref()));
    }
}

/// The text under `key`, without blanks at its ends, unless nothing else is left.
pub(crate) fn trimmed(map: &Map, key: &str) -> Option<Text> {
    trim(map.get(key)?)
}

pub(crate) fn trim(value: &Value) -> Option<Text> {
    let text = value.scalar_text()?;
    match text.trim() {
        "" => None,
        trimmed if trimmed.len() < text.len() => Some(trimmed.into()),
        _ => Some(text),
    }
}

fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}
