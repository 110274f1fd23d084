//! Dealing nodes into the batches of a rollout.

use std::collections::HashMap;
use std::hash::Hash;

/// The nodes from the end of the batch before it up to `end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Batch {
    pub end: usize,
    /// How many nodes may have failed, so far, for the next batch to start.
    pub tolerated: usize,
    pub is_of_canaries: bool,
}

/// A number of nodes, written `3` or `25%`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Amount {
    Count(usize),
    Percent(usize),
}

impl Amount {
    pub fn parse(text: &str) -> Option<Self> {
        match text.trim().strip_suffix('%') {
            Some(digits) => digits.trim().parse().ok().filter(|it| *it <= 100).map(Self::Percent),
            None => text.trim().parse().ok().map(Self::Count),
        }
    }

    pub fn is_zero(self) -> bool {
        matches!(self, Self::Count(0) | Self::Percent(0))
    }

    /// A share is rounded down.
    pub fn of(self, total: usize) -> usize {
        match self {
            Self::Count(count) => count,
            Self::Percent(percent) => total * percent / 100,
        }
    }
}

#[derive(Default)]
struct Group {
    members: usize,
    /// How many of them each batch has.
    taken: Vec<usize>,
    /// No earlier batch has room for another.
    first_open: usize,
}

impl Group {
    fn has_room(&self, batch: usize, sizes: &[Amount]) -> bool {
        let size = sizes.get(batch).or(sizes.last());
        let taken = self.taken.get(batch).copied().unwrap_or(0);
        size.is_none_or(|size| taken < size.of(self.members).max(1))
    }

    fn take(&mut self, batch: usize, sizes: &[Amount]) {
        self.taken.resize(self.taken.len().max(batch + 1), 0);
        self.taken[batch] += 1;
        while !self.has_room(self.first_open, sizes) {
            self.first_open += 1;
        }
    }
}

/// The places of the nodes in the order in which they start, and their batches.
///
/// The canaries come first, in batches of their own, and none of them may fail. A node joins the first
/// batch that has room for it in each of its `groups`. The last of the `sizes` repeats; without any
/// there is one batch.
pub fn deal_into_batches<G: Eq + Hash>(
    groups: &[Vec<G>],
    is_canary: &[bool],
    sizes: &[Amount],
    tolerated: usize,
) -> (Vec<usize>, Vec<Batch>) {
    let (mut order, mut batches) = (Vec::new(), Vec::new());
    for (is_of_canaries, tolerated) in [(true, 0), (false, tolerated)] {
        let nodes = (0..groups.len()).filter(|&node| is_canary[node] == is_of_canaries);
        for batch in deal(nodes, groups, sizes) {
            order.extend(batch);
            batches.push(Batch { end: order.len(), tolerated, is_of_canaries });
        }
    }
    (order, batches)
}

/// A percentage is of a group's members, whether or not they are among `nodes`.
fn deal<G: Eq + Hash>(
    nodes: impl Iterator<Item = usize>,
    groups: &[Vec<G>],
    sizes: &[Amount],
) -> Vec<Vec<usize>> {
    let mut state: HashMap<&G, Group> = HashMap::new();
    for group in groups.iter().flatten() {
        state.entry(group).or_default().members += 1;
    }
    let mut dealt = Vec::<Vec<usize>>::new();
    for node in nodes {
        let own = &groups[node];
        let mut batch = own.iter().map(|group| state[group].first_open).max().unwrap_or(0);
        while !own.iter().all(|group| state[group].has_room(batch, sizes)) {
            batch += 1;
        }
        for group in own {
            state.entry(group).or_default().take(batch, sizes);
        }
        dealt.resize(dealt.len().max(batch + 1), Vec::new());
        dealt[batch].push(node);
    }
    dealt
}
