//! The limits of one render, which keep its time, memory and stack bounded.

use std::cell::Cell;

use pipeline_model::limits::{FILE_BYTES, NESTING};

use crate::fault::{Outcome, fail};
use crate::value::Value;

/// Far more than any configuration file takes, and spent within seconds.
const MOST_STEPS: usize = 20_000_000;
const MOST_ITEMS: usize = 1_000_000;
const BYTES_IN_A_STEP: usize = 32;

#[derive(Default)]
pub(crate) struct Budget {
    steps: Cell<usize>,
}

impl Budget {
    pub(crate) fn spend(&self, steps: usize) -> Outcome<()> {
        self.steps.set(self.steps.get().saturating_add(steps));
        if self.steps.get() > MOST_STEPS {
            return fail(format!("it takes more than the limit of {MOST_STEPS} steps"));
        }
        Ok(())
    }

    /// Pays for making or searching a text of that length.
    pub(crate) fn spend_on_text(&self, bytes: usize) -> Outcome<()> {
        check_text(bytes)?;
        self.spend(bytes / BYTES_IN_A_STEP)
    }

    pub(crate) fn spend_on_items(&self, count: usize) -> Outcome<()> {
        check_items(count)?;
        self.spend(count)
    }

    /// Pays for a value that has just been made.
    pub(crate) fn admit(&self, value: Value) -> Outcome<Value> {
        check_depth(value.depth())?;
        match &value {
            Value::Text(text) | Value::Markup(text) => self.spend_on_text(text.len())?,
            _ => self.spend_on_items(value.new_items())?,
        }
        Ok(value)
    }

    /// Pays for reading all of `value`, and fails if any part of it is undefined. Whatever recurses
    /// through a value comes after this, and so ends.
    pub(crate) fn read_whole(&self, value: &Value) -> Outcome<()> {
        let mut bytes = 0;
        self.read_below(value, 0, &mut bytes)?;
        self.spend_on_text(bytes)
    }

    fn read_below(&self, value: &Value, depth: usize, bytes: &mut usize) -> Outcome<()> {
        check_depth(depth)?;
        self.spend(1)?;
        *bytes += value.defined()?.as_text().map_or(1, str::len);
        check_text(*bytes)?;
        let mut read = |inner: &Value| self.read_below(inner, depth + 1, bytes);
        match value {
            Value::List(list) => list.items().iter().try_for_each(read),
            Value::Map(map) => map.pairs().iter().try_for_each(|(key, it)| read(key).and(read(it))),
            _ => Ok(()),
        }
    }
}

/// Comes before a text is made that could be far longer than its parts.
pub(crate) fn check_text(bytes: usize) -> Outcome<()> {
    if bytes as u64 > FILE_BYTES {
        return fail(format!("a text is longer than the limit of {} MiB", FILE_BYTES >> 20));
    }
    Ok(())
}

pub(crate) fn check_items(count: usize) -> Outcome<()> {
    if count > MOST_ITEMS {
        return fail(format!("a list is longer than the limit of {MOST_ITEMS} items"));
    }
    Ok(())
}

pub(crate) fn check_depth(depth: usize) -> Outcome<()> {
    if depth > NESTING {
        return fail(format!("a value is nested deeper than the limit of {NESTING} levels"));
    }
    Ok(())
}
