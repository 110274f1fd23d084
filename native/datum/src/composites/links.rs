//! Editing the `dependsOn` and `notify` of a resource.

use foldhash::HashSet;
use pipeline_model::{Entry, Map, Origin, Result, Value};

pub(super) const KEYS: [&str; 2] = ["dependsOn", "notify"];

/// Replaces the value under `key`, keeping its spelling and place.
pub(super) fn set(resource: &mut Map, key: &str, value: Value) {
    if let Some(entry) = resource.entry(key).cloned() {
        resource.insert_entry(Entry { value, ..entry });
    }
}

/// Replaces each link for which `replacement` gives a link or a list of them.
pub(super) fn rewrite(
    resource: &mut Map,
    replacement: impl Fn(&str, Option<&Origin>) -> Result<Option<Value>>,
) -> Result<()> {
    for key in KEYS {
        let Some(Entry { value: written, origin, .. }) = resource.entry(key) else { continue };
        let mut links = Vec::new();
        // A token that stands for a list of links leaves that list within this one.
        for link in written.items().iter().flat_map(Value::items) {
            let replaced =
                link.as_str().map(|link| replacement(link, origin.as_ref())).transpose()?.flatten();
            links.extend_from_slice(replaced.as_ref().unwrap_or(link).items());
        }
        if links != written.items() {
            let links = without_repeats(links.iter());
            let value =
                if written.as_list().is_some() { links.into() } else { Value::from_output(links) };
            set(resource, key, value);
        }
    }
    Ok(())
}

pub(super) fn append(resource: &mut Map, inherited: &Entry) {
    if inherited.value.items().is_empty() {
        return;
    }
    let own = resource.entry(&inherited.key);
    let links = own.map_or(&[][..], |own| own.value.items()).iter().chain(inherited.value.items());
    let entry = Entry { value: without_repeats(links).into(), ..own.unwrap_or(inherited).clone() };
    resource.insert_entry(entry);
}

fn without_repeats<'a>(links: impl Iterator<Item = &'a Value>) -> Vec<Value> {
    let mut seen = HashSet::default();
    links.filter(|link| link.as_str().is_none_or(|text| seen.insert(text))).cloned().collect()
}
