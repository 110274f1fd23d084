//! What holds for `resources` beyond any other list: a type and a name stand for one resource.

use foldhash::HashMap;
use pipeline_model::{Diagnostic, Map, Origin, Text, Value, caseless};
use pipeline_plan::{Passing, keys};

use super::{Fate, Merger, Offer, Place};
use crate::handlers::has_handler;

pub(super) fn identity(item: &Value) -> Option<(Text, Text)> {
    let text = |key| item.as_map()?.get(key)?.scalar_text();
    Some((text("type")?, text("name")?))
}

fn origin_of(item: &Value) -> Option<&Origin> {
    item.as_map().and_then(Map::origin)
}

fn in_one_file(first: &Value, second: &Value) -> bool {
    origin_of(first).map(|origin| &origin.file) == origin_of(second).map(|origin| &origin.file)
}

fn place_of(item: &Value) -> String {
    origin_of(item).map(Origin::to_string).unwrap_or_default()
}

pub(super) fn is_list_of_resources(place: &Place<'_>) -> bool {
    caseless::eq(&place.path, "resources")
}

/// `dependsOn: a` means `dependsOn: [a]`, so under a rule that combines such lists it merges as one.
pub(super) fn as_lists_of_names(place: &Place<'_>, offers: &[Offer]) -> Option<Vec<Offer>> {
    if offers.len() == 1 || offers[0].value.is_null() {
        return None;
    }
    let key = keys::find(keys::RESOURCE, caseless::strip_prefix(&place.path, "resources/")?)?;
    let as_list = |offer: &Offer| offer.with(offer.value.items().to_vec().into());
    let merges =
        key.passing == Passing::Appended && place.own_or_default().scalar_lists.combines_layers();
    merges.then(|| offers.iter().map(as_list).collect())
}

/// The error for two resources of one file that have the same identity and differ.
pub(super) fn conflict(first: &Value, second: &Value) -> Option<Diagnostic> {
    let (kind, name) = identity(first).filter(|own| identity(second).as_ref() == Some(own))?;
    (in_one_file(first, second) && first != second).then(|| {
        let message = format!(
            "The resource [{kind}/{name}] is defined twice, and differently: at {} and at {}.",
            place_of(first),
            place_of(second)
        );
        Diagnostic::error("DuplicateResource", message)
            .help("Remove or rename one of them.")
            .at(origin_of(second))
    })
}

/// The error for two resources that match by their tuple keys, and are of different types.
pub(super) fn type_clash(higher: &Value, lower: &Value) -> Option<Diagnostic> {
    let ((kind, name), (other, _)) = (identity(higher)?, identity(lower)?);
    let is_computed = has_handler(&kind) || has_handler(&other);
    (!is_computed && !caseless::eq(&kind, &other)).then(|| {
        let message = format!(
            "The resource '{name}' is a {kind} here, and a {other} at {}. Their tuple keys make one of the two.",
            place_of(lower)
        );
        Diagnostic::error("ResourceTypeClash", message)
            .help(format!(
                "To keep both, rename one or set tuple_keys: [type, name]. To replace the lower one, also list a knockout such as 'name: --{name}'."
            ))
            .at(origin_of(higher))
    })
}

/// The error for an item that was written to amend `lower`, under a rule that replaces it instead.
pub(super) fn partial_override(higher: &Value, lower: &Value) -> Option<Diagnostic> {
    let (kind, name) = identity(lower)?;
    higher.as_map()?.present("type").is_none().then(|| {
        let message = format!(
            "The resource '{name}' has no type. Under UniqueKeyValTuples it replaces all of [{kind}/{name}] at {}.",
            place_of(lower)
        );
        Diagnostic::error("PartialResource", message)
            .help("To change only some of its keys, set merge_hash_array: DeepTuple and merge_hash: deep for resources. Otherwise write it out in full.")
            .at(origin_of(higher))
    })
}

impl<'a> Merger<'a> {
    /// `resources` with only the most specific of each identity.
    pub(super) fn distinct(&self, place: &Place<'a>, resources: Value, offers: &[Offer]) -> Value {
        let items = resources.as_list().unwrap_or_default();
        // For each identity, the resource that is kept and the last one that was met.
        let mut seen = HashMap::<_, (&Value, &Value)>::default();
        seen.reserve(items.len());
        let mut is_kept = |item| {
            let Some(identity) = identity(item) else { return true };
            let (kept, last) = seen.entry(identity).or_insert((item, item));
            let previous = std::mem::replace(last, item);
            let is_first = std::ptr::eq(*kept, item);
            if !is_first {
                self.handlers.problems.extend(conflict(previous, item));
                self.leave_out(place, item, kept, offers);
            }
            is_first
        };
        let kept: Vec<_> = items.iter().filter(|item| is_kept(item)).collect();
        if kept.len() == items.len() { resources } else { kept.into_iter().cloned().collect() }
    }

    fn leave_out(&self, place: &Place<'a>, item: &Value, kept: &Value, offers: &[Offer]) {
        if in_one_file(kept, item) {
            return;
        }
        let file = origin_of(item).map(|origin| &origin.file);
        let is_its = |offer: &&Offer| offer.origin.as_ref().map(|origin| &origin.file) == file;
        if let Some(offer) = offers.iter().find(is_its) {
            let rule = place.own_or_default();
            let fate = Fate::Overridden { by: origin_of(kept).cloned() };
            let decision = place.decision(rule.map_lists.name(), rule);
            self.verdicts.record(place.traced_through_item(item), offer.layer, fate, &decision);
        }
        if let Some((kind, name)) = identity(item).filter(|_| item != kept) {
            let message = format!(
                "The resource [{kind}/{name}] is left out, because a higher layer defines it at {}.",
                place_of(kept)
            );
            let warning = Diagnostic::warning("OverriddenResource", message).help(
                "If that is meant, set merge_hash_array: UniqueKeyValTuples with tuple_keys: [type, name] for resources. DeepTuple would merge the two.",
            );
            self.warn(warning.at(origin_of(item)));
        }
    }
}
