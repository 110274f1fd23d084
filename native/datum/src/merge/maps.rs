//! Merging maps, and knocking out their keys.

use foldhash::HashMap;
use pipeline_model::caseless::{self, Caseless};
use pipeline_model::{Entry, Map, Origin, Text, Value};

use super::{Decision, Merger, Offer, Place};
use crate::rules::{MapMerge, Rule};

impl<'a> Merger<'a> {
    pub(super) fn merge_maps(&self, place: &Place<'a>, offers: &[Offer]) -> Value {
        let (top, rule) = (&offers[0], place.map_rule());
        let deciding = place.shallow_parent().unwrap_or(rule);
        self.verdicts.first_wins(place, place.decision(deciding.maps.name(), deciding), offers);
        let merges = place.shallow_parent().is_none() && rule.maps != MapMerge::MostSpecific;
        let mut maps = vec![top.clone()];
        for lower in &offers[1..] {
            self.warn_if_hidden(place, top, lower);
            if merges {
                maps.extend(
                    Some(self.resolved(lower)).filter(|lower| lower.value.as_map().is_some()),
                );
            }
        }
        if merges {
            self.verdicts.all_kept(place, &place.decision(rule.maps.name(), rule), &maps);
        }
        self.unite(place, rule, &maps)
    }

    /// The union of the keys of `maps`, each with its merged value and its highest spelling.
    pub(super) fn unite(&self, place: &Place<'a>, rule: &'a Rule, maps: &[Offer]) -> Value {
        let merged = |(key, offers): (&Text, Vec<Offer>)| {
            let value = match &offers[..] {
                [only] if place.traced.is_none() && self.is_final(&only.value) => {
                    only.value.clone()
                }
                _ => self.merge(&place.child(key, rule), &offers),
            };
            Entry { key: key.clone(), value, origin: offers[0].origin.clone() }
        };
        self.warn_of_misspelt_knockouts(rule, false, maps);
        let keys = self.offers_by_key(place, &place.decision(rule.maps.name(), rule), maps);
        let origin = maps[0].value.as_map().and_then(Map::origin);
        keys.into_iter().map(merged).collect::<Map>().with_origin(origin.cloned()).into()
    }

    fn offers_by_key<'m>(
        &self,
        place: &Place<'a>,
        decision: &Decision<'a>,
        maps: &'m [Offer],
    ) -> Vec<(&'m Text, Vec<Offer>)> {
        let mut keys: Vec<(&Text, Vec<Offer>)> = Vec::new();
        let mut positions = HashMap::<Caseless<&str>, usize>::default();
        let mut knocked_out = HashMap::<Caseless<&str>, (usize, Option<&Origin>)>::default();
        for (rank, map) in maps.iter().enumerate() {
            for entry in map.value.as_map().into_iter().flat_map(Map::entries) {
                let offer = Offer {
                    layer: map.layer,
                    value: entry.value.clone(),
                    origin: entry.origin.clone(),
                };
                if let Some(target) = knockout_target(decision.rule, entry, &maps[rank + 1..]) {
                    self.verdicts.marker(place, decision, &offer, &entry.key, target);
                    knocked_out.entry(Caseless(target)).or_insert((rank, entry.origin.as_ref()));
                } else if let Some((_, by)) =
                    knocked_out.get(&Caseless(&*entry.key)).filter(|(above, _)| *above < rank)
                {
                    self.verdicts.knocked_out(place, decision, map.layer, &entry.key, *by);
                } else {
                    let position = *positions.entry(Caseless(&entry.key)).or_insert(keys.len());
                    if position == keys.len() {
                        keys.push((&entry.key, Vec::new()));
                    }
                    keys[position].1.push(offer);
                }
            }
        }
        keys
    }
}

/// The key that `entry` knocks out, if it is a marker. Under a rule that names no prefix, a key
/// such as `--verbose: true` is data, unless a lower map has its target.
fn knockout_target<'e>(rule: &Rule, entry: &'e Entry, lower: &[Offer]) -> Option<&'e str> {
    let target = caseless::strip_prefix(&entry.key, rule.key_knockout_prefix())?;
    let has_target =
        |offer: &Offer| offer.value.as_map().is_some_and(|map| map.contains_key(target));
    let is_meant =
        rule.knockout_prefix.is_some() || entry.value.is_null() || lower.iter().any(has_target);
    (rule.maps != MapMerge::MostSpecific && is_meant).then_some(target)
}
