//! Turning any value into a bounded amount of plain, redacted data.

use pipeline_model::host::Contents;
use pipeline_model::redaction::{REDACTED, is_sensitive_name};
use pipeline_model::{Host, Map, Result, Shape, TRUNCATED, Text, Value, caseless, map, shorten};

const DEPTH: usize = 6;
const ITEMS: usize = 200;
const CHARACTERS: usize = 4096;
const STATE_CHARACTERS: usize = 65_536;

/// Objects that refer to each other would otherwise unfold into `ITEMS` to the power of `DEPTH`.
const VALUES: usize = 100_000;

const TOO_LARGE: &str = "[TRUNCATED: size]";
const UNREADABLE: &str = "[UNREADABLE]";
const CIM_PLUMBING: [&str; 3] = ["CimClass", "CimInstanceProperties", "CimSystemProperties"];

/// `value` with no secret and no PowerShell object left in it, cut to a size fit for a report.
pub fn reduce(host: &dyn Host, value: &Value) -> Value {
    Reducer::new(host).readable(value, 0)
}

/// [`reduce`] for a value that stands under `name`, and that is to be no larger than a state.
pub(crate) fn reduce_named(host: &dyn Host, name: &str, value: &Value) -> Value {
    let reduced = Reducer::new(host).named(name, value, 0);
    if json_length(&reduced) <= STATE_CHARACTERS { reduced } else { TOO_LARGE.into() }
}

fn json_length(value: &Value) -> usize {
    serde_json::to_string(value).map_or(0, |json| json.chars().count())
}

/// The `State` of a resource in the reporters' document.
pub(crate) fn state(host: &dyn Host, desired: &Map, actual: &Value) -> Value {
    let hidden = host.secrets().of_resource().holds_one().then(|| Value::from(REDACTED));
    let desired = host.secrets().of_resource().without_computed(desired);
    let state = match Reducer::new(host).reduce(hidden.as_ref().unwrap_or(actual), 0) {
        Ok(actual) => {
            map! { "Desired" => reduce(host, &desired.into()), "Actual" => actual }
        }
        Err(error) => map! { "Error" => host.for_record(&error.message) },
    };
    let state = ordered(state);
    let size = json_length(&state);
    if size <= STATE_CHARACTERS {
        return state;
    }
    let reason =
        format!("The state is {size} characters of JSON; the limit is {STATE_CHARACTERS}.");
    ordered(map! { "Truncated" => true, "Reason" => reason })
}

/// Removes from reduced data the secrets that were learnt after it was made.
pub(crate) fn redact_again(host: &dyn Host, value: &Value) -> Value {
    match value {
        Value::String(text) => (*host.redact(text)).into(),
        Value::List(items) => items.iter().map(|item| redact_again(host, item)).collect(),
        Value::Map(map) => map.map_values(|entry| redact_again(host, &entry.value)).into(),
        other => other.clone(),
    }
}

pub(crate) fn ordered(map: Map) -> Value {
    map.with_shape(Shape::OrderedDictionary).into()
}

struct Reducer<'a> {
    host: &'a dyn Host,
    values_left: usize,
}

impl<'a> Reducer<'a> {
    fn new(host: &'a dyn Host) -> Self {
        Self { host, values_left: VALUES }
    }

    fn named(&mut self, name: &str, value: &Value, depth: usize) -> Value {
        if is_sensitive_name(name) && !value.is_null() {
            return REDACTED.into();
        }
        self.readable(value, depth)
    }

    fn readable(&mut self, value: &Value, depth: usize) -> Value {
        self.reduce(value, depth).unwrap_or_else(|_| UNREADABLE.into())
    }

    fn reduce(&mut self, value: &Value, depth: usize) -> Result<Value> {
        self.values_left = self.values_left.saturating_sub(1);
        Ok(match value {
            Value::Null | Value::Bool(_) | Value::Number(_) => value.clone(),
            Value::Secret(_) => REDACTED.into(),
            Value::String(text) => self.text(text).into(),
            _ if self.values_left == 0 => TOO_LARGE.into(),
            Value::List(_) | Value::Map(_) if depth >= DEPTH => "[TRUNCATED: depth]".into(),
            Value::List(items) => self.list(items, depth),
            Value::Map(map) => self.map(map, depth),
            Value::Object(object) => self.reduce(&one_level(self.host.open(object)?), depth)?,
        })
    }

    /// Redacts before it cuts, because half a secret would no longer be recognised.
    fn text(&self, text: &str) -> Text {
        let text = self.host.redact(text);
        shorten(&text, CHARACTERS, TRUNCATED).into()
    }

    fn list(&mut self, items: &[Value], depth: usize) -> Value {
        let kept = items.iter().take(ITEMS).map(|item| self.readable(item, depth + 1));
        let more = (items.len() > ITEMS).then(|| format!("[TRUNCATED: more than {ITEMS} items]"));
        kept.chain(more.map(Value::from)).collect()
    }

    fn map(&mut self, map: &Map, depth: usize) -> Value {
        let mut kept: Map = map
            .entries()
            .take(ITEMS)
            .map(|entry| (self.text(&entry.key), self.named(&entry.key, &entry.value, depth + 1)))
            .collect();
        if map.len() > ITEMS {
            kept.insert("[TRUNCATED]", format!("more than {ITEMS} items"));
        }
        ordered(kept)
    }
}

fn one_level(contents: Contents) -> Value {
    match contents {
        Contents::Scalar(scalar) => scalar,
        Contents::Bytes(bytes) => format!("[BINARY: {} bytes]", bytes.len()).into(),
        Contents::ScriptBlock(_) => "[SCRIPTBLOCK]".into(),
        Contents::List(items) => items.into(),
        Contents::Dictionary(map) => map.into(),
        Contents::Properties { readable, unreadable } => {
            let readable = readable.entries().map(|entry| (entry.key.clone(), entry.value.clone()));
            let all = readable.chain(unreadable.into_iter().map(|name| (name, UNREADABLE.into())));
            all.filter(|(name, _)| !CIM_PLUMBING.iter().any(|noise| caseless::eq(noise, name)))
                .collect::<Map>()
                .into()
        }
    }
}
