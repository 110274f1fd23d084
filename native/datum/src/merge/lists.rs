//! Choosing the lists that merge, and merging lists of scalars.

use foldhash::HashMap;
use pipeline_model::{Origin, Value, caseless};

use super::{Decision, Fate, Merger, Offer, Place, fingerprint};
use crate::rules::{ListMerge, Rule};

/// The strategy that `rule` has for a list of this kind.
pub(super) fn strategy(rule: &Rule, items: &[Value]) -> ListMerge {
    if holds_maps(items) { rule.map_lists } else { rule.scalar_lists }
}

fn holds_maps(items: &[Value]) -> bool {
    let mut present = items.iter().filter(|item| !item.is_null()).peekable();
    present.peek().is_some() && present.all(|item| item.as_map().is_some())
}

impl<'a> Merger<'a> {
    pub(super) fn merge_lists(&self, place: &Place<'a>, offers: &[Offer]) -> Value {
        let rule = place.own_or_default();
        let mut lists = self.candidates(place, offers);
        // An empty list is of whichever kind the next one is.
        let first_items =
            lists.iter().map(|list| list.value.items()).find(|items| !items.is_empty());
        let of_maps = first_items.is_some_and(holds_maps);
        let strategy = if of_maps { rule.map_lists } else { rule.scalar_lists };
        if strategy.combines_layers() {
            lists.retain(|list| {
                list.value.items().is_empty() || holds_maps(list.value.items()) == of_maps
            });
        } else {
            if of_maps && offers[1..].iter().any(|lower| holds_maps(lower.value.items())) {
                self.handlers.problems.extend(rule.map_list_warning.clone());
            }
            if !place.has_own_rule() {
                self.warn_of_knockout_without_rule(&place.path, rule, offers);
            }
            lists.truncate(1);
        }
        self.warn_of_misspelt_knockouts(rule, !of_maps && strategy == ListMerge::Unique, &lists);
        let decision = place.decision(strategy.name(), rule);
        self.verdicts.first_wins(place, decision.clone(), offers);
        self.verdicts.all_kept(place, &decision, &lists);
        if of_maps {
            self.merge_map_lists(place, &decision, &lists)
        } else {
            self.merge_scalar_lists(place, &decision, &lists)
        }
    }

    /// The offers that are lists and could merge, with the handlers that stand for items run.
    fn candidates(&self, place: &Place<'a>, offers: &[Offer]) -> Vec<Offer> {
        let rule = place.own_or_default();
        let may_merge = rule.scalar_lists.combines_layers() || rule.map_lists.combines_layers();
        let mut lists = vec![offers[0].clone()];
        for lower in &offers[1..] {
            self.warn_if_hidden(place, &offers[0], lower);
            if may_merge {
                lists.extend(
                    Some(self.resolved(lower)).filter(|lower| lower.value.as_list().is_some()),
                );
            }
        }
        // In a lone list of scalars, what a handler gives is data even if it looks like a marker.
        let is_lone = lists.len() == 1;
        for list in &mut lists {
            let items = list.value.items();
            let has_text = items.iter().any(|item| item.as_str().is_some());
            if has_text && (!is_lone || items.iter().any(|item| item.as_map().is_some())) {
                list.value = self.handlers.resolve_items(items, list.origin.as_ref()).into();
            }
        }
        lists
    }

    fn merge_scalar_lists(
        &self,
        place: &Place<'a>,
        decision: &Decision<'a>,
        lists: &[Offer],
    ) -> Value {
        let (rule, strategy) = (decision.rule, decision.rule.scalar_lists);
        let comparable = |text: &str| {
            if strategy == ListMerge::Sum { caseless::fold(text) } else { text.to_owned() }
        };
        let drops_repeats = strategy == ListMerge::Unique && lists.len() > 1;
        let mut knocked_out = HashMap::<String, Option<&Origin>>::default();
        let mut seen = HashMap::<String, &Offer>::default();
        let mut merged = Vec::new();
        for list in lists {
            let mut kept = Vec::new();
            for item in list.value.items() {
                let text = item.scalar_text().unwrap_or_default();
                if let Some(target) =
                    rule.knockout_target(item).filter(|_| strategy != ListMerge::MostSpecific)
                {
                    self.verdicts.marker(place, decision, list, &text, target);
                    knocked_out.entry(comparable(target)).or_insert(list.origin.as_ref());
                } else if let Some(by) =
                    knocked_out.get(&comparable(&text)).filter(|_| !text.is_empty())
                {
                    self.verdicts.knocked_out(place, decision, list.layer, &text, *by);
                } else if let Some(first) =
                    drops_repeats.then(|| first_giver(&mut seen, item, list)).flatten()
                {
                    let traced = place.traced_through(&text).filter(|_| first.layer != list.layer);
                    self.verdicts.record(
                        traced,
                        list.layer,
                        Fate::Overridden { by: first.origin.clone() },
                        decision,
                    );
                } else {
                    kept.push(item.clone());
                }
            }
            merged.extend_from_slice(
                self.handlers.resolve_within(&kept.into(), list.origin.as_ref()).items(),
            );
        }
        merged.into()
    }
}

/// The list that gave `item` before, if one did.
fn first_giver<'o>(
    seen: &mut HashMap<String, &'o Offer>,
    item: &Value,
    list: &'o Offer,
) -> Option<&'o Offer> {
    let before = seen.len();
    let first = *seen.entry(fingerprint::exact(item)).or_insert(list);
    (seen.len() == before).then_some(first)
}
