//! The part of PowerShell's grammar that is evaluated natively.
//!
//! The parser accepts only text that PowerShell reads the same way, and never reports an error:
//! for anything else it answers `None`, and PowerShell's parser decides.

mod expressions;
mod parser;
mod reads;
mod statements;
mod strings;
mod tree;

pub(crate) use reads::read_by_call;
pub(crate) use strings::{Piece, is_double_quote, is_single_quote, pieces, sub_expression_length};
pub use strings::{embedded_expressions, escapes, unescape};
pub(crate) use tree::{BlankTest, Comparison, Expression, Method, Operator, Step};

use crate::fact::Fact;
use crate::read::Context;
use parser::Parser;
use reads::Finder;

/// Whether `word`, after a dash, is one of PowerShell's everyday operators.
pub fn is_operator(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    Operator::named(&word).is_some() || ["match", "notmatch"].contains(&&*word)
}

/// Parses statements.
pub(crate) fn code(source: &str) -> Option<(Expression, Vec<Fact>)> {
    let (mut tree, mut facts) = Parser::whole(source, Parser::statements)?;
    Finder(&mut facts).code(&mut tree, Context::default());
    Some((tree, facts))
}

/// The arguments of `command`, if it is one call of a function.
pub(crate) fn arguments(command: &str) -> Option<Vec<Expression>> {
    match Parser::whole(command, Parser::pipeline)? {
        (Expression::Call { arguments, .. }, _) => Some(arguments),
        _ => None,
    }
}

/// Parses the inside of an expandable string, in which quotes are ordinary characters.
pub(crate) fn template(source: &str) -> Option<(Expression, Vec<Fact>)> {
    let (mut tree, mut facts) = Parser::whole(source, |parser| parser.expandable(false))?;
    Finder(&mut facts).template(&mut tree);
    Some((tree, facts))
}
