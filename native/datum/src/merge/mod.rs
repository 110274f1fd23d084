//! Merging what the layers offer for a key, all layers at once and from the top of the value down.

mod fingerprint;
mod idle_knockouts;
mod lists;
mod maps;
mod place;
mod resources;
mod tuples;
mod types_by_name;
mod verdicts;

use std::cell::RefCell;

use pipeline_model::{Diagnostic, Entry, Map, Origin, Value};

use place::Place;
pub(crate) use place::{Decision, item_name, step_into};
use verdicts::Verdicts;
pub(crate) use verdicts::{Fate, Verdict};

use crate::handlers::Handlers;
use crate::precedence::Layer;
use crate::rules::{MapMerge, Rules};

/// What one layer has at a place.
#[derive(Clone)]
struct Offer {
    /// The layer's position in the precedence.
    layer: usize,
    value: Value,
    origin: Option<Origin>,
}

impl Offer {
    fn with(&self, value: Value) -> Self {
        Self { layer: self.layer, value, origin: self.origin.clone() }
    }
}

pub(crate) struct Merger<'a> {
    handlers: &'a Handlers<'a>,
    rules: &'a Rules,
    pub(crate) verdicts: Verdicts<'a>,
    /// Under a policy: the declarations that became one resource, the highest first.
    pub(crate) merged_resources: RefCell<Vec<Vec<Map>>>,
}

impl<'a> Merger<'a> {
    pub(crate) fn new(handlers: &'a Handlers<'a>, rules: &'a Rules) -> Self {
        Self {
            handlers,
            rules,
            verdicts: Verdicts::default(),
            merged_resources: RefCell::default(),
        }
    }

    /// The merged value of a top-level key. Verdicts are kept for the path `traced` below it.
    pub(crate) fn look_up(
        &self,
        key: &str,
        layers: &[Layer<'_>],
        traced: Option<&'a str>,
    ) -> Option<Entry> {
        let problems = self.handlers.problems;
        let offer = |(layer, found): (usize, &Layer<'_>)| {
            let Entry { value, origin, .. } = problems.ok(found.offer(key))??;
            Some(Offer { layer, value, origin })
        };
        let mut offers: Vec<_> = layers.iter().enumerate().filter_map(offer).collect();
        while let Some(top) = offers.first_mut() {
            *top = self.resolved(top);
            if !top.value.is_null() {
                break;
            }
            offers.remove(0);
        }
        let top = offers.first()?;
        let place = Place::root(self.rules, key, traced);
        let mut value = match place.own_or_default() {
            rule if rule.stops_at_first => {
                self.verdicts.first_wins(&place, place.decision("MostSpecific", rule), &offers);
                self.handlers.resolve_within(&top.value, top.origin.as_ref())
            }
            _ => self.merge(&place, &offers),
        };
        if resources::is_list_of_resources(&place) {
            value = self.distinct(&place, value, &offers);
        }
        Some(Entry { key: key.into(), value, origin: top.origin.clone() })
    }

    /// `offers` is not empty, and begins with the highest.
    fn merge(&self, place: &Place<'a>, offers: &[Offer]) -> Value {
        let top = &offers[0];
        if let Some(lists) = resources::as_lists_of_names(place, offers) {
            return self.merge_lists(place, &lists);
        }
        match &top.value {
            value if offers.len() == 1 && place.traced.is_none() && self.is_final(value) => {
                value.clone()
            }
            Value::Map(_) => self.merge_maps(place, offers),
            Value::List(_) => self.merge_lists(place, offers),
            scalar => match self.handlers.resolve(scalar, top.origin.as_ref()) {
                result @ (Value::Map(_) | Value::List(_)) if self.handlers.runs_on_load(scalar) => {
                    self.merge(place, &[&[top.with(result)], &offers[1..]].concat())
                }
                result => {
                    self.verdicts.first_wins(place, place.scalar_decision(), offers);
                    result
                }
            },
        }
    }

    /// Whether `value` holds neither a handler nor a knockout marker, so that nodes can share it.
    fn is_final(&self, value: &Value) -> bool {
        match value {
            Value::String(text) => !self.rules.may_be_marker(text) && !self.handlers.apply_to(text),
            Value::List(items) => items.iter().all(|item| self.is_final(item)),
            Value::Map(map) => map
                .entries()
                .all(|entry| !self.rules.may_be_marker(&entry.key) && self.is_final(&entry.value)),
            _ => true,
        }
    }

    fn resolved(&self, offer: &Offer) -> Offer {
        offer.with(self.handlers.resolve(&offer.value, offer.origin.as_ref()))
    }

    /// Warns when a map hides a list, or a list a map, that the rule here would have merged.
    fn warn_if_hidden(&self, place: &Place<'a>, top: &Offer, lower: &Offer) {
        let (higher_kind, lower_kind, empty) = match (&top.value, &lower.value) {
            (Value::Map(_), Value::List(items))
                if lists::strategy(place.own_or_default(), items).combines_layers() =>
            {
                ("map", "list", "[]")
            }
            (Value::List(_), Value::Map(_)) if place.map_rule().maps != MapMerge::MostSpecific => {
                ("list", "map", "{}")
            }
            _ => return,
        };
        let message = format!(
            "The {higher_kind} at '{}' hides the {lower_kind} that a lower layer has there.",
            place.path
        );
        let help = format!("Write a {lower_kind} to merge with it; {empty} adds nothing.");
        self.warn(Diagnostic::warning("KindsDiffer", message).help(help).at(top.origin.as_ref()));
    }

    fn warn(&self, warning: Diagnostic) {
        self.handlers.problems.add(warning);
    }
}
