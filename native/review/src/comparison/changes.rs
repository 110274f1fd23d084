//! What differs between the two sides of each node, with equal changes gathered into one.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt;

use indexmap::{IndexMap, IndexSet};
use pipeline_model::redaction::{REDACTED, as_log_line, is_sensitive_name};
use pipeline_model::{Map, Shape, Text, Value, caseless, map, shorten};
use pipeline_secrets::holds_encrypted;

use super::fields::{Field, Fields};
use super::modules::ModuleChange;
use super::node_list::changed_nodes;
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

pub(super) struct Changes {
    found: IndexMap<Change, Reach>,
    /// By folded name.
    modules: BTreeMap<String, ModuleChange>,
}

impl Changes {
    pub(super) fn new(modules: BTreeMap<String, ModuleChange>) -> Self {
        Self { found: IndexMap::new(), modules }
    }

    pub(super) fn add_node(&mut self, old: Option<&Node>, new: Option<&Node>) {
        let (pair, none) = (Pair { old, new }, Fields::default());
        let respelt = pair.respelt();
        if old.is_some() && new.is_none() {
            self.add(pair, Kind::Removed, WHOLE_NODE, Vec::new());
        }
        for (identity, before) in old.iter().flat_map(|node| &node.resources) {
            if !new.is_some_and(|node| node.resources.contains_key(identity))
                && !respelt.values().any(|it| *it == identity)
            {
                self.add(pair, Kind::Removed, identity, pair.differences(before, &none));
            }
        }
        for (identity, after) in new.iter().flat_map(|node| &node.resources) {
            let earlier = respelt.get(identity).copied().unwrap_or(identity);
            let Some(before) = old.and_then(|node| node.resources.get(earlier)) else {
                self.add(pair, Kind::Added, identity, pair.differences(&none, after));
                continue;
            };
            let mut found = pair.differences(before, after);
            found.extend(pair.renaming(earlier, identity));
            found.extend(self.module_change(identity));
            self.add(pair, Kind::Changed, identity, found);
        }
        if let (Some(old), Some(new)) = (old, new) {
            let mut common = pair.differences(&old.common, &new.common);
            common.extend(reordering(old, new, &respelt).map(|change| (change, Vec::new())));
            common.extend(pair.renaming(&old.name, &new.name));
            self.add(pair, Kind::Changed, WHOLE_NODE, common);
        }
    }

    fn module_change(&self, identity: &str) -> Option<Difference> {
        let module = self.modules.get(&caseless::fold(identity.split('/').next()?))?;
        let ModuleChange { fingerprints: [before, after], files } = module.clone();
        Some((PropertyChange { name: "(module)".into(), before, after }, files))
    }

    pub(super) fn into_groups(self) -> Vec<Group> {
        let mut groups: Vec<_> =
            self.found.into_iter().map(|(change, reach)| Group { change, reach }).collect();
        groups.sort_by_cached_key(|group| (group.change.kind, group.change.resource.clone()));
        groups
    }

    fn add(&mut self, pair: Pair<'_>, kind: Kind, resource: &str, found: Vec<Difference>) {
        if kind == Kind::Changed && found.is_empty() {
            return;
        }
        let (properties, sources): (Vec<_>, Vec<_>) = found.into_iter().unzip();
        let change = Change { kind, resource: pair.redact(resource), properties };
        let reach = self.found.entry(change).or_default();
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

/// For each identity that has changed in case alone, how it was spelt before.
type Respelt<'a> = HashMap<&'a Text, &'a Text>;

impl<'a> Pair<'a> {
    fn respelt(self) -> Respelt<'a> {
        let (Some(old), Some(new)) = (self.old, self.new) else { return Respelt::new() };
        let only_in = |own: &'a Node, other: &'a Node| {
            own.resources.keys().filter(|it| !other.resources.contains_key(*it))
        };
        let mut gone: HashMap<_, _> =
            only_in(old, new).map(|it| (caseless::fold(it), it)).collect();
        only_in(new, old).filter_map(|it| Some((it, gone.remove(&caseless::fold(it))?))).collect()
    }

    /// For two names that can differ in case alone.
    fn renaming(self, before: &str, after: &str) -> Option<Difference> {
        let names = (before != after).then_some([before, after])?;
        let [before, after] = names.map(|it| Some(self.redact(it)));
        Some((PropertyChange { name: "(identity)".into(), before, after }, Vec::new()))
    }

    fn differences(self, before: &Fields, after: &Fields) -> Vec<Difference> {
        let describe = |(name, old, new): Differing<'_>| {
            // What is a secret on one side is one on the other too.
            let is_secret =
                old.iter().chain(&new).any(|it| it.is_secret || holds_encrypted(&it.value));
            let show = |field: &Field, other: Option<&Field>| match other {
                _ if is_secret => REDACTED.into(),
                Some(other) if field.is_node_list => {
                    self.show(&changed_nodes(&field.value, &other.value))
                }
                _ => self.show(&field.value),
            };
            let change = PropertyChange {
                name: self.redact(name),
                before: old.map(|it| show(it, new)),
                after: new.map(|it| show(it, old)),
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
    let present = after.iter().map(|(name, new)| (name, before.get(name), Some(new)));
    let gone = before.iter().filter(|(name, _)| !after.contains_key(*name));
    let all = present.chain(gone.map(|(name, old)| (name, Some(old), None)));
    all.filter(|(_, old, new)| match (old, new) {
        (Some(old), Some(new)) if old.is_key_order && new.is_key_order => {
            is_reordered(&old.value, &new.value)
        }
        (Some(old), Some(new)) => !old.value.is_identical(&new.value),
        _ => !old.or(*new).is_some_and(|only| only.is_key_order),
    })
}

/// Whether the keys that both lists have stand in another order.
fn is_reordered(old: &Value, new: &Value) -> bool {
    let [old, new] = [old, new]
        .map(|keys| keys.items().iter().filter_map(Value::as_str).collect::<IndexSet<_>>());
    !old.intersection(&new).eq(new.intersection(&old))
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
fn reordering(old: &Node, new: &Node, respelt: &Respelt<'_>) -> Option<PropertyChange> {
    let before: IndexSet<_> = old.resources.keys().collect();
    let after: IndexSet<_> =
        new.resources.keys().map(|it| respelt.get(it).copied().unwrap_or(it)).collect();
    let mut kept = before.intersection(&after).zip(after.intersection(&before));
    let (first, second) = kept.find(|(before, after)| before != after)?;
    Some(PropertyChange {
        name: "order".into(),
        before: Some(format!("{first}, then {second}").into()),
        after: Some(format!("{second}, then {first}").into()),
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

    pub(super) fn removes_nodes(&self) -> bool {
        self.change.kind == Kind::Removed && &*self.change.resource == WHOLE_NODE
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
            lines.push(
                if self.removes_nodes() {
                    "  The node is no longer managed, and its host stays as it is."
                } else {
                    "  It is no longer managed, and stays on the host as it is."
                }
                .to_owned(),
            );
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
