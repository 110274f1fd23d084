//! Splits a template into text and the words of its tags, and drops the blanks that tags take.

use std::ops::Range;
use std::rc::Rc;

use super::{Settings, literals};
use crate::fault::{Fault, Outcome, Place, fail};
use crate::value::{Value, is_blank};

const MOST_TOKENS: usize = 1_000_000;

/// The longer ones first.
const SYMBOLS: [&str; 25] = [
    "//", "**", "==", "!=", ">=", "<=", "+", "-", "/", "*", "%", "~", "[", "]", "(", ")", "{", "}",
    ">", "<", "=", ".", ":", "|", ",",
];

pub(super) struct Token<'a> {
    pub kind: Kind<'a>,
    pub line: usize,
    pub span: Range<usize>,
}

pub(super) enum Kind<'a> {
    Text(Rc<str>),
    OpenPrint,
    OpenBlock,
    Close,
    Name(&'a str),
    Symbol(&'a str),
    Constant(Value),
    End,
}

#[derive(Clone, Copy, PartialEq)]
enum Opening {
    Print,
    Block,
    Comment,
}

struct Lexer<'a, 's> {
    source: &'a str,
    settings: &'s Settings,
    offset: usize,
    line: usize,
    tokens: Vec<Token<'a>>,
}

/// The last is [`Kind::End`].
pub(super) fn tokens<'a>(
    path: &Rc<str>,
    text: &'a str,
    start: usize,
    settings: &Settings,
) -> Outcome<Vec<Token<'a>>> {
    let shorter = text.strip_suffix("\r\n").or_else(|| text.strip_suffix('\n'));
    let source = shorter.filter(|it| !settings.keep_trailing_newline && it.len() >= start);
    let source = source.unwrap_or(text);
    let mut lexer = Lexer { source, settings, offset: 0, line: 1, tokens: Vec::new() };
    lexer.skip(start);
    lexer.all().map_err(|fault| fault.at(Place { path: path.clone(), line: lexer.line }))?;
    Ok(lexer.tokens)
}

impl<'a, 's> Lexer<'a, 's> {
    fn all(&mut self) -> Outcome<()> {
        while let Some((length, opening)) = self.next_opening() {
            let [open, close] = self.delimiters(opening);
            let sign = sign_of(&self.rest()[length + open.len()..]);
            self.text_before_tag(length, sign, opening)?;
            let length = open.len() + sign.len();
            if let Some(length) = self.bare_tag(self.rest(), "raw", false) {
                self.skip(length);
                self.raw()?;
            } else if opening == Opening::Comment {
                self.skip(length);
                self.comment(close)?;
            } else {
                let is_print = opening == Opening::Print;
                self.take(if is_print { Kind::OpenPrint } else { Kind::OpenBlock }, length)?;
                self.words(close, !is_print)?;
            }
        }
        self.text(self.rest(), self.rest().len())?;
        self.take(Kind::End, 0)
    }

