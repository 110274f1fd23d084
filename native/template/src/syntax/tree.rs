//! The syntax tree. Chains are lists, not nested nodes, so only brackets and blocks make it deep.

use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use crate::value::{Arithmetic, Comparison, Value};

pub(crate) type Name = Rc<str>;
pub(crate) type Blocks = HashMap<Name, Rc<Block>>;

pub(crate) struct Statement {
    pub tag: Tag,
    pub line: usize,
}

pub(crate) enum Tag {
    Text(Rc<str>),
    Print(Expression),
    /// Conditions with their bodies, and the body of `else`.
    If(Vec<(Expression, Vec<Statement>)>, Vec<Statement>),
    For(Rc<For>),
    Break,
    Continue,
    Set(Target, Expression),
    /// `set` with a body, or without a target `filter`. The steps are filters.
    Capture(Option<Target>, Vec<Step>, Vec<Statement>),
    With(Vec<(Target, Expression)>, Vec<Statement>),
    Do(Expression),
    Macro(Rc<Macro>),
    /// A call, and the macro that it gets as `caller`.
    Call(Expression, Rc<Macro>),
    Block(Rc<Block>),
    Load(Load),
}

pub(crate) struct For {
    pub target: Target,
    pub items: Expression,
    pub condition: Option<Expression>,
    pub is_recursive: bool,
    pub body: Vec<Statement>,
    pub otherwise: Vec<Statement>,
}

pub(crate) struct Macro {
    pub name: Name,
    /// With their defaults.
    pub parameters: Vec<(Name, Option<Expression>)>,
    /// Those of `varargs`, `kwargs` and `caller` that its body names.
    pub extras: Vec<&'static str>,
    pub body: Vec<Statement>,
}

pub(crate) struct Block {
    pub name: Name,
    pub is_scoped: bool,
    pub is_required: bool,
    pub body: Vec<Statement>,
}

/// A tag that brings in another template: the first of `paths` that exists.
pub(crate) struct Load {
    pub paths: Expression,
    pub purpose: Purpose,
    pub has_context: bool,
}

pub(crate) enum Purpose {
    Include {
        may_be_missing: bool,
    },
    Extends,
    ImportAs(Name),
    /// Names, each with its alias.
    ImportFrom(Vec<(Name, Name)>),
}

pub(crate) enum Target {
    Name(Name),
    /// A member of a namespace.
    Member(Name, Name),
    Several(Vec<Target>),
}

pub(crate) struct Expression {
    pub form: Form,
    pub line: usize,
    /// Its bytes in the file.
    pub span: Range<usize>,
}

pub(crate) enum Form {
    Constant(Value),
    Name(Name),
    List(Vec<Expression>),
    Tuple(Vec<Expression>),
    Map(Vec<(Expression, Expression)>),
    Not(Box<Expression>),
    Signed {
        is_negative: bool,
        operand: Box<Expression>,
    },
    /// `or` stops at the first operand that is true, and `and` at the first that is false.
    Logic {
        stops_at: bool,
        operands: Vec<Expression>,
    },
    Compare(Box<Expression>, Vec<(Comparison, Expression)>),
    /// Operators of one precedence, applied from left to right.
    Calculate(Box<Expression>, Vec<(Arithmetic, Expression)>),
    Choice {
        condition: Box<Expression>,
        then: Box<Expression>,
        otherwise: Option<Box<Expression>>,
    },
    Chain(Box<Expression>, Vec<Step>),
}

pub(crate) struct Step {
    pub action: Action,
    pub line: usize,
    /// Where it ends in the file.
    pub end: usize,
}

pub(crate) enum Action {
    Member(Name),
    Index(Expression),
    Slice(Box<[Option<Expression>; 3]>),
    Call(Vec<Argument>),
    Method(Name, Vec<Argument>),
    Filter(Name, Vec<Argument>),
    Test { name: Name, arguments: Vec<Argument>, is_negated: bool },
}

pub(crate) struct Argument {
    pub passing: Passing,
    pub value: Expression,
}

pub(crate) enum Passing {
    ByPosition,
    ByName(Name),
    /// `*list`
    Items,
    /// `**map`
    Entries,
}

impl Expression {
    pub(crate) fn as_name(&self) -> Option<&Name> {
        if let Form::Name(name) = &self.form { Some(name) } else { None }
    }

    pub(crate) fn as_constant_text(&self) -> Option<&str> {
        if let Form::Constant(value) = &self.form { value.as_text() } else { None }
    }
}
