//! The syntax tree. Chains are lists, not nested nodes, so only brackets make it deep.

use pipeline_model::{Text, Value, caseless};

use crate::read::Read;
use crate::vocabulary::Function;

#[derive(Debug)]
pub(crate) enum Expression {
    Constant(Value),
    /// `$name`
    Variable(Text),
    /// `$script:name`, with its qualifier.
    ScriptVariable(Text),
    /// `$env:name`
    Environment(Text),
    /// One of those three, whose value goes into the result.
    Required(Box<Read>, Box<Expression>),
    /// An expandable string.
    Interpolation(Vec<Expression>),
    /// `a, b`
    List(Vec<Expression>),
    /// `@{ a = 1 }`, only as the further values of a template: its keys, and their values.
    Table(Vec<Text>, Vec<Expression>),
    /// A script, a block or `$( )`.
    Statements(Vec<Expression>),
    /// `@( )`
    Array(Box<Expression>),
    /// Conditions with their blocks. `else` is a last clause whose condition is true.
    If(Vec<(Expression, Expression)>),
    Call {
        function: Function,
        arguments: Vec<Expression>,
        case_sensitive: bool,
        /// The name that it reads, if its value goes into the result.
        required: Option<Box<Read>>,
    },
    BlankTest(BlankTest, Box<Expression>),
    Not(Box<Expression>),
    /// Operators of one precedence, applied from left to right.
    Operation(Box<Expression>, Vec<(Operator, Expression)>),
    Access(Box<Expression>, Vec<Step>),
}

impl Expression {
    /// Without the brackets and the check around it.
    pub(crate) fn bare(&self) -> &Self {
        match self {
            Self::Required(_, inner) => inner.bare(),
            Self::Statements(statements) if statements.len() == 1 => statements[0].bare(),
            other => other,
        }
    }

    pub(crate) fn constant(&self) -> Option<&Value> {
        if let Self::Constant(value) = self.bare() { Some(value) } else { None }
    }

    /// `$Sites.shop['Port']` as what it starts from and its keys, if all of those are constants.
    pub(crate) fn constant_path(&self) -> Option<(&Self, Vec<Value>)> {
        let Self::Access(target, steps) = self.bare() else {
            return Some((self.bare(), Vec::new()));
        };
        let (start, mut keys) = target.constant_path()?;
        for step in steps {
            let (Step::Member(key) | Step::Index(key)) = step else { return None };
            keys.push(key.constant()?.clone());
        }
        Some((start, keys))
    }
}

#[derive(Debug)]
pub(crate) enum Step {
    Member(Expression),
    Index(Expression),
    Method(Method, Vec<Expression>),
}

/// The methods of a string.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Method {
    ToLower,
    ToUpper,
    Trim,
    Contains,
    StartsWith,
    EndsWith,
    Replace,
}

impl Method {
    pub(super) fn named(name: &str) -> Option<Self> {
        Some(match &*name.to_ascii_lowercase() {
            "tolower" | "tolowerinvariant" => Self::ToLower,
            "toupper" | "toupperinvariant" => Self::ToUpper,
            "trim" => Self::Trim,
            "contains" => Self::Contains,
            "startswith" => Self::StartsWith,
            "endswith" => Self::EndsWith,
            "replace" => Self::Replace,
            _ => return None,
        })
    }

    pub(crate) fn gives_text(self) -> bool {
        !matches!(self, Self::Contains | Self::StartsWith | Self::EndsWith)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum BlankTest {
    NullOrEmpty,
    NullOrWhiteSpace,
}

impl BlankTest {
    /// `name` is a type and a method, as in `[string]::IsNullOrEmpty`.
    pub(crate) fn named(name: &str) -> Option<Self> {
        let types = ["[string]::", "[System.String]::"];
        let method = types.into_iter().find_map(|prefix| caseless::strip_prefix(name, prefix))?;
        match &*method.to_ascii_lowercase() {
            "isnullorempty" => Some(Self::NullOrEmpty),
            "isnullorwhitespace" => Some(Self::NullOrWhiteSpace),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    And,
    Or,
    Xor,
    Compare { test: Comparison, negated: bool, case_sensitive: bool },
    Join,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Comparison {
    Equal,
    Less,
    Greater,
    Like,
    Contains,
    In,
}

impl Operator {
    pub(super) const TIGHTEST: u8 = 3;

    /// `word` is what follows the dash, in lower case.
    pub(crate) fn named(word: &str) -> Option<Self> {
        match word {
            "and" => Some(Self::And),
            "or" => Some(Self::Or),
            "xor" => Some(Self::Xor),
            "join" => Some(Self::Join),
            _ => Self::comparison(word, false)
                .or_else(|| Self::comparison(word.strip_prefix('i')?, false))
                .or_else(|| Self::comparison(word.strip_prefix('c')?, true)),
        }
    }

    fn comparison(word: &str, case_sensitive: bool) -> Option<Self> {
        let test = match word {
            "eq" | "ne" => Comparison::Equal,
            "lt" | "ge" => Comparison::Less,
            "gt" | "le" => Comparison::Greater,
            "like" | "notlike" => Comparison::Like,
            "contains" | "notcontains" => Comparison::Contains,
            "in" | "notin" => Comparison::In,
            _ => return None,
        };
        let negated = matches!(word, "ne" | "ge" | "le") || word.starts_with("not");
        Some(Self::Compare { test, negated, case_sensitive })
    }

    pub(crate) fn is_arithmetic(self) -> bool {
        self.precedence() >= Self::Add.precedence()
    }

    pub(super) fn precedence(self) -> u8 {
        match self {
            Self::And | Self::Or | Self::Xor => 0,
            Self::Compare { .. } | Self::Join => 1,
            Self::Add | Self::Subtract => 2,
            Self::Multiply | Self::Divide | Self::Remainder => Self::TIGHTEST,
        }
    }
}
