//! Why a template cannot be parsed or rendered. A reason quotes only the template's own text, since
//! a value may be a secret.

use std::rc::Rc;

use pipeline_model::{Category, Diagnostic};

pub(crate) type Outcome<T> = Result<T, Fault>;

/// A line of a template.
#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub path: Rc<str>,
    pub line: usize,
}

#[derive(Clone, Debug)]
pub(crate) enum Fault {
    Wrong(Box<Wrong>),
    /// A value of the node could not be had.
    Outside(Box<Diagnostic>),
    /// A trial has come to a value that only a real run has.
    NotYetKnown,
}

#[derive(Clone, Debug)]
pub(crate) struct Wrong {
    reason: String,
    help: Option<String>,
    place: Option<Place>,
}

pub(crate) fn fail<T>(reason: impl Into<String>) -> Outcome<T> {
    Err(Fault::new(reason))
}

impl Fault {
    pub(crate) fn new(reason: impl Into<String>) -> Self {
        Self::Wrong(Wrong { reason: reason.into(), help: None, place: None }.into())
    }

    pub(crate) fn undefined(name: &str) -> Self {
        Self::new(format!("'{name}' is not defined"))
    }

    pub(crate) fn help(self, help: impl Into<Option<String>>) -> Self {
        self.amend(|wrong| wrong.help = help.into())
    }

    /// The innermost place stands.
    pub(crate) fn at(self, place: Place) -> Self {
        self.amend(|wrong| _ = wrong.place.get_or_insert(place))
    }

    /// Names the filter, test or method, unless the fault has a place of its own.
    pub(crate) fn within(self, callee: &str) -> Self {
        self.amend(|wrong| {
            if wrong.place.is_none() {
                wrong.reason = format!("in '{callee}', {}", wrong.reason);
            }
        })
    }

    fn amend(mut self, change: impl FnOnce(&mut Wrong)) -> Self {
        if let Self::Wrong(wrong) = &mut self {
            change(wrong);
        }
        self
    }
}

impl From<Fault> for Diagnostic {
    fn from(fault: Fault) -> Self {
        let Wrong { reason, help, place } = match fault {
            Fault::Wrong(wrong) => *wrong,
            Fault::Outside(error) => return *error,
            Fault::NotYetKnown => return Fault::new("a value is not known yet").into(),
        };
        let message = match place {
            Some(Place { path, line }) => {
                format!("The template '{path}' fails at line {line}: {reason}.")
            }
            None => format!("A template fails: {reason}."),
        };
        let mut error = Self::error("TemplateFailed", message).category(Category::ParserError);
        error.help = help;
        error
    }
}
