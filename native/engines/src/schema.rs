//! The properties that a PowerShell resource declares, and what can be wrong with them.

use std::collections::HashMap;

use pipeline_model::caseless::{self, Caseless};
use pipeline_model::{Diagnostic, Map, Result, Text, Value, suggest};
use pipeline_plan::Resource;

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Schema {
    pub properties: Vec<Property>,
    /// The classes that properties have as their type, by name.
    pub classes: HashMap<Caseless<Text>, Vec<Property>>,
    /// Whether it declares that it must run as another account.
    pub needs_account: bool,
}

impl Schema {
    /// The members of `property`'s type, when that is one of the classes.
    pub(crate) fn members_of(&self, property: &Property) -> Option<&[Property]> {
        self.classes.get(&Caseless(property.element_type.clone())).map(Vec::as_slice)
    }
}

/// A property that a configuration may set.
#[derive(Clone, Debug, Default, PartialEq)]
#[expect(clippy::struct_excessive_bools, reason = "each is a qualifier of its own")]
pub struct Property {
    pub name: Text,
    /// The short .NET name of its type, or of its items' type. It is empty while that is unknown.
    pub element_type: Text,
    pub is_array: bool,
    pub is_enum: bool,
    /// Whether it tells one instance from another.
    pub is_key: bool,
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
            is_enum: field("IsEnum").as_bool().unwrap_or(false),
            is_key: field("IsKey").as_bool().unwrap_or(false),
            mandatory: field("IsMandatory").as_bool().unwrap_or(false),
            permitted: field("Values").items().iter().filter_map(Value::scalar_text).collect(),
        }
    }

    /// Whether this is its type, or its items' type.
    pub fn is(&self, type_name: &str) -> bool {
        caseless::eq(&self.element_type, type_name)
    }

    /// Whether it is a MOF resource's stand-in for a dictionary.
    pub(crate) fn holds_pairs(&self) -> bool {
        self.is("MSFT_KeyValuePair")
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

/// A resource type's properties, and the wording of what can be wrong with them.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub module_name: &'a str,
    pub name: &'a str,
    pub properties: &'a [Property],
}

impl<'a> Subject<'a> {
    pub(crate) fn of(resource: &'a Resource, schema: &'a Schema) -> Self {
        let (module_name, name) = resource.split_type().unwrap_or_default();
        Self { module_name, name, properties: &schema.properties }
    }

    pub(crate) fn named(&self, key: &str) -> Option<&'a Property> {
        self.properties.iter().find(|property| caseless::eq(&property.name, key))
    }

    pub(crate) fn find(&self, key: &str) -> Result<&'a Property> {
        self.named(key).ok_or_else(|| {
            let names: Vec<_> = self.properties.iter().map(|property| &*property.name).collect();
            let help = suggest::did_you_mean(key, names.iter().copied())
                .unwrap_or_else(|| format!("Its properties are {}.", names.join(", ")));
            Diagnostic::error("UnknownProperty", format!("Property [{key}] does not exist {self}"))
                .help(help)
        })
    }

    pub(crate) fn omitted(&self, given: &Map) -> impl Iterator<Item = &'a Property> {
        self.properties.iter().filter(|known| known.mandatory && !given.contains_key(&known.name))
    }

    pub(crate) fn mandatory(&self, property: &Property) -> Diagnostic {
        let message = format!("Property [{}] is mandatory {self}", property.name);
        Diagnostic::error("MandatoryProperty", message).help("Give it a value.")
    }

    /// The message leaves the value out, as it may be a secret.
    pub(crate) fn not_permitted(&self, key: &str, property: &Property) -> Diagnostic {
        let message = format!(
            "Property [{key}] does not match the selected values in resource [{}][{key}]. Permitted values: {}",
            self.name,
            property.permitted.join(", ")
        );
        Diagnostic::error("ValueNotPermitted", message)
    }
}

impl std::fmt::Display for Subject<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "in resource [{}] in module [{}]", self.name, self.module_name)
    }
}
