//! The parser's state, and its ways to move through the text.

use pipeline_model::Text;

use super::Expression;
use crate::fact::Fact;
use crate::limits;

pub(super) struct Parser<'a> {
    /// The text that is still to be read.
    pub(super) rest: &'a str,
    pub(super) facts: Vec<Fact>,
    pub(super) is_in_branch: bool,
    depth: usize,
}

/// Where a construct began.
#[derive(Clone, Copy)]
pub(super) struct Mark<'a> {
    rest: &'a str,
    facts: usize,
}

impl<'a> Parser<'a> {
    pub(super) fn whole(
        source: &'a str,
        rule: impl FnOnce(&mut Self) -> Option<Expression>,
    ) -> Option<(Expression, Vec<Fact>)> {
        let mut parser = Self { rest: source, facts: Vec::new(), is_in_branch: false, depth: 0 };
        let tree = rule(&mut parser)?;
        parser.rest.is_empty().then_some((tree, parser.facts))
    }

    /// Every recursion goes through here.
    pub(super) fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        require(self.depth < limits::DEPTH)?;
        self.depth += 1;
        let parsed = rule(self);
        self.depth -= 1;
        parsed
    }

    /// Applies `rule` between two brackets, the first of which is next.
    pub(super) fn between<T>(
        &mut self,
        [open, close]: [&str; 2],
        rule: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        require(self.eat(open))?;
        self.skip_lines();
        let inside = self.nested(rule)?;
        self.skip_lines();
        self.eat(close).then_some(inside)
    }

    pub(super) fn peek(&self) -> Option<char> {
        self.rest.chars().next()
    }

    pub(super) fn next(&mut self) -> Option<char> {
        let next = self.peek()?;
        self.rest = &self.rest[next.len_utf8()..];
        Some(next)
    }

    pub(super) fn eat(&mut self, expected: &str) -> bool {
        self.rest.strip_prefix(expected).map(|rest| self.rest = rest).is_some()
    }

    /// Takes `word`, in any case, when a blank or a bracket follows it.
    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        let split = self.rest.split_at_checked(word.len()).filter(|(found, rest)| {
            found.eq_ignore_ascii_case(word) && rest.starts_with([' ', '\t', '\r', '\n', '(', '{'])
        });
        split.map(|(_, rest)| self.rest = rest).is_some()
    }

    pub(super) fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let length = self.rest.find(|next| !wanted(next)).unwrap_or(self.rest.len());
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    pub(super) fn skip_blanks(&mut self) -> bool {
        !self.take_while(|next| matches!(next, ' ' | '\t')).is_empty()
    }

    pub(super) fn skip_lines(&mut self) {
        self.take_while(|next| matches!(next, ' ' | '\t' | '\r' | '\n'));
    }

    pub(super) fn mark(&self) -> Mark<'a> {
        Mark { rest: self.rest, facts: self.facts.len() }
    }

    /// Notes a fact about the text since `start`, ahead of the facts about its parts.
    pub(super) fn note(&mut self, start: Mark<'_>, fact: impl FnOnce(Text) -> Fact) {
        let text = &start.rest[..start.rest.len() - self.rest.len()];
        self.facts.insert(start.facts, fact(text.trim_end().into()));
    }
}

/// Gives the text up unless `certain`.
pub(super) fn require(certain: bool) -> Option<()> {
    certain.then_some(())
}

pub(super) fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}
