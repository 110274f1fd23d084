//! The arguments of one call. The callee takes them in the order of its parameters.

use std::collections::VecDeque;

use indexmap::IndexMap;
use pipeline_model::Text;

use crate::budget::Budget;
use crate::fault::{Fault, Outcome, Place, fail};
use crate::syntax::Name;
use crate::value::Value;

#[derive(Clone)]
pub(crate) struct Arguments<'a> {
    by_position: VecDeque<Value>,
    by_name: IndexMap<Name, Value>,
    pub budget: &'a Budget,
    pub place: Place,
    /// The text of the template that makes the call.
    source: Text,
}

impl<'a> Arguments<'a> {
    pub(crate) fn new(budget: &'a Budget, place: Place, source: Text) -> Self {
        Self { by_position: VecDeque::new(), by_name: IndexMap::new(), budget, place, source }
    }

    pub(crate) fn push(&mut self, value: Value) {
        self.by_position.push_back(value);
    }

    pub(crate) fn name(&mut self, name: Name, value: Value) -> Outcome<()> {
        self.budget.spend(1)?;
        self.by_name.insert(name, value).map_or(Ok(()), |_| fail("an argument is given twice"))
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = &Value> {
        self.by_position.iter().chain(self.by_name.values())
    }

    pub(crate) fn take(&mut self, name: &str) -> Option<Value> {
        self.by_position.pop_front().or_else(|| self.named(name))
    }

    /// For a parameter that has no position.
    pub(crate) fn named(&mut self, name: &str) -> Option<Value> {
        self.by_name.shift_remove(name)
    }

    /// For a parameter whose default is null.
    pub(super) fn optional(&mut self, name: &str) -> Option<Value> {
        self.take(name).filter(|it| !it.is_none())
    }

    pub(crate) fn required(&mut self, name: &str) -> Outcome<Value> {
        self.take(name).ok_or_else(|| Fault::new(format!("the argument '{name}' is missing")))
    }

    pub(super) fn text(&mut self, name: &str) -> Outcome<String> {
        Ok(self.required(name)?.text()?.to_owned())
    }

    pub(crate) fn text_or(&mut self, name: &str, default: &str) -> Outcome<String> {
        Ok(self.take(name).as_ref().map_or(Ok(default), Value::text)?.to_owned())
    }

    pub(super) fn flag_or(&mut self, name: &str, default: bool) -> Outcome<bool> {
        self.take(name).map_or(Ok(default), |it| it.is_true())
    }

    pub(super) fn flag(&mut self, name: &str) -> Outcome<bool> {
        self.flag_or(name, false)
    }

    /// A length, for which a negative number is zero.
    pub(super) fn size(&mut self, name: &str) -> Outcome<Option<usize>> {
        self.take(name).as_ref().map(as_size).transpose()
    }

    /// At most so many, for which null and a negative number mean all.
    pub(super) fn limit(&mut self, name: &str) -> Outcome<usize> {
        let limit = self.optional(name).map(|it| it.whole()).transpose()?;
        Ok(limit.and_then(|it| usize::try_from(it).ok()).unwrap_or(usize::MAX))
    }

    pub(crate) fn rest(&mut self) -> Vec<Value> {
        std::mem::take(&mut self.by_position).into()
    }

    pub(crate) fn rest_by_name(&mut self) -> Vec<(Value, Value)> {
        self.by_name.drain(..).map(|(name, value)| (Value::Text(name), value)).collect()
    }

    /// All that are left, for another callee.
    pub(super) fn hand_on(&mut self) -> Self {
        std::mem::replace(self, Self::new(self.budget, self.place.clone(), self.source.clone()))
    }

    /// Fails if one has not been taken.
    pub(crate) fn finish(self) -> Outcome<()> {
        match self.by_name.first() {
            Some((name, _)) => fail(format!("the argument '{}' is not known", self.shown(name))),
            None if self.by_position.is_empty() => Ok(()),
            None => fail("there are too many arguments"),
        }
    }

    /// [`Value::items`], paid for. Fails if one is undefined.
    pub(crate) fn items_of(&self, value: &Value) -> Outcome<Vec<Value>> {
        let items = value.items()?;
        items.iter().try_for_each(|item| item.defined().map(drop))?;
        self.budget.spend(items.len()).map(|()| items)
    }

    /// `text`, if the template itself holds it. Any other may be made of a secret.
    pub(super) fn quotable<'t>(&self, text: &'t str) -> Option<&'t str> {
        let is_affordable = self.budget.spend(self.source.len() >> 10).is_ok();
        (is_affordable && self.source.contains(text)).then_some(text)
    }

    pub(super) fn shown<'t>(&self, name: &'t str) -> &'t str {
        self.quotable(name).unwrap_or("…")
    }

    /// A value that fails for `reason`, unless the template provides for it.
    pub(super) fn undefined(&self, reason: impl Into<String>) -> Value {
        Fault::new(reason).at(self.place.clone()).into()
    }
}

pub(super) fn as_size(value: &Value) -> Outcome<usize> {
    Ok(usize::try_from(value.whole()?.max(0)).unwrap_or(usize::MAX))
}
