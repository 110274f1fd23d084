use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use indexmap::{Equivalent, IndexSet};

use super::{Origin, Text, Value};
use crate::caseless::{self, Caseless};

/// An ordered map whose keys ignore case. Clones share their entries until one is changed.
#[derive(Clone, Default)]
pub struct Map(Arc<Inner>);

#[derive(Clone, Default)]
struct Inner {
    entries: IndexSet<Keyed, foldhash::fast::RandomState>,
    origin: Option<Origin>,
    shape: Shape,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub key: Text,
    pub value: Value,
    /// Where the key was written.
    pub origin: Option<Origin>,
}

/// What a map becomes in PowerShell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shape {
    #[default]
    Hashtable,
    OrderedDictionary,
    CustomObject,
    /// The shim's result class of this name.
    Class(&'static str),
}

impl Map {
    pub fn new() -> Self {
        Self::default()
    }

    #[must_use]
    pub fn with_shape(mut self, shape: Shape) -> Self {
        Arc::make_mut(&mut self.0).shape = shape;
        self
    }

    #[must_use]
    pub fn with_origin(mut self, origin: Option<Origin>) -> Self {
        Arc::make_mut(&mut self.0).origin = origin;
        self
    }

    pub fn shape(&self) -> Shape {
        self.0.shape
    }

    /// Where the map begins.
    pub fn origin(&self) -> Option<&Origin> {
        self.0.origin.as_ref()
    }

    /// Where `key` was written, else where the map begins.
    pub fn origin_of(&self, key: &str) -> Option<&Origin> {
        self.entry(key).and_then(|entry| entry.origin.as_ref()).or(self.origin())
    }

    pub fn len(&self) -> usize {
        self.0.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.entries.is_empty()
    }

    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.0.entries.get(&Caseless(key)).map(|keyed| &keyed.0)
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.entry(key).map(|entry| &entry.value)
    }

    /// The value under `key`, unless it is absent or null.
    pub fn present(&self, key: &str) -> Option<&Value> {
        self.get(key).filter(|value| !value.is_null())
    }

    pub fn contains_key(&self, key: &str) -> bool {
        self.entry(key).is_some()
    }

    pub fn entries(&self) -> impl DoubleEndedIterator<Item = &Entry> + ExactSizeIterator + Clone {
        self.0.entries.iter().map(|keyed| &keyed.0)
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> + Clone {
        self.entries().map(|entry| &*entry.key)
    }

    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.entries().map(|entry| &entry.value)
    }

    pub fn insert(&mut self, key: impl Into<Text>, value: impl Into<Value>) {
        self.insert_entry(Entry { key: key.into(), value: value.into(), origin: None });
    }

    /// Adds `entry`, or puts it in the place of the one with its key and returns that.
    pub fn insert_entry(&mut self, entry: Entry) -> Option<Entry> {
        Arc::make_mut(&mut self.0).entries.replace(Keyed(entry)).map(|keyed| keyed.0)
    }

    pub fn remove(&mut self, key: &str) -> Option<Entry> {
        Arc::make_mut(&mut self.0).entries.shift_take(&Caseless(key)).map(|keyed| keyed.0)
    }

    /// The same keys, origins and shape, with each value replaced.
    pub fn try_map_values<E>(
        &self,
        mut replace: impl FnMut(&Entry) -> Result<Value, E>,
    ) -> Result<Self, E> {
        let mut entries =
            IndexSet::with_capacity_and_hasher(self.len(), self.0.entries.hasher().clone());
        for entry in self.entries() {
            let value = replace(entry)?;
            entries.insert(Keyed(Entry {
                key: entry.key.clone(),
                value,
                origin: entry.origin.clone(),
            }));
        }
        Ok(Self(Arc::new(Inner { entries, origin: self.0.origin.clone(), shape: self.0.shape })))
    }

    /// [`Map::try_map_values`] for a replacement that cannot fail.
    #[must_use]
    pub fn map_values(&self, mut replace: impl FnMut(&Entry) -> Value) -> Self {
        let Ok(map) =
            self.try_map_values(|entry| Ok::<_, std::convert::Infallible>(replace(entry)));
        map
    }
}

/// Builds a [`Map`]: `map! { "Name" => name, "Port" => 80 }`.
#[macro_export]
macro_rules! map {
    ($($key:expr => $value:expr),* $(,)?) => {{
        let pairs: &mut [(&str, $crate::Value)] = &mut [$(($key, $value.into())),*];
        pairs.iter_mut().map(|(key, value)| (*key, std::mem::take(value))).collect::<$crate::Map>()
    }};
}

impl FromIterator<Entry> for Map {
    fn from_iter<I: IntoIterator<Item = Entry>>(entries: I) -> Self {
        let entries = entries.into_iter();
        let mut inner = Inner::default();
        inner.entries.reserve(entries.size_hint().0);
        for entry in entries {
            inner.entries.replace(Keyed(entry));
        }
        Self(Arc::new(inner))
    }
}

impl<K: Into<Text>, V: Into<Value>> FromIterator<(K, V)> for Map {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(pairs: I) -> Self {
        pairs
            .into_iter()
            .map(|(key, value)| Entry { key: key.into(), value: value.into(), origin: None })
            .collect()
    }
}

/// Maps are equal when they hold equal values under the same keys, in any order.
impl PartialEq for Map {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len()
            && self.entries().all(|entry| other.get(&entry.key) == Some(&entry.value))
    }
}

impl fmt::Debug for Map {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_map().entries(self.keys().zip(self.values())).finish()
    }
}

/// An entry that is hashed and compared by its key alone.
#[derive(Clone)]
struct Keyed(Entry);

impl Hash for Keyed {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Caseless(&*self.0.key).hash(state);
    }
}

impl PartialEq for Keyed {
    fn eq(&self, other: &Self) -> bool {
        caseless::eq(&self.0.key, &other.0.key)
    }
}

impl Eq for Keyed {}

impl Equivalent<Keyed> for Caseless<&str> {
    fn equivalent(&self, keyed: &Keyed) -> bool {
        caseless::eq(self.0, &keyed.0.key)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_in_another_case_replaces_in_place() {
        let mut map = map! { "Port" => 80, "Name" => "web" };
        map.insert("PORT", 443);
        assert_eq!(map.keys().collect::<Vec<_>>(), ["PORT", "Name"]);
        assert_eq!(map.get("port"), Some(&Value::from(443)));
    }

    #[test]
    fn changing_a_clone_leaves_the_original() {
        let original = map! { "Port" => 80 };
        original.clone().remove("port");
        assert_eq!(original.len(), 1);
    }
}
