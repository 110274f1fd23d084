//! Which nodes a command is for, and in which batches they run.

mod filter;
mod fleet;
mod patterns;
mod rollout;

use std::collections::{HashMap, HashSet};

use filter::Filter;
pub use fleet::{Fleet, in_order};
use pipeline_ledger::{Batch, RunSummary, Shard};
use pipeline_model::caseless::Caseless;
use pipeline_model::{Arguments, Host, Result, Text};
pub(crate) use rollout::Rollout;
use sha2::{Digest, Sha256};

pub struct Selection {
    filter: Filter,
    pub shard: Option<Shard>,
    rollout: Rollout,
}

pub struct Chosen {
    /// In the order in which they start.
    pub nodes: Vec<Text>,
    /// Empty unless batches were asked for.
    pub batches: Vec<Batch>,
    /// Those that the filters match, but that another shard has or that need no retry.
    pub passed_over: Vec<Text>,
    /// For a shard: a fingerprint of all the nodes that the filters match, in the order in which they are dealt.
    pub sharded_nodes: Option<Text>,
}

impl Chosen {
    /// The batch of each node, counted from 1.
    pub fn batch_numbers(&self) -> HashMap<Text, usize> {
        let number = |place| 1 + self.batches.partition_point(|batch| batch.end <= place);
        self.nodes.iter().enumerate().map(|(place, name)| (name.clone(), number(place))).collect()
    }
}

impl Selection {
    pub fn of(host: &dyn Host, arguments: &Arguments) -> Result<Self> {
        Ok(Self {
            filter: Filter::of(host, arguments)?,
            shard: arguments.text("Shard").map(str::parse).transpose()?,
            rollout: Rollout::of(arguments)?,
        })
    }

    /// The filters in words, by which a merge tells the shards of one run.
    pub fn describe(&self) -> Vec<String> {
        self.filter.describe()
    }

    /// With an `earlier` run, only what failed there or did not run is chosen. Otherwise shards take
    /// the matching nodes in turn, so that none has two more than another.
    pub fn choose(
        &self,
        host: &dyn Host,
        fleet: &dyn Fleet,
        earlier: Option<&RunSummary>,
    ) -> Result<Chosen> {
        let matching = self.filter.apply(host, fleet)?;
        let sharded_nodes =
            self.shard.map(|_| format!("{:.16x}", Sha256::digest(matching.join("\n"))).into());
        let canaries = self.rollout.canaries_among(host, &matching)?;
        let unproven: Option<HashSet<_>> =
            earlier.map(|run| run.unproven().map(Caseless).collect());
        let Shard { index, count } = self.shard.unwrap_or(Shard { index: 1, count: 1 });
        let (mut nodes, mut passed_over) = (Vec::new(), Vec::new());
        for (place, name) in matching.into_iter().enumerate() {
            let is_chosen = match &unproven {
                Some(unproven) => unproven.contains(&Caseless(&name)),
                None => place % count == index - 1,
            };
            if is_chosen { &mut nodes } else { &mut passed_over }.push(name);
        }
        let (nodes, batches) = self.rollout.arrange(host, fleet, nodes, &canaries)?;
        Ok(Chosen { nodes, batches, passed_over, sharded_nodes })
    }
}
