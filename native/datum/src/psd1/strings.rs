//! PowerShell's string literals: both kinds of quotes, and here-strings.

use std::str::Chars;

use pipeline_model::Result;

use super::Parser;

/// PowerShell takes a word processor's quotes for plain ones.
const SINGLE_QUOTES: [char; 5] = ['\'', '\u{2018}', '\u{2019}', '\u{201a}', '\u{201b}'];
const DOUBLE_QUOTES: [char; 4] = ['"', '\u{201c}', '\u{201d}', '\u{201e}'];

impl Parser<'_> {
    /// The string that begins here, if one does.
    pub(super) fn string(&mut self) -> Result<Option<String>> {
        let after_at = self.rest.strip_prefix('@');
        let opening = after_at.unwrap_or(self.rest);
        let expands = opening.starts_with(DOUBLE_QUOTES);
        let quotes = if expands { &DOUBLE_QUOTES[..] } else { &SINGLE_QUOTES };
        let Some(inside) = opening.strip_prefix(quotes) else { return Ok(None) };
        let read = if after_at.is_some() {
            here_string(inside, quotes, expands)
        } else {
            quoted(inside, quotes, expands)
        };
        let (text, rest) = read.map_err(|reason| self.error(reason))?;
        self.advance(self.rest.len() - rest.len());
        Ok(Some(text))
    }
}

/// A string's text and what follows the string, or what is wrong with it.
type Reading<'a> = Result<(String, &'a str), &'static str>;

fn quoted<'a>(inside: &'a str, quotes: &[char], expands: bool) -> Reading<'a> {
    let mut text = String::new();
    let mut characters = inside.chars();
    while let Some(character) = characters.next() {
        if !quotes.contains(&character) {
            text.push(if expands { unescaped(character, &mut characters)? } else { character });
        } else if characters.as_str().starts_with(quotes) {
            text.extend(characters.next());
        } else {
            return Ok((text, characters.as_str()));
        }
    }
    Err("the string has no closing quote")
}

fn here_string<'a>(inside: &'a str, quotes: &[char], expands: bool) -> Reading<'a> {
    let lines = inside.trim_start_matches([' ', '\t']);
    if !lines.starts_with('\n') {
        return Err("a here-string's text must begin on the next line");
    }
    let closing = |(end, _)| Some((end, lines[end + 1..].strip_prefix(quotes)?.strip_prefix('@')?));
    let (end, rest): (usize, _) =
        lines.match_indices('\n').find_map(closing).ok_or("the here-string has no closing line")?;
    let mut text = String::new();
    let mut characters = lines.get(1..end).unwrap_or_default().chars();
    while let Some(character) = characters.next() {
        text.push(if expands { unescaped(character, &mut characters)? } else { character });
    }
    Ok((text, rest))
}

/// What `character` stands for between double quotes.
fn unescaped(character: char, rest: &mut Chars<'_>) -> Result<char, &'static str> {
    let begins_variable = |c: char| c.is_alphanumeric() || "_({?^$".contains(c);
    match character {
        '$' if rest.as_str().starts_with(begins_variable) => {
            Err("a data file cannot expand '$'; use single quotes, or write `$")
        }
        '`' => Ok(match rest.next().unwrap_or('`') {
            'u' => code_point(rest).ok_or("a `u escape must be written as `u{1F600}")?,
            other => pipeline_expression::unescape(other).unwrap_or(other),
        }),
        other => Ok(other),
    }
}

fn code_point(rest: &mut Chars<'_>) -> Option<char> {
    let (digits, after) = rest.as_str().strip_prefix('{')?.split_once('}')?;
    *rest = after.chars();
    char::from_u32(u32::from_str_radix(digits, 16).ok()?)
}
