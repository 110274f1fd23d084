//! The names that a text reads, and what it does with each. That decides what an undefined one means.

use std::fmt;

use pipeline_model::{Text, caseless};

use crate::variable::{self, Scope};
use crate::vocabulary::Function;

/// The variables that hold all of a file's variables and parameters.
pub const VARIABLES_TABLE: &str = "variables";
pub const PARAMETERS_TABLE: &str = "parameters";

/// The facts of a resource's target, unless the configuration defines that name.
pub const FACTS_VARIABLE: &str = "Facts";

pub(crate) fn is_table(name: &str) -> bool {
    caseless::eq(name, VARIABLES_TABLE) || caseless::eq(name, PARAMETERS_TABLE)
}

/// Where a name is looked up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    /// `$name`, with any qualifier but `env:`.
    Session,
    /// `$env:name`
    Environment,
    /// `variables 'name'` or `$variables.name`
    Variables,
    /// `$parameters.name`
    Parameters,
    /// A variable such as `$host`, which PowerShell defines for its own ends.
    PowerShell,
}

impl Source {
    pub(crate) const ALL: [Self; 5] =
        [Self::Session, Self::Environment, Self::Variables, Self::Parameters, Self::PowerShell];
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name {
    pub source: Source,
    pub text: Text,
    /// Of `$Facts`, the member that is read.
    pub fact: Option<Text>,
}

impl Name {
    pub fn new(source: Source, text: &str) -> Self {
        Self { source, text: text.into(), fact: None }
    }

    /// What `$path`, or `$path.member`, stands for. `None` for a name that is always there.
    pub(crate) fn of_variable(path: &str, member: Option<&str>, in_text: bool) -> Option<Self> {
        let (scope, name) = variable::split(path);
        let key = member.filter(|key| !variable::is_among(key, "Count Keys psbase Values"));
        let entry = |source| key.map(|key| Self::new(source, key));
        match scope {
            Scope::Environment => Some(Self::new(Source::Environment, name)),
            _ if in_text && is_table(name) => Some(Self::new(Source::Session, path)),
            Scope::Other => Some(Self::new(Source::Session, path)),
            _ if caseless::eq(name, VARIABLES_TABLE) => entry(Source::Variables),
            _ if caseless::eq(name, PARAMETERS_TABLE) => entry(Source::Parameters),
            _ if caseless::eq(name, FACTS_VARIABLE) => {
                Some(Self { fact: key.map(Text::from), ..Self::new(Source::Session, path) })
            }
            _ if variable::is_no_value(name, in_text) => Some(Self::new(Source::PowerShell, name)),
            _ if variable::is_automatic(name) => None,
            _ => Some(Self::new(Source::Session, path)),
        }
    }

    /// The name without `script:` or `global:`.
    pub fn unqualified(&self) -> &str {
        match variable::split(&self.text) {
            (Scope::Script | Scope::Global, name) if self.source == Source::Session => name,
            _ => &self.text,
        }
    }

    /// Whether a test of one tells about the other, as `$Tier` does about `variables 'Tier'`.
    pub fn is_like(&self, other: &Self) -> bool {
        caseless::eq(self.unqualified(), other.unqualified())
    }
}

impl fmt::Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sigil = match self.source {
            Source::Session | Source::PowerShell => "$",
            Source::Environment => "$env:",
            Source::Variables | Source::Parameters => "",
        };
        write!(formatter, "{sigil}{}", self.text)
    }
}

/// What becomes of a name's value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    /// It is the result, or goes into it. An undefined name is an error.
    #[default]
    Value,
    /// An undefined name is null, with a warning.
    Compared,
    /// The text asks whether there is one. An undefined name is null.
    Tested,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Read {
    /// `None` for `variables` with a computed argument.
    pub name: Option<Name>,
    /// The operands of `coalesce` before this, its last. One that is defined makes up for the name.
    pub alternatives: Vec<Name>,
    pub role: Role,
    /// In a branch, which may not be taken, or in a loop, which may have nothing to go through.
    pub is_conditional: bool,
    pub(crate) is_in_branch: bool,
    /// In a property's own text, outside any `$( )`, where a dollar sign may have been meant as one.
    pub in_text: bool,
    /// Known only from PowerShell's parser.
    pub(crate) extent: Option<Extent>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Extent {
    /// In UTF-16 units, as PowerShell counts.
    pub(crate) offset: usize,
    pub(crate) text: Text,
}

impl Read {
    /// The name, unless it or an alternative is defined.
    pub fn undefined(&self, is_defined: impl Fn(&Name) -> bool) -> Option<&Name> {
        let name = self.name.as_ref()?;
        (!is_defined(name) && !self.alternatives.iter().any(is_defined)).then_some(name)
    }
}

/// What one construct does with a part of it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Position {
    /// The condition of `if`, or the argument of `empty`.
    Test,
    Comparison,
    /// An operand of `-and`, `-or` or `-not`.
    Logic,
    /// Left of `??`, or an operand of `coalesce`.
    Fallback,
    /// It computes something from it.
    Operand,
    /// It may never evaluate it.
    Branch,
    /// It evaluates it for each item of a list.
    Loop,
}

impl Position {
    pub(crate) fn of_argument(function: Function) -> Self {
        match function {
            Function::Empty => Self::Test,
            Function::Equals | Function::Contains | Function::StartsWith => Self::Comparison,
            Function::Not => Self::Logic,
            Function::Coalesce => Self::Fallback,
            _ => Self::Operand,
        }
    }
}

/// What all the constructs around a place do with its value.
#[derive(Clone, Copy, Default)]
pub(crate) struct Context {
    /// The role of a null that stays null on its way out.
    of_null: Role,
    /// The role of anything made from it: `coalesce "/srv/$Site" 'x'` does not test `$Site`.
    of_others: Role,
    pub(crate) is_conditional: bool,
    is_in_branch: bool,
}

impl Context {
    pub(crate) fn enter(self, position: Position) -> Self {
        let only = |role| Self { of_null: role, of_others: role, ..self };
        match position {
            Position::Test => only(Role::Tested),
            Position::Logic if self.of_others == Role::Tested => self,
            Position::Comparison | Position::Logic => only(Role::Compared),
            Position::Fallback => Self { of_null: Role::Tested, ..self },
            Position::Operand => only(self.of_others),
            Position::Branch => Self { is_conditional: true, is_in_branch: true, ..self },
            Position::Loop => Self { is_conditional: true, ..self },
        }
    }

    pub(crate) fn read(self, name: Option<Name>, in_text: bool) -> Read {
        let Self { of_null: role, is_conditional, is_in_branch, .. } = self;
        Read {
            name,
            alternatives: Vec::new(),
            role,
            is_conditional,
            is_in_branch,
            in_text,
            extent: None,
        }
    }
}
