//! What differs between the two sides of each node, with equal changes gathered into one.

use std::collections::BTreeSet;
use std::fmt;

use indexmap::IndexMap;
use pipeline_model::redaction::{REDACTED, as_log_line, is_sensitive_name};
use pipeline_model::{Map, Shape, Text, Value, map, shorten};

use super::fields::{Field, Fields, is_sealed};
use super::subjects::Node;

/// Stands in the place of a resource's identity.
const WHOLE_NODE: &str = "(node)";
const MOST_CHARACTERS: usize = 200;
const MOST_NAMES: usize = 10;

/// In the order in which they are shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Kind {
    Removed,
    Changed,
    Added,
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, formatter)
    }
}

/// It holds no secret.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Change {
    pub kind: Kind,
    pub resource: Text,
    pub properties: Vec<PropertyChange>,
}

#[derive(PartialEq, Eq, Hash)]
pub(super) struct PropertyChange {
    pub name: Text,
    pub before: Option<Text>,
    pub after: Option<Text>,
}

pub(super) struct Group {
    pub change: Change,
    pub reach: Reach,
}

#[derive(Default)]
pub(super) struct Reach {
    pub nodes: Vec<Text>,
    /// Those that the later side lacks, which no run can be asked for.
    pub removed_nodes: Vec<Text>,
    /// For each property, the lines behind it.
    pub sources: Vec<BTreeSet<Text>>,
}

#[derive(Default)]
pub(super) struct Changes(IndexMap<Change, Reach>);

impl Changes {
    pub(super) fn add_node(&mut self, old: Option<&Node>, new: Option<&Node>) {
        let pair = Pair { old, new };
        let none = Fields::default();
        for (identity, before) in old.iter().flat_map(|node| &node.resources) {
            if !new.is_some_and(|node| node.resources.contains_key(identity)) {
                self.add(pair, Kind::Removed, &identity.0, pair.differences(before, &none));
            }
        }
        for (identity, after) in new.iter().flat_map(|node| &node.resources) {
            let before = old.and_then(|node| node.resources.get(identity));
            let kind = if before.is_some() { Kind::Changed } else { Kind::Added };
            self.add(pair, kind, &identity.0, pair.differences(before.unwrap_or(&none), after));
        }
        if let (Some(old), Some(new)) = (old, new) {
            let mut common = pair.differences(&old.common, &new.common);
            common.extend(reordering(old, new).map(|change| (change, Vec::new())));
            self.add(pair, Kind::Changed, WHOLE_NODE, common);
        }
    }

    pub(super) fn into_groups(self) -> Vec<Group> {
        let mut groups: Vec<_> =
            self.0.into_iter().map(|(change, reach)| Group { change, reach }).collect();
        groups.sort_by_cached_key(|group| (group.change.kind, group.change.resource.clone()));
        groups
    }

    fn add(&mut self, pair: Pair<'_>, kind: Kind, resource: &str, found: Vec<Difference>) {
        if kind == Kind::Changed && found.is_empty() {
            return;
        }
        let (properties, sources): (Vec<_>, Vec<_>) = found.into_iter().unzip();
        let change = Change { kind, resource: pair.redact(resource), properties };
        let reach = self.0.entry(change).or_default();
        match pair.new {
            Some(node) => reach.nodes.push(node.name.clone()),
            None => reach.removed_nodes.extend(pair.old.map(|node| node.name.clone())),
        }
        reach.sources.resize_with(sources.len(), BTreeSet::new);
        reach.sources.iter_mut().zip(sources).for_each(|(all, own)| all.extend(own));
    }
}

/// With the lines behind it.
type Difference = (PropertyChange, Vec<Text>);

#[derive(Clone, Copy)]
struct Pair<'a> {
    old: Option<&'a Node>,
    new: Option<&'a Node>,
}

impl Pair<'_> {
    fn differences(self, before: &Fields, after: &Fields) -> Vec<Difference> {
        let describe = |(name, old, new): Differing<'_>| {
            // What is a secret on one side is one on the other too.
            let is_secret = old.iter().chain(&new).any(|it| it.is_secret || is_sealed(&it.value));
            let show =
                |field: &Field| if is_secret { REDACTED.into() } else { self.show(&field.value) };
            let change = PropertyChange {
                name: self.redact(name),
                before: old.map(show),
                after: new.map(show),
            };
            (change, sources(old, new))
        };
        differing(before, after).map(describe).collect()
    }

    fn show(self, value: &Value) -> Text {
        match masked(value) {
            Value::String(text) => self.redact(&text),
            Value::Number(number) => self.redact(&number.spelling()),
            other => self.redact(&serde_json::to_string(&other).unwrap_or_default()),
        }
    }

    fn redact(self, text: &str) -> Text {
        let nodes = self.old.into_iter().chain(self.new);
        nodes.fold(text.into(), |text: Text, node| node.secrets.redact(&text).into())
    }
}

type Differing<'a> = (&'a Text, Option<&'a Field>, Option<&'a Field>);

fn differing<'a>(before: &'a Fields, after: &'a Fields) -> impl Iterator<Item = Differing<'a>> {
    let present = after.iter().map(|(name, new)| (&name.0, before.get(name), Some(new)));
    let gone = before.iter().filter(|(name, _)| !after.contains_key(*name));
    let all = present.chain(gone.map(|(name, old)| (&name.0, Some(old), None)));
    all.filter(|(_, old, new)| {
        !old.zip(*new).is_some_and(|(old, new)| same(&old.value, &new.value))
    })
}

