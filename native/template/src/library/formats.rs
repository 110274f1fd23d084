//! Python's two ways to format: `'%5d' % n` and `'{:>5}'.format(n)`.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::Arguments;
use super::texts::{pad, plain};
use crate::budget::check_text;
use crate::fault::{Fault, Outcome, fail};
use crate::value::{Map, Number, Shape, Value, too_large, with_signed_exponent};

static PERCENT_FIELD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"%(?:\((?<key>[^()]*)\))?(?<flags>[-+ 0]*)(?<width>[0-9]*)(?:\.(?<precision>[0-9]*))?(?<kind>(?s:.)?)")
        .expect("it is valid")
});

static BRACE_FIELD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"(?x) \{\{ | \}\}
        | \{ (?<key>\w*) (?: : (?:(?<fill>[^{}])?(?<align>[<>^]))? (?<sign>[+\ ]?) (?<zero>0?) (?<width>[0-9]*)
             (?<comma>,?) (?:\.(?<precision>[0-9]+))? (?<kind>[a-zA-Z]?) )? \}
        | [{}]",
    )
    .expect("it is valid")
});

pub(super) fn format_filter(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    let values = match (arguments.rest(), arguments.rest_by_name()) {
        (by_position, by_name) if by_name.is_empty() => Shape::Tuple.of(by_position),
        (by_position, by_name) if by_position.is_empty() => Map::of(by_name)?.into(),
        _ => return fail("either all arguments have names, or none"),
    };
    percent_format(&value.with_text(value.to_text()?), &values)
}

pub(crate) fn percent_format(pattern: &Value, values: &Value) -> Outcome<Value> {
    let mut unused = match values {
        Value::List(list) if list.shape.is_tuple() => list.items().clone(),
        only => vec![only.clone()],
    }
    .into_iter();
    let text = fill(&PERCENT_FIELD, plain(pattern)?, |field| {
        let value = match field.0.name("key") {
            _ if &field.0[0] == "%%" => return Ok("%".to_owned()),
            Some(key) => values.map()?.get(&key.as_str().into())?,
            None => unused.next(),
        };
        field.percent(&value.ok_or_else(lacking)?)
    })?;
    if unused.len() > 0 && !matches!(values, Value::Map(_)) {
        return fail("the format has fewer fields than values");
    }
    Ok(text.into())
}

pub(super) fn format_method(pattern: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    let (by_position, by_name) = (arguments.rest(), Map::of(arguments.rest_by_name())?);
    let mut unused = by_position.iter();
    let text = fill(&BRACE_FIELD, plain(pattern)?, |field| {
        let value = match (&field.0[0], field.0.name("key").map(|it| it.as_str())) {
            (doubled @ ("{{" | "}}"), _) => return Ok(doubled[1..].to_owned()),
            (_, None) => return Err(unsupported()),
            (_, Some("")) => unused.next().cloned(),
            (_, Some(key)) => match key.parse::<usize>() {
                Ok(index) => by_position.get(index).cloned(),
                Err(_) => by_name.get(&key.into())?,
            },
        };
        field.braces(&value.ok_or_else(lacking)?)
    });
    text.map(Value::from)
}

fn fill(
    fields: &Regex,
    pattern: &str,
    mut text_of: impl FnMut(Field<'_>) -> Outcome<String>,
) -> Outcome<String> {
    let (mut text, mut done) = (String::new(), 0);
    for field in fields.captures_iter(pattern) {
        let place = field.get_match().range();
        text.extend([&pattern[done..place.start], &text_of(Field(field))?]);
        check_text(text.len())?;
        done = place.end;
    }
    Ok(text + &pattern[done..])
}

struct Field<'a>(Captures<'a>);

