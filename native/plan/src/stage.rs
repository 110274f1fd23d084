//! The resources that run only around a change.

use std::collections::HashMap;

use pipeline_model::{Diagnostic, Text, caseless};

use crate::graph::Graph;
use crate::links::EdgeKind;
use crate::resource::Resource;

/// In the order of execution.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    BeforeChange,
    /// Of a resource that names none.
    #[default]
    Main,
    AfterChange,
}

impl Stage {
    pub(crate) const NAMES: [&str; 2] = ["BeforeChange", "AfterChange"];

    pub(crate) fn named(name: &str) -> Option<Self> {
        let is_named =
            |stage: &Self| stage.name().is_some_and(|own| caseless::eq(own, name.trim()));
        [Self::BeforeChange, Self::AfterChange].into_iter().find(is_named)
    }

    pub fn name(self) -> Option<&'static str> {
        match self {
            Self::BeforeChange => Some(Self::NAMES[0]),
            Self::Main => None,
            Self::AfterChange => Some(Self::NAMES[1]),
        }
    }

    /// Whether a resource of this stage may name one of `other` in a link of this kind.
    fn may_link(self, kind: EdgeKind, other: Self) -> bool {
        match (kind, self) {
            (EdgeKind::DependsOn, _) => other <= self,
            // By the time of a change, the other may have had its turn.
            (EdgeKind::Notify, Self::BeforeChange) => other == self,
            (EdgeKind::Notify, _) => other >= self,
        }
    }

    fn describe(self) -> String {
        self.name()
            .map_or_else(|| "has no stage".to_owned(), |name| format!("has the stage {name}"))
    }
}

/// An error for each link that the order of the stages goes against.
pub(crate) fn crossing_links(graph: &Graph, resources: &[Resource]) -> Vec<Diagnostic> {
    if resources.iter().all(|resource| resource.stage == Stage::Main) {
        return Vec::new();
    }
    let stages: HashMap<_, _> = resources.iter().map(|it| (&it.identity, it.stage)).collect();
    let (mut errors, mut at_end_of) = (Vec::new(), HashMap::new());
    for resource in resources {
        for kind in [EdgeKind::DependsOn, EdgeKind::Notify] {
            for link in graph.links(&resource.identity, kind) {
                let one_of_each_stage = at_end_of.entry(link).or_insert_with(|| {
                    let mut ends: Vec<_> = graph.follow(link).map(|it| (stages[it], it)).collect();
                    ends.sort_unstable();
                    ends.dedup_by_key(|(stage, _)| *stage);
                    ends
                });
                let crossed =
                    one_of_each_stage.iter().find(|it| !resource.stage.may_link(kind, it.0));
                errors
                    .extend(crossed.map(|&(stage, other)| crossing(resource, kind, other, stage)));
            }
        }
    }
    errors
}

fn crossing(resource: &Resource, kind: EdgeKind, other: &Text, stage: Stage) -> Diagnostic {
    let verb = if kind == EdgeKind::Notify { "notify" } else { "depend on" };
    let message = format!(
        "Resource [{}] {}, so it cannot {verb} [{other}], which {}.",
        resource.identity,
        resource.stage.describe(),
        stage.describe()
    );
    let error = Diagnostic::error("LinkAcrossStages", message);
    resource.locate(kind.key(), error.help("Remove the link, or give both the same stage."))
}
