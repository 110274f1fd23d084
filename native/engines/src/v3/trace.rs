//! What `dsc` and its resources write to standard error.

use pipeline_model::redaction::without_colour;
use serde_json::Value as Json;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Level {
    Chatter,
    Unmarked,
    Warning,
    Error,
}

const LEVELS: [(&str, Level); 6] = [
    ("error", Level::Error),
    ("warn", Level::Warning),
    ("warning", Level::Warning),
    ("info", Level::Chatter),
    ("debug", Level::Chatter),
    ("trace", Level::Chatter),
];

#[derive(Debug, PartialEq)]
pub(super) struct Line {
    level: Level,
    pub text: String,
}

impl Line {
    pub(super) fn is_warning_or_worse(&self) -> bool {
        matches!(self.level, Level::Warning | Level::Error)
    }

    pub(super) fn is_chatter(&self) -> bool {
        self.level == Level::Chatter
    }
}

/// The lines that are not blank, without colours, timestamps or JSON wrapping.
pub(super) fn lines(text: &str) -> impl Iterator<Item = Line> {
    text.lines().filter_map(|line| {
        let line = without_colour(line);
        let line = line.trim();
        (!line.is_empty()).then(|| from_json(line).unwrap_or_else(|| from_text(line)))
    })
}

fn level_named(name: &str) -> Option<Level> {
    LEVELS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, level)| *level)
}

/// Reads `{"warn": text}`, and `{"level": name, "fields": {"message": text}}`.
fn from_json(line: &str) -> Option<Line> {
    let json: Json = serde_json::from_str(line).ok()?;
    let (level, text) = match json["level"].as_str() {
        Some(name) => {
            let fields = &json["fields"];
            (level_named(name)?, fields.get("message").or(fields.get("trace_message"))?)
        }
        None => LEVELS.iter().find_map(|(name, level)| Some((*level, json.get(name)?)))?,
    };
    Some(Line { level, text: text.as_str()?.trim().to_owned() })
}

/// Reads `<timestamp> WARN text`, and `warning: text`.
fn from_text(line: &str) -> Line {
    let (first, rest) = split_word(line);
    let is_timestamp = first.starts_with(|c: char| c.is_ascii_digit()) && first.ends_with('Z');
    let (marker, text) = if is_timestamp { split_word(rest) } else { (first, line) };
    match level_named(marker.trim_end_matches(':')) {
        Some(level) => Line { level, text: relayed(text).unwrap_or_else(|| text.to_owned()) },
        None => Line { level: Level::Unmarked, text: line.to_owned() },
    }
}

/// The words of a resource, which `dsc` passes on as `trace_message="text"`.
fn relayed(text: &str) -> Option<String> {
    serde_json::from_str(text.strip_prefix("trace_message=")?).ok()
}

fn split_word(text: &str) -> (&str, &str) {
    text.split_once(' ').map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_format_comes_down_to_a_level_and_a_text() {
        let coloured =
            "\x1b[2m2000-01-01T00:00:00.000000Z\x1b[0m \x1b[33m WARN\x1b[0m low on disk ";
        for (line, level, text) in [
            (coloured, Level::Warning, "low on disk"),
            (r#"{"error":"denied"}"#, Level::Error, "denied"),
            (r#"{"level":"INFO","fields":{"message":"started"}}"#, Level::Chatter, "started"),
            (r#"2000-01-01T00:00:00Z ERROR trace_message="denied""#, Level::Error, "denied"),
            ("WARNING: old", Level::Warning, "WARNING: old"),
            (r#"{"count":1}"#, Level::Unmarked, r#"{"count":1}"#),
        ] {
            assert_eq!(lines(line).collect::<Vec<_>>(), [Line { level, text: text.into() }]);
        }
    }
}
