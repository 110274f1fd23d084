//! The filters that count, cut and join lists.

use std::borrow::Cow;

use super::Arguments;
use super::arguments::as_size;
use super::selection::Attribute;
use crate::budget::{check_items, check_text};
use crate::fault::{Outcome, fail};
use crate::value::{Arithmetic, Shape, Value};

/// A misspelt name would count as an item.
pub(super) fn length(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    if let Value::List(list) = value {
        arguments.budget.spend(list.items().len() / 64)?;
        list.items().iter().try_for_each(|item| item.defined().map(drop))?;
    }
    value.len().map(Value::from)
}

/// The item at 0 or -1.
pub(super) fn end(value: &Value, arguments: &mut Arguments<'_>, at: i128) -> Outcome<Value> {
    let list = if let Value::List(_) = value {
        value
    } else {
        &Shape::List.of(arguments.items_of(value)?)
    };
    Ok(list
        .item(&Value::Whole(at))?
        .unwrap_or_else(|| arguments.undefined("an empty list has no first or last item")))
}

pub(super) fn reverse(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    match value.as_text() {
        Some(text) => Ok(value.with_text(text.chars().rev().collect::<String>())),
        None => Ok(arguments.items_of(value)?.into_iter().rev().collect()),
    }
}

pub(super) fn join(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    let separator = arguments.take("d").unwrap_or_else(|| "".into());
    arguments.budget.read_whole(&separator)?;
    let items = Attribute::optional(arguments)?.of_all(value, arguments)?;
    let texts = items.iter().map(|it| arguments.budget.read_whole(it).and_then(|()| it.to_text()));
    joined(texts, &separator.to_text()?)
}

pub(super) fn joined<'t>(
    texts: impl Iterator<Item = Outcome<Cow<'t, str>>>,
    separator: &str,
) -> Outcome<Value> {
    let mut joined = String::new();
    for (index, text) in texts.enumerate() {
        joined.extend([if index == 0 { "" } else { separator }, &text?]);
        check_text(joined.len())?;
    }
    Ok(joined.into())
}

pub(super) fn sum(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    let items = Attribute::optional(arguments)?.of_all(value, arguments)?;
    let start = arguments.take("start").unwrap_or(Value::Whole(0));
    if start.is_text() {
        return Err(start.is_not("a number or a list"));
    }
    items.iter().try_fold(start, |sum, item| Arithmetic::Add.apply(&sum, item, arguments.budget))
}

pub(super) fn batch(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    let (size, filling) = (positive(arguments, "linecount")?, arguments.optional("fill_with"));
    let items = arguments.items_of(value)?;
    let row = |items: &[Value]| {
        let lacking = filling.iter().cycle().take(size - items.len());
        items.iter().chain(lacking).cloned().collect::<Value>()
    };
    Ok(items.chunks(size).map(row).collect())
}

/// `slice`: the first columns get the items that are left over.
pub(super) fn columns(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    let (count, filling) = (positive(arguments, "slices")?, arguments.optional("fill_with"));
    let mut items = arguments.items_of(value)?.into_iter();
    let (each, longer) = (items.len() / count, items.len() % count);
    let column = |index| {
        let is_longer = index < longer;
        items
            .by_ref()
            .take(each + usize::from(is_longer))
            .chain(filling.clone().filter(|_| !is_longer))
            .collect::<Value>()
    };
    Ok((0..count).map(column).collect())
}

fn positive(arguments: &mut Arguments<'_>, name: &str) -> Outcome<usize> {
    match as_size(&arguments.required(name)?)? {
        0 => fail(format!("'{name}' must be at least 1")),
        size => arguments.budget.spend_on_items(size).map(|()| size),
    }
}

pub(super) fn flatten_filter(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    let levels = arguments.optional("levels").as_ref().map_or(Ok(usize::MAX), as_size)?;
    Ok(Shape::List.of(flatten(value.items()?, levels, arguments.flag_or("skip_nulls", true)?)))
}

pub(super) fn flatten(items: Vec<Value>, levels: usize, skips_nulls: bool) -> Vec<Value> {
    let is_null = |it: &Value| it.is_none() || matches!(it.as_text(), Some("None" | "null"));
    let opened = |item| match item {
        Value::List(list) if levels > 0 => flatten(list.items().clone(), levels - 1, skips_nulls),
        other => vec![other],
    };
    items.into_iter().filter(|it| !(skips_nulls && is_null(it))).flat_map(opened).collect()
}

pub(super) fn zip(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    let lists = all_lists(value, arguments)?;
    let row = |at: usize| Shape::Tuple.of(lists.iter().map(|list| list[at].clone()).collect());
    Ok((0..lists.iter().map(Vec::len).min().unwrap_or_default()).map(row).collect())
}

pub(super) fn product(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    let mut rows = vec![Vec::new()];
    for (width, list) in all_lists(value, arguments)?.iter().enumerate() {
        let count = rows.len().saturating_mul(list.len());
        check_items(count).and_then(|()| arguments.budget.spend(count * (width + 1)))?;
        let longer = |row: &Vec<Value>| {
            list.iter().map(|it| row.iter().chain([it]).cloned().collect()).collect::<Vec<_>>()
        };
        rows = rows.iter().flat_map(longer).collect();
    }
    Ok(rows.into_iter().map(|row| Shape::Tuple.of(row)).collect())
}

pub(super) fn chain(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    if let Some(other) = arguments.values().chain([value]).find(|it| !matches!(it, Value::List(_)))
    {
        return Err(other.is_not("a list"));
    }
    Ok(Shape::List.of(all_lists(value, arguments)?.concat()))
}

fn all_lists(first: &Value, arguments: &mut Arguments<'_>) -> Outcome<Vec<Vec<Value>>> {
    std::iter::once(first).chain(&arguments.rest()).map(|it| arguments.items_of(it)).collect()
}
