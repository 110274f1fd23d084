//! Which resource an override or a knockout means, when it gives a name and perhaps no type.

use foldhash::HashMap;
use pipeline_model::{Entry, Map, Value, caseless};

use super::Offer;
use super::resources::identity;
use crate::rules::{ListMerge, Rule};

/// The types of the resources of each name, in the layers below an item.
pub(super) struct TypesByName(HashMap<String, Vec<Entry>>);

impl TypesByName {
    pub(super) fn of(lists: &[Offer]) -> Self {
        let mut types = HashMap::<_, Vec<Entry>>::default();
        for item in lists.iter().flat_map(|list| list.value.items()) {
            let Some((kind, name)) = identity(item) else { continue };
            let known = types.entry(caseless::fold(&name)).or_default();
            if !known.iter().any(|other| is_type(other, &kind)) {
                known.extend(item.as_map().and_then(|it| it.entry("type")).cloned());
            }
        }
        Self(types)
    }

    /// Whether [`complete`](Self::complete) could change `item`.
    pub(super) fn bear_on(item: &Value, rule: &Rule) -> bool {
        let is_marker =
            |map: &Map| map.get("name").and_then(|it| rule.knockout_target(it)).is_some();
        item.as_map().is_some_and(|map| !map.contains_key("type") || is_marker(map))
    }

    /// `item`, saying which resource of its name it amends or knocks out, where that is clear.
    pub(super) fn complete(&self, item: Value, rule: &Rule) -> Value {
        let completed = |map: &Map| {
            let mut completed = map.clone();
            completed.insert_entry(self.type_for(map, rule)?);
            Some(completed.into())
        };
        item.as_map().and_then(completed).unwrap_or(item)
    }

    fn type_for(&self, item: &Map, rule: &Rule) -> Option<Entry> {
        let (name, own) = (item.get("name")?, item.entry("type"));
        let Some(target) = rule.knockout_target(name) else {
            let [only] = &self.0.get(&caseless::fold(&name.scalar_text()?))?[..] else {
                return None;
            };
            return (own.is_none() && rule.map_lists == ListMerge::DeepTuple).then(|| only.clone());
        };
        // Only the marked keys of a knockout are compared.
        let (own, kind) = (own?, own?.value.as_str()?);
        self.0.get(&caseless::fold(target))?.iter().find(|other| is_type(other, kind))?;
        Some(Entry { value: format!("{}{kind}", rule.key_knockout_prefix()).into(), ..own.clone() })
    }
}

fn is_type(entry: &Entry, kind: &str) -> bool {
    entry.value.as_str().is_some_and(|own| caseless::eq(own, kind))
}
