//! The values that are not data.

use std::cell::Cell;
use std::rc::Rc;

use super::loops::Loop;
use super::scope::Frame;
use crate::fault::{Outcome, fail};
use crate::syntax::{Macro, Name};
use crate::value::{Map, Value};

pub(crate) enum Object {
    Namespace(Rc<Map>),
    /// An imported template, after it has run.
    Module(Frame),
    Macro(Rc<Macro>, Frame),
    /// The block of that name in the template that is extended `level` times over.
    Block {
        name: Name,
        level: usize,
        frame: Frame,
    },
    Loop(Loop),
    Joiner {
        separator: Value,
        was_called: Cell<bool>,
    },
    Cycler {
        items: Value,
        next: Cell<usize>,
    },
}

impl Object {
    pub(crate) fn kind(&self) -> &'static str {
        match self {
            Self::Namespace(_) => "a namespace",
            Self::Module(_) => "an imported template",
            Self::Macro(..) => "a macro",
            Self::Block { .. } => "a block",
            Self::Loop(_) => "a loop",
            Self::Joiner { .. } => "a joiner",
            Self::Cycler { .. } => "a cycler",
        }
    }

    pub(crate) fn member(&self, key: &Value) -> Outcome<Option<Value>> {
        match (self, key.text()?) {
            (Self::Namespace(members), _) => members.get(key),
            (Self::Module(frame), name) => {
                Ok(frame.scope.own(name).filter(|_| !name.starts_with('_')))
            }
            (Self::Macro(definition, _), "name") => Ok(Some(Value::Text(definition.name.clone()))),
            (Self::Cycler { items, next }, "current") => items.item(&next.get().into()),
            _ => fail(format!("that member cannot be read from {}", self.kind())),
        }
    }
}

impl From<Object> for Value {
    fn from(object: Object) -> Self {
        Self::Object(object.into())
    }
}
