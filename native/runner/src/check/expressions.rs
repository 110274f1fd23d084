//! What the expressions of a node name, held against what the node defines.

use std::collections::HashMap;

use pipeline_expression::{Call, ConditionKind, Usage, parameter_token};
use pipeline_model::caseless::Caseless;
use pipeline_model::{Diagnostic, Host, Map, Origin, Result, Text, suggest};

use super::templates;
use crate::configuration::{Configuration, Graph, Resource, ScriptKey, published_name};
use crate::file::CURRENT_RESOURCE_VARIABLE;
use crate::runner::Runner;

/// One expression, and what it uses.
struct Site<'a> {
    resource: &'a Resource,
    /// The resource's place in the order of execution, when there is one.
    rank: Option<usize>,
    origin: Option<Origin>,
    is_property: bool,
    usage: Usage,
}

/// `order` is `None` when the resources cannot be sorted.
pub(super) fn check(
    host: &dyn Host,
    runner: &Runner,
    configuration: &Configuration,
    graph: &Graph,
    order: Option<&[usize]>,
) -> Vec<Diagnostic> {
    let ranks: HashMap<_, _> =
        order.unwrap_or_default().iter().zip(0..).map(|(&at, rank)| (at, rank)).collect();
    let (mut found, mut sites) = (Vec::new(), Vec::new());
    let mut first_rank = HashMap::new();
    for (position, resource) in configuration.resources.iter().enumerate() {
        let rank = ranks.get(&position).copied();
        let first = first_rank.entry(Caseless(&*resource.name)).or_insert(rank);
        *first = [*first, rank].into_iter().flatten().min();
        for (usage, origin, is_property) in
            usages(host, runner, resource, &configuration.parameters)
        {
            match usage {
                Ok(usage) => sites.push(Site { resource, rank, origin, is_property, usage }),
                Err(error) => found.push(resource.locate("name", error.at(origin.as_ref()))),
            }
        }
    }
    let scope =
        Scope { configuration, graph, first_rank, published: published(configuration, &sites) };
    for site in &sites {
        let variables =
            site.usage.variables.iter().filter_map(|name| scope.check_variable(site, name));
        let calls = site.usage.calls.iter().filter_map(|call| scope.check_call(site, call));
        found.extend(
            variables
                .chain(calls)
                .chain(miscalled(site))
                .map(|problem| site.resource.locate("name", problem.at(site.origin.as_ref()))),
        );
    }
    found
}

/// What each expression of `resource` uses, where it is, and whether it is a property.
fn usages(
    host: &dyn Host,
    runner: &Runner,
    resource: &Resource,
    parameters: &Map,
) -> Vec<(Result<Usage>, Option<Origin>, bool)> {
    let evaluator = &runner.evaluator;
    let mut usages = Vec::new();
    for condition in [ConditionKind::Pre, ConditionKind::Post]
        .into_iter()
        .filter_map(|kind| resource.condition(kind))
    {
        let usage = condition
            .expression()
            .and_then(|text| evaluator.check_condition(host, &text, condition.kind));
        usages.push((usage, condition.origin.cloned(), false));
    }
    for script in ScriptKey::BOTH {
        if let Some(code) = resource.script(script).transpose() {
            let usage = code.and_then(|code| evaluator.check_script(host, &code));
            usages.push((usage, resource.keys.origin_of(script.key()).cloned(), false));
        }
    }
    let properties = resource.properties().unwrap_or_else(|error| {
        usages.push((Err(error), None, true));
        Map::new()
    });
    let restricted = runner.settings.restrict_property_expressions;
    for template in templates::of(&properties) {
        let mut expanded = Vec::new();
        match parameter_token(template.text).map(|name| (name, parameters.entry(name))) {
            Some((name, None)) => usages.push((
                Err(undefined_parameter(name, parameters)),
                template.origin.cloned(),
                true,
            )),
            Some((_, Some(parameter))) => {
                templates::in_value(&parameter.value, parameter.origin.as_ref(), &mut expanded);
            }
            None => expanded.push(template),
        }
        usages.extend(expanded.iter().map(|t| {
            (evaluator.check_template(host, t.text, restricted), t.origin.cloned(), true)
        }));
    }
    usages
}

