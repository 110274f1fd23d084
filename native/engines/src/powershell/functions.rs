//! Fitting properties to the parameters of a MOF resource's three functions.

use pipeline_model::caseless::Caseless;
use pipeline_model::{Map, Value, map};

use super::schema::{Property, Schema};
use crate::Method;
use crate::property_rule::Subject;

/// The parameters of each function that the resource's module exports.
pub(super) struct Functions(Vec<(Method, Vec<Property>)>);

/// What one method is called with.
#[derive(Debug, Default)]
pub(super) struct Arguments {
    pub values: Map,
    /// For each value that must become CIM instances, the `Name` and `MemberTypes` of their class.
    pub cim_classes: Map,
}

impl Functions {
    pub(super) fn from_description(described: &Map) -> Self {
        let parameters =
            |method: Method| Some((method, Property::list_from(described.get(method.name())?)));
        Self([Method::Test, Method::Set, Method::Get].into_iter().filter_map(parameters).collect())
    }

    /// The error says why the function cannot be called.
    pub(super) fn arguments(
        &self,
        method: Method,
        schema: &Schema,
        subject: Subject<'_>,
        desired: &Map,
    ) -> Result<Arguments, String> {
        let found = self.0.iter().find(|(known, _)| *known == method);
        let (_, parameters) =
            found.ok_or_else(|| format!("its module does not export {method}-TargetResource."))?;
        let function = Subject { properties: parameters, ..subject };
        // PowerShell would prompt for it.
        if let Some(omitted) = function.omitted(desired).next() {
            return Err(format!("{method}-TargetResource needs the property [{}].", omitted.name));
        }
        let mut arguments = Arguments::default();
        for entry in desired.entries() {
            let (name, mut value) = (&entry.key, entry.value.clone());
            match (function.named(name), subject.named(name)) {
                // `Get-TargetResource` usually declares the keys alone.
                (None, _) if method == Method::Get => continue,
                (Some(parameter), Some(property))
                    if parameter.is("CimInstance") && !value.is_null() =>
                {
                    arguments.cim_classes.insert(name.clone(), cim_class(schema, property));
                    value = key_value_pairs(property, &value).unwrap_or(value);
                }
                _ => {}
            }
            arguments.values.insert(name.clone(), value);
        }
        Ok(arguments)
    }
}

fn cim_class(schema: &Schema, property: &Property) -> Map {
    let typed = |member: &Property| (member.name.clone(), member.type_name());
    let member_types = schema.classes.get(&Caseless(property.element_type.clone())).map_or_else(
        || map! { "Key" => "String", "Value" => "String" },
        |members| members.iter().map(typed).collect(),
    );
    map! { "Name" => property.element_type.clone(), "MemberTypes" => member_types }
}

/// A mapping as the list that it stands for, if that is what `property` takes.
fn key_value_pairs(property: &Property, value: &Value) -> Option<Value> {
    let entries = value.as_map().filter(|_| property.is("MSFT_KeyValuePair"))?.entries();
    Some(entries.map(|entry| map! { "Key" => entry.key.clone(), "Value" => entry.value.scalar_text().unwrap_or_default() }).collect())
}
