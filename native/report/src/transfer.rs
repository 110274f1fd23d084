//! Reduced values as JSON that keeps their types, so that a worker's results arrive unchanged.

use pipeline_model::redaction::REDACTED;
use pipeline_model::{Map, Number, Shape, Text, Value};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Serialize, Deserialize)]
enum Typed {
    Null,
    Bool(bool),
    Int(i32),
    Long(i64),
    Big(Text),
    Decimal(String),
    /// The bits, because JSON has no infinity.
    Double(u64),
    String(Text),
    List(Vec<Typed>),
    Map(Vec<(Text, Typed)>),
}

impl From<&Value> for Typed {
    fn from(value: &Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(flag) => Self::Bool(*flag),
            Value::Number(Number::Int(whole)) => Self::Int(*whole),
            Value::Number(Number::Long(whole)) => Self::Long(*whole),
            Value::Number(Number::Big(digits)) => Self::Big(digits.clone()),
            Value::Number(Number::Decimal(decimal)) => Self::Decimal(decimal.to_string()),
            Value::Number(Number::Double(real)) => Self::Double(real.to_bits()),
            Value::String(text) => Self::String(text.clone()),
            Value::List(items) => Self::List(items.iter().map(Self::from).collect()),
            Value::Map(map) => {
                Self::Map(map.entries().map(|it| (it.key.clone(), Self::from(&it.value))).collect())
            }
            // Reduced data holds neither.
            Value::Secret(_) | Value::Object(_) => Self::String(REDACTED.into()),
        }
    }
}

impl From<Typed> for Value {
    fn from(typed: Typed) -> Self {
        match typed {
            Typed::Null => Self::Null,
            Typed::Bool(flag) => flag.into(),
            Typed::Int(whole) => whole.into(),
            Typed::Long(whole) => whole.into(),
            Typed::Big(digits) => Number::Big(digits).into(),
            Typed::Decimal(digits) => digits.parse().ok().map(Number::Decimal).into(),
            Typed::Double(bits) => f64::from_bits(bits).into(),
            Typed::String(text) => text.into(),
            Typed::List(items) => items.into_iter().collect(),
            Typed::Map(pairs) => Map::from_iter(pairs).with_shape(Shape::OrderedDictionary).into(),
        }
    }
}

pub(crate) mod value {
    use super::{Deserialize, Deserializer, Serialize, Serializer, Typed, Value};

    pub(crate) fn serialize<S: Serializer>(value: &Value, to: S) -> Result<S::Ok, S::Error> {
        Typed::from(value).serialize(to)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Value, D::Error> {
        Typed::deserialize(from).map(Value::from)
    }
}

pub(crate) mod optional_value {
    use super::{Deserialize, Deserializer, Serialize, Serializer, Typed, Value};

    #[expect(clippy::ref_option, reason = "serde passes a reference to the field")]
    pub(crate) fn serialize<S: Serializer>(
        value: &Option<Value>,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        value.as_ref().map(Typed::from).serialize(to)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(
        from: D,
    ) -> Result<Option<Value>, D::Error> {
        Ok(Option::<Typed>::deserialize(from)?.map(Value::from))
    }
}