/// The PowerShell variables that the file, its scripts or the runner set.
fn published(configuration: &Configuration, sites: &[Site<'_>]) -> Map {
    let declared = configuration
        .variables
        .keys()
        .chain(configuration.parameters.keys())
        .filter_map(published_name);
    let assigned = sites.iter().flat_map(|site| &site.usage.assigned).cloned();
    let names = declared.map(Text::from).chain(assigned).chain([CURRENT_RESOURCE_VARIABLE.into()]);
    names.map(|name| (name, true)).collect()
}

struct Scope<'a> {
    configuration: &'a Configuration,
    graph: &'a Graph,
    /// When the first resource of each name runs.
    first_rank: HashMap<Caseless<&'a str>, Option<usize>>,
    published: Map,
}

impl Scope<'_> {
    fn check_variable(&self, site: &Site<'_>, name: &str) -> Option<Diagnostic> {
        if self.published.contains_key(name) {
            return None;
        }
        let help = suggest::nearest(name, self.published.keys()).map_or_else(
            || "Define it under 'variables'.".to_owned(),
            |nearest| format!("Did you mean '${nearest}'?"),
        );
        let escape =
            site.is_property.then(|| format!(" For a literal dollar sign, write `${name}."));
        let message = format!(
            "Resource [{}] reads the variable '${name}', which is not defined.{}",
            site.resource.identity,
            escape.unwrap_or_default()
        );
        Some(Diagnostic::warning("UndefinedVariable", message).help(help))
    }

    fn check_call(&self, site: &Site<'_>, call: &Call) -> Option<Diagnostic> {
        let Configuration { variables, parameters, .. } = self.configuration;
        let (name, identity) = (call.literal_argument.as_deref()?, &site.resource.identity);
        match call.function {
            "variables" if !variables.contains_key(name) => {
                let message = format!(
                    "Resource [{identity}] reads the variable '{name}', which is not defined."
                );
                let help = suggest::did_you_mean(name, variables.keys());
                let help = help.unwrap_or_else(|| "Define it under 'variables'.".to_owned());
                Some(Diagnostic::warning("UndefinedVariable", message).help(help))
            }
            "parameters" if !parameters.contains_key(name) => {
                Some(undefined_parameter(name, parameters))
            }
            "using" => self.graph.gate_using(name, identity).err(),
            "reference" => self.check_reference(site, name),
            _ => None,
        }
    }

    fn check_reference(&self, site: &Site<'_>, name: &str) -> Option<Diagnostic> {
        let names = self.configuration.resources.iter().map(|resource| &*resource.name);
        let (code, reason, help) = match self.first_rank.get(&Caseless(name)) {
            None => {
                let help = suggest::did_you_mean(name, names);
                let help = help.unwrap_or_else(|| {
                    "reference() takes a resource's name, without its type.".to_owned()
                });
                ("UnknownReference", "is not the name of a resource", help)
            }
            Some(&rank) if rank? >= site.rank? => (
                "ReferenceNotEarlier",
                "does not run before it",
                "Add that resource to its 'dependsOn'.".to_owned(),
            ),
            Some(_) => return None,
        };
        let message = format!(
            "Resource [{}] calls reference '{name}', which {reason}.",
            site.resource.identity
        );
        Some(Diagnostic::error(code, message).help(help))
    }
}

fn miscalled(site: &Site<'_>) -> impl Iterator<Item = Diagnostic> {
    let identity = &site.resource.identity;
    let misspelt = site.usage.misspelt().map(move |(name, function)| {
        let message =
            format!("Resource [{identity}] calls '{name}', which is not one of the functions.");
        Diagnostic::warning("MisspeltFunction", message).help(format!("Did you mean '{function}'?"))
    });
    let listed = site.usage.calls.iter().filter(|call| call.has_comma_for_space).map(move |call| {
        let message = format!(
            "Resource [{identity}] gives '{}' one argument, where it takes two.",
            call.function
        );
        Diagnostic::warning("CommaInCall", message)
            .help(format!("Separate them with a space: {} 'a' 'b'.", call.function))
    });
    misspelt.chain(listed)
}

fn undefined_parameter(name: &str, parameters: &Map) -> Diagnostic {
    let help = suggest::did_you_mean(name, parameters.keys());
    Diagnostic::error("UndefinedParameter", format!("The parameter '{name}' is not defined.")).help(
        help.unwrap_or_else(|| "Declare it under 'parameters', with a 'defaultValue'.".to_owned()),
    )
}
