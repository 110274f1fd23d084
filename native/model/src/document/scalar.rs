//! The type of a YAML scalar, as configurations written for `powershell-yaml` expect it.

use rust_decimal::Decimal;

use crate::{Number, Value, unquoted};

/// Types a scalar that has neither quotes nor a tag.
pub(super) fn plain(text: &str) -> Value {
    if text.is_empty() || text == "~" || text.eq_ignore_ascii_case("null") {
        return Value::Null;
    }
    let written = || Some(number(text)?.written_as(text).into());
    boolean(text).or_else(written).unwrap_or_else(|| unquoted(text).into())
}

/// Types a scalar by its `!!tag`; `None` when the text is not of that type.
pub(super) fn tagged(tag: &str, text: &str, otherwise: impl FnOnce() -> Value) -> Option<Value> {
    match tag {
        "str" => Some(text.into()),
        "bool" => boolean(text),
        "int" => integer_in_any_base(text).map(Value::Number),
        "float" => number(text).map(Value::Number),
        _ => Some(otherwise()),
    }
}

fn boolean(text: &str) -> Option<Value> {
    [("true", true), ("false", false)]
        .into_iter()
        .find(|(word, _)| text.eq_ignore_ascii_case(word))
        .map(|(_, flag)| Value::Bool(flag))
}

fn integer_in_any_base(text: &str) -> Option<Number> {
    let (digits, radix) = match text.split_at_checked(2) {
        Some(("0x", digits)) => (digits, 16),
        Some(("0o", digits)) => (digits, 8),
        _ => return Number::parse_integer(text),
    };
    i64::from_str_radix(digits, radix).ok().map(Number::narrowest)
}

fn number(text: &str) -> Option<Number> {
    if !text.bytes().all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(&byte)) {
        return None;
    }
    if let Some(integer) = Number::parse_integer(text.strip_suffix('.').unwrap_or(text)) {
        return Some(integer);
    }
    let real = text.parse::<f64>().ok().filter(|real| real.is_finite())?;
    let exact = if text.contains(['e', 'E']) {
        // `1e3` is the integer 1000.
        Decimal::from_scientific(text).map(|decimal| decimal.normalize())
    } else {
        Decimal::from_str_exact(text)
    };
    Some(match exact {
        Ok(decimal) if decimal.scale() == 0 => Number::parse_integer(&decimal.to_string())?,
        Ok(decimal) => Number::Decimal(decimal),
        Err(_) => rounded(text, real)?,
    })
}

/// Types a number with too many digits by the text that a compiled file has for it, so that it
/// does not change its type on the way through one.
fn rounded(text: &str, real: f64) -> Option<Number> {
    let shortest = format!("{real:?}");
    if shortest == text { Some(Number::Double(real)) } else { number(&shortest) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_scalars_get_their_types() {
        for (written, type_name, text) in [
            ("TRUE", "Boolean", "True"),
            ("0755", "Int32", "755"),
            ("5.", "Int32", "5"),
            ("1e3", "Int32", "1000"),
            ("9007199254740993", "Int64", "9007199254740993"),
            ("1.10", "Decimal", "1.10"),
            ("1.0", "Decimal", "1.0"),
            (".5", "Decimal", "0.5"),
            ("1.5e-3", "Decimal", "0.0015"),
            ("1e40", "Double", "1E+40"),
            ("10e39", "Double", "1E+40"),
            (".222222222222222222222222222222222226", "Decimal", "0.2222222222222222"),
        ] {
            let value = plain(written);
            assert_eq!((value.type_name(), &*value.scalar_text().unwrap()), (type_name, text));
        }
    }

    #[test]
    fn a_number_remembers_how_it_was_written() {
        for written in ["0644", "+4912", "4e10", "1234e56", "5.", ".5", "-0", "1.10", "7"] {
            let Value::Number(number) = plain(written) else { panic!("{written}") };
            assert_eq!(&*number.spelling(), written);
        }
        assert_eq!(plain("0644"), Value::from(644));
    }

    #[test]
    fn lookalikes_stay_text() {
        for text in [
            "yes",
            "off",
            "0x1F",
            "1_000",
            "1:30",
            ".inf",
            "1.2.3",
            "2024-01-02",
            "e",
            "-",
            "1e999",
        ] {
            assert_eq!(plain(text), Value::from(text));
        }
    }
}
