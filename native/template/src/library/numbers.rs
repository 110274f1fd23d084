//! The filters that give numbers.

use super::Arguments;
use crate::fault::{Outcome, fail};
use crate::value::{Arithmetic, Meaning, Number, Value, is_blank, too_large};

pub(super) fn int(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    let default = arguments.take("default").unwrap_or(Value::Whole(0));
    let base = match arguments.take("base").map_or(Ok(10), |it| it.whole())? {
        base @ 2..=36 => u32::try_from(base).map_err(|_| too_large())?,
        _ => return fail("the base must be from 2 to 36"),
    };
    if let Some(digits) = digits_in(value)? {
        let prefix = [(2, "0b"), (8, "0o"), (16, "0x")].into_iter().find(|it| it.0 == base);
        let (sign, rest) = digits.split_at(digits.starts_with(['-', '+']).into());
        let rest = prefix.and_then(|(_, it)| rest.strip_prefix(it)).unwrap_or(rest);
        if !rest.is_empty() && rest.chars().all(|it| it.is_digit(base)) {
            let whole = i128::from_str_radix(&[sign, rest].concat(), base);
            return whole.map(Value::Whole).map_err(|_| too_large());
        }
    }
    number_in(value)?.map_or(Ok(default), |number| number.to_whole().map(Value::Whole))
}

pub(super) fn float(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    let default = arguments.take("default").unwrap_or(Value::Real(0.0));
    number_in(value)?.map_or(Ok(default), |number| Value::real(number.to_real()?))
}

pub(super) fn abs(value: &Value, _: &mut Arguments<'_>) -> Outcome<Value> {
    match value.number()? {
        Number::Whole(whole) => whole.checked_abs().map(Value::Whole).ok_or_else(too_large),
        Number::Real(real) => Ok(Value::Real(real.abs())),
    }
}

pub(super) fn pow(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    let base = Value::Real(value.number()?.to_real()?);
    Arithmetic::Power.apply(&base, &arguments.required("y")?, arguments.budget)
}

pub(super) fn round(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    let Ok(places @ ..=15) =
        u8::try_from(arguments.take("precision").map_or(Ok(0), |it| it.whole())?)
    else {
        return fail("the precision must be from 0 to 15");
    };
    let scale = 10_f64.powi(places.into());
    // Adding zero drops the sign of a zero, as Python's whole numbers do.
    let by =
        |direction: fn(f64) -> f64, real: f64| Value::real(direction(real * scale) / scale + 0.0);
    match (&*arguments.text_or("method", "common")?, value.number()?) {
        ("common", Number::Whole(whole)) => Ok(Value::Whole(whole)),
        ("common", Number::Real(real)) => {
            Value::real(format!("{real:.*}", places.into()).parse().map_err(|_| too_large())?)
        }
        ("ceil" | "floor", whole @ Number::Whole(_)) => Value::real(whole.to_real()?),
        ("ceil", Number::Real(real)) => by(f64::ceil, real),
        ("floor", Number::Real(real)) => by(f64::floor, real),
        _ => fail("the method must be 'common', 'ceil' or 'floor'"),
    }
}

fn number_in(value: &Value) -> Outcome<Option<Number>> {
    Ok(match (value.as_bool(), digits_in(value)?) {
        (Some(flag), _) => Some(Number::Whole(flag.into())),
        (_, Some(digits)) => digits.parse().ok().map(Number::Real),
        _ => value.as_number(),
    })
}

/// A text in lower case, without the blanks and underscores that Python allows in a number.
fn digits_in(value: &Value) -> Outcome<Option<String>> {
    if matches!(value, Value::Omitted) || matches!(value.meaning(), Some(Meaning::Unclear)) {
        return Err(value.is_not("a plain number"));
    }
    let Some(text) = value.as_text().filter(|_| value.is_text()) else { return Ok(None) };
    let text = text.trim_matches(is_blank).to_lowercase();
    if text.contains(|it: char| it.is_numeric() && !it.is_ascii()) {
        return fail("a number is written in digits of another script");
    }
    let is_edged = |part: &str| {
        part.starts_with(|it: char| it.is_ascii_digit())
            && part.ends_with(|it: char| it.is_ascii_digit())
    };
    let is_grouped = text.trim_start_matches(['-', '+']).split('_').all(is_edged);
    Ok(Some(if is_grouped { text.replace('_', "") } else { text }))
}
