//! The one value model: ordered, case-insensitive, cheap to clone, and aware of where it was written.

mod handle;
mod json;
mod map;
mod number;
mod origin;
mod secret;
pub mod transfer;

use std::sync::Arc;

pub use handle::Handle;
pub use map::{Entry, Map, Shape};
pub use number::Number;
pub use origin::Origin;
pub use secret::{REDACTED, Secret};

use crate::is_unquoted_word;

pub type Text = Arc<str>;
pub type List = Arc<[Value]>;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Number(Number),
    String(Text),
    List(List),
    Map(Map),
    Secret(Secret),
    /// Anything else from PowerShell, which stays there.
    Object(Handle),
}

impl Value {
    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    pub fn as_bool(&self) -> Option<bool> {
        match self {
            Self::Bool(flag) => Some(*flag),
            _ => None,
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    pub fn as_list(&self) -> Option<&[Value]> {
        match self {
            Self::List(items) => Some(items),
            _ => None,
        }
    }

    pub fn as_map(&self) -> Option<&Map> {
        match self {
            Self::Map(map) => Some(map),
            _ => None,
        }
    }

    pub fn as_object(&self) -> Option<&Handle> {
        match self {
            Self::Object(handle) => Some(handle),
            _ => None,
        }
    }

    /// The items of a list, nothing for null, and any other value alone.
    pub fn items(&self) -> &[Value] {
        match self {
            Self::Null => &[],
            Self::List(items) => items,
            other => std::slice::from_ref(other),
        }
    }

    /// Whether `holds` for this value or, in a list or a map, for one at any depth.
    pub fn any_leaf(&self, holds: &mut impl FnMut(&Self) -> bool) -> bool {
        match self {
            Self::List(items) => items.iter().any(|item| item.any_leaf(holds)),
            Self::Map(map) => map.values().any(|item| item.any_leaf(holds)),
            leaf => holds(leaf),
        }
    }

    /// The list of what `items` become. A text that becomes a list is spliced in.
    pub fn try_splicing<E>(
        items: &[Self],
        mut replace: impl FnMut(&Self) -> Result<Self, E>,
    ) -> Result<Self, E> {
        let mut list = Vec::with_capacity(items.len());
        for item in items {
            match (item, replace(item)?) {
                (Self::String(_), Self::List(spliced)) => list.extend_from_slice(&spliced),
                (_, single) => list.push(single),
            }
        }
        Ok(list.into())
    }

    /// What a pipeline's output becomes when it is assigned: null, the only item, or a list.
    pub fn from_output(mut output: Vec<Value>) -> Self {
        if output.len() > 1 { output.into() } else { output.pop().unwrap_or_default() }
    }

    /// A boolean, number or string as PowerShell would write it.
    pub fn scalar_text(&self) -> Option<Text> {
        match self {
            Self::Bool(true) => Some("True".into()),
            Self::Bool(false) => Some("False".into()),
            Self::Number(number) => Some(number.to_string().into()),
            Self::String(text) => Some(text.clone()),
            _ => None,
        }
    }

    /// [`scalar_text`](Self::scalar_text), but a number is spelt as in its file: `0644`, not `644`.
    pub fn written_text(&self) -> Option<Text> {
        match self {
            Self::Number(number) => Some(number.spelling()),
            other => other.scalar_text(),
        }
    }

    /// This value with each map in it, at any depth, in the shape that `shape_of` picks.
    #[must_use]
    pub fn reshaped(&self, shape_of: fn(&Map) -> Shape) -> Self {
        match self {
            Self::List(items) => items.iter().map(|item| item.reshaped(shape_of)).collect(),
            Self::Map(map) => {
                map.map_values(|it| it.value.reshaped(shape_of)).with_shape(shape_of(map)).into()
            }
            other => other.clone(),
        }
    }

    /// Whether nothing could tell the two apart. `==` disregards how a number or a word is spelt,
    /// and the case and the order of keys, all of which can reach a resource.
    pub fn is_identical(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Number(left), Self::Number(right)) => left.spelling() == right.spelling(),
            (Self::String(left), Self::String(right)) => {
                left == right && is_unquoted_word(left) == is_unquoted_word(right)
            }
            (Self::List(left), Self::List(right)) => {
                left.len() == right.len()
                    && left.iter().zip(right.iter()).all(|(left, right)| left.is_identical(right))
            }
            (Self::Map(left), Self::Map(right)) => {
                let is_same = |(left, right): (&Entry, &Entry)| {
                    left.key == right.key && left.value.is_identical(&right.value)
                };
                left.len() == right.len() && left.entries().zip(right.entries()).all(is_same)
            }
            _ => self == other,
        }
    }

    /// The name of the .NET type that this value has in PowerShell, for messages.
    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Bool(_) => "Boolean",
            Self::Number(number) => number.type_name(),
            Self::String(_) => "String",
            Self::List(_) => "List",
            Self::Map(_) => "Hashtable",
            Self::Secret(secret) if secret.user_name().is_some() => "PSCredential",
            Self::Secret(_) => "SecureString",
            Self::Object(_) => "Object",
        }
    }
}

macro_rules! value_from {
    ($($source:ty => $variant:ident),* $(,)?) => {$(
        impl From<$source> for Value {
            fn from(source: $source) -> Self {
                Self::$variant(source.into())
            }
        }
    )*};
}

value_from! {
    bool => Bool,
    i32 => Number,
    i64 => Number,
    usize => Number,
    f64 => Number,
    Number => Number,
    &str => String,
    String => String,
    Text => String,
    Vec<Value> => List,
    Map => Map,
    Secret => Secret,
    Handle => Object,
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(source: Option<T>) -> Self {
        source.map_or(Self::Null, Into::into)
    }
}

impl<T: Into<Value>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}
