//! The words of MOF, which schemas and compiled documents share.

use std::sync::LazyLock;

use regex::{Captures, Match, Regex};

/// A comment or pragma, or else in group 1 a string, a character, a word or a sign.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r#"(?s)//[^\n]*|/\*.*?\*/|#[^\n]*|("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\\w+|\\.)'|[-+.\w]+|[^ \t\r\n])"#,
    )
    .expect("the pattern is valid")
});

static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"\\(?:[xX]([0-9a-fA-F]{1,4})|([btnfr"'\\]))"#).expect("the pattern is valid")
});

pub fn tokens(text: &str) -> impl Iterator<Item = Match<'_>> {
    TOKEN.captures_iter(text).filter_map(|found| found.get(1))
}

/// The text of a string or a character. `None` for any other token.
pub fn unquote(token: &str) -> Option<String> {
    let inner = ['"', '\''].iter().find_map(|&it| token.strip_prefix(it)?.strip_suffix(it))?;
    let unescape = |escape: &Captures<'_>| match escape.get(2).map(|it| it.as_str()) {
        Some("b") => "\u{8}".to_owned(),
        Some("t") => "\t".to_owned(),
        Some("n") => "\n".to_owned(),
        Some("f") => "\u{c}".to_owned(),
        Some("r") => "\r".to_owned(),
        Some(sign) => sign.to_owned(),
        None => {
            let character = u32::from_str_radix(&escape[1], 16).ok().and_then(char::from_u32);
            character.unwrap_or(char::REPLACEMENT_CHARACTER).to_string()
        }
    };
    Some(ESCAPE.replace_all(inner, unescape).into_owned())
}
