//! What starts next, as a pure function of the ledger.

use std::num::NonZeroUsize;
use std::ops::Range;

use crate::batches::Batch;
use crate::ledger::Ledger;
use crate::status::Mode;

#[derive(Clone, Debug)]
pub struct StartOrder {
    /// The most nodes that run at once.
    pub throttle_limit: NonZeroUsize,
    /// Without any, the nodes are one batch.
    pub batches: Vec<Batch>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    Start(usize),
    /// For a running node to end.
    Wait,
    /// More nodes have failed than the batch with this index, which is over, tolerates.
    Halt(usize),
    /// This canary has ended without trying a resource, and so has proven nothing.
    IdleCanary(usize),
    Stop,
}

impl StartOrder {
    pub fn next(&self, ledger: &Ledger) -> Next {
        let (node, running) = (ledger.handed_out(), ledger.running());
        let has_more = !ledger.is_concluded() && node < ledger.selected();
        let batch_before = self.batches.binary_search_by_key(&node, |batch| batch.end).ok();
        let at_once = if batch_before.is_some() { 1 } else { self.throttle_limit.get() };
        match batch_before {
            _ if !has_more && running == 0 => Next::Stop,
            _ if !has_more || running >= at_once => Next::Wait,
            // A preview finds drift wherever there is work to do, and shows all of it.
            Some(_) if ledger.heading.mode == Some(Mode::WhatIf) => Next::Start(node),
            Some(batch) if ledger.failed() > self.batches[batch].tolerated => Next::Halt(batch),
            Some(batch) => {
                self.idle_canary(ledger, batch).map_or(Next::Start(node), Next::IdleCanary)
            }
            None => Next::Start(node),
        }
    }

    /// The nodes of the batch with this index.
    pub fn nodes_of(&self, batch: usize) -> Range<usize> {
        batch.checked_sub(1).map_or(0, |before| self.batches[before].end)..self.batches[batch].end
    }

    fn idle_canary(&self, ledger: &Ledger, batch: usize) -> Option<usize> {
        let mut canaries = self.nodes_of(batch).filter(|_| self.batches[batch].is_of_canaries);
        canaries.find(|&node| !ledger.node(node).has_tried_a_resource())
    }
}
