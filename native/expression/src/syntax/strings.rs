//! String literals, expandable strings and the variables in them.

use std::mem::take;

use pipeline_model::Value;

use super::Expression;
use super::parser::{Parser, is_name_character, require};
use crate::variable::{self, Scope};

/// PowerShell takes typographic quotes for plain ones.
pub(crate) fn is_single_quote(character: char) -> bool {
    matches!(character, '\'' | '‘' | '’' | '‚' | '‛')
}

pub(crate) fn is_double_quote(character: char) -> bool {
    matches!(character, '"' | '“' | '”' | '„')
}

/// A template, as far as it can be read without parsing its code.
pub(crate) enum Piece<'a> {
    Plain(char),
    /// The character after a backtick.
    Escaped(char),
    /// A whole `$( )`, or `$$`, whose second dollar sign starts nothing.
    Code(&'a str),
}

pub(crate) fn pieces(template: &str) -> impl Iterator<Item = Piece<'_>> {
    let mut characters = template.chars();
    std::iter::from_fn(move || {
        let rest = characters.as_str();
        let length = match rest.as_bytes() {
            [b'$', b'(', ..] => sub_expression_length(rest).unwrap_or(rest.len()),
            [b'$', b'$', ..] => 2,
            [b'`', _, ..] => return characters.nth(1).map(Piece::Escaped),
            _ => return characters.next().map(Piece::Plain),
        };
        characters = rest[length..].chars();
        Some(Piece::Code(&rest[..length]))
    })
}

/// Each whole `$( )` of `template`.
pub fn embedded_expressions(template: &str) -> impl Iterator<Item = &str> {
    pieces(template).filter_map(|piece| match piece {
        Piece::Code(code) => Some(code),
        _ => None,
    })
}

/// Each character of `template` that a backtick escapes.
pub fn escapes(template: &str) -> impl Iterator<Item = char> {
    pieces(template).filter_map(|piece| match piece {
        Piece::Escaped(character) => Some(character),
        _ => None,
    })
}

/// Inside a string, PowerShell finds the end of `$(` by counting parentheses, even quoted ones.
pub(crate) fn sub_expression_length(text: &str) -> Option<usize> {
    let mut open = 0_usize;
    let last = text.bytes().position(|byte| {
        open = open + usize::from(byte == b'(') - usize::from(byte == b')');
        byte == b')' && open == 0
    });
    last.map(|last| last + 1)
}

impl Parser<'_> {
    /// A string in plain quotes of either kind.
    pub(super) fn quoted(&mut self) -> Option<Expression> {
        if self.next()? == '"' {
            return self.expandable(true);
        }
        let mut text = String::new();
        loop {
            text.push_str(self.take_while(|next| !is_single_quote(next)));
            require(self.eat("'"))?;
            if !self.eat("'") {
                return Some(Expression::Constant(text.into()));
            }
            text.push('\'');
        }
    }

    /// An expandable string, up to its closing quote if it is `quoted`, else to the end.
    pub(super) fn expandable(&mut self, quoted: bool) -> Option<Expression> {
        let (mut parts, mut text) = (Vec::new(), String::new());
        loop {
            let is_special = |next| matches!(next, '$' | '`') || (quoted && is_double_quote(next));
            text.push_str(self.take_while(|next| !is_special(next)));
            if self.at_expansion() {
                parts.extend(
                    (!text.is_empty()).then(|| Expression::Constant(take(&mut text).into())),
                );
                let is_code = self.rest.starts_with("$(");
                parts.push(if is_code { self.sub_expression(quoted)? } else { self.variable()? });
                continue;
            }
            match self.next() {
                Some('$') => text.push('$'),
                // Before a NUL, PowerShell keeps the backtick.
                Some('`') => text.push(unescape(self.next().filter(|it| *it != '\0')?)?),
                Some('"') if self.eat("\"") => text.push('"'),
                Some('"') => break,
                None if !quoted => break,
                _ => return None,
            }
        }
        if parts.is_empty() {
            return Some(Expression::Constant(text.into()));
        }
        parts.extend((!text.is_empty()).then(|| Expression::Constant(text.into())));
        Some(Expression::Interpolation(parts))
    }

    fn at_expansion(&self) -> bool {
        let starts_one = |next: char| next.is_alphanumeric() || "({_$?^:".contains(next);
        self.rest.strip_prefix('$').is_some_and(|after| after.starts_with(starts_one))
    }

    fn sub_expression(&mut self, quoted: bool) -> Option<Expression> {
        let (code, after) = self.rest.split_at(sub_expression_length(self.rest)?);
        // Between quotes, PowerShell unescapes quotes before it parses the code.
        let mut pairs = code.chars().zip(code.chars().skip(1));
        let escapes =
            |(first, second)| (first == '`' || is_double_quote(first)) && is_double_quote(second);
        require(!(quoted && pairs.any(escapes)))?;
        let expression = self.between(["$(", ")"], Self::statements)?;
        (self.rest.len() == after.len()).then_some(expression)
    }

    /// `$name` or `${name}`, with an ASCII name and no qualifier but `env:` and `script:`.
    pub(super) fn variable(&mut self) -> Option<Expression> {
        let braced = self.eat("${");
        require(braced || self.eat("$"))?;
        let path = self.take_while(|next| is_name_character(next) || next == ':');
        let goes_on = self.rest.starts_with(|next: char| next == '?' || next.is_alphanumeric());
        require(if braced { self.eat("}") } else { !goes_on })?;
        let (scope, name) = variable::split(path);
        require(!name.is_empty() && !name.contains(':'))?;
        let constants = [("null", Value::Null), ("true", true.into()), ("false", false.into())];
        let constant = constants.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        Some(match (scope, constant) {
            (Scope::Environment, _) => Expression::Environment(name.into()),
            (Scope::Nearest, Some((_, value))) => Expression::Constant(value),
            _ if variable::differs_per_scope(name) => return None,
            (Scope::Nearest, None) => Expression::Variable(name.into()),
            (Scope::Script, None) => Expression::ScriptVariable(path.into()),
            _ => return None,
        })
    }
}

/// What a backtick makes of `character`. `None` for `u`, which begins a code point.
pub fn unescape(character: char) -> Option<char> {
    Some(match character {
        '0' => '\0',
        'a' => '\u{7}',
        'b' => '\u{8}',
        'e' => '\u{1b}',
        'f' => '\u{c}',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'v' => '\u{b}',
        'u' => return None,
        other => other,
    })
}
