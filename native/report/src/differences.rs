//! Finding the properties that differ, from what was desired and what the resource has.

use pipeline_ledger::Difference;
use pipeline_model::host::Contents;
use pipeline_model::redaction::{PublicWords, REDACTED, is_sensitive_name};
use pipeline_model::{Entry, Host, Map, Text, Value, caseless};

use crate::reduction::reduce_named;
use crate::text_diff;
use crate::wording::{NOT_READ, spell};

/// Every word of it becomes a pattern, and a host's file can be of any size.
const LONGEST_PREVIOUS: usize = 256 * 1024;

/// A resource may name any number.
const MOST_DIFFERENCES: usize = 1000;

/// The redacted differences of a drifted resource. `names` are the differing properties, when the
/// engine knows them; otherwise each desired property that `actual` also has is compared.
/// `rules_out_secret` says whether the resource's schema does so for a property with a value.
pub fn differences(
    host: &dyn Host,
    desired: &Map,
    names: Option<&[Text]>,
    actual: &Value,
    rules_out_secret: impl Fn(&str, &Value) -> bool,
) -> Vec<Difference> {
    let is_read = !actual.is_null();
    let actual = properties_of(host, actual);
    let names = match names {
        Some(names) if !names.is_empty() => names.to_vec(),
        _ => differing_names(host, desired, &actual),
    };
    let holds_secret = host.secrets().of_resource().holds_one();
    let desired = &host.secrets().of_resource().without_computed(desired);
    // Any text in the state may repeat yesterday's password, which we cannot recognise.
    let actual = actual.map_values(|Entry { key, value, .. }| {
        let is_harmless = || {
            let wanted = reduce_named(host, key, desired.get(key).unwrap_or(&Value::Null));
            let found = reduce_named(host, key, value);
            is_no_text(&wanted, &found) || rules_out_secret(key, &found)
        };
        let is_hidden = holds_secret
            && !value.is_null()
            && !(names.iter().any(|it| caseless::eq(it, key)) && is_harmless());
        if is_hidden { REDACTED.into() } else { value.clone() }
    });
    let described = names
        .iter()
        .take(MOST_DIFFERENCES)
        .map(|name| describe(host, name, desired, &actual, holds_secret));
    described
        .map(|it| if is_read { it } else { Difference { actual: NOT_READ.into(), ..it } })
        .collect()
}

/// Learns, for this resource, what `actual` has in place of the secrets in `desired`. A Set that
/// fails often quotes what it found.
pub fn keep_previous_secrets(host: &dyn Host, identity: &str, desired: &Map, actual: &Value) {
    if !host.secrets().of_resource().has_read_one() {
        return;
    }
    let shown = host.secrets().of_resource().without_computed(desired);
    let actual = properties_of(host, actual);
    for Entry { key, value, .. } in desired.entries() {
        let is_secret =
            || spell(&reduce_named(host, key, shown.get(key).unwrap_or(value))).contains(REDACTED);
        let found =
            actual.get(key).filter(|it| it.as_str().is_some_and(|it| it.len() <= LONGEST_PREVIOUS));
        if let Some(found) = found.filter(|_| is_secret()) {
            let mut public = PublicWords::default();
            public.add(identity);
            public.add(&host.redact(value.as_str().unwrap_or_default()));
            host.secrets().of_resource_mut().learn_computed(found, &public);
        }
    }
}

fn properties_of(host: &dyn Host, state: &Value) -> Map {
    match state {
        Value::Map(map) => map.clone(),
        Value::Object(object) => match host.open(object) {
            Ok(Contents::Dictionary(map) | Contents::Properties { readable: map, .. }) => map,
            _ => Map::new(),
        },
        _ => Map::new(),
    }
}

fn describe(
    host: &dyn Host,
    name: &str,
    desired: &Map,
    actual: &Map,
    holds_secret: bool,
) -> Difference {
    let reduced = |side: &Map| reduce_named(host, name, side.get(name).unwrap_or(&Value::Null));
    let diff = (!holds_secret).then(|| diff_of(host, name, desired, actual)).flatten();
    let desired = reduced(desired);
    let actual = hide_previous_secrets(&desired, &reduced(actual));
    Difference { property: host.sanitise(name).into(), desired, actual, diff }
}

