//! One property that is not as desired, and how it reads.

use std::fmt;

use pipeline_model::redaction::{REDACTED, as_log_line};
use pipeline_model::{Map, Shape, Text, Value, map};
use serde::{Deserialize, Serialize};

use pipeline_model::transfer;

/// The most characters of one value that a line shows.
const EXCERPT: usize = 60;

/// How much of what two long values share is kept in front of the place where they part.
const LEAD_IN: usize = 16;

/// Both values are plain, redacted data.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    pub property: Text,
    #[serde(with = "transfer")]
    pub desired: Value,
    #[serde(with = "transfer")]
    pub actual: Value,
}

impl Difference {
    /// The line that the log shows under the resource's own.
    pub fn log_line(&self) -> String {
        format!("    {self}")
    }

    pub(crate) fn to_data(&self) -> Map {
        map! {
            "Property" => self.property.clone(),
            "Desired" => self.desired.clone(),
            "Actual" => self.actual.clone(),
        }
    }

    pub(crate) fn to_object(&self) -> Map {
        let mut fields = self.to_data();
        fields.insert("Display", self.to_string());
        fields.with_shape(Shape::Class("Difference"))
    }
}

/// One short line that is safe in a CI log.
impl fmt::Display for Difference {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (desired, actual) = (spell(&self.desired), spell(&self.actual));
        let shared = desired.chars().zip(actual.chars()).take_while(|(a, b)| a == b).count();
        let start = if shared + LEAD_IN > EXCERPT { shared - LEAD_IN } else { 0 };
        let (desired, actual) = (excerpt(&desired, start), excerpt(&actual, start));
        let line = format!("{}: desired {desired}, actual {actual}", self.property);
        formatter.write_str(&as_log_line(&line))
    }
}

/// A value for people: text in quotes, so that `'80'`, `80` and `'80 '` can be told apart.
pub(crate) fn spell(value: &Value) -> String {
    match value {
        Value::String(text) if &**text == REDACTED => REDACTED.to_owned(),
        Value::String(text) => format!("'{text}'"),
        Value::Bool(flag) => flag.to_string(),
        Value::Number(number) => number.to_string(),
        Value::List(items) => {
            format!("[{}]", items.iter().map(spell).collect::<Vec<_>>().join(", "))
        }
        Value::Map(map) => {
            let entries = map.entries().map(|it| format!("{}: {}", it.key, spell(&it.value)));
            format!("{{{}}}", entries.collect::<Vec<_>>().join(", "))
        }
        other => other.type_name().to_owned(),
    }
}

fn excerpt(text: &str, start: usize) -> String {
    let mut rest = text.chars().skip(start);
    let kept: String = rest.by_ref().take(EXCERPT).collect();
    let mark = |cut: bool| if cut { "..." } else { "" };
    format!("{}{kept}{}", mark(start > 0), mark(rest.next().is_some()))
}
