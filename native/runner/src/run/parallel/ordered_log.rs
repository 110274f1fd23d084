//! The records of nodes that run at once, held back until those of the earlier nodes are written.

use std::collections::BTreeMap;

use pipeline_model::Value;

/// `End` is what remains to be done for a node once its records are written.
pub(super) struct OrderedLog<End> {
    /// The node whose records are written as they come.
    current: usize,
    held: BTreeMap<usize, Vec<Value>>,
    ends: BTreeMap<usize, End>,
}

pub(super) enum Due<End> {
    Records(usize, Vec<Value>),
    End(usize, End),
}

impl<End> OrderedLog<End> {
    pub(super) fn new() -> Self {
        Self { current: 0, held: BTreeMap::new(), ends: BTreeMap::new() }
    }

    pub(super) fn add(&mut self, node: usize, record: Value) {
        self.held.entry(node).or_default().push(record);
    }

    pub(super) fn end(&mut self, node: usize, end: End) {
        self.ends.insert(node, end);
    }

    pub(super) fn next_due(&mut self) -> Option<Due<End>> {
        let node = self.current;
        if let Some(records) = self.held.remove(&node) {
            return Some(Due::Records(node, records));
        }
        let end = self.ends.remove(&node)?;
        self.current += 1;
        Some(Due::End(node, end))
    }
}
