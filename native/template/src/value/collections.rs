//! Lists and maps, which a template may change in place.

use std::cell::{Cell, Ref, RefCell, RefMut};
use std::collections::HashMap;
use std::rc::Rc;

use indexmap::IndexMap;
use pipeline_model::caseless;

use super::{Number, Value};
use crate::budget::{Budget, check_depth};
use crate::fault::Outcome;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    List,
    Tuple,
    /// A tuple of `grouper` and `list`, as `groupby` gives.
    Group,
    Range,
}

pub(crate) struct List {
    pub shape: Shape,
    items: RefCell<Vec<Value>>,
    making: Making,
}

#[derive(Default)]
pub(crate) struct Map {
    entries: RefCell<IndexMap<Key, (Value, Value)>>,
    /// The keys that the node wrote, folded. They are found in any case, and `80` as a number or text.
    aliases: RefCell<HashMap<String, Key>>,
    making: Making,
}

#[derive(Default)]
struct Making {
    /// Of the value as it was made.
    depth: Cell<usize>,
    /// Whether a template wrote it in brackets.
    is_literal: Cell<bool>,
    is_written: Cell<bool>,
}

/// What tells one key from another.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Key {
    None,
    Whole(i128),
    Real(u64),
    Text(Rc<str>),
    Tuple(Vec<Key>),
}

impl Shape {
    pub(crate) fn of(self, items: Vec<Value>) -> Value {
        let making = Making::default();
        making.depth.set(1 + items.iter().map(Value::depth).max().unwrap_or_default());
        Value::List(List { shape: self, items: items.into(), making }.into())
    }

    pub(crate) fn is_tuple(self) -> bool {
        matches!(self, Self::Tuple | Self::Group)
    }

    /// Whether lists of the two can be compared and added.
    pub(crate) fn is_like(self, other: Self) -> bool {
        self == other || (self.is_tuple() && other.is_tuple())
    }
}

impl List {
    pub(crate) fn items(&self) -> Ref<'_, Vec<Value>> {
        self.items.borrow()
    }

    pub(crate) fn items_mut(&self) -> RefMut<'_, Vec<Value>> {
        self.items.borrow_mut()
    }
}

impl Map {
    pub(crate) fn of(pairs: impl IntoIterator<Item = (Value, Value)>) -> Outcome<Self> {
        let map = Self::default();
        pairs.into_iter().try_for_each(|(key, value)| map.insert(key, value)).map(|()| map)
    }

    pub(crate) fn len(&self) -> usize {
        self.entries.borrow().len()
    }

    pub(crate) fn pairs(&self) -> Vec<(Value, Value)> {
        self.entries.borrow().values().cloned().collect()
    }

    pub(crate) fn get(&self, key: &Value) -> Outcome<Option<Value>> {
        if let Some(value) = self.get_exactly(key)? {
            return Ok(Some(value));
        }
        let spelling = match key {
            Value::Whole(whole) => Some(whole.to_string()),
            other => other.as_text().map(caseless::fold),
        };
        let (entries, aliases) = (self.entries.borrow(), self.aliases.borrow());
        Ok(spelling.and_then(|it| entries.get(aliases.get(&it)?)).map(|(_, value)| value.clone()))
    }

    pub(crate) fn get_exactly(&self, key: &Value) -> Outcome<Option<Value>> {
        Ok(self.entries.borrow().get(&key.key()?).map(|(_, value)| value.clone()))
    }

    pub(crate) fn insert(&self, key: Value, value: Value) -> Outcome<()> {
        let depth = &self.making.depth;
        depth.set(depth.get().max(1 + value.depth().max(key.depth())));
        let mut entries = self.entries.borrow_mut();
        entries.entry(key.key()?).or_insert((key, Value::None)).1 = value;
        Ok(())
    }

    pub(super) fn insert_written(&self, key: Value, value: Value) -> Outcome<()> {
        self.aliases.borrow_mut().insert(caseless::fold(key.text()?), key.key()?);
        self.insert(key, value)
    }

    pub(crate) fn remove(&self, key: &Value) -> Outcome<Option<Value>> {
        Ok(self.entries.borrow_mut().shift_remove(&key.key()?).map(|(_, value)| value))
    }

