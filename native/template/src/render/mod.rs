//! Runs a template's tree as Ansible's Jinja2 would, and fails where it cannot.

mod calls;
mod expressions;
mod inclusion;
mod loops;
mod objects;
mod output;
mod scope;
mod statements;

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

pub(crate) use calls::FUNCTIONS;
pub(crate) use inclusion::{missing, without_context};
pub(crate) use objects::Object;
use output::Output;
use pipeline_model::{self as model, caseless};
use scope::{Frame, Knots};

use crate::budget::Budget;
use crate::fault::{Fault, Outcome, fail};
use crate::syntax::Document;
use crate::value::Value;

/// Of blocks, brackets, macros and includes together.
const MOST_LEVELS: usize = 200;

/// What a name stands for.
pub enum Found {
    /// It must hold no handle.
    Data(model::Value),
    /// A machine's facts, whose `Version` compares as a version.
    Facts(model::Value),
    /// Only a real run has it.
    NotYetKnown,
}

/// Is asked once for each name, and only when the render comes to read it.
pub type LookUp<'a> = &'a dyn Fn(&str) -> model::Result<Option<Found>>;

/// By their paths as written. `None` is a file that does not exist.
pub(crate) type Documents = HashMap<Rc<str>, Option<Rc<Document>>>;

pub(crate) struct Renderer<'a> {
    documents: &'a Documents,
    look_up: LookUp<'a>,
    /// Whether to go on past a statement that reads what is not known yet.
    may_skip: bool,
    found: RefCell<HashMap<String, Option<Value>>>,
    budget: Budget,
    levels: Cell<usize>,
    knots: Knots,
}

impl<'a> Renderer<'a> {
    pub(crate) fn new(documents: &'a Documents, look_up: LookUp<'a>, may_skip: bool) -> Self {
        let (found, budget, levels, knots) = Default::default();
        Self { documents, look_up, may_skip, found, budget, levels, knots }
    }

    pub(crate) fn render(&self, document: &Rc<Document>) -> Outcome<String> {
        let mut output = Output::default();
        self.page(&Frame::of_page(document, None), &mut output)?;
        output.into_file(&document.text)
    }

    /// One of the node's values.
    fn outside(&self, name: &str) -> Outcome<Option<Value>> {
        let folded = caseless::fold(name);
        if let Some(known) = self.found.borrow().get(&folded) {
            return Ok(known.clone());
        }
        let value = match (self.look_up)(name).map_err(|error| Fault::Outside(error.into()))? {
            None => None,
            Some(Found::Data(data)) => Some(Value::of(&data)?),
            Some(Found::Facts(facts)) => Some(with_version(Value::of(&facts)?)?),
            Some(Found::NotYetKnown) => return Err(Fault::NotYetKnown),
        };
        self.found.borrow_mut().insert(folded, value.clone());
        Ok(value)
    }

    /// Every way in which a render recurses passes through here.
    fn nested<T>(&self, work: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
        let outer = self.levels.get();
        if outer == MOST_LEVELS {
            return fail(format!("it recurses deeper than the limit of {MOST_LEVELS} levels"));
        }
        self.budget.spend(1)?;
        self.levels.set(outer + 1);
        let outcome = work();
        self.levels.set(outer);
        outcome
    }
}

fn with_version(facts: Value) -> Outcome<Value> {
    let key = Value::from("Version");
    if let Some(version) = facts.item(&key)?.filter(Value::is_text) {
        facts.map()?.insert(key, Value::version(version.text()?))?;
    }
    Ok(facts)
}
