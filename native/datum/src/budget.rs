//! A bound on what is copied for one node, because nesting multiplies it.

use std::cell::Cell;

use pipeline_model::{Diagnostic, Result, Value, limits};

const MOST_VALUES: usize = 2_000_000;

pub(crate) struct Budget {
    /// Makes the error from the limit.
    refusal: fn(usize) -> Diagnostic,
    spent: Cell<usize>,
}

impl Budget {
    pub(crate) fn new(refusal: fn(usize) -> Diagnostic) -> Self {
        Self { refusal, spent: Cell::new(0) }
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.spent.get() > MOST_VALUES { Err((self.refusal)(MOST_VALUES)) } else { Ok(()) }
    }

    pub(crate) fn spend_on(&self, value: &Value) -> Result<()> {
        let weight = 1 + value.as_str().map_or(0, str::len) / limits::BYTES_PER_VALUE;
        self.spent.update(|spent| spent + weight);
        self.check()?;
        match value {
            Value::List(items) => items.iter().try_for_each(|item| self.spend_on(item)),
            Value::Map(map) => map.values().try_for_each(|item| self.spend_on(item)),
            _ => Ok(()),
        }
    }
}
