//! `.Name`, `[index]` and the methods of a string.

use pipeline_model::host::Contents;
use pipeline_model::{Handle, Map, Number, Shape, Value};

use super::{Evaluation, Flow, Stop, certain, seen};
use crate::functions::{to_lower, to_upper};
use crate::scalars::collates_plainly;
use crate::syntax::{Method, Step};
use crate::variable::is_among;

/// Members that PowerShell gives every object, and that win over a key.
const INTRINSIC: &str = "psadapted psbase psextended psobject pstypenames";

/// Members that a dictionary or custom object can have without a key of that name.
const INHERITED: &str = "Add AsReadOnly Clear Clone Contains ContainsKey ContainsValue CopyTo \
    Count Equals Finalize ForEach GetEnumerator GetHashCode GetObjectData GetType Insert \
    IsFixedSize IsReadOnly IsSynchronized Item Keys Length MemberwiseClone OnDeserialization \
    Remove RemoveAt SyncRoot ToString Values Where";

/// The longest text that `Replace` builds here. Past it, running out of memory is PowerShell's
/// error to raise: Rust would abort the process.
const LONGEST_REPLACEMENT: usize = 1 << 20;

impl Evaluation<'_> {
    pub(super) fn step(&self, target: &Value, step: &Step) -> Flow<Value> {
        match step {
            Step::Member(name) => self.member(target, certain(self.value(name)?.as_str())?),
            Step::Index(index) => {
                // PowerShell may refuse a null target before it evaluates what follows.
                certain((!target.is_null()).then_some(()))?;
                self.index(target, &self.value(index)?)
            }
            Step::Method(method, arguments) => {
                let text = certain(target.as_str())?;
                let arguments = self.values(arguments)?;
                let arguments: Option<Vec<_>> = arguments.iter().map(Value::as_str).collect();
                certain(call_method(text, *method, &certain(arguments)?))
            }
        }
    }

    fn member(&self, target: &Value, name: &str) -> Flow<Value> {
        let is = |known: &str| name.eq_ignore_ascii_case(known);
        match target {
            _ if name.is_empty() || !name.is_ascii() || is_among(name, INTRINSIC) => {
                Err(Stop::Unsure)
            }
            Value::Null if is("Count") || is("Length") => Ok(0.into()),
            Value::Null => Ok(Value::Null),
            Value::String(text) if is("Length") => Ok(text.encode_utf16().count().into()),
            Value::String(_) if is("Count") => Ok(1.into()),
            Value::List(items) if is("Count") || is("Length") => Ok(items.len().into()),
            Value::Map(map) => certain(member_of_map(map, name)),
            Value::Object(object) => certain(self.member_of_object(object, name)?),
            _ => Err(Stop::Unsure),
        }
    }

    fn member_of_object(&self, object: &Handle, name: &str) -> Flow<Option<Value>> {
        Ok(seen(self.host.members(object, &[name]))?.pop().flatten())
    }

    fn index(&self, target: &Value, index: &Value) -> Flow<Value> {
        certain(match (target, index) {
            (Value::List(items), Value::Number(Number::Int(index))) => item_at(items, *index),
            (Value::Map(map), Value::String(key)) if key.is_ascii() && is_dictionary(map) => {
                Some(map.get(key).cloned().unwrap_or_default())
            }
            (Value::Object(object), _) => match (seen(self.host.open(object))?, index) {
                (Contents::Dictionary(_), Value::String(key)) => {
                    self.member_of_object(object, key)?
                }
                (Contents::List(items), Value::Number(Number::Int(index)))
                    if self.is_indexed(object)? =>
                {
                    item_at(&items, *index)
                }
                _ => None,
            },
            _ => None,
        })
    }

    /// Tells a list or a flat array from a set, a queue or a grid.
    fn is_indexed(&self, sequence: &Handle) -> Flow<bool> {
        let members = seen(self.host.members(sequence, &["IsFixedSize", "Rank"]))?;
        Ok(matches!(&members[..], [Some(_), None | Some(Value::Number(Number::Int(1)))]))
    }
}

fn is_dictionary(map: &Map) -> bool {
    matches!(map.shape(), Shape::Hashtable | Shape::OrderedDictionary)
}

fn member_of_map(map: &Map, name: &str) -> Option<Value> {
    let is_accessor = || name.get(..4).is_some_and(|prefix| is_among(prefix, "get_ set_"));
    match map.get(name) {
        Some(value) => Some(value.clone()),
        None if is_dictionary(map) && name.eq_ignore_ascii_case("Count") => Some(map.len().into()),
        None if matches!(map.shape(), Shape::Class(_)) => None,
        None => (!is_among(name, INHERITED) && !is_accessor()).then_some(Value::Null),
    }
}

fn item_at(items: &[Value], index: i32) -> Option<Value> {
    let from_start = usize::try_from(index).ok();
    let position = from_start.or_else(|| items.len().checked_add_signed(index.try_into().ok()?))?;
    items.get(position).cloned()
}

fn call_method(text: &str, method: Method, arguments: &[&str]) -> Option<Value> {
    // Beyond these letters, casing depends on the version of Unicode.
    let is_latin = || text.chars().all(|character| character < 'ſ');
    let collate = |part: &str| collates_plainly(text) && collates_plainly(part);
    Some(match (method, arguments) {
        (Method::ToLower, []) if is_latin() => to_lower(text).into(),
        (Method::ToUpper, []) if is_latin() => to_upper(text).into(),
        (Method::Trim, []) => text.trim().into(),
        (Method::Contains, [part]) => text.contains(part).into(),
        (Method::StartsWith, [part]) if collate(part) => text.starts_with(part).into(),
        (Method::EndsWith, [part]) if collate(part) => text.ends_with(part).into(),
        (Method::Replace, [old, new])
            if !old.is_empty() && text.len().saturating_mul(new.len()) <= LONGEST_REPLACEMENT =>
        {
            text.replace(old, new).into()
        }
        _ => return None,
    })
}
