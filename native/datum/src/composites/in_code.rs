//! An argument whose token stands in code, without quotes.

use pipeline_expression::is_operator;
use pipeline_model::{Text, Value};

/// `text`, which is that of `argument`, as it must stand between `before` and `after`.
/// `None` for a number whose spelling would be lost there.
pub(super) fn written(argument: &Value, text: &Text, before: &str, after: &str) -> Option<Text> {
    if stands_alone(before, after) && is_numeral_text(argument) {
        return Some(format!("'{text}'").into());
    }
    (!is_kept_as_value(before) || !loses_zeros(argument)).then(|| as_one_operand(text.clone()))
}

/// Whether it is a text such as `10.0.0.1`, `2024-01-02` or `'007'`, of which code would make another number.
fn is_numeral_text(argument: &Value) -> bool {
    argument.as_str().is_some_and(|text| {
        text.starts_with(|first: char| first.is_ascii_digit())
            && text.chars().all(|it| it.is_ascii_digit() || ".-/".contains(it))
            && !text.contains("..")
            && !text.parse::<f64>().is_ok_and(|number| number.to_string() == text)
    })
}

fn loses_zeros(argument: &Value) -> bool {
    let Value::Number(number) = argument else { return false };
    let written = number.spelling();
    *written != number.to_string() || (written.contains('.') && written.ends_with('0'))
}

/// Whether what follows is assigned, an index or an item. A command's argument keeps its spelling, and an operand needs none.
fn is_kept_as_value(before: &str) -> bool {
    before.trim_end().ends_with(['=', '[', ',', '{'])
}

fn stands_alone(before: &str, after: &str) -> bool {
    let parts = |it: char| it.is_whitespace() || "(){}[],;=".contains(it);
    before.ends_with(parts) && after.chars().next().is_none_or(parts)
}

/// `code` in parentheses, if it is an operation such as `$Stage -eq 'prod'`.
fn as_one_operand(code: Text) -> Text {
    let operates = |word: &str| {
        ["+", "-", "*", "/", "%", "??"].contains(&word)
            || word.strip_prefix('-').is_some_and(is_operator)
    };
    let is_operation = code.starts_with(['$', '(']) && code.split_whitespace().any(operates);
    if is_operation { format!("({code})").into() } else { code }
}
