//! The comparison operators. The left operand's type decides what the right one becomes.

use std::cmp::Ordering;

use pipeline_model::Value;

use super::conversion::leave_if_misread;
use super::{Evaluation, Flow, certain};
use crate::operands::Use;
use crate::scalars::{collates_plainly, equal_in_case, order};
use crate::syntax::Comparison;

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
            Comparison::Equal => {
                match (left, right) {
                    (Value::Bool(_), other) => leave_if_misread(Use::Truth, other)?,
                    (other, Value::Bool(_)) => leave_if_misread(Use::Flag, other)?,
                    _ => {}
                }
                certain(equal_in_case(left, right, case_sensitive))
            }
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

/// `-like`, for the wildcard `*`. Without a wildcard, PowerShell 7.6 compares by collation.
fn like(text: &Value, pattern: &Value, case_sensitive: bool) -> Option<bool> {
    let (text, pattern) = (text.as_str()?, pattern.as_str()?);
    if !collates_plainly(text)
        || !collates_plainly(pattern)
        || pattern.contains(['?', '[', ']', '`'])
    {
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
