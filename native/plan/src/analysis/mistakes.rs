//! What a site names, held against what the node defines.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use pipeline_expression::{
    COMPARED_WITH_NULL, Call, FACTS_VARIABLE, Function, Name, PARAMETERS_TABLE, Read, Role, Source,
    Usage, VARIABLES_TABLE,
};
use pipeline_model::caseless::Caseless;
use pipeline_model::{Diagnostic, Map, Value, suggest};

use super::{Analysis, FileRead, Inputs, Part, Site};
use crate::configuration::{MODE_VARIABLE, published_name};
use crate::graph::Graph;
use crate::meant_by_reference;
use crate::resource::Resource;
use crate::stage::Stage;

/// Finds by reading what evaluating a site would find, and some mistakes that it would not.
pub struct Proofreader<'a> {
    analysis: Analysis<'a>,
    graph: &'a Graph,
    /// The place of the first resource of each name.
    first_place: HashMap<Caseless<&'a str>, usize>,
    /// Whether the resources are in the order of execution.
    is_sorted: bool,
    /// The PowerShell variables that the file, its code or the runner set.
    published: Map,
    /// The environment variables that the file or its code set.
    exported: Map,
    /// The names that the file's scripts assign.
    assigned_by_scripts: Vec<Name>,
    /// The undefined names in comparisons that have been warned of.
    warned: RefCell<HashSet<Caseless<String>>>,
}

impl<'a> Proofreader<'a> {
    pub fn new(analysis: Analysis<'a>, graph: &'a Graph, is_sorted: bool) -> Self {
        let configuration = analysis.configuration;
        let mut exported = Map::new();
        for value in configuration.values() {
            if let Some(name) = published_name(&value.entry.key) {
                exported.insert(name, value.entry.value.clone());
            }
        }
        let mut published = exported.clone();
        published.insert(VARIABLES_TABLE, configuration.variables.clone());
        published.insert(PARAMETERS_TABLE, configuration.parameters.clone());
        for (name, value) in
            [(MODE_VARIABLE, Value::Bool(true)), (FACTS_VARIABLE, Map::new().into())]
        {
            if !published.contains_key(name) {
                published.insert(name, value);
            }
        }
        let mut assigned_by_scripts = Vec::new();
        for site in configuration.sites() {
            for name in analysis.inputs(&site).unwrap_or_default().usage.assigned {
                let names =
                    if name.source == Source::Environment { &mut exported } else { &mut published };
                names.insert(name.text.clone(), true);
                assigned_by_scripts.extend(matches!(site.part, Part::Script(_)).then_some(name));
            }
        }
        let places = configuration.resources.iter().enumerate().rev();
        let first_place = places.map(|(place, it)| (Caseless(&*it.name), place)).collect();
        let warned = RefCell::default();
        Self {
            analysis,
            graph,
            first_place,
            is_sorted,
            published,
            exported,
            assigned_by_scripts,
            warned,
        }
    }

    /// Whether a script, which only a real run runs, may give a name its value.
    pub fn waits_for_a_script(&self, inputs: &Inputs<'_>) -> bool {
        let is_assigned = |name: &Name| {
            self.assigned_by_scripts.iter().any(|it| it.source == name.source && it.is_like(name))
        };
        inputs.usage.reads.iter().filter_map(|read| read.name.as_ref()).any(is_assigned)
    }

    /// Whether it reads an undefined name that the preCondition `guard` asks for.
    pub fn is_guarded_by(&self, inputs: &Inputs<'_>, guard: &Usage) -> bool {
        let mut undefined =
            inputs.usage.reads.iter().filter_map(|it| it.undefined(|name| self.is_defined(name)));
        undefined.any(|name| asks_for(guard, name))
    }

    /// The names in a site that are not defined: an error where a run is sure to fail, and a warning
    /// where it may. `guard` is what a preCondition uses that may keep the site from being evaluated.
    pub fn undefined_names(
        &self,
        site: &Site<'_>,
        inputs: &Inputs<'_>,
        guard: Option<&Usage>,
    ) -> Vec<Diagnostic> {
        let usage = &inputs.usage;
        usage.reads.iter().filter_map(|read| self.check_read(site, usage, read, guard)).collect()
    }

    /// What is wrong in a site of the resource at `place`, whatever values its names have.
    pub fn mistakes(&self, place: usize, site: &Site<'_>, inputs: &Inputs<'_>) -> Vec<Diagnostic> {
        let token = site.token().and_then(|name| self.check_parameter(name));
        let calls = inputs.usage.calls.iter().filter_map(|call| self.check_call(place, call));
        let files = inputs.files.iter().filter_map(|file| file.content.clone()?.err());
        let faults =
            inputs.files.iter().filter_map(FileRead::template).flat_map(|it| it.faults.clone());
        let found = token.into_iter().chain(calls).chain(files).chain(faults);
        found
            .chain(miscalled(&self.analysis.configuration.resources[place], &inputs.usage))
            .collect()
    }