    fn rest(&self) -> &'a str {
        &self.source[self.offset..]
    }

    fn skip(&mut self, length: usize) {
        self.line += self.rest()[..length].matches('\n').count();
        self.offset += length;
    }

    fn take(&mut self, kind: Kind<'a>, length: usize) -> Outcome<()> {
        if self.tokens.len() == MOST_TOKENS {
            return fail(format!("its tags have more than the limit of {MOST_TOKENS} words"));
        }
        self.tokens.push(Token { kind, line: self.line, span: self.offset..self.offset + length });
        self.skip(length);
        Ok(())
    }

    fn delimiters(&self, opening: Opening) -> &'s [String; 2] {
        match opening {
            Opening::Print => &self.settings.variable,
            Opening::Block => &self.settings.block,
            Opening::Comment => &self.settings.comment,
        }
    }

    /// How far off the next tag is, and its kind.
    fn next_opening(&self) -> Option<(usize, Opening)> {
        let rest = self.rest().as_bytes();
        (0..rest.len()).find_map(|at| {
            let open = |it: &Opening| self.delimiters(*it)[0].as_bytes();
            let all = [Opening::Print, Opening::Block, Opening::Comment].into_iter();
            let found = all.filter(|it| rest[at..].starts_with(open(it)));
            Some((at, found.max_by_key(|it| open(it).len())?))
        })
    }

    fn text_before_tag(&mut self, length: usize, sign: &str, opening: Opening) -> Outcome<()> {
        let mut text = &self.rest()[..length];
        if sign == "-" {
            text = text.trim_end_matches(is_blank);
        } else if sign.is_empty() && opening != Opening::Print && self.settings.lstrip_blocks {
            let kept = text.trim_end_matches(|it| it != '\n' && is_blank(it));
            let before = &self.source[..self.offset + kept.len()];
            if before.is_empty() || before.ends_with('\n') {
                text = kept;
            }
        }
        self.text(text, length)
    }

    /// `text` is what is kept of the next `length` bytes.
    fn text(&mut self, text: &str, length: usize) -> Outcome<()> {
        if text.is_empty() {
            self.skip(length);
            return Ok(());
        }
        let text = match &self.settings.newline_sequence {
            Some(ending) => text.replace("\r\n", "\n").replace('\n', ending).into(),
            None => text.into(),
        };
        self.take(Kind::Text(text), length)
    }

    /// The length of the tag's end, if `text` begins with it, and of the blanks that it takes.
    fn closing(&self, text: &str, close: &str, is_block: bool) -> Option<usize> {
        let sign = if text.starts_with(close) { "" } else { sign_of(text) };
        let after = text[sign.len()..].strip_prefix(close)?;
        let after = match sign {
            "-" => after.trim_start_matches(is_blank),
            "+" if !is_block => return None,
            "" if is_block && self.settings.trim_blocks => {
                after.strip_prefix("\r\n").or_else(|| after.strip_prefix('\n')).unwrap_or(after)
            }
            _ => after,
        };
        Some(text.len() - after.len())
    }

    /// The length of a block tag that holds only `word`, if `text` begins with one.
    fn bare_tag(&self, text: &str, word: &str, takes_line_end: bool) -> Option<usize> {
        let [open, close] = &self.settings.block;
        let inside = text.strip_prefix(open)?;
        let after =
            inside[sign_of(inside).len()..].trim_start_matches(is_blank).strip_prefix(word)?;
        let after = after.trim_start_matches(is_blank);
        Some(text.len() - after.len() + self.closing(after, close, takes_line_end)?)
    }

    fn raw(&mut self) -> Outcome<()> {
        let (rest, open) = (self.rest(), &self.settings.block[0]);
        let end = |(at, _)| Some((at, self.bare_tag(&rest[at..], "endraw", true)?));
        let Some((at, length)) = rest.match_indices(open).find_map(end) else {
            return fail("'raw' has no 'endraw'");
        };
        self.text_before_tag(at, sign_of(&rest[at + open.len()..]), Opening::Block)?;
        self.skip(length);
        Ok(())
    }

    fn comment(&mut self, close: &str) -> Outcome<()> {
        let rest = self.rest();
        let end = |(at, _)| Some(at + self.closing(&rest[at..], close, true)?);
        let length = rest.char_indices().find_map(end);
        self.skip(length.ok_or_else(|| Fault::new("a comment has no end"))?);
        Ok(())
    }

    fn words(&mut self, close: &str, is_block: bool) -> Outcome<()> {
        let mut open_brackets = 0_usize;
        loop {
            self.skip(self.rest().len() - self.rest().trim_start_matches(is_blank).len());
            let end = self.closing(self.rest(), close, is_block);
            if let Some(length) = end.filter(|_| open_brackets == 0) {
                return self.take(Kind::Close, length);
            }
            let (kind, length) = self.word(close)?;
            match kind {
                Kind::Symbol("(" | "[" | "{") => open_brackets += 1,
                Kind::Symbol(")" | "]" | "}") => open_brackets = open_brackets.saturating_sub(1),
                _ => {}
            }
            self.take(kind, length)?;
        }
    }

    fn word(&self, close: &str) -> Outcome<(Kind<'a>, usize)> {
        let rest = self.rest();
        let is_in_name = |it: char| it.is_alphanumeric() || it == '_';
        match rest.chars().next() {
            None => fail(format!("a bracket or '{close}' is missing")),
            Some('0'..='9') => literals::number(rest, self.source[..self.offset].ends_with('.'))
                .map(|(number, length)| (Kind::Constant(number), length)),
            Some('\'' | '"') => {
                literals::text(rest).map(|(text, length)| (Kind::Constant(text.into()), length))
            }
            Some(first) if is_in_name(first) => {
                let name = rest.split(|it| !is_in_name(it)).next().unwrap_or_default();
                Ok((Kind::Name(name), name.len()))
            }
            Some(other) => match SYMBOLS.into_iter().find(|it| rest.starts_with(it)) {
                Some(symbol) => Ok((Kind::Symbol(symbol), symbol.len())),
                None => fail(format!("'{other}' has no meaning in a tag")),
            },
        }
    }
}

/// The `-` or `+` with which a tag controls the blanks beside it, or nothing.
fn sign_of(text: &str) -> &str {
    &text[..usize::from(text.starts_with(['-', '+']))]
}
