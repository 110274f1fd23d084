//! The names that a template has given values.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use crate::syntax::{Block, Document, Name};
use crate::value::Value;

type PlacedBlock = (Rc<Document>, Rc<Block>);

/// Where a statement runs.
#[derive(Clone)]
pub(crate) struct Frame {
    pub(super) document: Rc<Document>,
    pub(super) scope: Rc<Scope>,
    pub(super) page: Rc<Page>,
}

/// One template, with those that it extends.
pub(super) struct Page {
    pub top: Rc<Scope>,
    /// For each name, from the template that extends to the one that is extended.
    pub blocks: RefCell<HashMap<Name, Vec<PlacedBlock>>>,
    /// What the template that is running has said that it extends.
    pub parent: RefCell<Option<Rc<Document>>>,
}

#[derive(Default)]
pub(super) struct Scope {
    names: RefCell<HashMap<Name, Value>>,
    outer: Option<Rc<Scope>>,
    /// Whether the node's values are hidden from it.
    pub lacks_context: bool,
    is_held: Cell<bool>,
}

impl Frame {
    /// `outer` is what the page sees besides its own names and the node's.
    pub(super) fn of_page(document: &Rc<Document>, outer: Option<&Rc<Scope>>) -> Self {
        let top = outer.map_or_else(Rc::default, Scope::inner);
        let page =
            Page { top: top.clone(), blocks: RefCell::default(), parent: RefCell::default() };
        Self { document: document.clone(), scope: top, page: page.into() }
    }

    /// One whose assignments end with it.
    pub(super) fn inner(&self) -> Self {
        Self { scope: Scope::inner(&self.scope), ..self.clone() }
    }
}

impl Scope {
    pub(super) fn without_context() -> Rc<Self> {
        Self { lacks_context: true, ..Self::default() }.into()
    }

    pub(super) fn inner(outer: &Rc<Self>) -> Rc<Self> {
        let (names, lacks_context) = (RefCell::default(), outer.lacks_context);
        Self { names, outer: Some(outer.clone()), lacks_context, is_held: false.into() }.into()
    }

    pub(super) fn get(&self, name: &str) -> Option<Value> {
        let mut scopes = std::iter::successors(Some(self), |scope| scope.outer.as_deref());
        scopes.find_map(|scope| scope.own(name))
    }

    pub(super) fn own(&self, name: &str) -> Option<Value> {
        self.names.borrow().get(name).cloned()
    }

    pub(super) fn set(&self, name: &Name, value: Value) {
        self.names.borrow_mut().insert(name.clone(), value);
    }
}

/// Whatever may come to hold itself. It is emptied when the render ends, so that all of it is freed,
/// and without deep recursion.
#[derive(Default)]
pub(super) struct Knots {
    values: RefCell<HashMap<usize, Value>>,
    scopes: RefCell<Vec<Rc<Scope>>>,
}

impl Knots {
    pub(super) fn add(&self, value: &Value) {
        if let Some(address) = value.address() {
            self.values.borrow_mut().entry(address).or_insert_with(|| value.clone());
        }
    }

    /// For a frame that a value is about to hold.
    pub(super) fn hold(&self, frame: &Frame) -> Frame {
        for innermost in [&frame.scope, &frame.page.top] {
            let scopes = std::iter::successors(Some(innermost), |scope| scope.outer.as_ref());
            self.scopes
                .borrow_mut()
                .extend(scopes.take_while(|it| !it.is_held.replace(true)).cloned());
        }
        frame.clone()
    }
}

impl Drop for Knots {
    fn drop(&mut self) {
        for scope in self.scopes.get_mut().iter() {
            scope.names.take();
        }
        for value in self.values.get_mut().values() {
            match value {
                Value::List(list) => list.items_mut().clear(),
                Value::Map(map) => map.clear(),
                _ => {}
            }
        }
    }
}
