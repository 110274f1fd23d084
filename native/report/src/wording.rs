//! How differences, values and failures read.

use std::borrow::Cow;

use pipeline_ledger::{Difference, Outcome, ResourceResult};
use pipeline_model::Value;
use pipeline_model::redaction::{REDACTED, as_log_line};

/// Stands for the actual value when no call has shown the resource's state.
pub(crate) const NOT_READ: &str = "[NOT READ]";

const ANY_NODE: &str = "‹node›";

/// The most characters of one value that a line shows.
const EXCERPT: usize = 60;

/// How much of what two long values share is kept in front of the place where they part.
const LEAD_IN: usize = 16;

/// All that a record says, in one text.
pub(crate) fn explanation(result: &ResourceResult) -> Cow<'_, str> {
    match message(result) {
        Some(message) => message.into(),
        None if result.differences.is_empty() => stock_phrase(result).unwrap_or_default().into(),
        None => differences(result).collect::<Vec<_>>().join("; ").into(),
    }
}

/// What a record says that a list of its differences does not.
pub(crate) fn beside_differences(result: &ResourceResult) -> Option<&str> {
    if result.differences.is_empty() {
        message(result).or_else(|| stock_phrase(result))
    } else {
        message(result).filter(|_| !result.message_only_names_differences)
    }
}

/// `message` with a mark for the names of its node and its computer, so that one fault reads alike on every node.
pub(crate) fn without_own_names<'a>(
    message: &'a str,
    node: &str,
    result: &ResourceResult,
) -> Cow<'a, str> {
    let names = [result.computer_name.as_deref().unwrap_or_default(), node];
    names.into_iter().fold(message.into(), |text, name| {
        if name.is_empty() || !text.contains(name) {
            return text;
        }
        let mut marked = String::new();
        let mut copied = 0;
        for (at, _) in text.match_indices(name) {
            let (before, after) = (&text[..at], &text[at + name.len()..]);
            if !before.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric)
            {
                marked.extend([&before[copied..], ANY_NODE]);
                copied = at + name.len();
            }
        }
        (marked + &text[copied..]).into()
    })
}

fn message(result: &ResourceResult) -> Option<&str> {
    // The record keeps the script module's message, which blames Stop-TaskProcessing.
    if result.awaits_restart && result.outcome == Outcome::Skipped {
        return Some("It was not run, because a restart is due.");
    }
    result.error_message.as_deref().filter(|message| !message.is_empty())
}

/// Engines often report drift with no word of what it is.
fn stock_phrase(result: &ResourceResult) -> Option<&'static str> {
    match result.outcome {
        Outcome::Drifted => Some("Not in the desired state."),
        Outcome::Changed if result.restarted && !result.set_invoked => {
            Some("The restart that was due has been made.")
        }
        Outcome::Changed if result.drifted == Some(false) => Some("Set because it was notified."),
        Outcome::Changed => Some("It was not in the desired state."),
        _ => None,
    }
}

pub(crate) fn differences(result: &ResourceResult) -> impl Iterator<Item = String> {
    result.differences.iter().map(|it| difference(it, result.set_invoked))
}

/// One short line that is safe in a CI log. After a Set, the actual value is the earlier one.
pub(crate) fn difference(difference: &Difference, was_set: bool) -> String {
    let tense = if was_set { "was" } else { "actual" };
    if let Some(diff) = &difference.diff {
        let place = diff.lines().next().unwrap_or_default();
        return as_log_line(&format!("{}: desired (+), {tense} (-) {place}", difference.property))
            .into_owned();
    }
    let (desired, actual) = (spell(&difference.desired), spell(&difference.actual));
    let shared = desired.chars().zip(actual.chars()).take_while(|(a, b)| a == b).count();
    let start = if shared + LEAD_IN > EXCERPT { shared - LEAD_IN } else { 0 };
    let (desired, actual) = (excerpt(&desired, start), excerpt(&actual, start));
    let line = format!("{}: desired {desired}, {tense} {actual}", difference.property);
    as_log_line(&line).into_owned()
}

/// A name as a default view shows it. A cell may wrap at any blank, and so begin a line there.
pub fn table_cell(text: &str) -> String {
    text.replace(char::is_control, " ")
        .split_inclusive(char::is_whitespace)
        .map(as_log_line)
        .collect()
}

/// What follows the line of a difference that has a diff. That line holds the first hunk's place.
pub(crate) fn diff_lines(difference: &Difference) -> impl Iterator<Item = Cow<'_, str>> {
    difference.diff.iter().flat_map(|diff| diff.split('\n').skip(1)).map(as_log_line)
}

/// A value for people: text in quotes, so that `'80'`, `80` and `'80 '` can be told apart.
pub(crate) fn spell(value: &Value) -> String {
    match value {
        Value::String(text) if [REDACTED, NOT_READ].contains(&&**text) => text.to_string(),
        Value::String(text) => format!("'{text}'"),
        Value::Bool(flag) => flag.to_string(),
        Value::Number(number) => number.spelling().to_string(),
        Value::List(items) => {
            format!("[{}]", items.iter().map(spell).collect::<Vec<_>>().join(", "))
        }
        Value::Map(map) => {
            let entries = map.entries().map(|it| format!("{}: {}", it.key, spell(&it.value)));
            format!("{{{}}}", entries.collect::<Vec<_>>().join(", "))
        }
        other => other.type_name().to_owned(),
    }
}

fn excerpt(text: &str, start: usize) -> String {
    let mut rest = text.chars().skip(start);
    let kept: String = rest.by_ref().take(EXCERPT).collect();
    let mark = |cut: bool| if cut { "..." } else { "" };
    format!("{}{kept}{}", mark(start > 0), mark(rest.next().is_some()))
}
