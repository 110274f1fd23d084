//! The types `Builtin/…`, which run in this process beside any engine but an inline one.

mod properties;

use std::path::{Path, PathBuf};
use std::rc::Rc;

use pipeline_model::{Category, Diagnostic, Host, Map, Result, Text, Value, map, suggest};
use pipeline_plan::{Resource, Transport};
use pipeline_process::Environment;
use pipeline_resources::{Context, DEFINITIONS, Definition, Difference, MODULE, Nature, Source};

use crate::Engine;
use crate::call::{Call, Method, ResourceType};
use crate::found::not_found;
use crate::property_rule::Knowledge;
use crate::result::MethodResult;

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
    /// The paths of the node's built-in resources, of which all those within a folder must be known.
    pub neighbours: &'a dyn Fn(&Path) -> Result<Vec<PathBuf>>,
}

impl Default for Surroundings<'_> {
    fn default() -> Self {
        Self {
            is_notified: false,
            follows_failure: false,
            is_triggered: false,
            source: None,
            neighbours: &|_| Ok(Vec::new()),
        }
    }
}

impl Engine {
    /// Whether it leaves the types of that module to us. Users' tests expect an inline one to get all.
    pub fn passes_on(&self, module_name: &str) -> bool {
        pipeline_resources::is_module(module_name) && !matches!(self, Self::Inline(_))
    }
}

pub(crate) fn knowledge_of(wanted: ResourceType<'_>) -> Knowledge {
    definition(wanted).map_or_else(Knowledge::Unusable, |it| {
        Knowledge::Schema(Rc::new(properties::schema_of(it)))
    })
}

/// Fails for what is wrong with `resource` as a whole. `known` are those properties whose values are known.
pub(crate) fn check(host: &dyn Host, resource: &Resource, known: &Map) -> Result<()> {
    let Some(definition) = resource.built_in() else { return Ok(()) };
    if !matches!(resource.target.transport, Transport::Local | Transport::Custom) {
        return Err(resource.locate("target", only_on_runner(&resource.type_name)));
    }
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

pub(crate) fn invoke(host: &dyn Host, call: &Call<'_>) -> Result<MethodResult> {
    let (wanted, surroundings) = (call.resource_type(), call.surroundings);
    let definition = definition(wanted)?;
    if call.machine.runtime().is_none_or(|it| it.session_id().is_some()) {
        return Err(only_on_runner(&wanted.to_string()));
    }
    if definition.needs_linux && !cfg!(target_os = "linux") {
        return Err(Diagnostic::error(
            "UnsupportedSystem",
            format!("[{wanted}] runs only on Linux."),
        ));
    }
    let resource = parse(
        definition,
        properties::read(host, definition, call.properties)?,
        surroundings.is_triggered,
    )?;
    let mut context = Context {
        timeout: call.timeout,
        is_notified: surroundings.is_notified,
        follows_failure: surroundings.follows_failure,
        holds_secret: host.secrets().of_resource().holds_one(),
        source: surroundings.source,
        ..Context::new(Environment::of(host), host.cancellation())
    };
    let purged = resource.purges().filter(|_| call.method != Method::Get);
    let neighbours =
        purged.map(|folder| (surroundings.neighbours)(folder)).transpose()?.unwrap_or_default();
    context.neighbours = &neighbours;
    let result = match call.method {
        Method::Test => resource.test(&context).map(|it| verdict(&it, resource.nature())),
        Method::Set => {
            resource.set(&context).map(|()| MethodResult::of(map! { "RebootRequired" => false }))
        }
        Method::Get => resource.get(&context).map(|state| MethodResult::of(&state)),
    };
    let result = result.map_err(|error| call.explain_timeout(MODULE, error))?;
    Ok(MethodResult { nature: resource.nature(), ..result })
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
        let message = "Nothing says when it is needed, so it would run every time. \
             Give it Creates or Unless, 'refreshOnly: true', or a 'stage'.";
        return Err(
            Diagnostic::error("UnguardedCommand", message).category(Category::InvalidArgument)
        );
    }
    Ok(resource)
}

fn verdict(differences: &[Difference], nature: Nature) -> MethodResult {
    let side = |pick: fn(&Difference) -> &serde_json::Value| -> Map {
        differences.iter().map(|it| (it.name.as_str(), Value::from(pick(it)))).collect()
    };
    let names: Vec<Text> = differences.iter().map(|it| it.name.as_str().into()).collect();
    let mut result = MethodResult {
        in_desired_state: Some(differences.is_empty()),
        desired: side(|it| &it.desired),
        actual: Some(side(|it| &it.actual).into()),
        ..MethodResult::of(map! { "InDesiredState" => differences.is_empty() })
    };
    result.list_differences(&names);
    // It becomes the error of a check, and the reason for a retry.
    if let (Nature::Check, Some(first)) = (nature, differences.first()) {
        result.message = Some(first.to_string().into());
    }
    MethodResult { differing: Some(names), ..result }
}

fn only_on_runner(type_name: &str) -> Diagnostic {
    let message =
        format!("[{type_name}] runs only on the runner itself, and cannot be sent to a target.");
    Diagnostic::error("BuiltInOnTarget", message)
        .category(Category::InvalidOperation)
        .help("Run the module on that machine, or use a PowerShell resource there.")
}
