//! Whether a place in PowerShell's text is code, a string or a comment.

use crate::syntax::{is_double_quote, is_single_quote};

/// How PowerShell reads what follows a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quoting {
    Code,
    /// In single quotes.
    Verbatim,
    /// In double quotes.
    Expandable,
    /// In a template's own text, a here-string or a comment.
    Text,
}

/// Reads a text piece by piece.
pub struct QuoteScanner(Vec<Within>);

impl QuoteScanner {
    /// For code, or else for a template.
    pub fn new(is_code: bool) -> Self {
        Self(if is_code { Vec::new() } else { vec![Within::ExpandableHereString] })
    }

    pub fn after(&mut self, piece: &str) -> Quoting {
        let (mut rest, mut previous) = (piece.chars(), None);
        while !rest.as_str().is_empty() {
            previous = rest.nth(self.advance(rest.as_str(), previous) - 1);
        }
        self.quoting()
    }

    /// Enters or leaves what `rest` starts with, and says how many characters that took.
    pub(crate) fn advance(&mut self, rest: &str, previous: Option<char>) -> usize {
        step(self.0.last().copied().unwrap_or(Within::Code), rest, previous, &mut self.0)
    }

    pub(crate) fn quoting(&self) -> Quoting {
        match self.0.last() {
            None | Some(Within::Code) => Quoting::Code,
            Some(Within::Verbatim) => Quoting::Verbatim,
            Some(Within::Expandable) => Quoting::Expandable,
            Some(_) => Quoting::Text,
        }
    }
}

/// `text` as it must be written between single quotes.
pub fn in_single_quotes(text: &str) -> String {
    let doubled =
        |character| std::iter::repeat_n(character, 1 + usize::from(is_single_quote(character)));
    text.chars().flat_map(doubled).collect()
}

/// What the character in hand is part of.
#[derive(Clone, Copy, PartialEq)]
enum Within {
    Code,
    Verbatim,
    Expandable,
    VerbatimHereString,
    ExpandableHereString,
    LineComment,
    BlockComment,
}

fn step(within: Within, rest: &str, previous: Option<char>, nesting: &mut Vec<Within>) -> usize {
    use Within::{
        BlockComment, Code, Expandable, ExpandableHereString, LineComment, Verbatim,
        VerbatimHereString,
    };
    let mut characters = rest.chars().map(|character| match character {
        quote if is_single_quote(quote) => '\'',
        quote if is_double_quote(quote) => '"',
        other => other,
    });
    let ahead = [(); 3].map(|()| characters.next().unwrap_or_default());
    let starts_token = previous.is_none_or(|last| !last.is_alphanumeric());
    let (entered, taken) = match (within, ahead) {
        (Code | Expandable | ExpandableHereString, ['`', ..]) => return 2,
        (Expandable | ExpandableHereString, ['$', '(', _]) => (Some(Code), 2),
        (Code, ['(', ..]) => (Some(Code), 1),
        (Code, ['@', '\'', _]) => (Some(VerbatimHereString), 2),
        (Code, ['@', '"', _]) => (Some(ExpandableHereString), 2),
        (Code, ['\'', ..]) => (Some(Verbatim), 1),
        (Code, ['"', ..]) => (Some(Expandable), 1),
        (Code, ['<', '#', _]) => (Some(BlockComment), 2),
        (Code, ['#', ..]) if starts_token => (Some(LineComment), 1),
        (Code, [')', ..])
        | (Verbatim, ['\'', ..])
        | (Expandable, ['"', ..])
        | (LineComment, ['\n', ..]) => (None, 1),
        (BlockComment, ['#', '>', _]) => (None, 2),
        (VerbatimHereString, ['\n', '\'', '@']) | (ExpandableHereString, ['\n', '"', '@']) => {
            (None, 3)
        }
        _ => return 1,
    };
    match entered {
        Some(inner) => nesting.push(inner),
        None => drop(nesting.pop()),
    }
    taken
}