impl Field<'_> {
    fn part(&self, name: &str) -> &str {
        self.0.name(name).map_or("", |it| it.as_str())
    }

    fn size(&self, name: &str) -> Outcome<Option<usize>> {
        let size = |digits: &str| {
            if digits.is_empty() { Ok(0) } else { digits.parse::<u16>().map(usize::from) }
        };
        self.0.name(name).map(|it| size(it.as_str()).map_err(|_| too_large())).transpose()
    }

    fn percent(&self, value: &Value) -> Outcome<String> {
        let (flags, precision) = (self.part("flags"), self.size("precision")?);
        let plus = ["+", " "].into_iter().find(|it| flags.contains(it)).unwrap_or_default();
        let (sign, body) = match self.part("kind") {
            "s" => (None, cut(&value.to_text()?, precision)),
            "r" => (None, cut(&value.to_source()?, precision)),
            kind => {
                let (number, is_whole) = (value.number()?, matches!(kind, "d" | "i" | "u"));
                let number = if is_whole { Number::Whole(number.to_whole()?) } else { number };
                let digits = digits(number, if is_whole { "d" } else { kind }, precision)?;
                (
                    Some(sign(number, plus)),
                    pad(&digits, precision.unwrap_or_default(), '0', |all| all)?,
                )
            }
        };
        match sign {
            _ if flags.contains('-') => {
                self.aligned(&[sign.unwrap_or_default(), &body].concat(), ' ', "<")
            }
            Some(sign) if flags.contains('0') => self.zero_filled(sign, &body),
            _ => self.aligned(&[sign.unwrap_or_default(), &body].concat(), ' ', ">"),
        }
    }

    fn braces(&self, value: &Value) -> Outcome<String> {
        let [align, plus, zero, comma, kind] =
            ["align", "sign", "zero", "comma", "kind"].map(|it| self.part(it));
        let (filling, precision) =
            (self.part("fill").parse().unwrap_or(' '), self.size("precision")?);
        let side = |default| if align.is_empty() { default } else { align };
        if self.0[0].split_once(':').is_none_or(|(_, options)| options == "}") {
            return Ok(value.to_text()?.into_owned());
        }
        if value.is_text() && [plus, zero, comma].concat().is_empty() && matches!(kind, "" | "s") {
            return self.aligned(&cut(value.text()?, precision), filling, side("<"));
        }
        let number = value.number()?;
        let mut body = match (kind, precision) {
            ("", None) if value.as_bool().is_none() => {
                value.to_text()?.trim_start_matches('-').to_owned()
            }
            ("f" | "e", _) | (_, None) => digits(number, kind, precision)?,
            _ => return Err(unsupported()),
        };
        if !comma.is_empty() && zero.is_empty() && matches!(kind, "" | "d" | "f") {
            let whole = body.find(|it: char| !it.is_ascii_digit()).unwrap_or(body.len());
            (1..whole).rev().skip(2).step_by(3).for_each(|at| body.insert(at, ','));
        } else if !comma.is_empty() {
            return Err(unsupported());
        }
        match (zero, align) {
            ("", _) => self.aligned(&[sign(number, plus), &body].concat(), filling, side(">")),
            (_, "") => self.zero_filled(sign(number, plus), &body),
            _ => Err(unsupported()),
        }
    }

    fn aligned(&self, text: &str, filling: char, side: &str) -> Outcome<String> {
        pad(text, self.size("width")?.unwrap_or_default(), filling, |lacking| match side {
            "<" => 0,
            "^" => lacking / 2,
            _ => lacking,
        })
    }

    fn zero_filled(&self, sign: &str, digits: &str) -> Outcome<String> {
        let width = self.size("width")?.unwrap_or_default().saturating_sub(sign.len());
        Ok(sign.to_owned() + &pad(digits, width, '0', |all| all)?)
    }
}

fn cut(text: &str, length: Option<usize>) -> String {
    text.chars().take(length.unwrap_or(usize::MAX)).collect()
}

fn sign(number: Number, plus: &str) -> &str {
    match number {
        Number::Whole(..0) => "-",
        Number::Real(real) if real.is_sign_negative() => "-",
        _ => plus,
    }
}

/// Without the sign.
fn digits(number: Number, kind: &str, precision: Option<usize>) -> Outcome<String> {
    let (places, whole) =
        (precision.unwrap_or(6), || Value::from(number).whole().map(i128::unsigned_abs));
    Ok(match kind {
        "d" => whole()?.to_string(),
        "b" => format!("{:b}", whole()?),
        "o" => format!("{:o}", whole()?),
        "x" => format!("{:x}", whole()?),
        "X" => format!("{:X}", whole()?),
        "f" if places < 100 => format!("{:.places$}", number.to_real()?.abs()),
        "e" if places < 100 => {
            with_signed_exponent(&format!("{:.places$e}", number.to_real()?.abs()))
        }
        _ => return Err(unsupported()),
    })
}

fn lacking() -> Fault {
    Fault::new("a field of the format has no value")
}

fn unsupported() -> Fault {
    Fault::new("the format has a field that is not supported")
}
