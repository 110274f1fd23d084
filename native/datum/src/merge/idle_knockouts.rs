//! A knockout that removes nothing, though it is clear what it was meant to remove.

use foldhash::HashSet;
use pipeline_model::{Diagnostic, Map, Origin, Text, caseless, suggest};

use super::{Merger, Offer, item_name};
use crate::rules::Rule;

/// Each costs a search of all the lower names.
const MOST_SEARCHES: usize = 32;

impl Merger<'_> {
    /// `offers` are the maps or the lists that merge, the highest first. It only warns, since the
    /// marker may be right for another node.
    pub(super) fn warn_of_misspelt_knockouts(
        &self,
        rule: &Rule,
        minds_case: bool,
        offers: &[Offer],
    ) {
        let Some(prefix) = rule.knockout_prefix.as_deref() else { return };
        let comparable =
            |name: &str| if minds_case { name.to_owned() } else { caseless::fold(name) };
        for (rank, offer) in offers.iter().enumerate().take(offers.len() - 1) {
            let mut markers = names(offer).filter(|(name, _)| name.starts_with(prefix)).peekable();
            if markers.peek().is_none() {
                continue;
            }
            let lower: Vec<_> = offers[rank + 1..].iter().flat_map(names).map(|it| it.0).collect();
            let known: HashSet<_> = lower.iter().map(|name| comparable(name)).collect();
            let idle =
                markers.filter(|(marker, _)| !known.contains(&comparable(&marker[prefix.len()..])));
            for (marker, origin) in idle.take(MOST_SEARCHES) {
                let candidates: Vec<_> =
                    lower.iter().map(|it| &**it).filter(|it| !it.starts_with(prefix)).collect();
                if let Some(help) = advice(&marker[prefix.len()..], &candidates) {
                    let message = format!("The knockout '{marker}' removes nothing.");
                    self.warn(
                        Diagnostic::warning("MisspeltKnockout", message).help(help).at(origin),
                    );
                }
            }
        }
    }

    /// `offers` are lists without a rule, of which the highest is taken whole, with its markers as data.
    pub(super) fn warn_of_knockout_without_rule(&self, path: &str, rule: &Rule, offers: &[Offer]) {
        let prefix = rule.key_knockout_prefix();
        let mut markers =
            names(&offers[0]).filter(|(name, _)| name.starts_with(prefix)).take(MOST_SEARCHES);
        let has_target = |(marker, _): &(Text, _)| {
            offers[1..].iter().flat_map(names).any(|(name, _)| *name == marker[prefix.len()..])
        };
        // A lower list with such items is a command line.
        let are_flags =
            || offers[1..].iter().flat_map(names).any(|(name, _)| name.starts_with('-'));
        if let Some((marker, origin)) = markers.find(has_target).filter(|_| !are_flags()) {
            let message = format!(
                "The knockout '{marker}' stays in the list, because '{path}' has no rule of its own."
            );
            let help = "Give that path a rule under lookup_options: one that merges lists, or MostSpecific if the item is data.";
            self.warn(Diagnostic::warning("KnockoutWithoutRule", message).help(help).at(origin));
        }
    }
}

/// What a marker for `target` was meant to do, if that is clear.
fn advice(target: &str, lower: &[&str]) -> Option<String> {
    let named = |name: &str| lower.iter().copied().find(|it| caseless::eq(it, name));
    if let Some(instance) = target.split_once("::").and_then(|(instance, _)| named(instance)) {
        return Some(format!(
            "Composites are expanded after the merge. Give the member 'preCondition: false' under the 'overrides' of '{instance}'."
        ));
    }
    let meant = named(target).or_else(|| suggest::slip_for(target, lower.iter().copied()))?;
    Some(format!("Did you mean '{meant}'?"))
}

/// A map's keys, or the names of a list's items.
fn names(offer: &Offer) -> impl Iterator<Item = (Text, Option<&Origin>)> {
    let entries = offer.value.as_map().into_iter().flat_map(Map::entries);
    let items = offer.value.as_list().unwrap_or_default().iter();
    entries.map(|entry| (entry.key.clone(), entry.origin.as_ref())).chain(items.filter_map(
        |item| {
            Some((item_name(item)?, item.as_map().and_then(Map::origin).or(offer.origin.as_ref())))
        },
    ))
}
