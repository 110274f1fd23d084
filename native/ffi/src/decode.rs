//! Values that come from the shim. [`Tag`] describes the format.

use pipeline_model::{Diagnostic, Handle, Map, Number, Secret, Shape, Value};

use crate::abi::Tag;

pub(crate) type Release = unsafe extern "C" fn(handle: i64);

/// The shim and this library disagree, which only a defect in one of them can cause.
#[derive(Debug, thiserror::Error, PartialEq)]
pub(crate) enum WireError {
    #[error("a value ends early")]
    Truncated,
    #[error("a value has the unknown tag {0}")]
    UnknownTag(u8),
    #[error("a text or number is malformed")]
    Malformed,
    #[error("a message has an unexpected shape")]
    UnexpectedShape,
}

impl From<WireError> for Diagnostic {
    fn from(error: WireError) -> Self {
        pipeline_runner::internal_error(&error.to_string())
    }
}

/// Keeps a .NET object alive until it is dropped.
pub(crate) struct ManagedObject {
    id: i64,
    release: Release,
}

impl ManagedObject {
    pub(crate) fn id(&self) -> i64 {
        self.id
    }
}

impl Drop for ManagedObject {
    fn drop(&mut self) {
        // SAFETY: the shim gave us this handle, and it is released only here.
        unsafe { (self.release)(self.id) }
    }
}

pub(crate) fn decode(bytes: &[u8], release: Release) -> Result<Vec<Value>, WireError> {
    Decoder { rest: bytes, release }.values()
}

struct Decoder<'a> {
    rest: &'a [u8],
    release: Release,
}

/// The tags that the shim sends.
const TAGS: [Tag; 15] = [
    Tag::Null,
    Tag::False,
    Tag::True,
    Tag::Int,
    Tag::Long,
    Tag::Big,
    Tag::Decimal,
    Tag::Double,
    Tag::Written,
    Tag::String,
    Tag::List,
    Tag::Hashtable,
    Tag::OrderedDictionary,
    Tag::Secret,
    Tag::Handle,
];

impl<'a> Decoder<'a> {
    fn values(&mut self) -> Result<Vec<Value>, WireError> {
        (0..self.count()?).map(|_| self.value()).collect()
    }

    fn value(&mut self) -> Result<Value, WireError> {
        let [byte] = self.fixed()?;
        let tag = TAGS.into_iter().find(|tag| *tag as u8 == byte);
        Ok(match tag.ok_or(WireError::UnknownTag(byte))? {
            Tag::Null => Value::Null,
            Tag::False => false.into(),
            Tag::True => true.into(),
            Tag::Int => i32::from_le_bytes(self.fixed()?).into(),
            Tag::Long => i64::from_le_bytes(self.fixed()?).into(),
            Tag::Double => f64::from_le_bytes(self.fixed()?).into(),
            Tag::Big => Number::Big(self.text()?.into()).into(),
            Tag::Written => match (self.text()?, self.value()?) {
                (spelling, Value::Number(number)) => number.written_as(spelling).into(),
                (word, Value::String(_)) => pipeline_model::unquoted(word).into(),
                _ => return Err(WireError::UnexpectedShape),
            },
            Tag::Decimal => {
                Number::Decimal(self.text()?.parse().map_err(|_| WireError::Malformed)?).into()
            }
            Tag::String => self.text()?.into(),
            Tag::List => self.values()?.into(),
            Tag::Hashtable => self.map()?.into(),
            Tag::OrderedDictionary => self.map()?.with_shape(Shape::OrderedDictionary).into(),
            Tag::Secret => {
                let (user_name, plain, object) = (self.value()?, self.value()?, self.value()?);
                let plain = plain.scalar_text().ok_or(WireError::UnexpectedShape)?;
                Secret::new(user_name.scalar_text(), plain, object.as_object().cloned()).into()
            }
            Tag::Handle => {
                let id = i64::from_le_bytes(self.fixed()?);
                Handle::new(ManagedObject { id, release: self.release }).into()
            }
            Tag::CustomObject | Tag::Class => return Err(WireError::UnknownTag(byte)),
        })
    }

    fn map(&mut self) -> Result<Map, WireError> {
        (0..self.count()?).map(|_| Ok((self.text()?, self.value()?))).collect()
    }

    fn fixed<const N: usize>(&mut self) -> Result<[u8; N], WireError> {
        let (bytes, rest) = self.rest.split_first_chunk().ok_or(WireError::Truncated)?;
        self.rest = rest;
        Ok(*bytes)
    }

    fn text(&mut self) -> Result<&'a str, WireError> {
        let length = self.count()?;
        let bytes = self.rest.split_off(..length).ok_or(WireError::Truncated)?;
        str::from_utf8(bytes).map_err(|_| WireError::Malformed)
    }

    fn count(&mut self) -> Result<usize, WireError> {
        let mut count = 0;
        for shift in (0..32).step_by(7) {
            let [byte] = self.fixed()?;
            count |= usize::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return Ok(count);
            }
        }
        Err(WireError::Malformed)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicI64, Ordering};

    use pipeline_model::map;

    use super::*;
    use crate::encode::encode;

    static RELEASED: AtomicI64 = AtomicI64::new(0);

    unsafe extern "C" fn release(handle: i64) {
        RELEASED.fetch_add(handle, Ordering::Relaxed);
    }

    fn sample() -> Vec<Value> {
        let numbers = vec![
            1.into(),
            1_i64.into(),
            0.5.into(),
            Number::Decimal("1.10".parse().unwrap()).into(),
        ];
        let map = map! { "Größe" => "x".repeat(300), "Numbers" => numbers, "None" => Value::Null };
        vec![map.into(), Secret::credential("deploy", "hunter2").into()]
    }

    #[test]
    fn values_survive_the_round_trip() {
        assert_eq!(decode(&encode(&sample()), release), Ok(sample()));
    }

    #[test]
    fn every_truncation_is_an_error() {
        let bytes = encode(&sample());
        for length in 0..bytes.len() {
            assert_eq!(decode(&bytes[..length], release), Err(WireError::Truncated));
        }
    }

    #[test]
    fn a_handle_is_released_once_by_its_last_clone() {
        let mut bytes = vec![1, Tag::Handle as u8];
        bytes.extend(7_i64.to_le_bytes());
        let values = decode(&bytes, release).unwrap();
        drop(values.clone());
        assert_eq!(RELEASED.load(Ordering::Relaxed), 0);
        drop(values);
        assert_eq!(RELEASED.load(Ordering::Relaxed), 7);
    }
}
