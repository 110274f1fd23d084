//! Showing a change to the list of nodes, which is far too long to show whole.

use std::collections::HashMap;

use pipeline_model::{Entry, Map, Value};

/// By name, what each node of `own` has that it lacks in `other`, or has otherwise.
pub(super) fn changed_nodes(own: &Value, other: &Value) -> Value {
    let others: HashMap<_, _> = by_name(other).collect();
    let changes = by_name(own).map(|(name, node)| (name, changed(node, others.get(name).copied())));
    changes.filter(|(_, keys)| !keys.is_empty()).collect::<Map>().into()
}

fn by_name(list: &Value) -> impl Iterator<Item = (&str, &Map)> {
    let nodes = list.items().iter().filter_map(Value::as_map);
    nodes.filter_map(|node| Some((node.get("Name")?.as_str()?, node)))
}

fn changed(own: &Map, other: Option<&Map>) -> Map {
    let change = |entry: &Entry| match (&entry.value, other.and_then(|it| it.get(&entry.key))) {
        (value, Some(theirs)) if value.is_identical(theirs) => None,
        (Value::Map(inner), Some(Value::Map(theirs))) => {
            Some(Entry { value: changed(inner, Some(theirs)).into(), ..entry.clone() })
        }
        _ => Some(entry.clone()),
    };
    own.entries().filter_map(change).collect()
}
