//! The methods of a text.

use super::Looks::{Top, Within};
use super::arguments::as_size;
use super::texts::{self, pad, plain};
use super::{Arguments, Row, formats, lists};
use crate::budget::check_items;
use crate::fault::{Outcome, fail};
use crate::value::{Shape, Value, is_blank};

pub(super) const ALL: &[Row<Value>] = &[
    ("lower", Top, |it, _| Ok(it.with_text(it.text()?.to_lowercase()))),
    ("upper", Top, |it, _| Ok(it.with_text(it.text()?.to_uppercase()))),
    ("capitalize", Top, |it, _| Ok(it.with_text(texts::capitalize(it.text()?)))),
    ("title", Top, title),
    ("strip", Top, |it, with| strip(it, with, [true, true])),
    ("lstrip", Top, |it, with| strip(it, with, [true, false])),
    ("rstrip", Top, |it, with| strip(it, with, [false, true])),
    ("removeprefix", Top, |it, with| {
        Ok(plain(it)?.strip_prefix(&with.text("prefix")?).unwrap_or(it.text()?).into())
    }),
    ("removesuffix", Top, |it, with| {
        Ok(plain(it)?.strip_suffix(&with.text("suffix")?).unwrap_or(it.text()?).into())
    }),
    ("startswith", Top, |it, with| has_end(it, with, |text, end| text.starts_with(end))),
    ("endswith", Top, |it, with| has_end(it, with, |text, end| text.ends_with(end))),
    ("split", Top, split),
    ("rsplit", Top, split_from_right),
    ("splitlines", Top, split_lines),
    ("partition", Top, |it, with| partition(it, with, false)),
    ("rpartition", Top, |it, with| partition(it, with, true)),
    ("join", Within, join),
    ("replace", Top, replace),
    ("format", Within, formats::format_method),
    ("find", Top, |it, with| position(it, it.text()?.find(&with.text("sub")?))),
    ("rfind", Top, |it, with| position(it, it.text()?.rfind(&with.text("sub")?))),
    ("count", Top, |it, with| Ok(it.text()?.matches(&with.text("sub")?).count().into())),
    ("ljust", Top, |it, with| {
        justify(it, with, |text, width, filling| pad(text, width, filling, |_| 0))
    }),
    ("rjust", Top, |it, with| {
        justify(it, with, |text, width, filling| pad(text, width, filling, |all| all))
    }),
    ("center", Top, |it, with| justify(it, with, texts::centered)),
    ("zfill", Top, zero_fill),
    ("islower", Top, |it, _| Ok(is_lower(it.text()?).into())),
    ("isupper", Top, |it, _| Ok(is_upper(it.text()?).into())),
    ("isspace", Top, |it, _| Ok((it.text()?.chars().all(is_blank) && it.len()? > 0).into())),
    ("isdigit isnumeric isdecimal", Top, |it, _| is_all(it, u8::is_ascii_digit)),
    ("isalpha", Top, |it, _| is_all(it, u8::is_ascii_alphabetic)),
    ("isalnum", Top, |it, _| is_all(it, u8::is_ascii_alphanumeric)),
];

pub(super) fn is_lower(text: &str) -> bool {
    text.contains(char::is_lowercase) && !text.contains(char::is_uppercase)
}

pub(super) fn is_upper(text: &str) -> bool {
    text.contains(char::is_uppercase) && !text.contains(char::is_lowercase)
}

/// Beyond ASCII, Python's classes of characters are not Rust's.
fn is_all(value: &Value, is_of_class: fn(&u8) -> bool) -> Outcome<Value> {
    match value.text()?.bytes().find(|it| !is_of_class(it)) {
        Some(0x80..) => fail("the text is not ASCII"),
        other => Ok((other.is_none() && value.len()? > 0).into()),
    }
}

fn title(value: &Value, _: &mut Arguments<'_>) -> Outcome<Value> {
    let words = value.text()?.split_inclusive(|it: char| !it.is_lowercase() && !it.is_uppercase());
    Ok(value.with_text(words.map(texts::capitalize).collect::<String>()))
}

pub(super) fn strip(
    value: &Value,
    arguments: &mut Arguments<'_>,
    [start, end]: [bool; 2],
) -> Outcome<Value> {
    let characters = arguments.optional("chars");
    let characters = characters.as_ref().map(Value::text).transpose()?;
    let is_stripped = |it| characters.map_or_else(|| is_blank(it), |all| all.contains(it));
    let whole = value.to_text()?;
    arguments.budget.spend(whole.len().saturating_mul(characters.map_or(0, str::len)) >> 10)?;
    let text = if start { whole.trim_start_matches(is_stripped) } else { &whole };
    Ok(value.with_text(if end { text.trim_end_matches(is_stripped) } else { text }))
}

