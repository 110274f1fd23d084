//! Keeping secrets out of text, and keeping users' text from acting as a command in a CI log.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::fmt::Write;

use crate::{Map, Value};

pub const REDACTED: &str = "[REDACTED]";

/// Anything shorter would blank out ordinary words.
const SHORTEST_SECRET: usize = 4;

const SENSITIVE_WORDS: [&str; 7] =
    ["password", "passphrase", "secret", "token", "key", "credential", "connectionstring"];

/// The words in `name` that mark the value under it as a secret.
pub fn sensitive_words(name: &str) -> impl Iterator<Item = &'static str> {
    SENSITIVE_WORDS.into_iter().filter(move |word| {
        name.as_bytes().windows(word.len()).any(|part| part.eq_ignore_ascii_case(word.as_bytes()))
    })
}

pub fn is_sensitive_name(name: &str) -> bool {
    sensitive_words(name).next().is_some()
}

/// A set of secret texts.
#[derive(Clone, Default)]
pub struct Redactor {
    /// Longest first, so that a secret that contains another goes whole.
    secrets: Vec<String>,
}

impl Redactor {
    pub fn is_empty(&self) -> bool {
        self.secrets.is_empty()
    }

    /// Learns `secret` as it is, and as JSON and a log line would spell it.
    pub fn learn(&mut self, secret: &str) {
        if secret.chars().count() < SHORTEST_SECRET {
            return;
        }
        let json = serde_json::Value::from(secret).to_string();
        for spelling in [secret, &json[1..json.len() - 1]] {
            if !self.secrets.iter().any(|known| known == spelling) {
                self.secrets.push(spelling.to_owned());
            }
        }
        self.secrets.sort_by_key(|known| Reverse(known.len()));
    }

    /// Learns every credential and secure string in `value`.
    pub fn learn_secrets_in(&mut self, value: &Value) {
        match value {
            Value::Secret(secret) => self.learn(secret.expose()),
            Value::List(items) => items.iter().for_each(|item| self.learn_secrets_in(item)),
            Value::Map(map) => map.values().for_each(|item| self.learn_secrets_in(item)),
            _ => {}
        }
    }

    /// Learns every string, number or list item, that stands under a sensitive name in `map`.
    pub fn learn_sensitive_in(&mut self, map: &Map) {
        for entry in map.entries() {
            self.learn_named(&entry.value, is_sensitive_name(&entry.key));
        }
    }

    fn learn_named(&mut self, value: &Value, sensitive: bool) {
        match value {
            Value::String(text) if sensitive => self.learn(text),
            Value::Number(number) if sensitive => self.learn(&number.to_string()),
            Value::List(items) => items.iter().for_each(|item| self.learn_named(item, sensitive)),
            Value::Map(map) => self.learn_sensitive_in(map),
            _ => {}
        }
    }

    pub fn redact<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let mut text = Cow::Borrowed(text);
        for secret in &self.secrets {
            if text.contains(secret) {
                // Going around the placeholders keeps a second pass from changing anything.
                let pieces: Vec<_> = if secret.contains(REDACTED) {
                    vec![text.replace(secret, REDACTED)]
                } else {
                    text.split(REDACTED).map(|piece| piece.replace(secret, REDACTED)).collect()
                };
                text = pieces.join(REDACTED).into();
            }
        }
        text
    }
}

/// `text` as one line that no CI system reads as a logging command.
pub fn as_log_line(text: &str) -> Cow<'_, str> {
    let breaks_line = |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}');
    // GitHub Actions skips leading blanks before it looks for `::`.
    let is_command = text.trim_start().starts_with("::");
    if !is_command && !text.contains(breaks_line) && !text.contains("##") {
        return Cow::Borrowed(text);
    }
    let mut line = String::with_capacity(text.len() + 8);
    for character in text.chars() {
        match character {
            '\n' => line.push_str("\\n"),
            '\r' => line.push_str("\\r"),
            '\t' => line.push_str("\\t"),
            other if breaks_line(other) => _ = write!(line, "\\x{:02X}", u32::from(other)),
            other => line.push(other),
        }
    }
    if line.trim_start().starts_with("::") {
        line = line.replacen("::", "\\::", 1);
    }
    line.replace("##vso[", "#\\#vso[").replace("##[", "#\\#[").into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::map;

    #[test]
    fn redacts_raw_and_json_spellings_longest_first() {
        let mut redactor = Redactor::default();
        redactor.learn("pa\"ss");
        redactor.learn("pa\"ss\\word");
        assert_eq!(redactor.redact(r#"a pa"ss\word b pa\"ss"#), "a [REDACTED] b [REDACTED]");
    }

    #[test]
    fn redacting_twice_changes_nothing() {
        let mut redactor = Redactor::default();
        redactor.learn("DACT");
        assert_eq!(redactor.redact(&redactor.redact("a DACT")), "a [REDACTED]");
    }

    #[test]
    fn learns_strings_under_sensitive_names_at_any_depth() {
        let mut redactor = Redactor::default();
        let tokens: Value = ["first", "abc"].into_iter().collect();
        redactor
            .learn_sensitive_in(&map! { "Db" => map! { "ApiTokens" => tokens }, "Host" => "db01" });
        assert_eq!(redactor.redact("first abc db01"), "[REDACTED] abc db01");
    }

    #[test]
    fn log_lines_stay_one_inert_line() {
        assert_eq!(as_log_line("a\r\n\tb\u{1b}\u{2028}"), r"a\r\n\tb\x1B\x2028");
        assert_eq!(as_log_line("::error::##vso[x] ##[y]"), r"\::error::#\#vso[x] #\#[y]");
        assert_eq!(as_log_line("  ::stop"), r"  \::stop");
    }
}
