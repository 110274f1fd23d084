//! Finding secrets in a text, however they are spelt.

use std::borrow::Cow;
use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use foldhash::HashMap;

use super::view::View;
use super::{REDACTED, SHORTEST_SECRET, marks_secret};
use crate::{Map, TRUNCATED, Value};

/// Anything shorter, with its case and blanks ignored, would be found in ordinary sentences.
const SHORTEST_LOOSE_MATCH: usize = 8;

/// A set of secret texts.
#[derive(Clone, Default)]
pub struct Redactor {
    exact: Patterns,
    /// Looked for in [`View::loosened`].
    loose: Patterns,
}

impl Redactor {
    pub fn is_empty(&self) -> bool {
        self.exact.0.is_empty()
    }

    /// Learns `secret`, each of its longer lines, and its base64.
    pub fn learn(&mut self, secret: &str) {
        self.learn_whole(secret);
        for line in secret.lines().map(str::trim).filter(|it| it.len() >= SHORTEST_LOOSE_MATCH) {
            View::all_of(line).for_each(|view| self.add(&view));
        }
    }

    /// Learns `secret` and its base64.
    pub(super) fn learn_whole(&mut self, secret: &str) {
        if secret.chars().count() < SHORTEST_SECRET || secret.trim().is_empty() {
            return;
        }
        for text in [secret, secret.trim(), &secret.replace(' ', "+")] {
            View::all_of(text).for_each(|view| self.add(&view));
        }
        let utf16: Vec<u8> = secret.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for encoded in [secret.as_bytes(), &utf16].into_iter().flat_map(base64_spellings) {
            View::all_of(&encoded).take(1).for_each(|view| self.add(&view));
        }
    }

    /// Learns every text and number that stands, at any depth, under a sensitive name in `map`.
    /// Returns false when there is none, or only a `Key` that is an identifier.
    pub fn learn_sensitive_in(&mut self, map: &Map) -> bool {
        let mut has_secret = false;
        let mut learn = |name: &str, text: &str| {
            if marks_secret(name, text) || !name.eq_ignore_ascii_case("key") {
                has_secret = true;
                self.learn(text);
            } else {
                self.exact.insert(&text.chars().collect::<Vec<_>>());
            }
        };
        map.entries().for_each(|entry| super::each_sensitive(entry, None, &mut learn));
        has_secret
    }

    pub fn redact<'a>(&self, text: &'a str) -> Cow<'a, str> {
        blank_out(text, self.find(text))
    }

    /// Whether a credential, a secure string or one of these secrets is anywhere in `value`.
    pub fn occurs_in(&self, value: &Value) -> bool {
        match value {
            Value::Secret(_) => true,
            Value::String(text) => !self.find(text).is_empty(),
            Value::List(items) => items.iter().any(|item| self.occurs_in(item)),
            Value::Map(map) => map.values().any(|item| self.occurs_in(item)),
            _ => false,
        }
    }

    /// The places of the secrets in `text`, in no order, and perhaps overlapping.
    pub(super) fn find(&self, text: &str) -> Vec<Range<usize>> {
        let mut found = Vec::new();
        if self.is_empty() {
            return found;
        }
        for view in View::all_of(text) {
            self.exact.find(&view, &mut found);
            if !self.loose.0.is_empty() {
                self.loose.find(&view.loosened(), &mut found);
            }
        }
        found
    }

    fn add(&mut self, view: &View) {
        self.exact.insert(&view.characters);
        let loose = view.loosened().characters;
        if loose.len() >= SHORTEST_LOOSE_MATCH {
            self.loose.insert(&loose);
        }
    }
}

/// The places where `text` spells `wanted`, with any escapes and wrapping, in no order.
pub fn spellings_of(wanted: &str, text: &str) -> Vec<Range<usize>> {
    let mut finder = Redactor::default();
    View::all_of(wanted).for_each(|view| finder.add(&view));
    finder.find(text)
}

/// `bytes` alone, and what they decide of a longer text's encoding at each of the three offsets.
fn base64_spellings(bytes: &[u8]) -> impl Iterator<Item = String> {
    let embedded = (0..3).map(move |offset: usize| {
        let encoded = STANDARD.encode([&[0; 2][..offset], bytes].concat());
        encoded[(offset * 8).div_ceil(6)..(offset + bytes.len()) * 8 / 6].to_owned()
    });
    embedded.chain([STANDARD.encode(bytes)])
}

/// Texts by their first characters, so that a search costs the same for one secret or a thousand.
#[derive(Clone, Default)]
struct Patterns(HashMap<[char; SHORTEST_SECRET], Vec<Box<[char]>>>);

impl Patterns {
    fn insert(&mut self, pattern: &[char]) {
        let Some(start) = pattern.first_chunk() else { return };
        let alike = self.0.entry(*start).or_default();
        if !alike.iter().any(|known| **known == *pattern) {
            alike.push(pattern.into());
        }
    }

    fn find(&self, view: &View, found: &mut Vec<Range<usize>>) {
        for (at, start) in view.characters.array_windows().enumerate() {
            let alike = self.0.get(start).into_iter().flatten();
            let lengths = alike.filter_map(|pattern| matched(&view.characters[at..], pattern));
            found.extend(lengths.map(|length| view.place_of(at, length)));
        }
    }
}

/// The length of `pattern` if `text` begins with it, or of as much as is left of it before a cut.
fn matched(text: &[char], pattern: &[char]) -> Option<usize> {
    let shared = text.iter().zip(pattern).take_while(|(found, wanted)| found == wanted).count();
    let is_cut_at = |at: &usize| {
        let mut rest = text[*at..].iter();
        TRUNCATED.chars().all(|mark| rest.next().is_some_and(|it| it.eq_ignore_ascii_case(&mark)))
    };
    if shared == pattern.len() {
        return Some(shared);
    }
    // The secret may go on as the mark begins.
    (shared.saturating_sub(TRUNCATED.len()).max(SHORTEST_SECRET)..=shared).find(is_cut_at)
}

/// Secrets that overlap become one placeholder, so that no part of either is left.
pub(super) fn blank_out(text: &str, mut places: Vec<Range<usize>>) -> Cow<'_, str> {
    if places.is_empty() {
        return Cow::Borrowed(text);
    }
    // Counting the placeholders among them keeps a second pass from changing anything.
    places.extend(text.match_indices(REDACTED).map(|(at, _)| at..at + REDACTED.len()));
    places.sort_by_key(|place| place.start);
    let (mut redacted, mut copied) = (String::with_capacity(text.len()), 0);
    for place in places {
        if place.start >= copied {
            redacted.extend([&text[copied..place.start], REDACTED]);
        }
        copied = copied.max(place.end);
    }
    (redacted + &text[copied..]).into()
}
