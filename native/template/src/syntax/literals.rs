//! Texts and numbers as a template spells them. Each function also says how many bytes it read.

use std::str::Chars;
use std::sync::LazyLock;

use regex::Regex;

use crate::fault::{Fault, Outcome, fail};
use crate::value::Value;

static REAL: LazyLock<Regex> = LazyLock::new(|| {
    let digits = "[0-9]+(_[0-9]+)*";
    Regex::new(&format!(r"^{digits}((\.{digits})?[eE][+-]?{digits}|\.{digits})"))
        .expect("it is valid")
});

/// `source` begins with a digit. After a dot, as in `pairs.0.1`, a number has no fraction.
pub(super) fn number(source: &str, follows_dot: bool) -> Outcome<(Value, usize)> {
    let invalid = || Fault::new("a number is not valid");
    if let Some(real) = REAL.find(source).filter(|_| !follows_dot) {
        let value = real.as_str().replace('_', "").parse().map_err(|_| invalid())?;
        return Ok((Value::real(value)?, real.len()));
    }
    let (radix, start) = match source.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, 2),
        [b'0', b'o' | b'O', ..] => (8, 2),
        [b'0', b'b' | b'B', ..] => (2, 2),
        _ => (10, 0),
    };
    let mut runs = source[start..].split(|it: char| !it.is_digit(radix) && it != '_');
    let digits = runs.next().unwrap_or_default();
    let whole = i128::from_str_radix(&digits.replace('_', ""), radix).map_err(|_| invalid())?;
    if radix == 10 && whole != 0 && digits.starts_with('0') {
        return Err(invalid().help("Put a number with a leading zero in quotes.".to_owned()));
    }
    Ok((Value::Whole(whole), start + digits.len()))
}

/// `source` begins with a quote.
pub(super) fn text(source: &str) -> Outcome<(String, usize)> {
    let (mut rest, mut text) = (source.chars(), String::new());
    let quote = rest.next().filter(|it| matches!(it, '\'' | '"'));
    while let Some(next) = quote.and(rest.next()) {
        match next {
            _ if Some(next) == quote => return Ok((text, source.len() - rest.as_str().len())),
            '\\' => unescape(&mut rest, &mut text)?,
            _ => text.push(next),
        }
    }
    fail("a text has no closing quote")
}

/// As in Python, where a backslash that escapes nothing stays.
fn unescape(rest: &mut Chars<'_>, text: &mut String) -> Outcome<()> {
    let all = rest.as_str();
    let mut code = |start: usize, length: usize, radix| {
        let digits = all.get(start..start + length).filter(|it| !it.starts_with('+'))?;
        *rest = all[start + length..].chars();
        char::from_u32(u32::from_str_radix(digits, radix).ok()?)
    };
    let escaped = match all.chars().next() {
        Some('0'..='7') => code(0, all.chars().take(3).take_while(|it| it.is_digit(8)).count(), 8),
        Some('x') => code(1, 2, 16),
        Some('u') => code(1, 4, 16),
        Some('U') => code(1, 8, 16),
        Some('N' | '\u{80}'..) | None => None,
        Some(letter) => {
            rest.next();
            match (letter, control_character(letter)) {
                (_, Some(control)) => Some(control),
                ('\n', _) => return Ok(()),
                ('\\' | '\'' | '"', _) => Some(letter),
                _ => {
                    text.push('\\');
                    Some(letter)
                }
            }
        }
    };
    text.push(escaped.ok_or_else(|| Fault::new("a text has an escape that is not valid"))?);
    Ok(())
}

/// What a backslash makes of `letter`, in a text and in the replacement for a pattern.
pub(crate) fn control_character(letter: char) -> Option<char> {
    "abfnrtv".find(letter).and_then(|index| "\x07\x08\x0c\n\r\t\x0b".chars().nth(index))
}
