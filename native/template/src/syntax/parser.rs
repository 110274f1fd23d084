//! The parser's place among the tokens.

use std::rc::Rc;

use super::lexer::{Kind, Token};
use super::{Blocks, Expression, Form, Name, Statement};
use crate::fault::{Fault, Outcome, Place, fail};

const MOST_LEVELS: usize = 64;

pub(super) struct Parser<'a> {
    path: &'a Rc<str>,
    pub tokens: &'a [Token<'a>],
    pub next: usize,
    levels: usize,
    pub is_in_loop: bool,
    pub blocks: Blocks,
}

impl<'a> Parser<'a> {
    pub(super) fn new(path: &'a Rc<str>, tokens: &'a [Token<'a>]) -> Self {
        Self { path, tokens, next: 0, levels: 0, is_in_loop: false, blocks: Blocks::new() }
    }

    pub(super) fn document(mut self) -> Outcome<(Vec<Statement>, Blocks)> {
        match self.statements_until(&[]) {
            Ok((body, _)) => Ok((body, self.blocks)),
            Err(fault) => Err(fault.at(Place { path: self.path.clone(), line: self.line() })),
        }
    }

    pub(super) fn peek(&self, ahead: usize) -> &'a Kind<'a> {
        self.tokens.get(self.next + ahead).map_or(&Kind::End, |token| &token.kind)
    }

    /// The name or symbol that comes next, or nothing.
    pub(super) fn word(&self, ahead: usize) -> &'a str {
        match self.peek(ahead) {
            Kind::Name(word) | Kind::Symbol(word) => word,
            _ => "",
        }
    }

    pub(super) fn line(&self) -> usize {
        self.tokens[self.next].line
    }

    /// Where the last token ended.
    pub(super) fn end(&self) -> usize {
        self.tokens[self.next - 1].span.end
    }

    pub(super) fn eat(&mut self, word: &str) -> bool {
        self.eat_all(&[word])
    }

    pub(super) fn eat_all(&mut self, words: &[&str]) -> bool {
        let is_next = words.iter().enumerate().all(|(ahead, word)| self.word(ahead) == *word);
        self.next += if is_next { words.len() } else { 0 };
        is_next
    }

    pub(super) fn expect(&mut self, word: &str) -> Outcome<()> {
        if self.eat(word) { Ok(()) } else { Err(self.expected(&format!("'{word}'"))) }
    }

    pub(super) fn is_at_close(&self) -> bool {
        matches!(self.peek(0), Kind::Close)
    }

    pub(super) fn close(&mut self) -> Outcome<()> {
        if !self.is_at_close() {
            return Err(self.expected("the end of the tag"));
        }
        self.next += 1;
        Ok(())
    }

    pub(super) fn name(&mut self) -> Outcome<Name> {
        let Kind::Name(name) = self.peek(0) else { return Err(self.expected("a name")) };
        self.next += 1;
        Ok(Name::from(*name))
    }

    pub(super) fn expected(&self, wanted: &str) -> Fault {
        let found = match self.peek(0) {
            Kind::Name(word) | Kind::Symbol(word) => &format!("'{word}'"),
            Kind::Constant(_) => "a value",
            Kind::Close => "the end of the tag",
            Kind::End => "the end of the file",
            Kind::Text(_) | Kind::OpenPrint | Kind::OpenBlock => "text",
        };
        Fault::new(format!("syntax error: expected {wanted}, found {found}"))
    }

    /// Items with commas between them, up to and including `close`.
    pub(super) fn list<T>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Outcome<T>,
    ) -> Outcome<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            if !self.eat(",") {
                return self.expect(close).map(|()| items);
            }
        }
        Ok(items)
    }

    /// Every way in which the grammar recurses passes through here.
    pub(super) fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        if self.levels == MOST_LEVELS {
            return fail(format!("it is nested deeper than the limit of {MOST_LEVELS} levels"));
        }
        self.levels += 1;
        let parsed = parse(self);
        self.levels -= 1;
        parsed
    }

    /// The expression that began with the token at `first`, and ends here.
    pub(super) fn since(&self, first: usize, form: Form) -> Expression {
        let Token { line, span, .. } = &self.tokens[first];
        Expression { form, line: *line, span: span.start..self.end() }
    }
}
