//! Values as text. A list or map must have been [read whole](crate::budget::Budget::read_whole).

use std::borrow::Cow;
use std::fmt::Write;

use super::{Shape, Value};
use crate::fault::{Outcome, fail};

/// Which tuples stay tuples. Ansible makes lists of the others before it writes them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tuples {
    All,
    /// Among other output.
    OnlyGroups,
    /// As a template's whole output.
    None,
}

impl Value {
    /// As Python's `str`.
    pub(crate) fn to_text(&self) -> Outcome<Cow<'_, str>> {
        self.spell(Tuples::All)
    }

    /// As Python's `repr`.
    pub(crate) fn to_source(&self) -> Outcome<String> {
        let mut text = String::new();
        self.write(&mut text, Tuples::All).map(|()| text)
    }

    pub(crate) fn spell(&self, tuples: Tuples) -> Outcome<Cow<'_, str>> {
        let mut text = String::new();
        match (self, self.as_text()) {
            (_, Some(own)) => Ok(own.into()),
            (Self::Omitted, _) => Ok(text.into()),
            _ => self.write(&mut text, tuples).map(|()| text.into()),
        }
    }

    fn write(&self, out: &mut String, tuples: Tuples) -> Outcome<()> {
        match self.defined()? {
            Self::None => out.push_str("None"),
            Self::Bool(flag) => out.push_str(if *flag { "True" } else { "False" }),
            Self::Whole(whole) => out.push_str(&whole.to_string()),
            Self::Real(real) => out.push_str(&real_text(*real)),
            Self::Text(text) => quote(text, out),
            Self::Spelt(spelt) if self.is_text() => quote(&spelt.text, out),
            Self::Spelt(spelt) => out.push_str(&spelt.text),
            Self::List(list) if list.shape == Shape::Range => {
                return fail("a range has no text: make a list of it with 'list'");
            }
            Self::List(list) => {
                let is_round = matches!(
                    (list.shape, tuples),
                    (Shape::Tuple, Tuples::All) | (Shape::Group, Tuples::All | Tuples::OnlyGroups)
                );
                out.push(if is_round { '(' } else { '[' });
                for (index, item) in list.items().iter().enumerate() {
                    out.push_str(if index == 0 { "" } else { ", " });
                    item.write(out, if is_round { Tuples::All } else { tuples })?;
                }
                out.push_str(match (is_round, list.items().len()) {
                    (true, 1) => ",)",
                    (true, _) => ")",
                    (false, _) => "]",
                });
            }
            Self::Map(map) => {
                out.push('{');
                for (index, (key, value)) in map.pairs().iter().enumerate() {
                    out.push_str(if index == 0 { "" } else { ", " });
                    key.write(out, Tuples::All)?;
                    out.push_str(": ");
                    value.write(out, tuples)?;
                }
                out.push('}');
            }
            Self::Markup(_) => return fail("a list or map that holds escaped text has no text"),
            other => return fail(format!("{} has no text", other.kind())),
        }
        Ok(())
    }
}

/// Python counts four separators among the blanks that Unicode does not.
pub(crate) fn is_blank(character: char) -> bool {
    character.is_whitespace() || ('\x1c'..='\x1f').contains(&character)
}

/// The shortest digits that give `real` back, with an exponent where Python writes one.
pub(crate) fn real_text(real: f64) -> String {
    with_signed_exponent(&format!("{real:?}"))
}

/// Rust's `1e5` as Python's `1e+05`.
pub(crate) fn with_signed_exponent(number: &str) -> String {
    match number.split_once('e').and_then(|(digits, it)| Some((digits, it.parse::<i32>().ok()?))) {
        Some((digits, exponent)) => format!("{digits}e{exponent:+03}"),
        None => number.to_owned(),
    }
}

pub(crate) fn escape_html(text: &str) -> String {
    let entities = [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&#34;"), ('\'', "&#39;")];
    entities.into_iter().fold(text.to_owned(), |text, (plain, entity)| text.replace(plain, entity))
}

fn quote(text: &str, out: &mut String) {
    let quote = if text.contains('\'') && !text.contains('"') { '"' } else { '\'' };
    out.push(quote);
    for character in text.chars() {
        let _ = match (character, u32::from(character)) {
            ('\\' | '\n' | '\r' | '\t', _) => write!(out, "{}", character.escape_default()),
            _ if character == quote => write!(out, "\\{quote}"),
            _ if is_printable(character) => write!(out, "{character}"),
            (_, code @ ..=0xff) => write!(out, "\\x{code:02x}"),
            (_, code @ ..=0xffff) => write!(out, "\\u{code:04x}"),
            (_, code) => write!(out, "\\U{code:08x}"),
        };
    }
    out.push(quote);
}

/// Rust escapes the same characters as Python, and also an accent that begins a text.
fn is_printable(character: char) -> bool {
    matches!(character, ' '..='~') || format!("a{character}").escape_debug().count() == 2
}
