//! The methods of lists and maps, and which method a value has.

use super::Looks::{Top, Within};
use super::{Arguments, Callee, Row, find, maps, text_methods};
use crate::budget::check_items;
use crate::fault::{Fault, Outcome, fail};
use crate::value::{List, Shape, Value};

/// There is no `count`, because Ansible's does not count the items of a variable.
const OF_LISTS: &[Row<Value>] = &[("index", Within, |it, with| Ok(position(it, with)?.into()))];

const CHANGING_LISTS: &[Row<Value>] = &[
    ("append", Top, |it, with| insert(it, it.len()?, vec![with.required("object")?])),
    ("extend", Top, |it, with| {
        insert(it, it.len()?, with.required("iterable").and_then(|more| with.items_of(&more))?)
    }),
    ("insert", Top, insert_at),
    ("remove", Within, |it, with| remove(it, position(it, with)?, with).map(|_| Value::None)),
    ("pop", Top, pop),
];

const OF_MAPS: &[Row<Value>] = &[
    ("items", Top, maps::items),
    ("keys", Top, |it, _| Ok(Shape::List.of(it.items()?))),
    ("values", Top, |it, _| Ok(it.map()?.pairs().into_iter().map(|(_, value)| value).collect())),
    ("get", Top, get),
    ("copy", Top, |it, _| Ok(it.map()?.copy()?.into())),
];

const CHANGING_MAPS: &[Row<Value>] =
    &[("update", Top, update), ("setdefault", Top, set_default), ("pop", Top, pop_key)];

pub(crate) fn method(subject: &Value, name: &str) -> Option<Callee<Value>> {
    match subject {
        Value::List(list) if list.shape == Shape::List => {
            find(OF_LISTS, name).or(find(CHANGING_LISTS, name))
        }
        Value::List(_) => find(OF_LISTS, name),
        Value::Map(_) => find(OF_MAPS, name).or(find(CHANGING_MAPS, name)),
        _ => subject.as_text().and(find(text_methods::ALL, name)),
    }
}

/// Whether any kind of data has it.
pub(crate) fn is_method(name: &str) -> bool {
    is_changing_method(name)
        || [OF_LISTS, OF_MAPS, text_methods::ALL].iter().any(|it| find(it, name).is_some())
}

pub(crate) fn is_changing_method(name: &str) -> bool {
    [CHANGING_LISTS, CHANGING_MAPS].iter().any(|it| find(it, name).is_some())
}

fn list(value: &Value) -> Outcome<&List> {
    if let Value::List(list) = value { Ok(list) } else { Err(value.is_not("a list")) }
}

fn position(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<usize> {
    let found = arguments.required("value")?.position_in(&list(value)?.items())?;
    found.ok_or_else(|| Fault::new("the list has no such item"))
}

fn insert(value: &Value, at: usize, more: Vec<Value>) -> Outcome<Value> {
    check_items(value.len()? + more.len())?;
    list(value)?.items_mut().splice(at..at, more);
    Ok(Value::None)
}

fn insert_at(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    let at = arguments.required("index")?.whole()?;
    let before = value.slice([None, Some(at), None])?.len()?;
    arguments.budget.spend(value.len()?)?;
    insert(value, before, vec![arguments.required("object")?])
}

fn pop(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    let (at, length) = (arguments.take("index").map_or(Ok(-1), |it| it.whole())?, value.len()?);
    match usize::try_from(if at < 0 { at + length as i128 } else { at }) {
        Ok(at) if at < length => remove(value, at, arguments),
        _ => fail("the list has no such item"),
    }
}

fn remove(value: &Value, at: usize, arguments: &Arguments<'_>) -> Outcome<Value> {
    arguments.budget.spend(value.len()? - at)?;
    Ok(list(value)?.items_mut().remove(at))
}

fn get(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    let (key, default) = (arguments.required("key")?, arguments.take("default"));
    Ok(value.map()?.get(&key)?.or(default).unwrap_or(Value::None))
}

fn update(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    for (key, item) in maps::map_of(arguments)?.pairs() {
        value.map()?.insert(key, item)?;
    }
    Ok(Value::None)
}

fn set_default(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    let (key, default) =
        (arguments.required("key")?, arguments.take("default").unwrap_or(Value::None));
    match value.map()?.get(&key)? {
        Some(present) => Ok(present),
        None => value.map()?.insert(key, default.clone()).map(|()| default),
    }
}

fn pop_key(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    let (key, default) = (arguments.required("key")?, arguments.take("default"));
    arguments.budget.spend(value.len()?)?;
    value.map()?.remove(&key)?.or(default).ok_or_else(|| Fault::new("the map has no such key"))
}
