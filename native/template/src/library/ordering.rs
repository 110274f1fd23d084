//! The filters that sort, group, and drop what repeats.

use std::cmp::Ordering;
use std::collections::HashSet;

use super::Arguments;
use super::selection::Attribute;
use crate::fault::{Outcome, fail};
use crate::value::{Key, Shape, Value};

/// An item, after what it is sorted by.
type Keyed = (Value, Value);

pub(super) fn sort(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    let (is_reversed, minds_case) = (arguments.flag("reverse")?, arguments.flag("case_sensitive")?);
    let attributes = match arguments.optional("attribute") {
        Some(several) if several.is_text() => {
            several.text()?.split(',').map(|it| Attribute::new(&it.into())).collect()
        }
        Some(index) => Attribute::new(&index).map(|it| vec![it]),
        None => Ok(vec![Attribute::default()]),
    }?;
    let keyed = |item: Value| {
        let key = attributes.iter().map(|it| key_of(&item, it, minds_case, arguments));
        Ok((key.collect::<Outcome<_>>()?, item))
    };
    let keyed = arguments.items_of(value)?.into_iter().map(keyed).collect::<Outcome<_>>()?;
    Ok(sorted(keyed, is_reversed)?.into_iter().map(|(_, item)| item).collect())
}

pub(super) fn sort_map(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    let minds_case = arguments.flag("case_sensitive")?;
    let by = match &*arguments.text_or("by", "key")? {
        "key" => Attribute::new(&Value::Whole(0))?,
        "value" => Attribute::new(&Value::Whole(1))?,
        _ => return fail("'by' must be 'key' or 'value'"),
    };
    let pairs = value.map()?.pairs().into_iter().map(Value::pair).collect();
    let keyed = keyed(&pairs, &by, minds_case, arguments)?;
    Ok(sorted(keyed, arguments.flag("reverse")?)?.into_iter().map(|(_, pair)| pair).collect())
}

pub(super) fn extreme(
    value: &Value,
    arguments: &mut Arguments<'_>,
    wanted: Ordering,
) -> Outcome<Value> {
    let (minds_case, attribute) =
        (arguments.flag("case_sensitive")?, Attribute::optional(arguments)?);
    let mut items = keyed(value, &attribute, minds_case, arguments)?.into_iter();
    let Some(first) = items.next() else {
        return Ok(arguments.undefined("an empty list has no least or greatest item"));
    };
    let better =
        |best: Keyed, next: Keyed| Ok(if next.0.order(&best.0)? == wanted { next } else { best });
    items.try_fold(first, better).map(|(_, item)| item)
}

pub(super) fn group_by(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    let mut attribute = Attribute::new(&arguments.required("attribute")?)?;
    attribute.default = arguments.optional("default");
    let minds_case = arguments.flag("case_sensitive")?;
    let items = sorted(keyed(value, &attribute, minds_case, arguments)?, false)?;
    let group = |members: &[Keyed]| {
        let (grouper, list) =
            (attribute.of(&members[0].1, arguments)?, members.iter().map(|it| it.1.clone()));
        Ok(Shape::Group.of(vec![grouper, list.collect()]))
    };
    items
        .chunk_by(|left, right| left.0.order(&right.0).is_ok_and(Ordering::is_eq))
        .map(group)
        .collect()
}

pub(super) fn unique(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    let (minds_case, attribute) =
        (arguments.flag("case_sensitive")?, Attribute::optional(arguments)?);
    let mut items = keyed(value, &attribute, minds_case, arguments)?;
    // Case counts again among items that cannot all be keys.
    if items.iter().any(|(key, _)| key.key().is_err()) {
        items = keyed(value, &attribute, true, arguments)?;
    }
    let mut seen = Seen::default();
    items
        .into_iter()
        .filter_map(|(key, item)| {
            seen.add(key, arguments).map(|is_new| is_new.then_some(item)).transpose()
        })
        .collect()
}

/// `keeps` is told whether an item is in the first list, and in the second. Ansible's order is that
/// of a hash table, and ours the written one.
pub(super) fn set(
    value: &Value,
    arguments: &mut Arguments<'_>,
    keeps: fn(bool, bool) -> bool,
) -> Outcome<Value> {
    let lists = [value.items()?, arguments.required("b")?.items()?];
    let ([mut left, mut right, mut seen], mut kept) = (<[Seen; 3]>::default(), Vec::new());
    for (list, members) in lists.iter().zip([&mut left, &mut right]) {
        list.iter().try_for_each(|item| members.add(item.clone(), arguments).map(drop))?;
    }
    for item in lists.concat() {
        if keeps(left.has(&item, arguments)?, right.has(&item, arguments)?)
            && seen.add(item.clone(), arguments)?
        {
            kept.push(item);
        }
    }
    Ok(Shape::List.of(kept))
}

#[derive(Default)]
struct Seen {
    keys: HashSet<Key>,
    others: Vec<Value>,
}

impl Seen {
    fn has(&self, item: &Value, arguments: &Arguments<'_>) -> Outcome<bool> {
        if let Ok(key) = item.key() {
            return Ok(self.keys.contains(&key));
        }
        arguments.budget.spend(self.others.len())?;
        Ok(item.position_in(&self.others)?.is_some())
    }

    /// Returns whether it is new.
    fn add(&mut self, item: Value, arguments: &Arguments<'_>) -> Outcome<bool> {
        if self.has(&item, arguments)? {
            return Ok(false);
        }
        match item.key() {
            Ok(key) => _ = self.keys.insert(key),
            Err(_) => self.others.push(item),
        }
        Ok(true)
    }
}

fn keyed(
    list: &Value,
    by: &Attribute,
    minds_case: bool,
    arguments: &Arguments<'_>,
) -> Outcome<Vec<Keyed>> {
    let items = arguments.items_of(list)?.into_iter();
    items.map(|item| Ok((key_of(&item, by, minds_case, arguments)?, item))).collect()
}

fn key_of(
    item: &Value,
    by: &Attribute,
    minds_case: bool,
    arguments: &Arguments<'_>,
) -> Outcome<Value> {
    let key = by.of(item, arguments)?;
    arguments.budget.read_whole(&key)?;
    Ok(if key.is_text() && !key.is_version() && !minds_case {
        key.text()?.to_lowercase().into()
    } else {
        key
    })
}

/// A stable merge sort. The library's may panic when a comparison fails.
pub(super) fn sorted(mut items: Vec<Keyed>, is_reversed: bool) -> Outcome<Vec<Keyed>> {
    if items.len() < 2 {
        return Ok(items);
    }
    let overtakes = if is_reversed { Ordering::Greater } else { Ordering::Less };
    let mut later = sorted(items.split_off(items.len() / 2), is_reversed)?.into_iter().peekable();
    let mut merged = Vec::new();
    for item in sorted(items, is_reversed)? {
        while later.peek().map(|next| next.0.order(&item.0)).transpose()? == Some(overtakes) {
            merged.extend(later.next());
        }
        merged.push(item);
    }
    merged.extend(later);
    Ok(merged)
}
