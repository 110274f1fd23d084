//! The secrets that a document holds in clear, which only their names give away.

use pipeline_model::redaction::{Redactor, SHORTEST_SECRET, marks_secret, sensitive_words};
use pipeline_model::{Entry, Map, Value, boolean_word};
use pipeline_secrets::uses_secret;

use super::{COPIED_SECRETS, refers_to_node};

/// A name with such an ending says where a secret is.
const POINTERS: [&str; 3] = ["variable", "path", "file"];

pub struct PlainSecrets<'a> {
    document: &'a Map,
    texts: Redactor,
}

impl<'a> PlainSecrets<'a> {
    /// `others` are values outside the document that it may have copied.
    pub fn of(document: &'a Map, others: &[Entry]) -> Self {
        let mut secrets = Self { document, texts: Redactor::default() };
        let mut found = document.get(COPIED_SECRETS).map_or(&[][..], Value::items).to_vec();
        for entry in document.entries().chain(others) {
            secrets.find(&entry.key, &entry.value, &mut found);
        }
        found.iter().filter_map(Value::as_str).for_each(|text| secrets.texts.learn(text));
        secrets
    }

    /// Whether `value`, which is no list or map, is or holds one. `name` is what
    /// [`name_within`](Self::name_within) has come to for it.
    pub fn is_in(&self, name: &str, value: &Value) -> bool {
        self.is_marked(name, value) || self.texts.occurs_in(value)
    }

    /// The name by which the value of `key` is judged, in a map that stands under `outer`. All that a
    /// map `Passwords` holds is secret, but a credential is a block of settings.
    pub fn name_within<'n>(outer: &'n str, key: &'n str) -> &'n str {
        let covers = sensitive_words(outer).any(|word| !["key", "credential"].contains(&word));
        if covers { outer } else { key }
    }

    fn is_marked(&self, name: &str, value: &Value) -> bool {
        if sensitive_words(name).next().is_none() {
            return false;
        }
        let Some(text) = value.written_text().filter(|it| !it.is_empty()) else { return false };
        let folded = name.to_ascii_lowercase();
        let looks_the_part = if sensitive_words(name).all(|word| word == "key") {
            folded != "key" && !folded.contains("public") && marks_secret(name, &text)
        } else {
            boolean_word(&text).is_none()
                && (value.as_str().is_some() || text.len() >= SHORTEST_SECRET)
        };
        looks_the_part
            && !POINTERS.iter().any(|ending| folded.ends_with(ending))
            && !uses_secret(value)
            && !refers_to_node(&text, self.document)
    }

    fn find(&self, name: &str, value: &Value, found: &mut Vec<Value>) {
        match value {
            Value::List(items) => items.iter().for_each(|item| self.find(name, item, found)),
            Value::Map(map) => {
                for entry in map.entries() {
                    self.find(Self::name_within(name, &entry.key), &entry.value, found);
                }
            }
            single => found.extend(self.is_marked(name, single).then(|| single.clone())),
        }
    }
}
