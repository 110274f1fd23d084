//! What a module offers to a `Configuration` script, read from its files.

use std::path::PathBuf;
use std::rc::Rc;

use pipeline_model::{Diagnostic, Entry, Host, Map, Result, Text, Value, caseless};
use pipeline_remote::{ResourceRuntime, ThisMachine};

use pipeline_resources::WINDOWS_MODULE;

use super::conversion::convert_entry;
use super::listing::{Listing, text};
use super::mof;
use crate::call::ResourceType;
use crate::schema::{Property, Schema, Subject};

#[derive(Default)]
pub struct Exports {
    pub version: Option<Text>,
    pub resources: Vec<Rc<ExportedResource>>,
    /// Each composite's name, with its `.schema.psm1`.
    pub composites: Vec<(Text, PathBuf)>,
    /// The classes of embedded instances, each with the names of its properties.
    pub embedded: Vec<(Text, Vec<Text>)>,
}

pub struct ExportedResource {
    pub module_name: Text,
    pub name: Text,
    /// Unknown for a class whose base is out of sight.
    schema: Option<Rc<Schema>>,
}

impl Exports {
    /// `module` is a name, or a module's folder. `None` when the runner lacks it, or that version.
    pub fn find(host: &dyn Host, module: &str, version: Option<&str>) -> Result<Option<Self>> {
        let found = ThisMachine::default().find_module(host, module, version, None)?;
        let Some(listing) = found.as_map().cloned().map(Listing) else { return Ok(None) };
        let Some(module_name) = listing.name() else { return Ok(None) };
        let definitions = listing.schemas().filter_map(|(_, schema)| mof::parse(schema));
        let mut exports = Self::of_definitions(&module_name, definitions);
        let classes = listing.classes().map(|(name, schema)| {
            Rc::new(ExportedResource { module_name: module_name.clone(), name, schema })
        });
        exports.version = text(&listing.0, "Version");
        exports.resources.extend(classes);
        exports.embedded.extend(listing.plain_classes().map(|name| (name, Vec::new())));
        exports.composites.extend(listing.composites());
        Ok(Some(exports))
    }

    pub fn of_windows() -> Self {
        let schemas = include_str!("windows.schema.mof").split("\n\n");
        Self::of_definitions(&WINDOWS_MODULE.into(), schemas.filter_map(mof::parse))
    }

    pub fn resource(&self, name: &str) -> Option<&Rc<ExportedResource>> {
        self.resources.iter().find(|it| caseless::eq(&it.name, name))
    }

    fn of_definitions(module: &Text, definitions: impl Iterator<Item = mof::Definition>) -> Self {
        let mut exports = Self::default();
        for definition in definitions {
            let classes = definition.schema.classes.iter();
            exports
                .embedded
                .extend(classes.map(|(name, members)| (name.0.clone(), names(members))));
            exports.resources.push(Rc::new(ExportedResource {
                module_name: module.clone(),
                name: definition.name().clone(),
                schema: Some(definition.schema.into()),
            }));
        }
        exports
    }
}

impl ExportedResource {
    pub fn properties(&self) -> &[Property] {
        self.schema.as_ref().map_or(&[], |schema| &schema.properties)
    }

    pub fn property_names(&self) -> Vec<Text> {
        names(self.properties())
    }

    pub fn property(&self, name: &str) -> Option<&Property> {
        self.subject().named(name)
    }

    /// The members of `property`, if it holds embedded instances.
    pub fn members_of(&self, property: &Property) -> Option<&[Property]> {
        self.schema.as_ref()?.members_of(property)
    }

    /// `entry` with the name and the type that the resource declares. A null is left out.
    pub fn convert(&self, entry: &Entry) -> Result<Option<Entry>> {
        let Some(schema) = &self.schema else { return Ok(Some(entry.clone())) };
        let property =
            self.subject().find(&entry.key).map_err(|it| it.at(entry.origin.as_ref()))?;
        // Only importing a class would tell the rest of its types. And a secret stays one.
        let converted = if property.element_type.is_empty() {
            Some(entry.value.clone()).filter(|value| !value.is_null())
        } else {
            let converted = convert_entry(schema, self.subject(), entry)?.map(|(_, value)| value);
            let is_secret = matches!(entry.value, Value::Secret(_));
            converted.map(|value| if is_secret { entry.value.clone() } else { value })
        };
        Ok(converted.map(|value| Entry { key: property.name.clone(), value, ..entry.clone() }))
    }

    /// An error for each mandatory property that `given` lacks.
    pub fn omissions(&self, given: &Map) -> Vec<Diagnostic> {
        self.subject().omitted(given).map(|it| self.subject().mandatory(it)).collect()
    }

    fn subject(&self) -> Subject<'_> {
        Subject { module_name: &self.module_name, name: &self.name, properties: self.properties() }
    }
}

/// The schema of a resource that comes with Windows. The script module's manual has `File` in `PSDscResources`.
pub(crate) fn windows_schema(wanted: ResourceType<'_>) -> Option<Rc<Schema>> {
    thread_local! {
        /// It is asked for at each call of such a resource.
        static OF_WINDOWS: Exports = Exports::of_windows();
    }
    let is_of_windows = caseless::eq(wanted.module_name, WINDOWS_MODULE)
        || pipeline_resources::is_windows_file(wanted.module_name, wanted.name);
    is_of_windows.then(|| OF_WINDOWS.with(|all| all.resource(wanted.name)?.schema.clone()))?
}

fn names(properties: &[Property]) -> Vec<Text> {
    properties.iter().map(|property| property.name.clone()).collect()
}
