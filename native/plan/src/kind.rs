//! What a key may hold.

use std::ops::RangeInclusive;

use pipeline_model::{Value, caseless};

use crate::target::Transport;

#[derive(Debug)]
pub struct Key {
    pub name: &'static str,
    pub kind: Kind,
    /// What an editor shows for it.
    pub about: &'static str,
    pub passing: Passing,
    /// Whether it guards, orders or directs a resource, so that a near miss must not be ignored.
    pub directs: bool,
    /// For a key of a target: those of the module's own actions that obey it.
    pub(crate) honoured_by: &'static [Transport],
}

#[derive(Debug)]
pub enum Kind {
    /// Never read by the runner.
    Note,
    Name,
    Type,
    Text,
    /// The name of an action; these are examples.
    Action(&'static [&'static str]),
    /// One of these words, in any case.
    Choice(&'static [&'static str]),
    /// PowerShell statements.
    Script,
    /// A boolean, or the text of an expression.
    Condition,
    /// An identity, or a list of them.
    Links,
    /// A word, or a list of them.
    Names,
    Flag,
    WholeNumber(RangeInclusive<u64>),
    /// With any keys.
    Mapping,
    Target,
    Credential,
    /// Changes to a composite's members, which only the compile reads.
    Overrides,
}

/// What becomes of a key that is written on an instance of a composite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    /// It speaks of the instance itself.
    Kept,
    /// Its items are added to each member's own.
    Appended,
    /// It goes to each member that has none of its own.
    Inherited,
    /// It must hold as well as each member's own.
    Conjoined,
    Refused,
}

impl Key {
    pub(crate) const fn new(name: &'static str, kind: Kind, about: &'static str) -> Self {
        Self {
            name,
            kind,
            about,
            passing: Passing::Kept,
            directs: false,
            honoured_by: Transport::BUILT_IN,
        }
    }

    pub(crate) const fn directing(mut self) -> Self {
        self.directs = true;
        self
    }

    pub(crate) const fn only_for(mut self, transports: &'static [Transport]) -> Self {
        self.honoured_by = transports;
        self
    }

    pub(crate) const fn passed(mut self, passing: Passing) -> Self {
        self.passing = passing;
        self
    }
}

impl Kind {
    /// What `value` should have been, unless it is of this kind. Null is of every kind.
    pub(crate) fn expected_instead_of(&self, value: &Value) -> Option<String> {
        let is_scalar = |value: &Value| {
            matches!(value, Value::Null | Value::Bool(_) | Value::Number(_) | Value::String(_))
        };
        let is_blank = || value.as_str().is_some_and(|text| text.trim().is_empty());
        let (admits, expected) = match self {
            Self::Note | Self::Name | Self::Type | Self::Overrides => return None,
            Self::Text | Self::Action(_) | Self::Script | Self::Condition => {
                (is_scalar(value), "text")
            }
            Self::Links => {
                (value.items().iter().all(is_scalar), "an identity or a list of identities")
            }
            Self::Names => (value.items().iter().all(is_scalar), "a name or a list of names"),
            Self::Flag => (flag(value).is_some() || is_blank(), "true or false"),
            Self::Mapping | Self::Target | Self::Credential => {
                (value.as_map().is_some(), "a mapping")
            }
            Self::Choice(words) => {
                let is_given =
                    |word: &&str| value.as_str().is_some_and(|it| caseless::eq(it.trim(), word));
                let admits = words.iter().any(is_given) || value.is_null() || is_blank();
                return (!admits).then(|| words.join(" or "));
            }
            Self::WholeNumber(range) => {
                let admits = whole_number(value).is_some_and(|number| range.contains(&number));
                return (!admits && !value.is_null() && !is_blank())
                    .then(|| format!("a whole number from {} to {}", range.start(), range.end()));
            }
        };
        (!admits && !value.is_null()).then(|| expected.to_owned())
    }
}

pub(crate) fn whole_number(value: &Value) -> Option<u64> {
    value.scalar_text()?.trim().parse().ok()
}

pub(crate) fn flag(value: &Value) -> Option<bool> {
    let text = value.scalar_text()?;
    [true, false].into_iter().find(|flag| caseless::eq(&flag.to_string(), text.trim()))
}
