//! Copying data out of PowerShell objects.

use super::{Contents, Host};
use crate::{Category, Diagnostic, Map, Result, Value, limits};

impl dyn Host + '_ {
    /// The named members of a map or object, each `None` when there is no such one.
    pub fn members_of<const N: usize>(
        &self,
        value: &Value,
        names: [&str; N],
    ) -> Result<[Option<Value>; N]> {
        Ok(match value {
            Value::Map(map) => names.map(|name| map.get(name).cloned()),
            Value::Object(object) => {
                let mut found = self.members(object, &names)?.into_iter();
                names.map(|_| found.next().flatten())
            }
            _ => names.map(|_| None),
        })
    }

    /// The items of a list, nothing for null, and any other value alone.
    pub fn items_of(&self, value: &Value) -> Result<Vec<Value>> {
        Ok(match value.as_object().map(|object| self.open(object)).transpose()? {
            Some(Contents::List(items)) => items,
            Some(Contents::Bytes(bytes)) => {
                bytes.into_iter().map(|it| i32::from(it).into()).collect()
            }
            _ => value.items().to_vec(),
        })
    }

    /// `value` with its dictionaries and lists copied at every depth. Other objects stay handles.
    pub fn copy_collections(&self, value: &Value) -> Result<Value> {
        Copier { host: self, everything: false, left: limits::COPIED_VALUES }.copy(value, 0)
    }

    /// `value` with no handle left in it: objects become maps of their properties, or text.
    pub fn copy_as_data(&self, value: &Value) -> Result<Value> {
        Copier { host: self, everything: true, left: limits::COPIED_VALUES }.copy(value, 0)
    }
}

struct Copier<'a> {
    host: &'a dyn Host,
    everything: bool,
    left: usize,
}

impl Copier<'_> {
    fn copy(&mut self, value: &Value, depth: usize) -> Result<Value> {
        if depth > limits::NESTING || self.left == 0 {
            let message = format!(
                "An object is nested more than {} levels deep, refers to itself, or holds more than {} values.",
                limits::NESTING,
                limits::COPIED_VALUES
            );
            return Err(Diagnostic::error("ObjectTooLarge", message)
                .category(Category::LimitsExceeded)
                .help("Select the properties that are needed."));
        }
        self.left -= 1;
        match value {
            Value::List(items) => self.copy_list(items, depth),
            Value::Map(map) => self.copy_map(map, depth),
            Value::Object(object) => match self.host.open(object)? {
                Contents::List(items) => self.copy_list(&items, depth),
                Contents::Dictionary(map) => self.copy_map(&map, depth),
                _ if !self.everything => Ok(value.clone()),
                Contents::Properties { readable, .. } => self.copy_map(&readable, depth),
                Contents::Scalar(scalar) => Ok(scalar),
                Contents::ScriptBlock(source) => Ok(source.into()),
                Contents::Bytes(bytes) => Ok(bytes.into_iter().map(i32::from).collect()),
            },
            scalar => Ok(scalar.clone()),
        }
    }

    fn copy_list(&mut self, items: &[Value], depth: usize) -> Result<Value> {
        items.iter().map(|item| self.copy(item, depth + 1)).collect()
    }

    fn copy_map(&mut self, map: &Map, depth: usize) -> Result<Value> {
        map.try_map_values(|entry| self.copy(&entry.value, depth + 1)).map(Value::Map)
    }
}
