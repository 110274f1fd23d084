//! `-Canary`, `-Batch`, `-BatchBy` and `-MaxFailure`.

use std::collections::HashSet;

use pipeline_ledger::{Amount, Batch, deal_into_batches};
use pipeline_model::{Arguments, Category, Diagnostic, Host, Result, Text, Value, caseless};

use super::fleet::{Fleet, no_such_key, texts_of};
use super::patterns::{Unmatched, matching_nodes};

pub(crate) struct Rollout {
    canaries: Vec<Text>,
    /// The last repeats.
    sizes: Vec<Amount>,
    group_by: Option<Text>,
    max_failure: Amount,
}

impl Rollout {
    pub(super) fn of(arguments: &Arguments) -> Result<Self> {
        let read_size = |text: &Text| {
            let size = Amount::parse(text).filter(|size| !size.is_zero());
            size.ok_or_else(|| {
                invalid(&format!("-Batch '{text}' is not a count or a percentage above 0."))
            })
        };
        let read_limit = |text: &str| {
            Amount::parse(text).ok_or_else(|| {
                invalid(&format!("-MaxFailure '{text}' is not a count or a percentage."))
            })
        };
        let mut sizes =
            arguments.texts("Batch").iter().map(read_size).collect::<Result<Vec<_>>>()?;
        let group_by = arguments.text("BatchBy").map(Text::from);
        if group_by.is_some() && sizes.is_empty() {
            return Err(invalid("-BatchBy needs -Batch."));
        }
        let max_failure = arguments.text("MaxFailure").map(read_limit).transpose()?;
        // A limit is looked at between batches, so alone it makes batches of what runs at once.
        if max_failure.is_some() && sizes.is_empty() {
            sizes.push(Amount::Count(arguments.count("ThrottleLimit").unwrap_or(1)));
        }
        let max_failure = max_failure.unwrap_or(Amount::Count(0));
        Ok(Self { canaries: arguments.texts("Canary"), sizes, group_by, max_failure })
    }

    /// One that is asked for wrongly is refused with the rest of the selection.
    pub(crate) fn is_asked_for(arguments: &Arguments) -> bool {
        Self::of(arguments).is_ok_and(|rollout| rollout.has_batches())
    }

    fn has_batches(&self) -> bool {
        !self.canaries.is_empty() || !self.sizes.is_empty()
    }

    pub(super) fn canaries_among(&self, host: &dyn Host, nodes: &[Text]) -> Result<HashSet<Text>> {
        matching_nodes(host, "-Canary", &self.canaries, nodes, Unmatched::IsMistake)
    }

    /// `nodes` in the order in which they start, and their batches.
    pub(super) fn arrange(
        &self,
        host: &dyn Host,
        fleet: &dyn Fleet,
        nodes: Vec<Text>,
        canaries: &HashSet<Text>,
    ) -> Result<(Vec<Text>, Vec<Batch>)> {
        if !self.has_batches() {
            return Ok((nodes, Vec::new()));
        }
        if !canaries.is_empty()
            && !nodes.is_empty()
            && !nodes.iter().any(|it| canaries.contains(it))
        {
            let message =
                format!("-Canary {} names no node of this shard.", self.canaries.join(", "));
            return Err(idle_canary(message).help(
                "Name a canary in each shard, or run the canary first, in a job of its own.",
            ));
        }
        let tolerated = self.max_failure.of(nodes.len());
        let groups = self.groups_of(host, fleet, &nodes)?;
        let is_canary: Vec<_> = nodes.iter().map(|name| canaries.contains(name)).collect();
        let (order, batches) = deal_into_batches(&groups, &is_canary, &self.sizes, tolerated);
        Ok((order.into_iter().map(|place| nodes[place].clone()).collect(), batches))
    }

    /// A node with a list under the key is in the group of each item. Those with nothing are a group too.
    fn groups_of(
        &self,
        host: &dyn Host,
        fleet: &dyn Fleet,
        nodes: &[Text],
    ) -> Result<Vec<Vec<String>>> {
        let Some(key) = &self.group_by else { return Ok(vec![vec![String::new()]; nodes.len()]) };
        let values = fleet.values_of(host, key, nodes)?;
        if values.iter().all(Value::is_null)
            && fleet.values_of(host, key, &fleet.names())?.iter().all(Value::is_null)
        {
            return Err(no_such_key("-BatchBy", key));
        }
        let groups = |value: &Value| {
            let mut groups: Vec<_> = texts_of(value).map(|text| caseless::fold(&text)).collect();
            groups.sort_unstable();
            groups.dedup();
            if groups.is_empty() { vec![String::new()] } else { groups }
        };
        Ok(values.iter().map(groups).collect())
    }
}

/// The others would be changed with nothing proven.
pub(crate) fn idle_canary(message: String) -> Diagnostic {
    Diagnostic::error("IdleCanary", message).category(Category::InvalidArgument)
}

fn invalid(message: &str) -> Diagnostic {
    Diagnostic::error("InvalidRollout", message)
        .category(Category::InvalidArgument)
        .help("Write it as in -Batch 1, 2, '25%' -MaxFailure 1.")
}
