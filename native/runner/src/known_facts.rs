//! The facts of each host, kept for the run.

use std::cell::RefCell;
use std::collections::HashMap;

use pipeline_model::{Result, Value, caseless};
use pipeline_plan::Address;

/// By computer name. Behind one name, another port or jump host may be another computer.
#[derive(Default)]
pub(crate) struct KnownFacts(RefCell<HashMap<String, Vec<Route>>>);

type Route = (Option<Address>, Value);

impl KnownFacts {
    /// Calls `gather` only the first time that the host at `address` is asked about. The runner has none.
    pub(crate) fn of(
        &self,
        address: Option<&Address>,
        gather: impl FnOnce() -> Result<Value>,
    ) -> Result<Value> {
        let name = address.map(|it| caseless::fold(&it.computer_name)).unwrap_or_default();
        let routes = self.0.borrow().get(&name).cloned().unwrap_or_default();
        let is_it = |(known, _): &Route| match (known, address) {
            (Some(known), Some(address)) => known.is_same_route(address),
            (known, address) => known.is_none() && address.is_none(),
        };
        if let Some((_, facts)) = routes.into_iter().find(is_it) {
            return Ok(facts);
        }
        let facts = gather()?;
        self.0.borrow_mut().entry(name).or_default().push((address.cloned(), facts.clone()));
        Ok(facts)
    }
}
