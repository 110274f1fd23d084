//! Pipeline rules: the built-in checks, and the scripts that a team drops in beside them.

mod built_in;
mod script;

use std::path::Path;

use pipeline_model::actions::{ActionScript, Catalog, stem};
use pipeline_model::{Result, caseless};
use pipeline_plan::{Resource, Settings};
pub(crate) use script::RuleScript;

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

    /// Whether there is a rule of the user's whose job is to change resources.
    pub(crate) fn rewrite_resources(&self) -> bool {
        self.expand_notify.is_some() || self.sort.is_some() || !self.format.is_empty()
    }

    pub(crate) fn has_scripts(&self) -> bool {
        self.rewrite_resources()
            || self.pre_parse.iter().any(|rule| matches!(rule, PreParseRule::Script(_)))
    }

    pub(crate) fn check_without_calls(
        &self,
        settings: &Settings,
        resources: &[Resource],
    ) -> Result<()> {
        self.pre_parse.iter().try_for_each(|rule| rule.check_without_calls(settings, resources))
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

    pub(crate) fn check_without_calls(
        &self,
        settings: &Settings,
        resources: &[Resource],
    ) -> Result<()> {
        match self {
            Self::CompositeResourcesExpanded => built_in::composites_expanded(resources),
            Self::ExecutionScriptsAllowed => built_in::scripts_allowed(settings, resources),
            Self::ResourcesForIncorrectProperties | Self::Script(_) => Ok(()),
        }
    }
}
