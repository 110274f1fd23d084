//! Telling what code has made of a secret from what the configuration says openly.
//!
//! No search finds a secret that was cut, reversed or hashed. But whatever else the code writes
//! comes, for the most part, from its own text and plain values. So those are what is listed.

use std::ops::Range;

use foldhash::HashSet;

use super::{REDACTED, is_sensitive_name};
use crate::{Text, Value};

/// A shorter word would be found in ordinary sentences.
const SHORTEST_LONE_WORD: usize = 8;

/// The words of some code, and of the plain values that it reads.
#[derive(Clone, Default)]
pub struct PublicWords(HashSet<Text>);

impl PublicWords {
    pub fn add(&mut self, text: &str) {
        self.0.extend(text.split_whitespace().flat_map(words).map(Text::from));
    }

    /// Adds `name`, and all of `value` that stands under no sensitive name.
    pub fn add_value(&mut self, name: &str, value: &Value) {
        self.add(name);
        match value {
            Value::Map(map) if !is_sensitive_name(name) => {
                map.entries().for_each(|entry| self.add_value(&entry.key, &entry.value));
            }
            Value::List(items) => items.iter().for_each(|item| self.add_value(name, item)),
            _ if is_sensitive_name(name) => {}
            scalar => self.add(&scalar.scalar_text().unwrap_or_default()),
        }
    }

    /// From the first to the last run without blanks that holds another word. What lies between
    /// may be a part of the same secret.
    pub(super) fn unknown_stretch(&self, text: &str) -> Option<Range<usize>> {
        let mut unknown = text.split_whitespace().filter(|chunk| !self.covers(chunk));
        let first = unknown.next()?;
        Some(place_of(first, text).start..place_of(unknown.next_back().unwrap_or(first), text).end)
    }

    /// For a message of ours, which puts each value in quotes or brackets. The value may hold the
    /// closing mark itself, so a quotation that is not public reaches to the last one.
    pub(super) fn unknown_quotations(&self, text: &str) -> Vec<Range<usize>> {
        let mut quotations = Vec::new();
        // A message may begin with who it is from, as in `[int]`.
        let mut passed = text.strip_prefix('[').and_then(|_| text.find(']')).unwrap_or(0);
        for (at, opening) in text.match_indices(['\'', '"', '[']) {
            if at < passed || text[..at].ends_with(char::is_alphanumeric) {
                continue;
            }
            let (start, closing) = (at + 1, if opening == "[" { "]" } else { opening });
            let first = text[start..].split_once(closing).filter(|(quoted, after)| {
                self.covers(quoted) && !after.starts_with(char::is_alphanumeric)
            });
            let end = if let Some((quoted, _)) = first {
                start + quoted.len()
            } else {
                let end = text[start..].rfind(closing).map_or(text.len(), |last| start + last);
                quotations.push(start..end);
                end
            };
            passed = end + 1;
        }
        quotations
    }

    /// The parts of `text` by which a resource may quote the secret in it: each line, each run
    /// without blanks, either without the public words at its ends, and each long word.
    pub(super) fn secret_parts<'a>(&self, text: &'a str) -> Vec<&'a str> {
        let mut parts = Vec::new();
        for part in text.lines().chain(text.split_whitespace()) {
            let unknown: Vec<_> = self.unknown_words(part).collect();
            if let (Some(first), Some(last)) = (unknown.first(), unknown.last()) {
                parts.extend([part, &part[place_of(first, part).start..place_of(last, part).end]]);
                parts.extend(unknown.iter().filter(|word| word.len() >= SHORTEST_LONE_WORD));
            }
        }
        parts.sort_unstable();
        parts.dedup();
        parts
    }

    fn covers(&self, text: &str) -> bool {
        self.unknown_words(text).next().is_none()
    }

    fn unknown_words<'a>(&self, text: &'a str) -> impl Iterator<Item = &'a str> {
        let all = text.split_whitespace().flat_map(words);
        all.filter(|word| !self.0.contains(*word) && *word != REDACTED.trim_matches(['[', ']']))
    }
}

/// The runs of letters and digits in `chunk`, or `chunk` itself if it has none.
fn words(chunk: &str) -> impl Iterator<Item = &str> {
    let runs = chunk.split(|it: char| !it.is_alphanumeric()).filter(|run| !run.is_empty());
    runs.chain((!chunk.contains(char::is_alphanumeric)).then_some(chunk))
}

/// `part` is a slice of `whole`.
fn place_of(part: &str, whole: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - whole.as_ptr().addr();
    start..start + part.len()
}
