//! Parsing a text as dsc does: it is literal, or one call in brackets.

use pipeline_model::{Diagnostic, Number, Result, Value, limits};

use super::problems::invalid;

/// Neither a tab nor a carriage return is one.
const BLANKS: [char; 2] = [' ', '\n'];

pub(super) enum Expression<'a> {
    Literal(Value),
    /// The accessor `.name` is held as `['name']`.
    Call {
        function: &'a str,
        arguments: Vec<Self>,
        accessors: Vec<Self>,
    },
}

impl<'a> Expression<'a> {
    pub(super) fn parse(text: &'a str) -> Result<Self> {
        if text.starts_with("[[") {
            return unescaped(text).map(|text| Self::Literal(text.into()));
        }
        let mut parser = Parser { rest: text };
        if !parser.eat('[') {
            return Ok(Self::Literal(text.into()));
        }
        let call = parser.call(0)?;
        parser.expect(']')?;
        let is_whole = parser.rest.trim_start_matches(BLANKS).is_empty();
        if is_whole { Ok(call) } else { Err(malformed("nothing after the last ']'")) }
    }
}

/// dsc's escape reaches to the end of its line, and only blanks may follow.
fn unescaped(text: &str) -> Result<&str> {
    let (line, rest) = text.split_once('\n').unwrap_or((text, ""));
    if rest.trim_matches(BLANKS).is_empty() {
        return Ok(&line[1..]);
    }
    Err(invalid(
        "A text that begins with '[[' cannot have a second line.",
        "Give it as a parameter, or as a member of a variable that is a mapping.",
    ))
}

struct Parser<'a> {
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn call(&mut self, depth: usize) -> Result<Expression<'a>> {
        if depth >= limits::NESTING {
            let message = format!("An expression is nested more than {} deep.", limits::NESTING);
            return Err(invalid(message, "Move parts of it into variables."));
        }
        let function = self.word(&['_', '.']).ok_or_else(|| malformed("a function"))?;
        self.expect('(')?;
        let arguments = self.arguments(depth + 1)?;
        let accessors = self.accessors(depth + 1)?;
        Ok(Expression::Call { function, arguments, accessors })
    }

    fn arguments(&mut self, depth: usize) -> Result<Vec<Expression<'a>>> {
        let mut arguments = Vec::new();
        while !self.eat(')') {
            if !arguments.is_empty() && !self.eat(',') {
                return Err(malformed("',' or ')'"));
            }
            arguments.push(self.operand(depth)?);
        }
        Ok(arguments)
    }

    fn accessors(&mut self, depth: usize) -> Result<Vec<Expression<'a>>> {
        let mut accessors = Vec::new();
        loop {
            if self.eat('.') {
                let member = self.word(&['_', '-']).ok_or_else(|| malformed("a member's name"))?;
                accessors.push(Expression::Literal(member.into()));
            } else if self.eat('[') {
                accessors.push(self.operand(depth)?);
                self.expect(']')?;
            } else {
                return Ok(accessors);
            }
        }
    }

    fn operand(&mut self, depth: usize) -> Result<Expression<'a>> {
        if self.eat('\'') {
            return self.quoted().map(|text| Expression::Literal(text.into()));
        }
        let start = self.rest;
        let word = self.word(&['_', '.', '-']).unwrap_or_default();
        if self.eat('(') {
            self.rest = start;
            return self.call(depth);
        }
        let boolean = word.parse().ok().map(Value::Bool);
        let literal = boolean.or_else(|| Number::parse_integer(word).map(Value::from));
        literal.map(Expression::Literal).ok_or_else(|| malformed("a value"))
    }

    /// What follows an opening quote. Two quotes stand for one.
    fn quoted(&mut self) -> Result<String> {
        let mut text = String::new();
        loop {
            let (part, rest) =
                self.rest.split_once('\'').ok_or_else(|| malformed("a closing quote"))?;
            text.push_str(part);
            let Some(rest) = rest.strip_prefix('\'') else {
                self.rest = rest;
                return Ok(text);
            };
            text.push('\'');
            self.rest = rest;
        }
    }

    /// A run of letters, digits and `signs`.
    fn word(&mut self, signs: &[char]) -> Option<&'a str> {
        let start = self.rest.trim_start_matches(BLANKS);
        self.rest =
            start.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || signs.contains(&c));
        Some(&start[..start.len() - self.rest.len()]).filter(|word| !word.is_empty())
    }

    fn eat(&mut self, sign: char) -> bool {
        let rest = self.rest.trim_start_matches(BLANKS).strip_prefix(sign);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn expect(&mut self, sign: char) -> Result<()> {
        if self.eat(sign) { Ok(()) } else { Err(malformed(&format!("'{sign}'"))) }
    }
}

/// It quotes nothing, as the text may be a secret.
fn malformed(expected: &str) -> Diagnostic {
    invalid(
        format!("A text that begins with '[' is an expression; expected {expected}."),
        "Correct it, or begin it with '[[' if the bracket is part of the text.",
    )
}
