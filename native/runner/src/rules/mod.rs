//! Pipeline rules: the built-in checks, and the scripts that a team drops in beside them.

mod built_in;
mod script;

use std::path::Path;

pub(crate) use built_in::declared_for_engine;
use pipeline_model::actions::{ActionScript, Catalog, stem};
use pipeline_model::{Diagnostic, Host, Result, caseless};
pub(crate) use script::RuleScript;

use crate::configuration::{Graph, Resource};
use crate::runner::{Runner, SelectedEngine};

pub(crate) struct Rules {
    pub expand_notify: Option<RuleScript>,
    pub sort: Option<RuleScript>,
    /// In alphabetical order.
    pub pre_parse: Vec<PreParseRule>,
    pub format: Vec<RuleScript>,
}

pub(crate) enum PreParseRule {
    CompositeResourcesExpanded,
    ExecutionScriptsAllowed,
    ResourcesForIncorrectProperties,
    Script(RuleScript),
}

impl Rules {
    /// A script with the name of a built-in rule takes its place.
    pub(crate) fn find(catalog: &Catalog) -> Self {
        let scripts = |stage: &str| {
            let found = catalog.scripts_in(&Path::new("Pipeline Rules").join(stage));
            found.into_iter().map(|ActionScript { path, .. }| RuleScript { path })
        };
        let custom = |name| scripts("Custom").find(|script| caseless::eq(stem(&script.path), name));
        let mut pre_parse: Vec<_> = scripts("PreParse").map(PreParseRule::Script).collect();
        pre_parse.extend([
            PreParseRule::CompositeResourcesExpanded,
            PreParseRule::ExecutionScriptsAllowed,
            PreParseRule::ResourcesForIncorrectProperties,
        ]);
        pre_parse.sort_by(|left, right| caseless::cmp(left.name(), right.name()));
        pre_parse.dedup_by(|later, earlier| caseless::eq(later.name(), earlier.name()));
        Self {
            expand_notify: custom("Expand-NotifyDependsOn"),
            sort: custom("Sort-DependsOn"),
            pre_parse,
            format: scripts("Format").collect(),
        }
    }
}

impl PreParseRule {
    fn name(&self) -> &str {
        match self {
            Self::CompositeResourcesExpanded => "Test-CompositeResourcesExpanded",
            Self::ExecutionScriptsAllowed => "Test-ExecutionScriptsAllowed",
            Self::ResourcesForIncorrectProperties => "Test-ResourcesForIncorrectProperties",
            Self::Script(script) => stem(&script.path),
        }
    }

    /// A script may change `resources` in place.
    pub(crate) fn apply(
        &self,
        host: &dyn Host,
        runner: &Runner,
        selected: &SelectedEngine,
        graph: &Graph,
        resources: &mut [Resource],
    ) -> Result<()> {
        match (self, &selected.engine) {
            (Self::CompositeResourcesExpanded, _) => built_in::composites_expanded(resources),
            (Self::ExecutionScriptsAllowed, _) => {
                built_in::scripts_allowed(&runner.settings, resources)
            }
            (Self::ResourcesForIncorrectProperties, Ok(engine)) => runner.engines.check_resources(
                host,
                engine,
                &declared_for_engine(&runner.settings, resources),
            ),
            (Self::ResourcesForIncorrectProperties, Err(_)) => Ok(()),
            (Self::Script(script), _) => {
                let mut settings = runner.settings.block.values().clone();
                settings.insert("ResolvedEngine", selected.name.clone());
                script.edit(host, graph, resources, Some(settings))
            }
        }
    }
}

/// Fails with the first of `errors`, which carries them all.
pub(crate) fn fail_on_any(errors: Vec<Diagnostic>) -> Result<()> {
    match errors.as_slice() {
        [] => Ok(()),
        [only] => Err(only.clone()),
        [first, rest @ ..] => {
            let more =
                format!("Test-DscRunnerConfiguration lists this problem and {} more.", rest.len());
            let help = first.help.iter().cloned().chain([more]).collect::<Vec<_>>().join(" ");
            Err(first.clone().help(help).gathering(errors))
        }
    }
}
