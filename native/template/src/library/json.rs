//! JSON, spelt as Python spells it.

use std::fmt::Write;

use super::Arguments;
use super::arguments::as_size;
use super::ordering::sorted;
use super::texts::pad;
use crate::budget::check_text;
use crate::fault::{Fault, Outcome, fail};
use crate::value::{Map, Value, too_large};

struct Writer {
    text: String,
    /// Without one, all is on one line.
    margin: Option<String>,
    sorts_keys: bool,
    is_ascii: bool,
    /// Between items, and after a key.
    separators: [String; 2],
}

pub(super) fn to_json(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    if !arguments.rest().is_empty() {
        return fail("the arguments must have names");
    }
    let mut writer = Writer::new(arguments.optional("indent"), arguments.flag("sort_keys")?)?;
    writer.is_ascii = arguments.flag_or("ensure_ascii", true)?;
    if let Some(separators) = arguments.optional("separators") {
        let [item, key] = &separators.items()?[..] else {
            return fail("there must be two separators");
        };
        writer.separators = [item.text()?.to_owned(), key.text()?.to_owned()];
    }
    writer.finish(value).map(Value::from)
}

pub(super) fn to_nice_json(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    let indent = arguments.take("indent").unwrap_or(Value::Whole(4));
    let mut writer = Writer::new(
        Some(indent).filter(|it| !it.is_none()),
        arguments.flag_or("sort_keys", true)?,
    )?;
    writer.is_ascii = arguments.flag_or("ensure_ascii", true)?;
    writer.separators = [",", ": "].map(String::from);
    writer.finish(value).map(Value::from)
}

/// `tojson`
pub(super) fn to_json_for_html(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    let json = Writer::new(arguments.optional("indent"), true)?.finish(value)?;
    let escape = |json: String, it: char| json.replace(it, &format!("\\u{:04x}", u32::from(it)));
    Ok(Value::Markup("<>&'".chars().fold(json, escape).into()))
}

pub(super) fn from_json(value: &Value, arguments: &mut Arguments<'_>) -> Outcome<Value> {
    fn convert(json: serde_json::Value) -> Outcome<Value> {
        use serde_json::Value as Json;
        Ok(match json {
            Json::Null => Value::None,
            Json::Bool(flag) => flag.into(),
            // The parser makes a fraction of a whole number that is too long for it.
            Json::Number(number) => match (number.as_i128(), number.as_f64()) {
                (Some(whole), _) => Value::Whole(whole),
                (None, real) => {
                    Value::Real(real.filter(|it| it.abs() < 1e18).ok_or_else(too_large)?)
                }
            },
            Json::String(text) => text.into(),
            Json::Array(items) => items.into_iter().map(convert).collect::<Outcome<_>>()?,
            Json::Object(members) => {
                let pairs = members.into_iter().map(|(key, it)| Ok((key.into(), convert(it)?)));
                Map::of(pairs.collect::<Outcome<Vec<_>>>()?)?.into()
            }
        })
    }
    arguments.budget.spend(value.text()?.len())?;
    convert(serde_json::from_str(value.text()?).map_err(|_| Fault::new("the text is not JSON"))?)
}

impl Writer {
    fn new(indent: Option<Value>, sorts_keys: bool) -> Outcome<Self> {
        let margin = indent.map(|it| {
            if it.is_text() {
                it.text().map(str::to_owned)
            } else {
                pad("", as_size(&it)?, ' ', |_| 0)
            }
        });
        let separators = [if margin.is_some() { "," } else { ", " }, ": "].map(String::from);
        Ok(Self {
            text: String::new(),
            margin: margin.transpose()?,
            sorts_keys,
            is_ascii: true,
            separators,
        })
    }

    fn finish(mut self, value: &Value) -> Outcome<String> {
        self.value(value, 0).map(|()| self.text)
    }

    fn value(&mut self, value: &Value, depth: usize) -> Outcome<()> {
        match value {
            Value::List(list) => self.collection(['[', ']'], &list.items(), depth, |writer, it| {
                writer.value(it, depth + 1)
            }),
            Value::Map(map) => {
                let pairs = if self.sorts_keys { sorted(map.pairs(), false)? } else { map.pairs() };
                self.collection(['{', '}'], &pairs, depth, |writer, (key, value)| {
                    writer.string(
                        &key.as_text().map_or_else(|| literal(key), |it| Ok(it.to_owned()))?,
                    );
                    writer.text.push_str(&writer.separators[1]);
                    writer.value(value, depth + 1)
                })
            }
            _ => {
                let value = &value.as_meant();
                match value.as_text().filter(|_| value.as_number().is_none()) {
                    Some(text) => self.string(text),
                    None => self.text.push_str(&literal(value)?),
                }
                Ok(())
            }
        }
    }

    fn collection<T>(
        &mut self,
        [open, close]: [char; 2],
        items: &[T],
        depth: usize,
        write: impl Fn(&mut Self, &T) -> Outcome<()>,
    ) -> Outcome<()> {
        self.text.push(open);
        for (index, item) in items.iter().enumerate() {
            self.text.push_str(if index == 0 { "" } else { &self.separators[0] });
            self.next_line(depth + 1)?;
            write(self, item)?;
        }
        if !items.is_empty() {
            self.next_line(depth)?;
        }
        self.text.push(close);
        Ok(())
    }

    fn next_line(&mut self, depth: usize) -> Outcome<()> {
        check_text(self.text.len() + self.margin.as_ref().map_or(0, String::len) * depth)?;
        self.text.extend(self.margin.iter().map(|margin| format!("\n{}", margin.repeat(depth))));
        Ok(())
    }

    fn string(&mut self, text: &str) {
        for character in serde_json::Value::from(text).to_string().chars() {
            if self.is_ascii && character > '~' {
                for unit in character.encode_utf16(&mut [0; 2]) {
                    let _ = write!(self.text, "\\u{unit:04x}");
                }
            } else {
                self.text.push(character);
            }
        }
    }
}

/// Null, a boolean or a number. A number keeps its spelling where JSON allows that.
fn literal(value: &Value) -> Outcome<String> {
    match value {
        Value::None => Ok("null".to_owned()),
        Value::Bool(flag) => Ok(flag.to_string()),
        _ => match value.as_text().filter(|it| it.parse::<serde_json::Number>().is_ok()) {
            Some(spelling) => Ok(spelling.to_owned()),
            None => Value::from(value.number()?).to_source(),
        },
    }
}
