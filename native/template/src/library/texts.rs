//! The filters that reshape a text.

use super::Arguments;
use super::arguments::as_size;
use crate::budget::check_text;
use crate::fault::{Outcome, fail};
use crate::value::{Value, is_blank};

pub(super) fn capitalize(text: &str) -> String {
    let mut rest = text.chars();
    let first = rest.next().into_iter().flat_map(char::to_uppercase).enumerate();
    // `ß` begins a word as `Ss`.
    let first = first.map(|(at, it)| if at == 0 { it } else { it.to_ascii_lowercase() });
    first.collect::<String>() + &rest.as_str().to_lowercase()
}

pub(super) fn title(value: &Value, _: &mut Arguments<'_>) -> Outcome<Value> {
    let text = value.to_text()?;
    let words = text.split_inclusive(|it| is_blank(it) || "-({[<".contains(it)).map(|word| {
        let mut rest = word.chars();
        rest.next().into_iter().flat_map(char::to_uppercase).collect::<String>()
            + &rest.as_str().to_lowercase()
    });
    Ok(words.collect::<String>().into())
}

/// `left_of` says how much of the filling goes before `text`.
pub(super) fn pad(
    text: &str,
    width: usize,
    filling: char,
    left_of: impl Fn(usize) -> usize,
) -> Outcome<String> {
    check_text(width)?;
    let lacking = width.saturating_sub(text.chars().count());
    let fill = |count| filling.to_string().repeat(count);
    Ok(fill(left_of(lacking)) + text + &fill(lacking - left_of(lacking)))
}

pub(super) fn centered(text: &str, width: usize, filling: char) -> Outcome<String> {
    pad(text, width, filling, |lacking| lacking / 2 + (lacking & width & 1))
}

pub(super) fn center(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    Ok(value.with_text(centered(&value.to_text()?, arguments.size("width")?.unwrap_or(80), ' ')?))
}

/// Each line, and its ending. Python ends a line at more characters than Rust does.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let is_end =
            |it| matches!(it, '\n'..='\r' | '\x1c'..='\x1e' | '\u{85}' | '\u{2028}' | '\u{2029}');
        let (line, after) = rest.split_at(rest.find(is_end).unwrap_or(rest.len()));
        let length = if after.starts_with("\r\n") {
            2
        } else {
            after.chars().next().map_or(0, char::len_utf8)
        };
        let (ending, was_empty) = (&after[..length], rest.is_empty());
        rest = &after[length..];
        (!was_empty).then_some((line, ending))
    })
}

pub(super) fn indent(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    let margin = match arguments.take("width") {
        Some(text) if text.is_text() => text.text()?.to_owned(),
        width => pad("", width.as_ref().map_or(Ok(4), as_size)?, ' ', |_| 0)?,
    };
    let (indents_first, indents_blank) = (arguments.flag("first")?, arguments.flag("blank")?);
    let mut indented = String::new();
    for (index, (line, _)) in lines(&format!("{}\n", value.text()?)).enumerate() {
        let has_margin = if index == 0 { indents_first } else { indents_blank || !line.is_empty() };
        indented.extend([
            if index == 0 { "" } else { "\n" },
            if has_margin { &margin } else { "" },
            line,
        ]);
        check_text(indented.len())?;
    }
    Ok(value.with_text(indented))
}

pub(super) fn truncate(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    let (length, cuts_words) =
        (arguments.size("length")?.unwrap_or(255), arguments.flag("killwords")?);
    let (end, leeway) = (arguments.text_or("end", "...")?, arguments.size("leeway")?.unwrap_or(5));
    let Some(room) = length.checked_sub(end.chars().count()) else {
        return fail("the length is less than that of the ending");
    };
    if plain(value)?.chars().count() <= length.saturating_add(leeway) {
        return Ok(value.clone());
    }
    let cut: String = value.text()?.chars().take(room).collect();
    let kept = cut.rsplit_once(' ').filter(|_| !cuts_words).map_or(&*cut, |(words, _)| words);
    Ok([kept, &end].concat().into())
}

/// `pprint`, of what fits on one line.
pub(super) fn pretty(value: &Value, _: &mut Arguments<'_>) -> Outcome<Value> {
    match value.to_source()? {
        line if line.chars().count() <= 80 => Ok(line.into()),
        _ => fail("the value does not fit on one line: use 'to_nice_json' or 'to_nice_yaml'"),
    }
}

pub(super) fn replace(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    let (old, new) = (arguments.required("old")?, arguments.required("new")?);
    replaced(&value.to_text()?, &old.to_text()?, &new.to_text()?, arguments.limit("count")?)
        .map(Value::from)
}

pub(super) fn replaced(text: &str, old: &str, new: &str, most: usize) -> Outcome<String> {
    check_text(text.matches(old).take(most).count().saturating_mul(new.len()))?;
    Ok(text.replacen(old, new, most))
}

/// For what would have to escape its arguments to treat markup as Ansible does.
pub(super) fn plain(value: &Value) -> Outcome<&str> {
    match value {
        Value::Markup(_) => fail("the text has been escaped already: escape it last"),
        other => other.text(),
    }
}
