//! The test `version`.

use super::Arguments;
use crate::fault::{Outcome, fail};
use crate::value::{Comparison, Value};

/// To this test, unlike to `==` on `Facts.Version`, `12` is below `12.0`.
pub(super) fn compare(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<bool> {
    let other = arguments.required("version")?;
    let comparison = match &*arguments.text_or("operator", "eq")? {
        "==" | "=" | "eq" => Comparison::Equal,
        "!=" | "<>" | "ne" => Comparison::NotEqual,
        "<" | "lt" => Comparison::Less,
        "<=" | "le" => Comparison::LessOrEqual,
        ">" | "gt" => Comparison::Greater,
        ">=" | "ge" => Comparison::GreaterOrEqual,
        _ => return fail("the operator is unknown"),
    };
    if arguments.flag("strict")? || arguments.text_or("version_type", "loose")? != "loose" {
        return fail("only the version type 'loose' is supported");
    }
    if !value.is_true()? || !other.is_true()? {
        return fail("a version is empty");
    }
    let (left, right) = (parts(&value.to_text()?), parts(&other.to_text()?));
    let order = Value::from_iter(left).order(&Value::from_iter(right));
    order
        .map(|it| comparison.accepts(it))
        .or_else(|_| fail("one version has letters where the other has a number"))
}

/// Its runs of digits, of small letters, and of anything else but dots.
fn parts(version: &str) -> Vec<Value> {
    let class = |it: &char| (it.is_ascii_digit(), it.is_ascii_lowercase(), *it == '.');
    let characters: Vec<_> = version.chars().collect();
    let runs =
        characters.chunk_by(|left, right| class(left) == class(right)).filter(|run| run[0] != '.');
    runs.map(String::from_iter)
        .map(|run| run.parse().map_or_else(|_| run.into(), Value::Whole))
        .collect()
}