    pub(crate) fn clear(&self) {
        self.entries.take();
    }

    /// Lets the keys that the node wrote in `other` be found here as they are there.
    pub(crate) fn adopt_aliases(&self, other: &Self) {
        let adopted = other.aliases.borrow().clone();
        self.aliases.borrow_mut().extend(adopted);
    }

    pub(crate) fn copy(&self) -> Outcome<Self> {
        Self::of(self.pairs()).inspect(|copy| copy.adopt_aliases(self))
    }
}

impl From<Map> for Value {
    fn from(map: Map) -> Self {
        Self::Map(map.into())
    }
}

impl Value {
    pub(crate) fn pair((key, value): (Self, Self)) -> Self {
        Shape::Tuple.of(vec![key, value])
    }

    pub(crate) fn key(&self) -> Outcome<Key> {
        match self {
            Self::None => Ok(Key::None),
            // Nested tuples could stand for more than any limit allows.
            Self::List(list) if list.shape.is_tuple() && self.depth() == 1 => {
                list.items().iter().map(Self::key).collect::<Outcome<_>>().map(Key::Tuple)
            }
            Self::Text(text) | Self::Markup(text) => Ok(Key::Text(text.clone())),
            _ => match (self.as_number().map(Number::simplest), self.as_text()) {
                (Some(Number::Whole(whole)), _) => Ok(Key::Whole(whole)),
                (Some(Number::Real(real)), _) => Ok(Key::Real(real.to_bits())),
                (None, Some(text)) => Ok(Key::Text(text.into())),
                (None, None) => Err(self.is_not("a key")),
            },
        }
    }

    fn making(&self) -> Option<&Making> {
        match self {
            Self::List(list) => Some(&list.making),
            Self::Map(map) => Some(&map.making),
            _ => None,
        }
    }

    pub(crate) fn depth(&self) -> usize {
        self.making().map_or(0, |making| making.depth.get())
    }

    /// How many items it has, if nothing else holds it.
    pub(crate) fn new_items(&self) -> usize {
        match self {
            Self::List(list) if Rc::strong_count(list) == 1 => list.items().len(),
            Self::Map(map) if Rc::strong_count(map) == 1 => map.len(),
            _ => 0,
        }
    }

    /// What tells a list or map from an equal one.
    pub(crate) fn address(&self) -> Option<usize> {
        self.making().map(|making| std::ptr::from_ref(making).addr())
    }

    /// It must have been read whole.
    pub(crate) fn mark_written(&self) {
        self.making().inspect(|making| making.is_written.set(true));
        match self {
            Self::List(list) => list.items().iter().for_each(Self::mark_written),
            Self::Map(map) => map.pairs().iter().for_each(|(_, value)| value.mark_written()),
            _ => {}
        }
    }

    /// Whether this very list or map has been part of the output.
    pub(crate) fn is_written(&self) -> bool {
        self.making().is_some_and(|making| making.is_written.get())
    }

    pub(crate) fn into_literal(self) -> Self {
        self.making().inspect(|making| making.is_literal.set(true));
        self
    }

    /// The value as a filter, macro or method gets it. Ansible copies a list or map that a template
    /// wrote in brackets, so a change to one does not show in the other.
    pub(crate) fn passed(self, budget: &Budget) -> Outcome<Self> {
        self.passed_below(budget, 0)
    }

    fn passed_below(self, budget: &Budget, depth: usize) -> Outcome<Self> {
        if !self.making().is_some_and(|making| making.is_literal.get()) {
            return Ok(self);
        }
        check_depth(depth)?;
        let pass = |inner: Self| inner.passed_below(budget, depth + 1);
        if let Self::List(list) = &self {
            let items = self.items()?.into_iter().map(pass).collect::<Outcome<_>>()?;
            return budget.admit(list.shape.of(items));
        }
        let pairs = self.map()?.pairs().into_iter().map(|(key, it)| Ok((key, pass(it)?)));
        budget.admit(Map::of(pairs.collect::<Outcome<Vec<_>>>()?)?.into())
    }
}
