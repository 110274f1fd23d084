//! Merging lists of maps, whose items match by their tuple keys.

use std::ops::Deref;

use foldhash::HashMap;
use pipeline_model::{Category, Diagnostic, Entry, Map, Origin, Text, Value, caseless, suggest};

use super::types_by_name::TypesByName;
use super::{Decision, Fate, Merger, Offer, Place, fingerprint, item_name, resources};
use crate::rules::{ListMerge, Rule, Source};

/// Under `DeepTuple` a lower item merges into every higher one that it matches, which is quadratic
/// when the tuple keys do not tell items apart.
const MOST_PAIRS: usize = 1_000_000;

/// An item of the result: the highest of its kind, and the lower ones that merge into it.
enum Group {
    Alone(Offer),
    Several(Vec<Offer>),
}

/// The markers that have the same tuple keys marked, by the values that they knock out.
struct Markers {
    keys: Vec<Text>,
    targets: HashMap<String, Offer>,
}

struct Matcher<'m, 'a> {
    merger: &'m Merger<'a>,
    place: &'m Place<'a>,
    decision: &'m Decision<'a>,
    /// A list that only one layer has is never deduplicated.
    matches_items: bool,
    groups: Vec<Group>,
    /// For each fingerprint, the first group that has it and any more from the same layer.
    by_tuple: HashMap<String, (usize, Vec<usize>)>,
    markers: Vec<Markers>,
    extra_pairs: usize,
}

impl<'a> Merger<'a> {
    pub(super) fn merge_map_lists(
        &self,
        place: &Place<'a>,
        decision: &Decision<'a>,
        lists: &[Offer],
    ) -> Value {
        let rule = decision.rule;
        let groups = self.group(place, decision, lists);
        if self.handlers.watch.is_some() && resources::is_list_of_resources(place) {
            let maps =
                |group: &Group| group.iter().filter_map(|it| it.value.as_map().cloned()).collect();
            self.merged_resources
                .borrow_mut()
                .extend(groups.iter().filter(|it| it.len() > 1).map(maps));
        }
        let traced =
            groups.iter().position(|group| place.traced_through_item(&group[0].value).is_some());
        for group in groups.iter().skip(traced.map_or(groups.len(), |first| first + 1)) {
            for offer in group.iter() {
                self.verdicts.record(
                    place.traced_through_item(&offer.value),
                    offer.layer,
                    Fate::Separate,
                    decision,
                );
            }
        }
        let item_rule =
            if rule.map_lists == ListMerge::MostSpecific { &self.rules.built_in } else { rule };
        let merged = |(index, group): (usize, &Group)| match &group[..] {
            [only]
                if only.value.is_null()
                    || (traced != Some(index) && self.is_final(&only.value)) =>
            {
                only.value.clone()
            }
            offers => {
                let mut place = place.item(&offers[0].value);
                place.traced = place.traced.filter(|_| traced == Some(index));
                self.verdicts.all_kept(&place, decision, offers);
                self.unite(&place, item_rule, offers)
            }
        };
        groups.iter().enumerate().map(merged).collect()
    }

    fn group(&self, place: &Place<'a>, decision: &Decision<'a>, lists: &[Offer]) -> Vec<Group> {
        let by_tuples =
            matches!(decision.rule.map_lists, ListMerge::UniqueKeyValTuples | ListMerge::DeepTuple);
        let count = lists.iter().map(|list| list.value.items().len()).sum();
        let mut matcher = Matcher {
            merger: self,
            place,
            decision,
            matches_items: by_tuples && lists.len() > 1,
            groups: Vec::with_capacity(count),
            by_tuple: HashMap::with_capacity_and_hasher(
                count,
                foldhash::fast::RandomState::default(),
            ),
            markers: Vec::new(),
            extra_pairs: 0,
        };
        if matcher.matches_items {
            self.warn_of_absent_tuple_keys(place, decision.rule, lists);
        }
        let rule = decision.rule;
        let matches_types = by_tuples
            && resources::is_list_of_resources(place)
            && rule.tuple_keys.iter().any(|key| caseless::eq(key, "type"));
        for (rank, list) in lists.iter().enumerate() {
            let asks =
                matches_types && list.value.items().iter().any(|it| TypesByName::bear_on(it, rule));
            let types = TypesByName::of(if asks { &lists[rank + 1..] } else { &[] });
            for item in list.value.items() {
                let origin = item.as_map().and_then(Map::origin).or(list.origin.as_ref()).cloned();
                matcher.add(Offer {
                    layer: list.layer,
                    value: types.complete(self.with_known_tuple(item, rule), rule),
                    origin,
                });
            }
        }
        if matcher.extra_pairs > MOST_PAIRS {
            self.handlers.problems.add(too_many_pairs(place, decision.rule));
        }
        matcher.groups
    }

