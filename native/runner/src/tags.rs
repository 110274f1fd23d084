//! `-Tag` and `-SkipTag`: which resources of a file a run is for.

use std::collections::{BTreeSet, HashMap, HashSet};

use pipeline_model::{Arguments, Category, Diagnostic, Result, Text, caseless, suggest};
use pipeline_plan::{EdgeKind, Graph, Resource, Stage};
use serde::{Deserialize, Serialize};

use crate::planning::{Draft, Plan};
use crate::selection::idle_canary;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct TagFilter {
    pub wanted: Vec<Text>,
    pub skipped: Vec<Text>,
}

impl TagFilter {
    pub fn of(arguments: &Arguments) -> Self {
        Self { wanted: arguments.texts("Tag"), skipped: arguments.texts("SkipTag") }
    }

    pub fn is_empty(&self) -> bool {
        self.wanted.is_empty() && self.skipped.is_empty()
    }

    /// The parameters in words, if either was given.
    pub(crate) fn in_words(&self) -> Option<Text> {
        let given = self.by_parameter().into_iter().filter(|(_, tags)| !tags.is_empty());
        let parts = given.map(|(parameter, tags)| format!("{parameter} {}", tags.join(", ")));
        parts.reduce(|all, part| format!("{all} {part}")).map(Text::from)
    }

    /// For a retry of a run that had `earlier`. What that left out by name stays out.
    pub(crate) fn following(&self, earlier: &Self) -> Self {
        let wanted = if self.wanted.is_empty() { &earlier.wanted } else { &self.wanted };
        Self { wanted: wanted.clone(), skipped: union(&earlier.skipped, &self.skipped) }
    }

    /// What the report of a run with these tags answers for, once a retry has asked for `more`.
    pub(crate) fn widened_by(&self, more: &Self) -> Self {
        let wanted =
            if self.wanted.is_empty() { Vec::new() } else { union(&more.wanted, &self.wanted) };
        Self { wanted, skipped: self.skipped.clone() }
    }

    /// The identities that do not run. A tagged resource brings what it depends on and what it
    /// notifies, however indirectly; `-SkipTag` wins even over that. One with a stage is never left out.
    pub fn left_out(&self, graph: &Graph, resources: &[Resource]) -> HashSet<Text> {
        if self.is_empty() {
            return HashSet::new();
        }
        let mut left_out: HashMap<_, _> = resources.iter().map(|it| (&it.identity, it)).collect();
        let is_wanted = |it: &&Resource| self.wanted.is_empty() || has_any(it, &self.wanted);
        let mut due: Vec<_> = resources.iter().filter(is_wanted).map(|it| &it.identity).collect();
        let mut followed = HashSet::new();
        while let Some(identity) = due.pop() {
            if left_out.get(identity).is_some_and(|resource| !has_any(resource, &self.skipped)) {
                left_out.remove(identity);
                let links =
                    [EdgeKind::DependsOn, EdgeKind::Notify].map(|it| graph.links(identity, it));
                let new = links.into_iter().flatten().filter(|link| followed.insert(*link));
                due.extend(new.flat_map(|link| graph.follow(link)));
            }
        }
        left_out.retain(|_, resource| resource.stage == Stage::Main);
        left_out.into_keys().cloned().collect()
    }

    /// Fails for a tag that is not among `known`.
    pub fn check_against(&self, known: &BTreeSet<Text>) -> Result<()> {
        for (parameter, tags) in self.by_parameter() {
            let is_unknown = |tag: &&Text| !known.iter().any(|it| caseless::eq(it, tag));
            let Some(tag) = tags.iter().find(is_unknown) else { continue };
            let message = format!("{parameter} '{tag}' is on no resource of the selected nodes.");
            let help = suggest::did_you_mean(tag, known.iter().map(|it| &**it));
            return Err(Diagnostic::error("UnknownTag", message)
                .category(Category::ObjectNotFound)
                .help(help.unwrap_or_else(|| "Give a resource the key 'tags'.".to_owned())));
        }
        Ok(())
    }

    /// Fails when the tags leave nothing to run on the canary `node`.
    pub(crate) fn check_canary(&self, node: &str, draft: &Draft) -> Result<()> {
        let Ok(Plan { graph, configuration, .. }) = &draft.plan else { return Ok(()) };
        let (left_out, resources) =
            (self.left_out(graph, &configuration.resources), &configuration.resources);
        if resources.iter().any(|it| {
            it.stage == Stage::Main && !it.refresh_only && !left_out.contains(&it.identity)
        }) {
            return Ok(());
        }
        let tags = self.in_words().unwrap_or_default();
        Err(idle_canary(format!("{tags} leaves no resource to run on the canary '{node}'."))
            .help("Choose a canary that has such resources."))
    }

    fn by_parameter(&self) -> [(&'static str, &[Text]); 2] {
        [("-Tag", &self.wanted), ("-SkipTag", &self.skipped)]
    }
}

pub fn tags_of(resources: &[Resource]) -> impl Iterator<Item = Text> {
    resources.iter().flat_map(|resource| &resource.tags).cloned()
}

fn has_any(resource: &Resource, tags: &[Text]) -> bool {
    resource.tags.iter().any(|own| is_among(own, tags))
}

fn is_among(tag: &str, tags: &[Text]) -> bool {
    tags.iter().any(|other| caseless::eq(other, tag))
}

fn union(first: &[Text], second: &[Text]) -> Vec<Text> {
    first.iter().chain(second.iter().filter(|tag| !is_among(tag, first))).cloned().collect()
}