fn has_end(
    value: &Value,
    arguments: &mut Arguments<'_>,
    has: fn(&str, &str) -> bool,
) -> Outcome<Value> {
    let ends = match arguments.required("text")? {
        Value::List(list) if list.shape.is_tuple() => list.items().clone(),
        only => vec![only],
    };
    let any =
        ends.iter().try_fold(false, |any, end| Outcome::Ok(any || has(value.text()?, end.text()?)));
    any.map(Value::from)
}

pub(super) fn split(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    let (separator, most) = (separator(arguments)?, arguments.limit("maxsplit")?);
    Ok(parts(value.text()?, separator.as_deref(), most)?
        .into_iter()
        .map(|it| value.with_text(it))
        .collect())
}

fn split_from_right(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    let mirror = |text: &str| text.chars().rev().collect::<String>();
    let (separator, most) =
        (separator(arguments)?.as_deref().map(mirror), arguments.limit("maxsplit")?);
    let mirrored = mirror(value.text()?);
    Ok(parts(&mirrored, separator.as_deref(), most)?
        .into_iter()
        .rev()
        .map(|it| value.with_text(mirror(it)))
        .collect())
}

fn separator(arguments: &mut Arguments<'_>) -> Outcome<Option<String>> {
    match arguments.optional("sep").as_ref().map(Value::text).transpose()? {
        Some("") => fail("the separator is empty"),
        other => Ok(other.map(str::to_owned)),
    }
}

/// Without a separator, any run of blanks is one.
fn parts<'t>(text: &'t str, separator: Option<&str>, most_cuts: usize) -> Outcome<Vec<&'t str>> {
    if let Some(separator) = separator {
        check_items(text.matches(separator).take(most_cuts).count())?;
        return Ok(text.splitn(most_cuts.saturating_add(1), separator).collect());
    }
    let (mut parts, mut rest) = (Vec::new(), text.trim_start_matches(is_blank));
    while !rest.is_empty() {
        let (part, after) =
            rest.split_once(is_blank).filter(|_| parts.len() < most_cuts).unwrap_or((rest, ""));
        parts.push(part);
        check_items(parts.len())?;
        rest = after.trim_start_matches(is_blank);
    }
    Ok(parts)
}

fn split_lines(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    let (text, keeps_ends) = (value.text()?, arguments.flag("keepends")?);
    check_items(texts::lines(text).count())?;
    Ok(texts::lines(text)
        .map(|(line, end)| value.with_text([line, if keeps_ends { end } else { "" }].concat()))
        .collect())
}

fn partition(value: &Value, arguments: &mut Arguments<'_>, is_from_right: bool) -> Outcome<Value> {
    let (text, Some(separator)) = (plain(value)?, separator(arguments)?) else {
        return fail("the separator is missing");
    };
    let parts = match if is_from_right {
        text.rsplit_once(&separator)
    } else {
        text.split_once(&separator)
    } {
        Some((before, after)) => [before, &separator, after],
        None if is_from_right => ["", "", text],
        None => [text, "", ""],
    };
    Ok(Shape::Tuple.of(parts.map(Value::from).into()))
}

fn join(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    let items = arguments.required("iterable")?.items()?;
    lists::joined(items.iter().map(|it| it.text().map(Into::into)), plain(value)?)
}

fn replace(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    let (old, new) = (arguments.text("old")?, arguments.text("new")?);
    texts::replaced(plain(value)?, &old, &new, arguments.limit("count")?).map(Value::from)
}

fn position(value: &Value, byte: Option<usize>) -> Outcome<Value> {
    let text = value.text()?;
    Ok(byte.map_or(Value::Whole(-1), |at| text[..at].chars().count().into()))
}

fn justify(
    value: &Value,
    arguments: &mut Arguments<'_>,
    place: fn(&str, usize, char) -> Outcome<String>,
) -> Outcome<Value> {
    let width = as_size(&arguments.required("width")?)?;
    let Ok(filling) = arguments.text_or("fillchar", " ")?.parse() else {
        return fail("the filling must be one character");
    };
    place(plain(value)?, width, filling).map(Value::from)
}

fn zero_fill(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    let (text, width) = (value.text()?, as_size(&arguments.required("width")?)?);
    let (sign, digits) = text.split_at(text.starts_with(['-', '+']).into());
    Ok(value.with_text(
        sign.to_owned() + &pad(digits, width.saturating_sub(sign.len()), '0', |all| all)?,
    ))
}