    /// `item` with the handlers in its tuple keys run; without tuple keys, with all of them run.
    fn with_known_tuple(&self, item: &Value, rule: &Rule) -> Value {
        let Some(map) = item.as_map() else { return item.clone() };
        if rule.tuple_keys.is_empty() && rule.map_lists.combines_layers() && !self.is_final(item) {
            return self.handlers.resolve_within(item, map.origin());
        }
        let mut known = map.clone();
        for entry in rule.tuple_keys.iter().filter_map(|key| map.entry(key)) {
            if !self.is_final(&entry.value) {
                let value = self.handlers.resolve_within(&entry.value, entry.origin.as_ref());
                known.insert_entry(Entry { value, ..entry.clone() });
            }
        }
        known.into()
    }

    fn warn_of_absent_tuple_keys(&self, place: &Place<'a>, rule: &Rule, lists: &[Offer]) {
        let Some(origin) = &rule.tuple_keys_origin else { return };
        let items = || lists.iter().flat_map(|list| list.value.items()).filter_map(Value::as_map);
        for key in rule.tuple_keys.iter().filter(|key| !items().any(|item| item.contains_key(key)))
        {
            let help = suggest::did_you_mean(key, items().flat_map(Map::keys));
            // A rule for many paths is not expected to suit every list.
            if help.is_some() || matches!(rule.source, Source::Path(_)) {
                let message = format!(
                    "No item of '{}' has the tuple key '{key}', so none of them match.",
                    place.path
                );
                let warning = Diagnostic::warning("UnknownTupleKey", message).at(Some(origin));
                self.warn(crate::problems::with_help(warning, help));
            }
        }
    }
}

impl Matcher<'_, '_> {
    fn add(&mut self, offer: Offer) {
        let Some(item) = offer.value.as_map() else { return self.groups.push(Group::Alone(offer)) };
        if self.take_marker(item, &offer) {
            return;
        }
        if !self.matches_items {
            return self.groups.push(Group::Alone(offer));
        }
        if let Some(marker) = self.marker_against(item, offer.layer) {
            let name = item_name(&offer.value).unwrap_or_default();
            return self.merger.verdicts.knocked_out(
                self.place,
                self.decision,
                offer.layer,
                &name,
                marker.origin.as_ref(),
            );
        }
        let keys = &self.decision.rule.tuple_keys;
        match if keys.is_empty() {
            Some(fingerprint::loose([&offer.value]))
        } else {
            tuple(item, keys)
        } {
            Some(tuple) => self.add_by_tuple(tuple, offer),
            None => self.groups.push(Group::Alone(offer)),
        }
    }

    fn add_by_tuple(&mut self, tuple: String, offer: Offer) {
        let next = self.groups.len();
        let (first, more) = self.by_tuple.entry(tuple).or_insert((next, Vec::new()));
        let Some(highest) = self.groups.get(*first).map(|group| &group[0]) else {
            return self.groups.push(Group::Alone(offer));
        };
        if highest.layer != offer.layer && resources::is_list_of_resources(self.place) {
            let more = if self.extra_pairs > MOST_PAIRS { &[][..] } else { &more[..] };
            let groups = std::iter::once(&*first).chain(more);
            let mut matched = groups.flat_map(|&index| self.groups[index].iter());
            let clash = matched.find_map(|it| resources::type_clash(&it.value, &offer.value));
            self.merger.handlers.problems.extend(clash);
        }
        if self.decision.rule.map_lists == ListMerge::UniqueKeyValTuples {
            self.merger.handlers.problems.extend(replacement_problem(self.place, highest, &offer));
            let fate = Fate::Overridden { by: highest.origin.clone() };
            self.merger.verdicts.record(
                self.place.traced_through_item(&offer.value),
                offer.layer,
                fate,
                self.decision,
            );
        } else if highest.layer == offer.layer {
            more.push(next);
            self.groups.push(Group::Alone(offer));
        } else {
            let last =
                self.groups[*first].last().filter(|_| resources::is_list_of_resources(self.place));
            let conflict = last.and_then(|last| resources::conflict(&last.value, &offer.value));
            self.merger.handlers.problems.extend(conflict);
            self.extra_pairs += more.len();
            let more = if self.extra_pairs > MOST_PAIRS { &[][..] } else { more };
            for index in std::iter::once(&*first).chain(more) {
                self.groups[*index].push(offer.clone());
            }
        }
    }

