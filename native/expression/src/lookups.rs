//! What would be an expression, in a text that is not expanded.

use std::ops::Range;

use pipeline_model::{Text, Value, caseless};
use pipeline_secrets::uses_secret;

use crate::fact::Fact;
use crate::read::{PARAMETERS_TABLE, VARIABLES_TABLE};
use crate::syntax::{self, Expression, sub_expression_length};
use crate::vocabulary::{Arity, Function, Reads};

/// In bytes. It keeps the search linear in a text of unclosed brackets.
const LONGEST_CALL: usize = 1024;

pub struct Spot<'a> {
    pub place: Range<usize>,
    pub meaning: Meaning<'a>,
}

pub enum Meaning<'a> {
    /// `$Name`, `${Name}`, or Jinja's `{{ Name`.
    Name(&'a str),
    /// `$env:NAME` or `${env:NAME}`.
    Environment(&'a str),
    Lookup(Lookup),
    /// Any other `$( )` that calls a function which reads from the node.
    Call,
}

impl Meaning<'_> {
    /// Whether it is one of our functions. A bare `$name` may well be meant for another program.
    pub fn is_call(&self) -> bool {
        matches!(self, Self::Lookup(_) | Self::Call)
    }
}

/// `$(variables 'Name')` or `$($parameters.Name)`, perhaps with keys: `$((variables 'Net').Dns)`.
pub struct Lookup {
    pub is_parameter: bool,
    pub name: Text,
    /// Texts for maps, and numbers for lists.
    pub keys: Vec<Value>,
}

/// In the order of their places, which do not overlap.
pub fn spots(text: &str) -> impl Iterator<Item = Spot<'_>> {
    let mut searched = 0;
    text.match_indices(['$', '{']).filter_map(move |(start, _)| {
        let rest = (start >= searched).then(|| &text[start..])?;
        let (length, meaning) = call_at(rest).or_else(|| name_at(rest))?;
        searched = start + length;
        Some(Spot { place: start..searched, meaning })
    })
}

fn name_at(text: &str) -> Option<(usize, Meaning<'_>)> {
    let in_jinja = || Some(text.strip_prefix("{{")?.trim_start_matches(' '));
    let rest = text.strip_prefix("${").or(text.strip_prefix('$')).or_else(in_jinja)?;
    let in_environment = caseless::strip_prefix(rest, "env:").filter(|_| text.starts_with('$'));
    let rest = in_environment.or(caseless::strip_prefix(rest, "script:")).unwrap_or(rest);
    let name = rest.split(|it: char| !it.is_alphanumeric() && it != '_').next()?;
    let closing = usize::from(text.starts_with("${") && rest[name.len()..].starts_with('}'));
    let meaning = if in_environment.is_some() { Meaning::Environment } else { Meaning::Name };
    (!name.is_empty()).then(|| (text.len() - rest.len() + name.len() + closing, meaning(name)))
}

fn call_at(text: &str) -> Option<(usize, Meaning<'_>)> {
    text.strip_prefix("$(")?;
    let length = sub_expression_length(&text[..text.floor_char_boundary(LONGEST_CALL)])?;
    let code = &text[..length];
    let Some((tree, facts)) = syntax::code(code) else {
        return code
            .split('(')
            .map(str::trim_start)
            .any(begins_with_call)
            .then_some((length, Meaning::Call));
    };
    // Alone, `$(secret 'NAME')` is opened wherever it stands.
    if matches!(tree.bare(), Expression::Call { function: Function::Secret, .. })
        && uses_secret(&code.into())
    {
        return None;
    }
    // To sqlcmd, `$(Secret)` is a variable.
    let is_call = |fact: &Fact| match fact {
        Fact::Command { function: Some(function), text, .. } => {
            reads_from_node(*function)
                && (function.arity() == Arity::Zero || text.trim().contains([' ', '(']))
        }
        _ => false,
    };
    let call = || facts.iter().any(is_call).then_some(Meaning::Call);
    Some((length, lookup(&tree).map(Meaning::Lookup).or_else(call)?))
}

fn reads_from_node(function: Function) -> bool {
    function == Function::NodeName || function.reads() != Reads::Nothing
}

/// For code that only PowerShell could parse, and that may as well be a shell's.
fn begins_with_call(code: &str) -> bool {
    let (name, rest) = code.split_at(code.find([' ', ')']).unwrap_or_default());
    Function::named(name).is_some_and(|function| {
        let has_argument = rest.trim_start().starts_with(['\'', '"', '-']);
        function == Function::NodeName || (reads_from_node(function) && has_argument)
    })
}

fn lookup(expression: &Expression) -> Option<Lookup> {
    let (start, mut keys) = expression.constant_path()?;
    let (table, name) = match start {
        Expression::Call { function, arguments, .. } if arguments.len() == 1 => {
            (function.name(), arguments[0].constant()?.clone())
        }
        Expression::Variable(table) if !keys.is_empty() => (&**table, keys.remove(0)),
        _ => return None,
    };
    let is_parameter = caseless::eq(table, PARAMETERS_TABLE);
    let name = name.scalar_text()?;
    (is_parameter || caseless::eq(table, VARIABLES_TABLE)).then_some(Lookup {
        is_parameter,
        name,
        keys,
    })
}
