//! `-Tag` and `-SkipTag`: which resources of a file a run is for.

use std::collections::{BTreeSet, HashMap, HashSet};

use pipeline_model::{Arguments, Category, Diagnostic, Result, Text, caseless, suggest};
use pipeline_plan::{EdgeKind, Graph, Resource};
use serde::{Deserialize, Serialize};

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

    /// The parameters in words.
    pub fn describe(&self) -> Vec<String> {
        let given = self.by_parameter().into_iter().filter(|(_, tags)| !tags.is_empty());
        given.map(|(parameter, tags)| format!("{parameter} {}", tags.join(", "))).collect()
    }

    /// The identities that do not run. A tagged resource brings what it depends on and what it
    /// notifies, however indirectly; `-SkipTag` wins even over that.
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

    fn by_parameter(&self) -> [(&'static str, &[Text]); 2] {
        [("-Tag", &self.wanted), ("-SkipTag", &self.skipped)]
    }
}

pub fn tags_of(resources: &[Resource]) -> impl Iterator<Item = Text> {
    resources.iter().flat_map(|resource| &resource.tags).cloned()
}

fn has_any(resource: &Resource, tags: &[Text]) -> bool {
    resource.tags.iter().any(|own| tags.iter().any(|tag| caseless::eq(own, tag)))
}