    /// Notes `item` if it is a knockout marker, and says whether it is.
    fn take_marker(&mut self, item: &Map, offer: &Offer) -> bool {
        let rule = self.decision.rule;
        if rule.knockout_prefix.is_none() || rule.map_lists == ListMerge::MostSpecific {
            return false;
        }
        let marked =
            |key: &Text| Some((key.clone(), Value::from(rule.knockout_target(item.get(key)?)?)));
        let (keys, targets): (Vec<_>, Vec<_>) = rule.tuple_keys.iter().filter_map(marked).unzip();
        if keys.is_empty() {
            return false;
        }
        if let Some(name) = item.get("name").and_then(Value::as_str) {
            let target =
                item.get("name").and_then(|name| rule.knockout_target(name)).unwrap_or(name);
            self.merger.verdicts.marker(self.place, self.decision, offer, name, target);
        }
        let index =
            self.markers.iter().position(|markers| markers.keys == keys).unwrap_or_else(|| {
                self.markers.push(Markers { keys, targets: HashMap::default() });
                self.markers.len() - 1
            });
        self.markers[index]
            .targets
            .entry(fingerprint::loose(&targets))
            .or_insert_with(|| offer.clone());
        true
    }

    fn marker_against(&self, item: &Map, layer: usize) -> Option<&Offer> {
        let mut found = self
            .markers
            .iter()
            .filter_map(|markers| markers.targets.get(&tuple(item, &markers.keys)?));
        found.find(|marker| marker.layer < layer)
    }
}

/// An item that lacks one of the keys has no tuple, and matches nothing.
fn tuple(item: &Map, keys: &[Text]) -> Option<String> {
    let mut found = 0;
    let tuple =
        fingerprint::loose(keys.iter().filter_map(|key| item.get(key)).inspect(|_| found += 1));
    (found == keys.len()).then_some(tuple)
}

/// What is wrong, if anything, with leaving out `dropped` because `kept` has its tuple.
fn replacement_problem(place: &Place<'_>, kept: &Offer, dropped: &Offer) -> Option<Diagnostic> {
    let of_resources = resources::is_list_of_resources(place);
    if kept.layer != dropped.layer {
        return resources::partial_override(&kept.value, &dropped.value).filter(|_| of_resources);
    }
    let clash = || resources::type_clash(&kept.value, &dropped.value);
    resources::conflict(&kept.value, &dropped.value)
        .or_else(clash)
        .filter(|_| of_resources)
        .or_else(|| {
            (kept.value != dropped.value)
                .then(|| dropped_from_own_layer(place, kept.origin.as_ref(), dropped))
        })
}

fn dropped_from_own_layer(
    place: &Place<'_>,
    first: Option<&Origin>,
    dropped: &Offer,
) -> Diagnostic {
    let name = item_name(&dropped.value).map(|name| format!(" '{name}'")).unwrap_or_default();
    let line = first.map_or(0, |origin| origin.line);
    let message = format!(
        "The item{name} of '{}' is left out: the one on line {line} has the same tuple keys.",
        place.path
    );
    Diagnostic::warning("DuplicateItem", message)
        .help("Rename one of them, or add a key that tells them apart to tuple_keys.")
        .at(dropped.origin.as_ref())
}

fn too_many_pairs(place: &Place<'_>, rule: &Rule) -> Diagnostic {
    let message =
        format!("The items of '{}' match each other in more than {MOST_PAIRS} pairs.", place.path);
    Diagnostic::error("TooManyMatches", message)
        .category(Category::LimitsExceeded)
        .help("Choose tuple_keys that tell the items apart.")
        .at(rule.origin.as_ref())
}

impl Group {
    fn push(&mut self, offer: Offer) {
        match self {
            Self::Alone(highest) => *self = Self::Several(vec![highest.clone(), offer]),
            Self::Several(offers) => offers.push(offer),
        }
    }
}

impl Deref for Group {
    type Target = [Offer];

    fn deref(&self) -> &[Offer] {
        match self {
            Self::Alone(offer) => std::slice::from_ref(offer),
            Self::Several(offers) => offers,
        }
    }
}
