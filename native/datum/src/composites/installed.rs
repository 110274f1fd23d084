//! Instances of the composites that modules bring, which are `Configuration` blocks.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use pipeline_import::{Composite, Expanded, Importer, Instance, LiteralResource};
use pipeline_model::{Entry, Map, Result, Text, Value, map};
use pipeline_plan::{Configuration, Imported, LOCAL_TARGET, Target};

use super::early_values::EarlyValues;
use super::mistake;

/// Fails unless the policy lets the writers of an instance, and of the values that it reads, use that composite.
pub(crate) type Permit<'a> = &'a dyn Fn(&str, &Map, &[Entry]) -> Result<()>;

/// Expands those of one node.
pub(crate) struct Installed<'a> {
    pub importer: &'a Importer<'a>,
    pub document: &'a Map,
    pub node_name: &'a Text,
    /// `$Node`.
    pub node: &'a dyn Fn() -> Result<Map>,
    pub permit: Permit<'a>,
    pub notes: &'a RefCell<Imported>,
    pub values: OnceCell<Configuration>,
}

impl Installed<'_> {
    pub(super) fn composite_of(&self, resource: &Map) -> Result<Option<Composite>> {
        let Some(type_name) = resource.get("type").and_then(Value::as_str) else { return Ok(None) };
        self.importer.composite_of_type(type_name).map_err(|it| it.at(resource.origin_of("type")))
    }

    /// If its module cannot be read, the expansion says so.
    pub(crate) fn may_be_instance(&self, resource: &Map) -> bool {
        !matches!(self.composite_of(resource), Ok(None))
    }

    pub(super) fn members(&self, composite: &Composite, instance: &Map) -> Result<Vec<Map>> {
        if let Some(overrides) = instance.entry("overrides") {
            let reason = format!(
                "The composite '{}' is code, so its members cannot be overridden.",
                composite.name
            );
            return Err(mistake("InvalidCompositeInstance", &reason, overrides.origin.as_ref()));
        }
        let written =
            instance.get("properties").and_then(Value::as_map).cloned().unwrap_or_default();
        if let Some(link) = written.entry("DependsOn") {
            let error = mistake(
                "MisplacedDependency",
                "'DependsOn' is among the properties.",
                link.origin.as_ref(),
            );
            return Err(error.help("Write 'dependsOn' beside 'properties'."));
        }
        let values = EarlyValues::of(self.values());
        let arguments = values.put_into(&written)?;
        (self.permit)(&composite.name, instance, &values.into_read())?;
        let instance = Instance {
            composite: composite.clone(),
            name: instance.get("name").and_then(Value::scalar_text).unwrap_or_default(),
            names_members: false,
            arguments,
            origin: instance.origin().cloned(),
        };
        let Expanded { resources, notes } =
            self.importer.expand(&[instance], &surroundings(self.node_name, &(self.node)()?))?;
        self.notes.borrow_mut().join(notes)?;
        Ok(resources.iter().map(LiteralResource::to_map).collect())
    }

    fn values(&self) -> &Configuration {
        self.values.get_or_init(|| {
            let anywhere = Target::of_setting(LOCAL_TARGET.into(), [].into()).into();
            Configuration::of(self.document, &anywhere, Rc::default(), &mut Vec::new())
        })
    }
}

/// The variables that a composite sees.
pub(crate) fn surroundings(name: &Text, node: &Map) -> Map {
    let mut node = node.clone();
    if node.present("NodeName").is_none() {
        node.insert("NodeName", name.clone());
    }
    let all_nodes = Value::from(vec![Value::from(node.clone())]);
    map! {
        "Node" => node, "NodeName" => name.clone(), "AllNodes" => all_nodes.clone(),
        "ConfigurationData" => map! { "AllNodes" => all_nodes },
    }
}
