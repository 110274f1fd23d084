//! The table of tests, which follow `is`.

use pipeline_model::boolean_word;

use super::Looks::{Nowhere, Top, Within};
use super::{Arguments, Row, patterns, text_methods, versions};
use crate::fault::{Outcome, fail};
use crate::value::{Arithmetic, Comparison, Number, Value};

pub(super) const ALL: &[Row<bool>] = &[
    ("defined", Nowhere, |it, _| Ok(!matches!(it, Value::Undefined(_) | Value::Omitted))),
    ("undefined", Nowhere, |it, _| Ok(matches!(it, Value::Undefined(_) | Value::Omitted))),
    ("none", Top, |it, _| Ok(it.is_none())),
    ("boolean", Top, |it, _| Ok(it.as_bool().is_some())),
    ("true", Top, |it, _| Ok(it.as_bool() == Some(true))),
    ("false", Top, |it, _| Ok(it.as_bool() == Some(false))),
    ("truthy", Top, is_truthy),
    ("falsy", Top, |it, with| Ok(!is_truthy(it, with)?)),
    ("number", Top, |it, _| Ok(it.as_meant().as_number().is_some())),
    ("integer int", Top, |it, _| {
        Ok(it.as_bool().is_none() && matches!(it.as_number(), Some(Number::Whole(_))))
    }),
    ("float", Top, |it, _| Ok(matches!(it.as_number(), Some(Number::Real(_))))),
    ("string", Top, |it, _| Ok(it.as_meant().is_text())),
    ("escaped safe", Top, |it, _| Ok(matches!(it, Value::Markup(_)))),
    ("mapping", Top, |it, _| Ok(matches!(it, Value::Map(_)))),
    ("iterable sequence", Top, |it, _| {
        Ok(it.as_meant().is_text() || matches!(it, Value::List(_) | Value::Map(_) | Value::Omitted))
    }),
    ("sameas", Top, is_same),
    ("odd", Top, |it, with| leaves(it, &Value::Whole(2), 1, with)),
    ("even", Top, |it, with| leaves(it, &Value::Whole(2), 0, with)),
    ("divisibleby", Top, |it, with| leaves(it, &with.required("num")?, 0, with)),
    ("eq == equalto", Top, |it, with| compare(Comparison::Equal, it, with)),
    ("ne !=", Top, |it, with| compare(Comparison::NotEqual, it, with)),
    ("lt < lessthan", Top, |it, with| compare(Comparison::Less, it, with)),
    ("le <=", Top, |it, with| compare(Comparison::LessOrEqual, it, with)),
    ("gt > greaterthan", Top, |it, with| compare(Comparison::Greater, it, with)),
    ("ge >=", Top, |it, with| compare(Comparison::GreaterOrEqual, it, with)),
    ("in", Top, |it, with| compare(Comparison::In, it, with)),
    ("contains", Top, |it, with| Comparison::In.holds(&with.required("value")?, it, with.budget)),
    ("subset issubset", Top, |it, with| is_subset(it, &with.required("b")?, with)),
    ("superset issuperset", Top, |it, with| is_subset(&with.required("b")?, it, with)),
    ("any", Top, |it, with| Ok(truths(it, with)?.contains(&true))),
    ("all", Top, |it, with| Ok(!truths(it, with)?.contains(&false))),
    ("lower", Within, |it, _| Ok(text_methods::is_lower(&it.to_text()?))),
    ("upper", Within, |it, _| Ok(text_methods::is_upper(&it.to_text()?))),
    ("startingwith", Top, |it, with| Ok(it.text()?.starts_with(&with.text("other")?))),
    ("endingwith", Top, |it, with| Ok(it.text()?.ends_with(&with.text("other")?))),
    ("match", Within, |it, with| patterns::is_match(it, with, true)),
    ("search regex", Within, |it, with| patterns::is_match(it, with, false)),
    ("version version_compare", Within, versions::compare),
    ("filter", Top, |it, _| is_known(super::filter(it.text()?).is_ok())),
    ("test", Top, |it, _| is_known(super::test(it.text()?).is_ok())),
];

fn is_truthy(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<bool> {
    if !arguments.flag("convert_bool")? {
        return value.is_true();
    }
    let word = value.as_text().map(|it| it.trim().to_lowercase());
    match word.as_deref() {
        Some("n" | "f" | "0") => Ok(false),
        word => word.and_then(boolean_word).map_or_else(|| value.is_true(), Ok),
    }
}

/// Whether two equal texts or numbers are one object is an accident in Python.
fn is_same(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<bool> {
    match arguments.required("other")? {
        Value::None => Ok(value.is_none()),
        Value::Bool(flag) => Ok(value.as_bool() == Some(flag)),
        other => Err(other.is_not("true, false or none")),
    }
}

fn leaves(
    value: &Value,
    divisor: &Value,
    remainder: i128,
    arguments: &Arguments<'_>,
) -> Outcome<bool> {
    Arithmetic::Remainder
        .apply(&value.number()?.into(), divisor, arguments.budget)?
        .equals(&Value::Whole(remainder))
}

fn compare(comparison: Comparison, value: &Value, arguments: &mut Arguments<'_>) -> Outcome<bool> {
    comparison.holds(value, &arguments.required("other")?, arguments.budget)
}

fn is_subset(part: &Value, whole: &Value, arguments: &Arguments<'_>) -> Outcome<bool> {
    let keys = |list| -> Outcome<std::collections::HashSet<_>> {
        arguments.items_of(list)?.iter().map(Value::key).collect()
    };
    Ok(keys(part)?.is_subset(&keys(whole)?))
}

fn truths(list: &Value, arguments: &Arguments<'_>) -> Outcome<Vec<bool>> {
    arguments.items_of(list)?.iter().map(Value::is_true).collect()
}

/// Ansible has more of them, so only one answer is sure.
fn is_known(is_ours: bool) -> Outcome<bool> {
    if is_ours { Ok(true) } else { fail("the name is unknown here") }
}
