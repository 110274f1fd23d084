//! Which nodes a command is for, and in which batches they run.

mod filter;
mod fleet;
mod patterns;
mod rollout;

use std::collections::{HashMap, HashSet};

pub(crate) use filter::Filter;
pub use fleet::{Fleet, in_order};
use pipeline_ledger::{Batch, Shard};
use pipeline_model::{Arguments, Category, Diagnostic, Host, Result, Text};
pub(crate) use rollout::{Rollout, idle_canary};
use sha2::{Digest, Sha256};

use crate::tags::TagFilter;

pub struct Selection {
    pub(crate) filter: Filter,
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

/// The nodes that fall to one shard, or all of them.
pub(crate) struct Share {
    pub nodes: Vec<Text>,
    /// See [`Chosen::sharded_nodes`].
    of_whole: Option<Text>,
}

impl Chosen {
    /// They come first.
    pub(crate) fn canary_count(&self) -> usize {
        self.batches.iter().rfind(|batch| batch.is_of_canaries).map_or(0, |batch| batch.end)
    }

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

    pub fn choose(&self, host: &dyn Host, fleet: &dyn Fleet) -> Result<Chosen> {
        let matching = self.filter.apply(host, fleet)?;
        let share = Share::of(&matching, self.shard);
        self.arrange(host, fleet, &matching, &share, |_| true)
    }

    /// For a retry, whose own filters narrow the `scope` of its report. Of the `share` of that which
    /// the report covers, the `current` nodes run only as canaries.
    pub(crate) fn choose_again(
        &self,
        host: &dyn Host,
        fleet: &dyn Fleet,
        (scope, share): (&[Text], &Share),
        current: &HashSet<Text>,
    ) -> Result<Chosen> {
        let own: HashSet<_> = self.filter.apply(host, fleet)?.into_iter().collect();
        let matching: Vec<_> = scope.iter().filter(|it| own.contains(*it)).cloned().collect();
        if matching.is_empty() && !scope.is_empty() {
            let words = self.filter.in_words(&TagFilter::default());
            let message =
                format!("{words} leaves none of the nodes that the run of -RetryFrom was for.");
            return Err(
                Diagnostic::error("NodeNotFound", message).category(Category::ObjectNotFound)
            );
        }
        self.arrange(host, fleet, &matching, share, |name| !current.contains(name))
    }

    fn arrange(
        &self,
        host: &dyn Host,
        fleet: &dyn Fleet,
        matching: &[Text],
        share: &Share,
        is_due: impl Fn(&Text) -> bool,
    ) -> Result<Chosen> {
        let canaries = self.rollout.canaries_among(host, matching)?;
        let own: HashSet<_> = share.nodes.iter().collect();
        let has_work = matching.iter().any(|name| own.contains(name) && is_due(name));
        let is_chosen = |name: &Text| {
            has_work && own.contains(name) && (is_due(name) || canaries.contains(name))
        };
        let (nodes, passed_over) = matching.iter().cloned().partition(is_chosen);
        let (nodes, batches) = self.rollout.arrange(host, fleet, nodes, &canaries)?;
        Ok(Chosen { nodes, batches, passed_over, sharded_nodes: share.of_whole.clone() })
    }
}

impl Share {
    /// Shards take the nodes in turn, so that none has two more than another.
    pub(crate) fn of(nodes: &[Text], shard: Option<Shard>) -> Self {
        let Shard { index, count } = shard.unwrap_or(Shard { index: 1, count: 1 });
        Self {
            nodes: nodes.iter().skip(index - 1).step_by(count).cloned().collect(),
            of_whole: shard.map(|_| format!("{:.16x}", Sha256::digest(nodes.join("\n"))).into()),
        }
    }
}