/// A resource that takes text is given a number as it was written, so `1.10` is not `1.1`.
fn same(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Number(old), Value::Number(new)) => old.spelling() == new.spelling(),
        (Value::List(old), Value::List(new)) => {
            old.len() == new.len() && old.iter().zip(new.iter()).all(|(old, new)| same(old, new))
        }
        (Value::Map(old), Value::Map(new)) => {
            old.len() == new.len()
                && old.entries().all(|it| new.get(&it.key).is_some_and(|new| same(&it.value, new)))
        }
        _ => old == new,
    }
}

/// Where the text is as it was, the change lies in what the text reads.
fn sources(old: Option<&Field>, new: Option<&Field>) -> Vec<Text> {
    let own = |old: Option<&Field>, new: Option<&Field>| new.or(old)?.source.clone();
    match [old, new].map(|field| field?.made_from.as_ref()) {
        [Some((old_text, before)), Some((new_text, after))] if old_text == new_text => {
            differing(before, after).filter_map(|(_, old, new)| own(old, new)).collect()
        }
        _ => own(old, new).into_iter().collect(),
    }
}

fn masked(value: &Value) -> Value {
    match value {
        Value::Secret(_) => REDACTED.into(),
        Value::List(items) => items.iter().map(masked).collect(),
        Value::Map(map) => map
            .map_values(|it| {
                if is_sensitive_name(&it.key) { REDACTED.into() } else { masked(&it.value) }
            })
            .into(),
        other => other.clone(),
    }
}

/// Resources that no link orders run as they are declared. This is the first pair to swap places.
fn reordering(old: &Node, new: &Node) -> Option<PropertyChange> {
    let before = old.resources.keys().filter(|it| new.resources.contains_key(*it));
    let after = new.resources.keys().filter(|it| old.resources.contains_key(*it));
    let (first, second) = before.zip(after).find(|(before, after)| before != after)?;
    Some(PropertyChange {
        name: "order".into(),
        before: Some(format!("{}, then {}", first.0, second.0).into()),
        after: Some(format!("{}, then {}", second.0, first.0).into()),
    })
}

impl PropertyChange {
    pub(super) fn diff(&self) -> Option<Text> {
        let [before, after] = [&self.before, &self.after].map(|it| it.as_deref().unwrap_or(""));
        pipeline_report::unified_diff(before, after)
    }
}

impl Group {
    pub(super) fn properties(&self) -> impl Iterator<Item = (&PropertyChange, &BTreeSet<Text>)> {
        self.change.properties.iter().zip(&self.reach.sources)
    }

    pub(super) fn node_names(&self) -> Vec<String> {
        let removed = self.reach.removed_nodes.iter().map(|name| format!("{name} (node removed)"));
        self.reach.nodes.iter().map(ToString::to_string).chain(removed).collect()
    }

    pub(super) fn to_object(&self) -> Map {
        let list = |names: &[Text]| names.iter().cloned().collect::<Value>();
        let properties = self.properties().map(|(property, sources)| {
            let fields = map! {
                "Property" => property.name.clone(),
                "Before" => property.before.clone(),
                "After" => property.after.clone(),
                "Diff" => property.diff(),
                "Source" => sources.iter().cloned().collect::<Value>(),
                "Display" => as_log_line(&line(property, sources)).into_owned(),
            };
            fields.with_shape(Shape::Class("PropertyChange"))
        });
        let fields = map! {
            "Change" => self.change.kind.to_string(),
            "Resource" => self.change.resource.clone(),
            "NodeName" => list(&self.reach.nodes),
            "RemovedNodeName" => list(&self.reach.removed_nodes),
            "Properties" => properties.collect::<Value>(),
            "Display" => self.lines().iter().map(|it| as_log_line(it)).collect::<Vec<_>>().join("\n"),
        };
        fields.with_shape(Shape::Class("ConfigurationChange"))
    }

    fn lines(&self) -> Vec<String> {
        let Change { kind, resource, .. } = &self.change;
        let mut lines = vec![format!("{kind} {resource} on {}", first_of(self.node_names()))];
        if *kind == Kind::Removed {
            lines.push("  It is no longer managed, and stays on the host as it is.".to_owned());
            return lines;
        }
        for (property, sources) in self.properties() {
            lines.push(format!("  {}", line(property, sources)));
            lines.extend(
                property.diff().iter().flat_map(|it| it.lines()).map(|it| format!("    {it}")),
            );
        }
        lines
    }
}

fn line(property: &PropertyChange, sources: &BTreeSet<Text>) -> String {
    let values = match (&property.before, &property.after) {
        _ if property.diff().is_some() => "several lines".to_owned(),
        (Some(before), Some(after)) if before == after => format!("{} (changed)", shortened(after)),
        (Some(before), Some(after)) => format!("{} -> {}", shortened(before), shortened(after)),
        (Some(before), None) => format!("no longer set; was {}", shortened(before)),
        (None, after) => shortened(after.as_deref().unwrap_or("")),
    };
    let places =
        if sources.is_empty() { String::new() } else { format!("  [{}]", first_of(sources)) };
    format!("{}: {values}{places}", property.name)
}

pub(super) fn shortened(text: &str) -> String {
    shorten(text, MOST_CHARACTERS, "...")
}

pub(super) fn first_of(names: impl IntoIterator<Item: ToString>) -> String {
    let mut names = names.into_iter();
    let shown: Vec<_> = names.by_ref().take(MOST_NAMES).map(|name| name.to_string()).collect();
    match names.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
