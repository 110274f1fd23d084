//! The node's values, as a template sees them.

use std::sync::LazyLock;

use pipeline_model::{self as model, DottedVersion, Text, boolean_word, is_unquoted_word};
use regex::Regex;

use super::{Map, Number, Value, real_text};
use crate::fault::Outcome;

/// The fractions of YAML 1.1, which Ansible reads. To it, `1e3` is text.
static FRACTION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^([-+]?[0-9]+\.[0-9]*|\.[0-9]+)([eE][-+][0-9]+)?$").expect("it is valid")
});

/// A value that is its spelling where text is needed, and its meaning elsewhere.
pub(crate) struct Spelt {
    pub text: Text,
    pub meaning: Meaning,
}

pub(crate) enum Meaning {
    /// `no`, without quotes.
    Bool(bool),
    /// `0.50`
    Number(Number),
    /// `0644`, which is 420 to Ansible and 644 to a property.
    Unclear,
    Version(DottedVersion),
}

impl Value {
    /// `data` holds no handle.
    pub(crate) fn of(data: &model::Value) -> Outcome<Self> {
        Ok(match data {
            model::Value::Null | model::Value::Object(_) => Self::None,
            model::Value::Bool(flag) => Self::Bool(*flag),
            model::Value::Number(model::Number::Double(real)) => Self::real(*real)?,
            model::Value::Number(number) => Self::of_number(&number.spelling()),
            model::Value::String(text) => Self::of_text(text),
            model::Value::Secret(secret) => secret.expose().into(),
            model::Value::List(items) => items.iter().map(Self::of).collect::<Outcome<_>>()?,
            model::Value::Map(written) => {
                let map = Map::default();
                for entry in written.entries() {
                    map.insert_written(Self::of_key(&entry.key), Self::of(&entry.value)?)?;
                }
                map.into()
            }
        })
    }

    /// Text that compares as a version, if it is one.
    pub(crate) fn version(text: &str) -> Self {
        DottedVersion::parse(text)
            .map_or_else(|| text.into(), |it| spelt(text, Meaning::Version(it)))
    }

    fn of_text(text: &Text) -> Self {
        let flag = boolean_word(text).filter(|_| is_unquoted_word(text));
        flag.map_or_else(|| (**text).into(), |flag| spelt(text, Meaning::Bool(flag)))
    }

    fn of_number(text: &str) -> Self {
        let digits = text.trim_start_matches(['+', '-']);
        if let Ok(whole) = text.parse::<i128>() {
            return match (whole.to_string() == text, digits.starts_with('0')) {
                (true, _) => Self::Whole(whole),
                (_, true) if digits.contains(['8', '9']) => text.into(),
                (_, true) if whole.abs() > 7 => spelt(text, Meaning::Unclear),
                _ => spelt(text, Meaning::Number(Number::Whole(whole))),
            };
        }
        match text.parse::<f64>() {
            Ok(real) if real_text(real) == text && text.contains('.') => Self::Real(real),
            Ok(real) if FRACTION.is_match(text) || digits.bytes().all(|it| it.is_ascii_digit()) => {
                spelt(text, Meaning::Number(Number::Real(real)))
            }
            _ => text.into(),
        }
    }

    fn of_key(key: &str) -> Self {
        match key.parse::<i128>() {
            Ok(whole) if whole.to_string() == key => {
                spelt(key, Meaning::Number(Number::Whole(whole)))
            }
            _ => key.into(),
        }
    }
}

fn spelt(text: &str, meaning: Meaning) -> Value {
    Value::Spelt(Spelt { text: text.into(), meaning }.into())
}
