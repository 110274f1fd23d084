//! Tracing a member of a composite back to the lines of the arguments that gave it.
//!
//! Whoever writes a hierarchy has not written the composite, and can do nothing with a line of it.

use std::collections::HashMap;

use pipeline_model::{Entry, Map, Origin, Text, Value, caseless};
use pipeline_plan::texts_in;

pub(super) struct Arguments {
    /// The maps among them, at any depth, under each key and single value that they have.
    holders: HashMap<(String, Text), Vec<Map>>,
    whole: Entry,
}

impl Arguments {
    /// `origin` is the instance's.
    pub(super) fn new(arguments: &Map, origin: Option<&Origin>) -> Self {
        let whole = Entry {
            key: Text::default(),
            value: arguments.clone().into(),
            origin: origin.cloned(),
        };
        let mut traced = Self { holders: HashMap::new(), whole };
        traced.index(&arguments.clone().into());
        traced
    }

    /// `values` with the places of the one map that has a pair of theirs, or else the instance's.
    pub(super) fn place(&self, values: &Map) -> Map {
        let holders = values.entries().filter_map(|it| self.holders.get(&pair(it)?));
        let holder = holders.filter(|it| it.len() == 1).flatten().next();
        let origin = holder.and_then(Map::origin).or(self.whole.origin.as_ref());
        let placed = |entry: &Entry| {
            let own = holder.and_then(|it| it.entry(&entry.key)?.origin.as_ref());
            Entry { origin: own.or(origin).cloned(), ..entry.clone() }
        };
        values.entries().map(placed).collect::<Map>().with_origin(origin.cloned())
    }

    pub(super) fn hold(&self, text: &str) -> bool {
        texts_in(&self.whole).iter().any(|it| it.text.contains(text))
    }

    fn index(&mut self, value: &Value) {
        match value {
            Value::List(items) => items.iter().for_each(|item| self.index(item)),
            Value::Map(map) => {
                for pair in map.entries().filter_map(pair) {
                    self.holders.entry(pair).or_default().push(map.clone());
                }
                map.values().for_each(|member| self.index(member));
            }
            _ => {}
        }
    }
}

fn pair(entry: &Entry) -> Option<(String, Text)> {
    Some((caseless::fold(&entry.key), entry.value.scalar_text()?))
}
