//! Values as a template sees them. They behave as Python's do, or the operation fails.

mod access;
mod arithmetic;
mod collections;
mod comparison;
mod data;
mod text;

use std::rc::Rc;

pub(crate) use arithmetic::{Arithmetic, Number, too_large};
pub(crate) use collections::{Key, List, Map, Shape};
pub(crate) use comparison::Comparison;
pub(crate) use data::{Meaning, Spelt};
pub(crate) use text::{Tuples, escape_html, is_blank, real_text, with_signed_exponent};

use crate::fault::{Fault, Outcome, fail};
use crate::render::Object;

#[derive(Clone)]
pub(crate) enum Value {
    /// It may be handed on and asked about. Any other use fails so.
    Undefined(Rc<Fault>),
    /// What `a if b` gives when `b` is false. It prints as nothing.
    Omitted,
    None,
    Bool(bool),
    Whole(i128),
    /// Always finite.
    Real(f64),
    Text(Rc<str>),
    /// Text that is escaped for HTML already.
    Markup(Rc<str>),
    Spelt(Rc<Spelt>),
    List(Rc<List>),
    Map(Rc<Map>),
    Object(Rc<Object>),
}

impl Value {
    pub(crate) fn real(real: f64) -> Outcome<Self> {
        if real.is_finite() { Ok(Self::Real(real)) } else { Err(too_large()) }
    }

    pub(crate) fn is_undefined(&self) -> bool {
        matches!(self, Self::Undefined(_))
    }

    pub(crate) fn is_none(&self) -> bool {
        matches!(self, Self::None)
    }

    pub(crate) fn defined(&self) -> Outcome<&Self> {
        if let Self::Undefined(fault) = self { Err(Fault::clone(fault)) } else { Ok(self) }
    }

    pub(crate) fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) | Self::Markup(text) => Some(text),
            Self::Spelt(spelt) => Some(&spelt.text),
            _ => None,
        }
    }

    pub(crate) fn text(&self) -> Outcome<&str> {
        self.as_text().ok_or_else(|| self.is_not("a text"))
    }

    pub(crate) fn meaning(&self) -> Option<&Meaning> {
        if let Self::Spelt(spelt) = self { Some(&spelt.meaning) } else { None }
    }

    /// A boolean, or a word that stands for one.
    pub(crate) fn as_bool(&self) -> Option<bool> {
        match (self, self.meaning()) {
            (Self::Bool(flag), _) | (_, Some(Meaning::Bool(flag))) => Some(*flag),
            _ => None,
        }
    }

    /// For a document, in which a word such as `no` must keep its type.
    pub(crate) fn as_meant(&self) -> Self {
        self.as_bool().map_or_else(|| self.clone(), Self::Bool)
    }

    pub(crate) fn as_number(&self) -> Option<Number> {
        match (self, self.meaning()) {
            (Self::Bool(flag), _) => Some(Number::Whole((*flag).into())),
            (Self::Whole(whole), _) => Some(Number::Whole(*whole)),
            (Self::Real(real), _) => Some(Number::Real(*real)),
            (_, Some(Meaning::Number(number))) => Some(*number),
            _ => None,
        }
    }

    pub(crate) fn number(&self) -> Outcome<Number> {
        self.as_number().ok_or_else(|| self.is_not("a number"))
    }

    pub(crate) fn whole(&self) -> Outcome<i128> {
        match self.number()? {
            Number::Whole(whole) => Ok(whole),
            Number::Real(_) => fail("a whole number is needed, not a fraction"),
        }
    }

    pub(crate) fn map(&self) -> Outcome<&Rc<Map>> {
        if let Self::Map(map) = self { Ok(map) } else { Err(self.is_not("a map")) }
    }

    /// Whether it is text, and not a number that remembers its spelling.
    pub(crate) fn is_text(&self) -> bool {
        self.as_text().is_some()
            && !matches!(self.meaning(), Some(Meaning::Number(_) | Meaning::Unclear))
    }

    pub(crate) fn is_true(&self) -> Outcome<bool> {
        Ok(match self.defined()? {
            Self::None | Self::Omitted => false,
            Self::List(list) => !list.items().is_empty(),
            Self::Map(map) => map.len() > 0,
            other => (other.as_bool())
                .or_else(|| other.as_number().map(|number| !number.is_zero()))
                .unwrap_or(other.as_text() != Some("")),
        })
    }

    /// Says that something else is needed in its place.
    pub(crate) fn is_not(&self, wanted: &str) -> Fault {
        self.defined()
            .err()
            .unwrap_or_else(|| self.refusal(format!("{wanted} is needed, not {}", self.kind())))
    }

    /// A fault for `reason`, with any advice on this kind of value.
    pub(crate) fn refusal(&self, reason: String) -> Fault {
        let help = matches!(self.meaning(), Some(Meaning::Unclear)).then(|| {
            "Ansible would read it as octal. Put it in quotes, and convert it with 'int' or 'int(base=8)'."
                .to_owned()
        });
        Fault::new(reason).help(help)
    }

    pub(crate) fn kind(&self) -> &'static str {
        match self {
            Self::Undefined(_) => "an undefined value",
            Self::Omitted => "the result of an 'if' without 'else'",
            Self::None => "null",
            Self::Bool(_) => "a boolean",
            Self::List(_) => "a list",
            Self::Map(_) => "a map",
            Self::Object(object) => object.kind(),
            _ if self.is_text() => "a text",
            _ if self.as_number().is_some() => "a number",
            _ => "a number with a leading zero",
        }
    }

    /// `text`, which stays markup if this is.
    pub(crate) fn with_text(&self, text: impl Into<Rc<str>>) -> Self {
        if let Self::Markup(_) = self { Self::Markup(text.into()) } else { Self::Text(text.into()) }
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Bool(flag)
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Self::Whole(count as i128)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl From<Fault> for Value {
    fn from(fault: Fault) -> Self {
        Self::Undefined(fault.into())
    }
}

impl<T: Into<Self>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Shape::List.of(items.into_iter().map(Into::into).collect())
    }
}