/// A diff is cut into lines, and a secret with it. One may have come from the host.
fn diff_of(host: &dyn Host, name: &str, desired: &Map, actual: &Map) -> Option<Text> {
    let (wanted, found) = (desired.get(name)?.as_str()?, actual.get(name)?);
    let found = if found.is_null() { "" } else { found.as_str()? };
    if is_sensitive_name(name) || [wanted, found].into_iter().any(|it| host.redact(it) != it) {
        return None;
    }
    text_diff::unified(found, wanted)
}

/// Where a secret is desired, the actual value holds the previous one. So it does for a number or
/// a `Key`, which do not make their resource hold a secret.
fn hide_previous_secrets(desired: &Value, actual: &Value) -> Value {
    match (desired, actual) {
        (Value::Map(desired), Value::Map(actual)) => Value::Map(actual.map_values(|entry| {
            hide_previous_secrets(desired.get(&entry.key).unwrap_or(&Value::Null), &entry.value)
        })),
        _ if !actual.is_null() && spell(desired).contains(REDACTED) => REDACTED.into(),
        _ => actual.clone(),
    }
}

/// Whether `found` is a flag, a number or a file's mode. Resources
/// declare a mode as any text, so both sides must look like one.
fn is_no_text(wanted: &Value, found: &Value) -> bool {
    let is_mode = |value: &Value| {
        let text = value.scalar_text().unwrap_or_default();
        (3..=4).contains(&text.len()) && text.chars().all(|digit| digit.is_digit(8))
    };
    matches!(found, Value::Bool(_) | Value::Number(_)) || (is_mode(wanted) && is_mode(found))
}

/// Most resources ignore case and order, so those are blamed only when nothing else differs.
fn differing_names(host: &dyn Host, desired: &Map, actual: &Map) -> Vec<Text> {
    let pairs: Vec<_> = desired
        .entries()
        .filter_map(|entry| {
            let found = host.copy_as_data(actual.get(&entry.key)?).ok()?;
            Some((&entry.key, host.copy_as_data(&entry.value).ok()?, found))
        })
        .collect();
    let differing = |comparison: Comparison| -> Vec<Text> {
        let unlike = pairs.iter().filter(|(_, wanted, found)| !comparison.same(wanted, found));
        unlike.map(|(name, ..)| Text::clone(name)).collect()
    };
    let names = differing(Comparison::Lenient);
    if names.is_empty() { differing(Comparison::Exact) } else { names }
}

/// Neither minds types: a resource is given `'80'` and answers `80`.
#[derive(Clone, Copy, PartialEq)]
enum Comparison {
    Lenient,
    Exact,
}

impl Comparison {
    /// Both values are copies, which bounds their depth.
    fn same(self, wanted: &Value, found: &Value) -> bool {
        match (wanted, found) {
            // Resources do not hand a credential back.
            (Value::Secret(_), _) | (_, Value::Secret(_)) => true,
            (Value::List(_), _) | (_, Value::List(_)) => {
                self.same_items(wanted.items(), found.items())
            }
            (Value::Map(wanted), Value::Map(found)) => wanted
                .entries()
                .all(|it| self.same(&it.value, found.get(&it.key).unwrap_or(&Value::Null))),
            (Value::Map(_), _) | (_, Value::Map(_)) => false,
            _ => self.same_scalar(wanted, found),
        }
    }

    fn same_items(self, wanted: &[Value], found: &[Value]) -> bool {
        let (mut wanted, mut found) = (wanted.to_vec(), found.to_vec());
        if self == Self::Lenient {
            for items in [&mut wanted, &mut found] {
                items.sort_by_cached_key(|item| item.scalar_text().map(|it| caseless::fold(&it)));
            }
        }
        wanted.len() == found.len() && wanted.iter().zip(&found).all(|(a, b)| self.same(a, b))
    }

    fn same_scalar(self, wanted: &Value, found: &Value) -> bool {
        let [left, right] = [wanted, found].map(|value| value.scalar_text().unwrap_or_default());
        match (wanted, found) {
            (Value::Number(_), _) | (_, Value::Number(_)) => same_number(&left, &right),
            (Value::String(_), Value::String(_)) if self == Self::Exact => left == right,
            _ => caseless::eq(&left, &right),
        }
    }
}

fn same_number(left: &str, right: &str) -> bool {
    if let (Ok(left), Ok(right)) = (left.parse::<i128>(), right.parse::<i128>()) {
        return left == right;
    }
    left.parse::<f64>().is_ok_and(|left| Ok(left) == right.parse())
}
