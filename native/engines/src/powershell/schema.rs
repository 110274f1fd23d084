//! The properties that a PowerShell resource declares.

use std::collections::HashMap;

use pipeline_model::caseless::{self, Caseless};
use pipeline_model::{Map, Text, Value};

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Schema {
    pub properties: Vec<Property>,
    /// The classes that properties have as their type, by name.
    pub classes: HashMap<Caseless<Text>, Vec<Property>>,
}

/// A property that a configuration may set.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Property {
    pub name: Text,
    /// The short .NET name of its type, or of its items' type.
    pub element_type: Text,
    pub is_array: bool,
    pub mandatory: bool,
    /// Empty when any value will do.
    pub permitted: Vec<Text>,
}

impl Property {
    /// Reads the descriptions that the module's scripts give.
    pub(crate) fn list_from(described: &Value) -> Vec<Self> {
        described.items().iter().filter_map(Value::as_map).map(Self::from_description).collect()
    }

    fn from_description(description: &Map) -> Self {
        let field = |name| description.get(name).unwrap_or(&Value::Null);
        Self {
            name: field("Name").scalar_text().unwrap_or_default(),
            element_type: field("ElementType").scalar_text().unwrap_or_default(),
            is_array: field("IsArray").as_bool().unwrap_or(false),
            mandatory: field("IsMandatory").as_bool().unwrap_or(false),
            permitted: field("Values").items().iter().filter_map(Value::scalar_text).collect(),
        }
    }

    /// Whether this is its type, or its items' type.
    pub(crate) fn is(&self, type_name: &str) -> bool {
        caseless::eq(&self.element_type, type_name)
    }

    pub(crate) fn permits(&self, value: &str) -> bool {
        self.permitted.is_empty() || self.permitted.iter().any(|known| caseless::eq(known, value))
    }

    pub(crate) fn type_name(&self) -> String {
        format!("{}{}", self.element_type, if self.is_array { "[]" } else { "" })
    }

    /// The type as PowerShell writes it, such as `[UInt32[]]`.
    pub(crate) fn type_literal(&self) -> String {
        format!("[{}]", self.type_name())
    }
}
