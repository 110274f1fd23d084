//! From Python's patterns and replacements to the library's. What the two would read differently is
//! spelt anew, or refused.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::fault::{Fault, Outcome, fail};
use crate::syntax::control_character;

fn compiled(pattern: &str) -> Regex {
    Regex::new(pattern).expect("it is valid")
}

static LEADING_FLAGS: LazyLock<Regex> = LazyLock::new(|| compiled(r"^\(\?([ims]+)\)"));

/// The parts of a pattern that are more than themselves.
static SYNTAX: LazyLock<Regex> = LazyLock::new(|| {
    compiled(
        r"(?xs) (?<escape>\\.?)
        | \[ (?<negation>\^?) (?<class> (?:\\.|[^\\]) (?:\\.|[^\\\]])* ) \]
        | \{ [0-9]* ,? [0-9]* \}
        | \(\? (?: [:=!>] | <[=!] | P[<=] )? | \(\* | [\[{}$]",
    )
});

static IN_CLASS: LazyLock<Regex> = LazyLock::new(|| compiled(r"(?s)\\.|--|[\[\]&~^]"));

static IN_REPLACEMENT: LazyLock<Regex> = LazyLock::new(|| {
    compiled(r"(?s)\\g<(?<name>\w+)>|\\[0-7]{3}|\\(?<number>[1-9][0-9]?)|\\(?<escaped>.?)|[^\\]+")
});

/// The characters that only one of the two counts among `\w` or `\s`.
static DISPUTED: LazyLock<Regex> = LazyLock::new(|| compiled(r"[[\w~~[\p{L}\p{N}_]]\x1c-\x1f]"));

static DISPUTED_CLASS: LazyLock<Regex> = LazyLock::new(|| compiled(r"(?i)\\[wsb]"));

static REFERENCE: LazyLock<Regex> = LazyLock::new(|| compiled(r"^\\([0-9]+|g<\w+>)$"));

pub(super) enum Piece {
    Text(String),
    Group(usize),
}

pub(super) fn invalid() -> Fault {
    Fault::new("the pattern or its replacement is not valid, or not supported")
}

/// `flags` are letters, as in `(?im)`. `text` is what will be searched.
pub(super) fn pattern(written: &str, mut flags: String, text: &str) -> Outcome<String> {
    if DISPUTED_CLASS.is_match(written) && DISPUTED.is_match(text) {
        return fail(
            r"the text has a character that \w, \s and \b would not treat as Ansible does",
        );
    }
    let leading = LEADING_FLAGS.captures(written);
    flags.extend(leading.iter().map(|it| &it[1]));
    // Python's `$` also matches before the last line break.
    let end = if text.ends_with('\n') && !flags.contains('m') { r"(?=\n?\z)" } else { "$" };
    let rest = &written[leading.map_or(0, |it| it[0].len())..];
    let translated = respell(&SYNTAX, rest, |found| match &found[0] {
        "$" => Some(end.to_owned()),
        "(?" | "(*" | "[" => None,
        r"\Z" => Some(r"\z".to_owned()),
        brace @ ("{" | "}") => Some(format!(r"\{brace}")),
        "{}" => Some(r"\{\}".to_owned()),
        all if found.name("escape").is_some() => escape(all, "AbB123456789"),
        _ if found.name("class").is_some() => {
            Some(format!("[{}{}]", &found["negation"], class(&found["class"])?))
        }
        all if all.starts_with("{,") => Some(all.replace("{,", "{0,")),
        all => Some(all.to_owned()),
    });
    let flags: String = "ims".chars().filter(|it| flags.contains(*it)).collect();
    translated.map(|it| format!("(?{flags}:{it})")).ok_or_else(invalid)
}

/// To Python, a class holds no other class and no operator.
fn class(written: &str) -> Option<String> {
    respell(&IN_CLASS, written, |found| match &found[0] {
        "--" => None,
        escaped if escaped.starts_with('\\') => escape(escaped, ""),
        sign => Some(format!(r"\{sign}")),
    })
}

/// `also` are the letters and digits that may follow the backslash only outside a class.
fn escape(written: &str, also: &str) -> Option<String> {
    match written.chars().nth(1)? {
        letter if "dDsSwWafnrtvxuU".contains(letter) || also.contains(letter) => {
            Some(written.to_owned())
        }
        letter if letter.is_ascii_alphanumeric() => None,
        sign => Some(format!(r"\x{{{:x}}}", u32::from(sign))),
    }
}

fn respell(
    parts: &Regex,
    written: &str,
    spell: impl Fn(&Captures<'_>) -> Option<String>,
) -> Option<String> {
    let mut is_valid = true;
    let respelt = parts.replace_all(written, |found: &Captures<'_>| {
        spell(found).unwrap_or_else(|| {
            is_valid = false;
            String::new()
        })
    });
    is_valid.then(|| respelt.into_owned())
}

pub(super) fn is_reference(written: &str) -> bool {
    REFERENCE.is_match(written)
}

pub(super) fn replacement(written: &str, pattern: &fancy_regex::Regex) -> Outcome<Vec<Piece>> {
    let group = |name: &str| {
        let by_number = name.parse().ok().filter(|it| *it < pattern.captures_len());
        by_number
            .or_else(|| pattern.capture_names().position(|it| it == Some(name)))
            .map(Piece::Group)
    };
    let piece = |found: Captures<'_>| match (
        found.name("name").or(found.name("number")),
        found.name("escaped"),
    ) {
        (Some(name), _) => group(name.as_str()),
        (_, Some(escaped)) => match escaped.as_str().chars().next()? {
            '\\' => Some(Piece::Text(r"\".to_owned())),
            letter if letter.is_ascii_alphanumeric() => {
                control_character(letter).map(|it| Piece::Text(it.into()))
            }
            _ => Some(Piece::Text(found[0].to_owned())),
        },
        _ => (!found[0].starts_with('\\')).then(|| Piece::Text(found[0].to_owned())),
    };
    IN_REPLACEMENT.captures_iter(written).map(piece).collect::<Option<_>>().ok_or_else(invalid)
}
