//! The filters that make, merge and take apart maps.

use super::{Arguments, lists};
use crate::fault::{Fault, Outcome, fail};
use crate::value::{Map, Shape, Value};

/// As `dict(…)`: of a map or a list of pairs, and of the named arguments.
pub(crate) fn map_of(arguments: &mut Arguments<'_>) -> Outcome<Map> {
    let given = arguments.rest();
    let pair = |item: &Value| match <[Value; 2]>::try_from(arguments.items_of(item)?) {
        Ok(pair) => Ok(pair.into()),
        Err(_) => fail("an item is not a pair"),
    };
    let map = match &given[..] {
        [] => Map::default(),
        [Value::Map(map)] => map.copy()?,
        [list] => Map::of(list.items()?.iter().map(pair).collect::<Outcome<Vec<_>>>()?)?,
        _ => return fail("there are too many arguments"),
    };
    arguments.rest_by_name().into_iter().try_for_each(|(key, value)| map.insert(key, value))?;
    arguments.budget.spend_on_items(map.len()).map(|()| map)
}

pub(super) fn items(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    arguments.budget.spend(value.map()?.len())?;
    Ok(value.map()?.pairs().into_iter().map(Value::pair).collect())
}

pub(super) fn to_items(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    let names = names(arguments)?;
    arguments.budget.spend(value.map()?.len() * 8)?;
    let item = |(key, item): (Value, Value)| {
        Map::of(names.clone().into_iter().zip([key, item.defined()?.clone()]))
    };
    value.map()?.pairs().into_iter().map(item).collect()
}

pub(super) fn from_items(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    let ([key, content], Value::List(_)) = (names(arguments)?, value) else {
        return Err(value.is_not("a list"));
    };
    let part = |item: &Value, name| {
        item.map()?.get(name)?.ok_or_else(|| Fault::new("an item lacks its key or its value"))
    };
    let pairs = arguments
        .items_of(value)?
        .into_iter()
        .map(|item| Ok((part(&item, &key)?, part(&item, &content)?)));
    Map::of(pairs.collect::<Outcome<Vec<_>>>()?).map(Value::from)
}

fn names(arguments: &mut Arguments<'_>) -> Outcome<[Value; 2]> {
    Ok([arguments.text_or("key_name", "key")?, arguments.text_or("value_name", "value")?]
        .map(Value::from))
}

pub(super) fn combine(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    let given = std::iter::once(value.clone()).chain(arguments.rest()).collect();
    let merge = Merge {
        is_recursive: arguments.flag("recursive")?,
        lists: arguments.text_or("list_merge", "replace")?,
        arguments,
    };
    // From the right, which tells when three maps disagree on a key's kind.
    let mut maps = lists::flatten(given, 1, true).into_iter().rev();
    let highest = maps.next().unwrap_or_else(|| Map::default().into());
    highest.map()?;
    maps.try_fold(highest, |higher, lower| merge.maps(&lower, &higher))
}

struct Merge<'a, 'b> {
    is_recursive: bool,
    lists: String,
    arguments: &'a Arguments<'b>,
}

impl Merge<'_, '_> {
    fn maps(&self, lower: &Value, higher: &Value) -> Outcome<Value> {
        let merged = lower.map()?.copy()?;
        self.arguments.budget.spend(merged.len() + higher.len()?)?;
        if lower.equals(higher)? {
            return Ok(higher.map()?.copy()?.into());
        }
        merged.adopt_aliases(higher.map()?);
        for (key, over) in higher.map()?.pairs() {
            let value = match (merged.get_exactly(&key)?, &over) {
                (Some(under @ Value::Map(_)), Value::Map(_)) if self.is_recursive => {
                    self.maps(&under, &over)?
                }
                (Some(Value::List(under)), Value::List(over))
                    if [under.shape, over.shape] == [Shape::List; 2] =>
                {
                    self.lists(&under.items(), &over.items())?
                }
                _ => over,
            };
            merged.insert(key, value)?;
        }
        Ok(merged.into())
    }

    fn lists(&self, lower: &[Value], higher: &[Value]) -> Outcome<Value> {
        let only_lower = || {
            self.arguments.budget.spend(lower.len() * higher.len())?;
            let kept = |it: &Value| {
                it.position_in(higher).map(|at| at.is_none().then(|| it.clone())).transpose()
            };
            lower.iter().filter_map(kept).collect::<Outcome<Vec<_>>>()
        };
        Ok(Shape::List.of(match &*self.lists {
            "replace" => higher.to_vec(),
            "keep" => lower.to_vec(),
            "append" => [lower, higher].concat(),
            "prepend" => [higher, lower].concat(),
            "append_rp" => [&only_lower()?, higher].concat(),
            "prepend_rp" => [higher, &only_lower()?].concat(),
            _ => return fail("'list_merge' is none of replace, keep, append, prepend, append_rp and prepend_rp"),
        }))
    }
}
