//! Instances of the composites that modules bring, which are `Configuration` blocks.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use pipeline_expression::{Evaluator, is_plain, parameter_token};
use pipeline_import::{Composite, Expanded, Importer, Instance, LiteralResource};
use pipeline_model::{Diagnostic, Map, Origin, Result, Text, Value, map};
use pipeline_plan::{Configuration, Imported, LOCAL_TARGET, Target};
use pipeline_secrets::{holds_encrypted, uses_secret};

use super::mistake;

/// Expands those of one node.
pub(crate) struct Installed<'a> {
    pub importer: &'a Importer<'a>,
    pub document: &'a Map,
    pub node_name: &'a Text,
    /// `$Node`.
    pub node: &'a dyn Fn() -> Result<Map>,
    /// Fails unless the policy lets the writers of an instance use that composite.
    pub permit: &'a dyn Fn(&str, &Map) -> Result<()>,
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
        (self.permit)(&composite.name, instance)?;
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
        let instance = Instance {
            composite: composite.clone(),
            name: instance.get("name").and_then(Value::scalar_text).unwrap_or_default(),
            names_members: false,
            arguments: written.try_map_values(|it| self.known(&it.value, it.origin.as_ref()))?,
            origin: instance.origin().cloned(),
        };
        let Expanded { resources, notes } =
            self.importer.expand(&[instance], &surroundings(self.node_name, &(self.node)()?))?;
        self.notes.borrow_mut().join(notes)?;
        Ok(resources.iter().map(LiteralResource::to_map).collect())
    }

    /// The composite runs now, so an argument can use the node's variables and parameters, and no more.
    fn known(&self, value: &Value, origin: Option<&Origin>) -> Result<Value> {
        match value {
            Value::List(items) => items.iter().map(|item| self.known(item, origin)).collect(),
            Value::Map(map) => map
                .try_map_values(|it| self.known(&it.value, it.origin.as_ref().or(origin)))
                .map(Value::Map),
            Value::String(text) => match parameter_token(text) {
                Some(name) => {
                    let value = self
                        .values()
                        .parameters
                        .get(name)
                        .filter(|it| it.as_str().and_then(parameter_token).is_none());
                    self.known(value.ok_or_else(|| unknown_before_the_run(origin))?, origin)
                }
                None if is_plain(text) => Ok(value.clone()),
                None => {
                    self.expand(text).map(Value::from).ok_or_else(|| unknown_before_the_run(origin))
                }
            },
            other => Ok(other.clone()),
        }
    }

    fn expand(&self, text: &Text) -> Option<Text> {
        Evaluator::quiet().preview(text, |name| {
            let value = &self.values().published(name)?.entry.value;
            value.written_text().filter(|_| holds_encrypted(value) || !uses_secret(value))
        })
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
    node.insert("NodeName", name.clone());
    let all_nodes = Value::from(vec![Value::from(node.clone())]);
    map! {
        "Node" => node, "NodeName" => name.clone(), "AllNodes" => all_nodes.clone(),
        "ConfigurationData" => map! { "AllNodes" => all_nodes },
    }
}

fn unknown_before_the_run(origin: Option<&Origin>) -> Diagnostic {
    let reason = "A module's composite runs during the compile, when this value is not known.";
    mistake("InvalidCompositeInstance", reason, origin)
        .help("Use plain values, $Variable, <params=Name> or AGE(…). Write `$ for a dollar sign.")
}
