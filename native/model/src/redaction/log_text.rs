//! Keeping users' text from acting as a command in a CI log or a terminal.

use std::borrow::Cow;
use std::fmt::Write;
use std::sync::LazyLock;

use regex::Regex;

static COLOUR: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\x1b\[[0-9;]*[A-Za-z]").expect("the pattern is valid"));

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

/// `text` with its lines and tabs, and nothing else that a terminal or a CI system would obey.
pub fn as_plain_lines(text: &str) -> String {
    // A lone carriage return begins a line too, in a progress bar as for a CI agent.
    let lines = text.trim_end_matches(['\r', '\n']).lines().flat_map(|line| line.split('\r'));
    let inert = |line: &str| line.split('\t').map(as_log_line).collect::<Vec<_>>().join("\t");
    lines.map(inert).collect::<Vec<_>>().join("\n")
}

pub fn without_colour(text: &str) -> Cow<'_, str> {
    if text.contains('\x1b') { COLOUR.replace_all(text, "") } else { text.into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn log_lines_stay_one_inert_line() {
        assert_eq!(as_log_line("a\r\n\tb\u{1b}\u{2028}"), r"a\r\n\tb\x1B\x2028");
        assert_eq!(as_log_line("::error::##vso[x] ##[y]"), r"\::error::#\#vso[x] #\#[y]");
        assert_eq!(as_log_line("  ::stop"), r"  \::stop");
    }

    #[test]
    fn plain_lines_stay_lines_and_inert() {
        assert_eq!(as_plain_lines("error:\tC:\\new\r\n9%\r10%\n"), "error:\tC:\\new\n9%\n10%");
        assert_eq!(
            as_plain_lines("a\r::stop\n\t::b ##[c]\x07"),
            "a\n\\::stop\n\t\\::b #\\#[c]\\x07"
        );
    }
}
