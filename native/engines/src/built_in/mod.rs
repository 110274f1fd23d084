//! The types `Builtin/…`, which their machine runs itself, beside any engine but an inline one.

mod calling;
mod properties;

use std::path::Path;
use std::rc::Rc;

pub(crate) use calling::invoke;
use pipeline_model::{Category, Diagnostic, Host, Map, Result, suggest};
use pipeline_plan::Resource;
use pipeline_resources::{
    Blob, DEFINITIONS, Definition, MODULE, Nature, Neighbour, Source, is_windows_file,
};

use crate::Engine;
use crate::call::ResourceType;
use crate::found::not_found;
use crate::powershell::windows_schema;
use crate::property_rule::Knowledge;

const SHARE_LOGIN: &str = "Credential";

/// What a built-in resource is told of its place in the node.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    /// Whether a Set is due to a notification.
    pub is_notified: bool,
    /// Whether an earlier attempt at Set has failed.
    pub follows_failure: bool,
    /// Whether a notification or a stage says when it runs.
    pub is_triggered: bool,
    pub source: Option<&'a Source>,
    /// For a Set, what the Test before it has given as [`lacking`](crate::MethodResult::lacking).
    pub lacking: &'a [Blob],
    /// The paths of the node's built-in resources, of which all those within a folder must be known.
    pub neighbours: &'a dyn Fn(&Path) -> Result<Vec<Neighbour>>,
}

impl Default for Surroundings<'_> {
    fn default() -> Self {
        Self {
            is_notified: false,
            follows_failure: false,
            is_triggered: false,
            source: None,
            lacking: &[],
            neighbours: &|_| Ok(Vec::new()),
        }
    }
}

impl Engine {
    /// Whether it leaves that type to us. Users' tests expect an inline one to get all.
    pub fn passes_on(&self, module_name: &str, name: &str) -> bool {
        match self {
            Self::Inline(_) => false,
            Self::Direct if is_windows_file(module_name, name) => true,
            _ => pipeline_resources::is_module(module_name),
        }
    }
}

/// Only Windows' own `File` can sign in to a share.
pub(crate) fn needs_lcm(wanted: ResourceType<'_>, properties: &Map) -> bool {
    is_windows_file(wanted.module_name, wanted.name) && properties.present(SHARE_LOGIN).is_some()
}

pub(crate) fn knowledge_of(wanted: ResourceType<'_>) -> Knowledge {
    if let Some(schema) = windows_schema(wanted) {
        return Knowledge::Schema(schema);
    }
    definition(wanted).map_or_else(Knowledge::Unusable, |it| {
        Knowledge::Schema(Rc::new(properties::schema_of(it)))
    })
}

/// Fails for what is wrong with `resource` as a whole. `known` are those properties whose values are known.
pub(crate) fn check(host: &dyn Host, resource: &Resource, known: &Map) -> Result<()> {
    let Some(definition) = resource.built_in() else { return Ok(()) };
    // The property rule names a single value that does not fit.
    let Ok(mut given) = properties::read_known(host, definition, known) else { return Ok(()) };
    let supplied = resource.credential.iter().map(|it| &*it.property);
    let unknown = resource
        .properties
        .keys()
        .filter(|name| !properties::is_known(known.get(name)))
        .chain(supplied);
    for property in unknown.filter_map(|name| definition.property(name)) {
        given.insert(property.name.clone(), property.stand_in());
    }
    if definition.properties.iter().any(|it| it.is_mandatory && !given.contains_key(&it.name)) {
        return Ok(());
    }
    parse(definition, given, resource.is_triggered()).map(drop).map_err(|mut error| {
        error.message = format!("Resource [{}]: {error}", resource.identity);
        resource.locate("properties", error)
    })
}

fn definition(wanted: ResourceType<'_>) -> Result<&'static Definition> {
    pipeline_resources::find(wanted.module_name, wanted.name).ok_or_else(|| {
        let names: Vec<_> = DEFINITIONS.iter().map(|it| it.name.as_str()).collect();
        let nearest = suggest::nearest(wanted.name, names.iter().copied());
        let help = nearest.map(|name| format!("Did you mean '{MODULE}/{name}'?"));
        not_found(wanted, help.or_else(|| Some(format!("Its resources are {}.", names.join(", ")))))
    })
}

fn parse(
    definition: &Definition,
    given: properties::Given,
    is_triggered: bool,
) -> Result<Box<dyn pipeline_resources::Resource>> {
    let resource = definition.parse(given)?;
    if resource.nature() == Nature::Action && !is_triggered {
        let message = format!(
            "Nothing says when it is needed, so it would run every time. \
             Give it {}, 'refreshOnly: true', or a 'stage'.",
            definition.guards
        );
        return Err(
            Diagnostic::error("UnguardedCommand", message).category(Category::InvalidArgument)
        );
    }
    Ok(resource)
}
