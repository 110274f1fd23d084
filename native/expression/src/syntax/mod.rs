//! The part of PowerShell's grammar that is evaluated natively.
//!
//! The parser accepts only text that PowerShell reads the same way, and never reports an error:
//! for anything else it answers `None`, and PowerShell's parser decides.

mod expressions;
mod parser;
mod statements;
mod strings;
mod tree;

pub use strings::unescape;
pub(crate) use strings::{Piece, embedded_expressions, is_double_quote, is_single_quote, pieces};
pub(crate) use tree::{BlankTest, Comparison, Expression, Method, Operator, Step};

use crate::usage::Fact;
use parser::Parser;

/// Parses statements.
pub(crate) fn code(source: &str) -> Option<(Expression, Vec<Fact>)> {
    Parser::whole(source, Parser::statements)
}

/// Parses the inside of an expandable string, in which quotes are ordinary characters.
pub(crate) fn template(source: &str) -> Option<(Expression, Vec<Fact>)> {
    Parser::whole(source, |parser| parser.expandable(false))
}