    /// What rendering its templates would find. It is for a site that cannot be rendered yet.
    pub fn mistakes_in_templates(&self, inputs: &Inputs<'_>, is_guarded: bool) -> Vec<Diagnostic> {
        // Only a name that the text reads from the node, and no script assigns, has its written value.
        let is_as_written = |name: &Name| {
            inputs.usage.reads.iter().any(|it| it.name.as_ref() == Some(name))
                && !self.waits_for_a_script(inputs)
        };
        let of_file = |file: &FileRead<'_>| {
            let given = self.analysis.given_names(&file.call.further, is_as_written)?;
            Some(self.analysis.try_template(
                file.template()?,
                &given,
                is_guarded || file.call.is_conditional,
            ))
        };
        inputs.files.iter().filter_map(of_file).flatten().collect()
    }

    fn names(&self, source: Source) -> &Map {
        match source {
            Source::Session | Source::PowerShell => &self.published,
            Source::Environment => &self.exported,
            Source::Variables => &self.analysis.configuration.variables,
            Source::Parameters => &self.analysis.configuration.parameters,
        }
    }

    fn is_defined(&self, name: &Name) -> bool {
        let (host, declared) =
            (self.analysis.host, self.names(name.source).entry(name.unqualified()));
        match name.source {
            Source::Session => declared.is_some() || host.variable(&name.text).is_some(),
            Source::Environment => {
                declared.is_some_and(|entry| cfg!(windows) || entry.key == name.text)
                    || host.environment_variable(&name.text).is_some()
            }
            _ => declared.is_some(),
        }
    }

    fn check_read(
        &self,
        site: &Site<'_>,
        usage: &Usage,
        read: &Read,
        guard: Option<&Usage>,
    ) -> Option<Diagnostic> {
        if let Some(name) =
            read.name.as_ref().filter(|name| read.in_text && name.source == Source::Session)
            && let Some(Value::Map(_)) = self.published.get(name.unqualified())
        {
            return Some(name.has_no_text());
        }
        let name =
            read.undefined(|name| self.is_defined(name)).filter(|_| read.role != Role::Tested)?;
        let is_provided_for =
            (read.is_conditional && read.role == Role::Value && asks_for(usage, name))
                || guard.is_some_and(|guard| asks_for(guard, name));
        let is_repeated = read.role == Role::Compared
            && !self.warned.borrow_mut().insert(Caseless(name.to_string()));
        if is_provided_for || is_repeated {
            return None;
        }
        let environment =
            (name.source == Source::Environment).then(|| self.analysis.host.environment());
        let inherited = environment.iter().flatten().map(|(name, _)| name.as_str());
        let message = name.explain(
            self.names(name.source).keys().chain(inherited),
            read.in_text,
            site.is_secret,
        );
        Some(if read.role == Role::Compared {
            Diagnostic::warning("UndefinedVariable", format!("{COMPARED_WITH_NULL} {message}"))
        } else if read.is_conditional || guard.is_some() || matches!(site.part, Part::Script(_)) {
            Diagnostic::warning("UndefinedVariable", message)
        } else {
            Diagnostic::error("UndefinedVariable", message)
        })
    }

    fn check_call(&self, place: usize, call: &Call) -> Option<Diagnostic> {
        let (name, caller) =
            (call.literal_argument.as_deref()?, &self.analysis.configuration.resources[place]);
        match call.function {
            Function::Parameters => self.check_parameter(name),
            Function::Using => self.graph.gate_using(name, &caller.identity).err(),
            Function::Reference => self.check_reference(place, name),
            _ => None,
        }
    }

    fn check_parameter(&self, name: &str) -> Option<Diagnostic> {
        let parameters = &self.analysis.configuration.parameters;
        if parameters.contains_key(name) {
            return None;
        }
        let help = suggest::did_you_mean(name, parameters.keys());
        let help = help
            .unwrap_or_else(|| "Declare it under 'parameters', with a 'defaultValue'.".to_owned());
        Some(
            Diagnostic::error(
                "UndefinedParameter",
                format!("The parameter '{name}' is not defined."),
            )
            .help(help),
        )
    }

    fn check_reference(&self, place: usize, name: &str) -> Option<Diagnostic> {
        let resources = &self.analysis.configuration.resources;
        let is_before_change = |place: usize| resources[place].stage == Stage::BeforeChange;
        let (code, reason, help) = match self.first_place.get(&Caseless(name)) {
            None => {
                let names: Vec<_> = resources.iter().map(|it| &*it.name).collect();
                let meant = meant_by_reference(name, &names).unwrap_or(name);
                let help = suggest::did_you_mean(meant, names);
                let help = help.unwrap_or_else(|| {
                    "reference() takes a resource's name, without its type.".to_owned()
                });
                ("UnknownReference", "is not the name of a resource", help)
            }
            Some(&first) if is_before_change(first) && !is_before_change(place) => (
                "ReferenceAcrossStages",
                "has the stage BeforeChange, and so may not have run",
                "Read that state with a resource of the same stage as this one.".to_owned(),
            ),
            Some(&first) if self.is_sorted && first >= place => (
                "ReferenceNotEarlier",
                "does not run before it",
                "Add that resource to its 'dependsOn'.".to_owned(),
            ),
            Some(_) => return None,
        };
        let identity = &resources[place].identity;
        let message = format!("Resource [{identity}] calls reference '{name}', which {reason}.");
        Some(Diagnostic::error(code, message).help(help))
    }
}

/// Whether the text tests or compares `name`.
fn asks_for(usage: &Usage, name: &Name) -> bool {
    let mut asked = usage.reads.iter().filter(|read| read.role != Role::Value);
    asked.any(|read| read.name.as_ref().is_some_and(|other| other.is_like(name)))
}

fn miscalled(resource: &Resource, usage: &Usage) -> impl Iterator<Item = Diagnostic> {
    let identity = &resource.identity;
    let misspelt = usage.misspelt().map(move |(name, function)| {
        let message =
            format!("Resource [{identity}] calls '{name}', which is not one of the functions.");
        Diagnostic::warning("MisspeltFunction", message).help(format!("Did you mean '{function}'?"))
    });
    let listed = usage.calls.iter().filter(|call| call.has_comma_for_space).map(move |call| {
        let function = call.function.name();
        let message =
            format!("Resource [{identity}] gives '{function}' one argument, where it takes two.");
        Diagnostic::warning("CommaInCall", message)
            .help(format!("Separate them with a space: {function} 'a' 'b'."))
    });
    misspelt.chain(listed)
}
