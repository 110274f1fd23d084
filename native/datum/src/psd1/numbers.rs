//! PowerShell's number literals.

use pipeline_model::{Number, Value};

use crate::data;

const MULTIPLIERS: [(&str, u32); 5] = [("kb", 10), ("mb", 20), ("gb", 30), ("tb", 40), ("pb", 50)];

/// Longer suffixes come first, so that `ul` is not taken for `l`.
const TYPE_SUFFIXES: [&str; 9] = ["uy", "us", "ul", "y", "s", "l", "u", "n", "d"];

/// Reads a literal in lower case.
pub(super) fn parse(literal: &str) -> Option<Value> {
    let multiplied =
        MULTIPLIERS.iter().find_map(|(unit, bits)| Some((literal.strip_suffix(unit)?, *bits)));
    let (literal, bits) = multiplied.unwrap_or((literal, 0));
    let number = in_other_base(literal).or_else(|| decimal(literal))?;
    if bits == 0 {
        return Some(number.into());
    }
    let factor = 1_i64 << bits;
    let whole = number.as_i64().and_then(|whole| whole.checked_mul(factor));
    let product = whole.map_or_else(
        || Number::Double(number.to_f64() * Number::Long(factor).to_f64()),
        Number::Long,
    );
    Some(data::reread(&product))
}

fn decimal(literal: &str) -> Option<Number> {
    let digits =
        TYPE_SUFFIXES.iter().find_map(|suffix| literal.strip_suffix(suffix)).unwrap_or(literal);
    match data::yaml_scalar(digits) {
        Value::Number(number) => Some(number),
        _ => None,
    }
}

/// Hexadecimal and binary literals that fill a type's width are in two's complement.
fn in_other_base(literal: &str) -> Option<Number> {
    let unsigned = literal.strip_prefix(['+', '-']).unwrap_or(literal);
    let (digits, radix) = match unsigned.split_at_checked(2)? {
        ("0x", digits) => (digits, 16),
        ("0b", digits) => (digits, 2),
        _ => return None,
    };
    let (digits, suffix) =
        digits.split_at(digits.find(|c: char| !c.is_digit(radix)).unwrap_or(digits.len()));
    let magnitude = i128::from(u64::from_str_radix(digits, radix).ok()?);
    let written_bits = digits.len() * radix.ilog2() as usize;
    let width = match suffix {
        "" if radix == 2 && matches!(written_bits, 8 | 16) => written_bits,
        "" if written_bits <= 32 => 32,
        "" | "l" => 64,
        "y" => 8,
        "s" => 16,
        "u" | "uy" | "us" | "ul" | "n" => 65,
        _ => return None,
    };
    let value = if magnitude >> (width - 1) == 1 { magnitude - (1 << width) } else { magnitude };
    Number::parse_integer(&(if literal.starts_with('-') { -value } else { value }).to_string())
}
