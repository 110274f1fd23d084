//! What a run leaves on a machine to say that it has a node, or has had it.

use std::fmt;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use pipeline_hooks::{Home, Relation};
use pipeline_model::Text;
use pipeline_remote::{NodeState, StoredFile};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::job::Options;

const VERSION: u32 = 1;

/// Names the last run of an account to take the lock.
pub(super) const HOLDER: &str = "holder.json";

/// Begins the name of the latest run of an account to be applied, for each configuration.
const LATEST: &str = "latest-";

/// Its times are milliseconds since 1970.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub(super) struct Stamp {
    version: u32,
    pub run: Text,
    /// Differs each time that a run takes a lock, and so tells one machine from another.
    pub claim: Text,
    user: String,
    computer: String,
    commit: Option<Text>,
    home: Home,
    /// By the runner's clock.
    started_at: u64,
    /// The same moment by this machine's clock, on which all runners agree.
    started_here: u64,
    locked_here: u64,
}

impl Stamp {
    /// For the machine whose `state` has just been read.
    pub(super) fn new(options: &Options, home: &Home, state: &NodeState) -> Self {
        let running_for = options.started_at.elapsed().unwrap_or_default();
        Self {
            version: VERSION,
            run: options.run_id.clone(),
            claim: format!("{:016x}", fastrand::u64(..)).into(),
            user: whoami::fallible::username().unwrap_or_default(),
            computer: whoami::fallible::hostname().unwrap_or_default(),
            commit: options.commit.clone(),
            home: home.portable(),
            started_at: milliseconds(options.started_at),
            started_here: milliseconds(state.now - running_for),
            locked_here: milliseconds(state.now),
        }
    }

    /// The run that took the lock last.
    pub(super) fn holder(state: &NodeState) -> Option<Self> {
        Self::all(state, HOLDER).max_by_key(|stamp| stamp.locked_here)
    }

    pub(super) fn has_claim(state: &NodeState, claim: &Text) -> bool {
        Self::all(state, HOLDER).any(|stamp| stamp.claim == *claim)
    }

    /// A run of the configuration at `home` that started after this one, and has had the node.
    pub(super) fn successor(&self, home: &Home, state: &NodeState) -> Option<Self> {
        let mut others = Self::all(state, LATEST).filter(|other| other.run != self.run);
        others.find(|other| {
            self.started_before(other) && home.relation_to(&other.home) != Relation::Apart
        })
    }

    pub(super) fn as_file(&self, name: &str) -> (String, String) {
        (name.to_owned(), serde_json::json!(self).to_string())
    }

    pub(super) fn as_latest(&self) -> (String, String) {
        let configuration = Sha256::digest(self.home.path.as_deref().unwrap_or_default());
        self.as_file(&format!("{LATEST}{configuration:.8x}.json"))
    }

    /// A start that is still to come was noted before a clock was put back.
    fn started_before(&self, other: &Self) -> bool {
        if self.computer == other.computer {
            return self.started_at < other.started_at
                && other.started_at <= milliseconds(SystemTime::now());
        }
        self.started_here < other.started_here && other.started_here <= self.locked_here
    }

    fn all(state: &NodeState, name: &str) -> impl Iterator<Item = Self> {
        let files = state.files.iter().filter(move |file| file.name().starts_with(name));
        files.filter_map(|file| serde_json::from_str(&file.text).ok())
    }
}

impl fmt::Display for Stamp {
    fn fmt(&self, to: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Another account wrote it, and a year past 9999 cannot be shown.
        let started = UNIX_EPOCH + Duration::from_millis(self.started_at.min(1 << 47));
        let commit =
            self.commit.as_ref().map_or("no commit".to_owned(), |it| format!("commit {it}"));
        let Self { user, computer, .. } = self;
        write!(
            to,
            "{user} on {computer}, with {commit}, started at {}",
            humantime::format_rfc3339_seconds(started)
        )
    }
}

pub(in crate::file) fn is_stamp(file: &StoredFile) -> bool {
    file.name() == HOLDER || file.name().starts_with(LATEST)
}

fn milliseconds(moment: SystemTime) -> u64 {
    pipeline_report::milliseconds(moment.duration_since(UNIX_EPOCH).unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stamp(computer: &str, started_at: u64, started_here: u64) -> Stamp {
        Stamp {
            computer: computer.into(),
            started_at,
            started_here,
            locked_here: 1000,
            ..Stamp::default()
        }
    }

    #[test]
    fn runners_whose_clocks_differ_are_ordered_by_the_machines() {
        let (earlier, later) = (stamp("fast", 900_000, 10), stamp("slow", 5, 20));
        assert!(earlier.started_before(&later) && !later.started_before(&earlier));
    }

    #[test]
    fn a_start_in_the_future_keeps_no_run_out() {
        let own = stamp("a", 5, 10);
        assert!(
            !own.started_before(&stamp("b", 6, 2000))
                && !own.started_before(&stamp("a", u64::MAX, 20))
        );
    }
}
