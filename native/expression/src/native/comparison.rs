//! The comparison operators. The left operand's type decides what the right one becomes.

use std::cmp::Ordering;

use pipeline_model::{Number, Value};
use rust_decimal::Decimal;

use super::conversion::{scalar_text, scalar_truth};
use super::{Evaluation, Flow, certain};
use crate::syntax::Comparison;

/// `left -eq right`, where that is certain and a boolean.
pub(crate) fn equal(left: &Value, right: &Value) -> Option<bool> {
    equal_in_case(left, right, false)
}

/// PowerShell compares strings by the invariant culture's collation, in which some characters
/// vanish and others combine. For these it comes to comparing character by character.
pub(super) fn collates_plainly(text: &str) -> bool {
    text.bytes().all(|byte| matches!(byte, b' '..=b'~'))
}

impl Evaluation<'_> {
    pub(super) fn compare(
        &self,
        left: &Value,
        test: Comparison,
        right: &Value,
        case_sensitive: bool,
    ) -> Flow<bool> {
        match test {
            // Whether a map or object is null is asked often, and a list would be filtered instead.
            Comparison::Equal if right.is_null() => {
                certain(self.items(left)?.is_none().then_some(left.is_null()))
            }
            Comparison::Equal => certain(equal_in_case(left, right, case_sensitive)),
            Comparison::Less => certain(order(left, right).map(Ordering::is_lt)),
            Comparison::Greater => certain(order(left, right).map(Ordering::is_gt)),
            Comparison::Like => certain(like(left, right, case_sensitive)),
            Comparison::Contains => self.has_item(left, right, case_sensitive),
            Comparison::In => self.has_item(right, left, case_sensitive),
        }
    }

    fn has_item(&self, list: &Value, wanted: &Value, case_sensitive: bool) -> Flow<bool> {
        for item in certain(self.items(list)?)? {
            if certain(equal_in_case(&item, wanted, case_sensitive))? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn equal_in_case(left: &Value, right: &Value, case_sensitive: bool) -> Option<bool> {
    match (left, right) {
        (Value::Null, _) => Some(right.is_null()),
        (Value::Bool(_) | Value::Number(_) | Value::String(_), Value::Null) => Some(false),
        (Value::Bool(left), _) => Some(*left == scalar_truth(right)?),
        (Value::String(left), _) => {
            let right = scalar_text(right)?;
            if *left == right {
                return Some(true);
            }
            (collates_plainly(left) && collates_plainly(&right))
                .then(|| !case_sensitive && left.eq_ignore_ascii_case(&right))
        }
        (Value::Number(number), Value::Bool(false)) => Some(number.to_f64() == 0.0),
        _ => order(left, right).map(Ordering::is_eq),
    }
}

/// Orders a number against a number, or against a small integer's digits.
fn order(left: &Value, right: &Value) -> Option<Ordering> {
    let Value::Number(left) = left else { return None };
    let right = match right {
        Value::Number(right) => right.clone(),
        Value::String(digits) => Number::Int(digits.parse().ok()?),
        _ => return None,
    };
    match (left, &right) {
        (Number::Double(_), Number::Double(_) | Number::Int(_))
        | (Number::Int(_), Number::Double(_)) => left.to_f64().partial_cmp(&right.to_f64()),
        _ => Some(exact(left)?.cmp(&exact(&right)?)),
    }
}

fn exact(number: &Number) -> Option<Decimal> {
    match number {
        Number::Decimal(decimal) => Some(*decimal),
        whole => whole.as_i64().map(Decimal::from),
    }
}

/// `-like`, for ASCII and the wildcard `*`.
fn like(text: &Value, pattern: &Value, case_sensitive: bool) -> Option<bool> {
    let (text, pattern) = (text.as_str()?, pattern.as_str()?);
    if !text.is_ascii() || !pattern.is_ascii() || pattern.contains(['?', '[', ']', '`']) {
        return None;
    }
    let fold =
        |text: &str| if case_sensitive { text.to_owned() } else { text.to_ascii_lowercase() };
    Some(matches_stars(&fold(text), &fold(pattern)))
}

fn matches_stars(text: &str, pattern: &str) -> bool {
    let mut parts = pattern.split('*');
    let (Some(first), Some(last)) = (parts.next(), parts.next_back()) else {
        return text == pattern;
    };
    let middle = text.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    middle
        .and_then(|middle| parts.try_fold(middle, |rest, part| Some(rest.split_once(part)?.1)))
        .is_some()
}
