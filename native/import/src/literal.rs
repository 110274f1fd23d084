//! A resource as every reader gives it: its values are final, so nothing in them is expanded.

use pipeline_model::{Entry, Map, Origin, Text, Value};

#[derive(Clone, Debug, PartialEq)]
pub struct LiteralResource {
    pub type_name: Text,
    pub name: Text,
    pub properties: Map,
    /// The identities of the resources that run before it.
    pub depends_on: Vec<Text>,
    pub origin: Option<Origin>,
}

impl LiteralResource {
    pub fn identity(&self) -> Text {
        format!("{}/{}", self.type_name, self.name).into()
    }

    /// As an item of a document's `resources`.
    pub fn to_map(&self) -> Map {
        let names = |names: Vec<Value>| (!names.is_empty()).then(|| names.into());
        let keys = [
            ("name", Some(self.name.clone().into())),
            ("type", Some(self.type_name.clone().into())),
            ("properties", Some(self.properties.clone().into())),
            ("literal", names(self.properties.keys().map(Value::from).collect())),
            ("dependsOn", names(self.depends_on.iter().cloned().map(Value::from).collect())),
        ];
        let entry = |(key, value): (&str, Option<Value>)| {
            Some(Entry { key: key.into(), value: value?, origin: self.origin.clone() })
        };
        keys.into_iter().filter_map(entry).collect::<Map>().with_origin(self.origin.clone())
    }
}
