//! Values in a form that keeps their types and origins, for another process of the same build.
//!
//! Use it as `#[serde(with = "transfer")]`. It is a flat list, so a parser's depth limit never applies.

use std::path::Path;
use std::sync::Arc;

use indexmap::IndexSet;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Entry, Map, Number, Origin, REDACTED, Shape, Text, Value};
use crate::{is_unquoted_word, unquoted};

/// An index into the list of files, and a line.
type Place = Option<(usize, u32)>;

#[derive(Serialize, Deserialize)]
enum Token {
    Null,
    Bool(bool),
    Int(i32),
    Long(i64),
    Big(Text),
    Decimal(String),
    /// The bits, because JSON has no infinity.
    Double(u64),
    /// A number, and its spelling.
    Written(Box<Token>, Text),
    String(Text),
    UnquotedWord(Text),
    /// An object or a secret, by its place among those that travel beside the tokens.
    Attached(usize),
    /// This many items follow.
    List(usize),
    /// A value for each key follows.
    Map {
        keys: Vec<(Text, Place)>,
        place: Place,
        is_ordered: bool,
    },
}

/// A value that can be serialised.
#[derive(Serialize, Deserialize)]
pub struct Packed(Vec<String>, Vec<Token>);

impl Packed {
    /// Also returns the objects and secrets in `value`, which only PowerShell can carry.
    pub fn of(value: &Value) -> (Self, Vec<Value>) {
        let mut packer = Packer::default();
        packer.pack(value);
        let files = packer.files.iter().map(|file| file.to_string_lossy().into_owned()).collect();
        (Self(files, packer.tokens), packer.attached)
    }

    /// `None` when it is cut short. An object or a secret that `attached` lacks is redacted.
    pub fn unpack(self, attached: &[Value]) -> Option<Value> {
        let files: Vec<_> = self.0.iter().map(|file| Path::new(file).into()).collect();
        unpack(&mut self.1.into_iter(), &files, attached)
    }
}

/// A compiled document holds its secrets encrypted, and a reduced result holds none.
pub fn serialize<S: Serializer>(value: &Value, to: S) -> Result<S::Ok, S::Error> {
    Packed::of(value).0.serialize(to)
}

pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Value, D::Error> {
    Packed::deserialize(from)?.unpack(&[]).ok_or_else(|| D::Error::custom("a value is cut short"))
}

/// The same for an `Option<Value>`.
pub mod optional {
    use super::{Deserialize, Deserializer, Serialize, Serializer, Value};

    #[derive(Serialize, Deserialize)]
    struct Present(#[serde(with = "super")] Value);

    pub fn serialize<S: Serializer>(value: &Option<Value>, to: S) -> Result<S::Ok, S::Error> {
        value.clone().map(Present).serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Value>, D::Error> {
        Ok(Option::deserialize(from)?.map(|Present(value)| value))
    }
}

#[derive(Default)]
struct Packer {
    files: IndexSet<Arc<Path>>,
    tokens: Vec<Token>,
    attached: Vec<Value>,
}

impl Packer {
    fn pack(&mut self, value: &Value) {
        let token = self.token(value);
        self.tokens.push(token);
        match value {
            Value::List(items) => items.iter().for_each(|item| self.pack(item)),
            Value::Map(map) => map.values().for_each(|member| self.pack(member)),
            _ => {}
        }
    }

    fn token(&mut self, value: &Value) -> Token {
        match value {
            Value::Null => Token::Null,
            Value::Bool(flag) => Token::Bool(*flag),
            Value::Number(Number::Int(whole)) => Token::Int(*whole),
            Value::Number(Number::Long(whole)) => Token::Long(*whole),
            Value::Number(Number::Big(digits)) => Token::Big(digits.clone()),
            Value::Number(Number::Decimal(exact)) => Token::Decimal(exact.to_string()),
            Value::Number(Number::Double(real)) => Token::Double(real.to_bits()),
            Value::Number(number @ Number::Written(_)) => {
                Token::Written(self.token(&number.plain().clone().into()).into(), number.spelling())
            }
            Value::String(word) if is_unquoted_word(word) => Token::UnquotedWord(word.clone()),
            Value::String(text) => Token::String(text.clone()),
            Value::List(items) => Token::List(items.len()),
            Value::Map(map) => Token::Map {
                keys: map
                    .entries()
                    .map(|it| (it.key.clone(), self.place(it.origin.as_ref())))
                    .collect(),
                place: self.place(map.origin()),
                is_ordered: map.shape() != Shape::Hashtable,
            },
            Value::Secret(_) | Value::Object(_) => {
                self.attached.push(value.clone());
                Token::Attached(self.attached.len() - 1)
            }
        }
    }

    fn place(&mut self, origin: Option<&Origin>) -> Place {
        origin.map(|origin| (self.files.insert_full(origin.file.clone()).0, origin.line))
    }
}

fn unpack(
    tokens: &mut impl Iterator<Item = Token>,
    files: &[Arc<Path>],
    attached: &[Value],
) -> Option<Value> {
    let origin = |place: Place| {
        place.and_then(|(file, line)| Some(Origin { file: files.get(file)?.clone(), line }))
    };
    Some(match tokens.next()? {
        Token::Null => Value::Null,
        Token::Bool(flag) => flag.into(),
        Token::Int(whole) => whole.into(),
        Token::Long(whole) => whole.into(),
        Token::Big(digits) => Number::Big(digits).into(),
        Token::Decimal(digits) => Number::Decimal(digits.parse().ok()?).into(),
        Token::Double(bits) => f64::from_bits(bits).into(),
        Token::Written(plain, text) => {
            match unpack(&mut vec![*plain].into_iter(), files, attached)? {
                Value::Number(number) => number.written_as(&text).into(),
                _ => return None,
            }
        }
        Token::String(text) => text.into(),
        Token::UnquotedWord(word) => unquoted(&word).into(),
        Token::Attached(place) => attached.get(place).cloned().unwrap_or_else(|| REDACTED.into()),
        Token::List(length) => {
            (0..length).map(|_| unpack(tokens, files, attached)).collect::<Option<_>>()?
        }
        Token::Map { keys, place, is_ordered } => {
            let entry = |(key, place)| {
                Some(Entry { key, value: unpack(tokens, files, attached)?, origin: origin(place) })
            };
            let map: Map = keys.into_iter().map(entry).collect::<Option<_>>()?;
            let shape = if is_ordered { Shape::OrderedDictionary } else { Shape::Hashtable };
            map.with_origin(origin(place)).with_shape(shape).into()
        }
    })
}
