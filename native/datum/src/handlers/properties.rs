//! `$Node`, in which a handler that failed harms only the code that reads it.

use pipeline_model::{Diagnostic, Entry, Map, Origin, Result, Text, Value, caseless, map};

use super::members::member_paths;

/// The members through which code reaches every value of a map.
const WHOLE_MAP: [&str; 4] = ["Values", "SyncRoot", "psobject", "psbase"];

#[derive(Clone)]
pub(crate) struct Properties {
    pub(super) values: Map,
    /// The keys that lead to each handler that failed, and its error.
    pub(super) failures: Vec<(Vec<Text>, Diagnostic)>,
}

/// A key of the node that code names.
pub(crate) struct NodeKey {
    /// With dots between nested keys.
    pub(crate) name: String,
    pub(crate) origin: Option<Origin>,
    pub(crate) is_null: bool,
    pub(crate) is_list: bool,
}

impl Properties {
    /// The variables for `code`, unless it may read a value that could not be had.
    pub(super) fn locals_for(&self, code: &str) -> Result<Map> {
        if !self.failures.is_empty() {
            member_paths(code, "Node").iter().try_for_each(|path| self.check(path))?;
        }
        Ok(map! { "Node" => self.values.clone() })
    }

    /// All of `$Node`, for code that we cannot see.
    pub(super) fn whole(&self) -> Result<Value> {
        self.check(&[]).map(|()| self.values.clone().into())
    }

    /// Those of the keys that are `wanted`, unless one of them could not be had.
    pub(crate) fn only(&self, wanted: impl Fn(&str) -> bool) -> Result<Map> {
        let entries = self.values.entries().filter(|entry| wanted(&entry.key));
        entries.map(|entry| self.check(&[&entry.key]).map(|()| entry.clone())).collect()
    }

    pub(super) fn named_by(&self, code: &str) -> Vec<NodeKey> {
        member_paths(code, "Node").iter().filter_map(|path| self.key_at(path)).collect()
    }

    fn check(&self, path: &[&str]) -> Result<()> {
        let keys =
            path.iter().take_while(|key| !WHOLE_MAP.iter().any(|all| caseless::eq(all, key)));
        let overlaps =
            |failed: &[Text]| keys.clone().zip(failed).all(|(read, key)| caseless::eq(read, key));
        let failure = self.failures.iter().find(|(failed, _)| overlaps(failed));
        failure.map_or(Ok(()), |(_, error)| Err(error.clone()))
    }

    fn key_at(&self, path: &[&str]) -> Option<NodeKey> {
        let (mut map, mut key) = (Some(&self.values), None);
        for (depth, name) in path.iter().enumerate() {
            let Some(entry) = map.map(|map| map.entry(name)) else { break };
            map = entry.and_then(|entry| entry.value.as_map());
            key = Some(NodeKey {
                name: path[..=depth].join("."),
                origin: entry.and_then(|entry| entry.origin.clone()),
                is_null: entry.is_none_or(|entry| entry.value.items().is_empty()),
                is_list: entry.is_some_and(|entry| entry.value.as_list().is_some()),
            });
        }
        key
    }
}

/// `entries`, each after those that its code names. In a circle, the written order decides.
pub(super) fn in_reading_order(entries: &Map) -> Vec<Entry> {
    let mut seen = foldhash::HashSet::default();
    let mut ordered = Vec::with_capacity(entries.len());
    let mut stack: Vec<_> = entries.entries().rev().map(|entry| (entry, false)).collect();
    while let Some((entry, is_ready)) = stack.pop() {
        if is_ready {
            ordered.push(entry.clone());
        } else if seen.insert(&entry.key) {
            stack.push((entry, true));
            super::any_text(&entry.value, &mut |code| {
                let paths = member_paths(code, "Node");
                let named = paths.iter().filter_map(|path| entries.entry(path.first()?));
                stack.extend(named.map(|other| (other, false)));
                false
            });
        }
    }
    ordered
}
