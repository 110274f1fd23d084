//! A resource's type, as data. It is read from the JSON Schema that the resource's struct derives.

use pipeline_model::{Result, caseless};
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value};

use crate::SourceKind;
use crate::error::invalid;
use crate::resource::{Properties, Resource};

pub struct Definition {
    pub module: &'static str,
    pub name: String,
    pub about: String,
    pub properties: Vec<Property>,
    /// What its property `Source` names, if it has one.
    pub source: Option<SourceKind>,
    /// The properties that can say when it is needed, in words.
    pub guards: &'static str,
    /// The properties that name what it keeps on the disk. The last one's path starts in the one before.
    pub place: &'static [&'static str],
    /// The property with which it copies into that place from elsewhere on its machine.
    pub filled_by: Option<&'static str>,
    pub needs_linux: bool,
    pub restarts: bool,
    parse: fn(Value) -> Result<Box<dyn Resource>>,
}

#[expect(clippy::struct_excessive_bools, reason = "each is a quality of its own")]
pub struct Property {
    pub name: String,
    pub about: String,
    pub shape: Shape,
    pub is_mandatory: bool,
    /// Whether it tells one instance from another.
    pub is_key: bool,
    /// Whether a shell runs it.
    pub is_code: bool,
    /// Whether it names something on the disk.
    pub is_path: bool,
    pub default: Option<Value>,
    /// Given for a text that must have a certain form.
    pub example: Option<Value>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    Text,
    Choice(Vec<String>),
    Flag,
    Number,
    /// One text, or a list of them.
    Texts,
    /// Texts under their names.
    Table,
}

impl Definition {
    pub(crate) fn of<T: Properties>() -> Self {
        let settings = SchemaSettings::draft07().with(|it| it.inline_subschemas = true);
        let schema = settings.into_generator().into_root_schema_for::<T>().to_value();
        let property = |(name, own): (&String, &Value)| Property {
            name: name.clone(),
            about: description(own),
            shape: Shape::of(own),
            is_mandatory: texts(&schema["required"]).any(|it| it == name),
            is_key: T::KEYS.contains(&name.as_str()),
            is_code: T::CODE.contains(&name.as_str()),
            is_path: T::PATHS.contains(&name.as_str()),
            default: own.get("default").filter(|it| !it.is_null()).cloned(),
            example: own["examples"].get(0).cloned(),
        };
        Self {
            module: T::MODULE,
            name: T::schema_name().into_owned(),
            about: description(&schema),
            properties: schema["properties"]
                .as_object()
                .into_iter()
                .flatten()
                .map(property)
                .collect(),
            source: T::SOURCE,
            guards: T::GUARDS,
            place: T::PLACE,
            filled_by: T::FILLED_BY,
            needs_linux: T::NEEDS_LINUX,
            restarts: T::RESTARTS,
            parse: |properties| {
                let resource = T::deserialize(properties).map_err(|it| invalid(it.to_string()))?;
                resource.check()?;
                Ok(Box::new(resource))
            },
        }
    }

    pub fn property(&self, name: &str) -> Option<&Property> {
        self.properties.iter().find(|it| caseless::eq(&it.name, name))
    }

    /// `properties` have their declared names and shapes.
    pub fn parse(&self, properties: Map<String, Value>) -> Result<Box<dyn Resource>> {
        (self.parse)(properties.into())
    }
}

impl Property {
    /// A value that will do while the real one is not known, so that the others can be checked.
    pub fn stand_in(&self) -> Value {
        self.example.clone().unwrap_or_else(|| match &self.shape {
            Shape::Text => "text".into(),
            Shape::Choice(words) => words.first().cloned().into(),
            Shape::Flag => false.into(),
            Shape::Number => 1.into(),
            Shape::Texts => ["text"].into(),
            Shape::Table => Map::new().into(),
        })
    }
}

impl Shape {
    /// Those to choose from, if it is a choice.
    pub fn words(&self) -> &[String] {
        if let Self::Choice(words) = self { words } else { &[] }
    }

    fn of(schema: &Value) -> Self {
        let types = &schema["type"];
        match types.as_str().or_else(|| texts(types).next()) {
            _ if schema["enum"].is_array() => {
                Self::Choice(texts(&schema["enum"]).map(str::to_owned).collect())
            }
            Some("boolean") => Self::Flag,
            Some("integer") => Self::Number,
            Some("array") => Self::Texts,
            Some("object") => Self::Table,
            _ => Self::Text,
        }
    }
}

fn texts(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
}

fn description(schema: &Value) -> String {
    schema["description"].as_str().unwrap_or_default().replace('\n', " ")
}
