//! Finding what went wrong before a resource, without a pass over a linked instance for each of its dependants.

use std::collections::HashMap;

use petgraph::Direction::Incoming;
use petgraph::graph::NodeIndex;
use pipeline_model::Text;

use super::Graph;
use crate::links::EdgeKind;

/// For each resource that something has befallen: the resource with which that began.
#[derive(Default)]
pub struct Causes {
    by_resource: HashMap<Text, Text>,
    /// For each junction, the first declared of the resources before it that have a cause.
    before_junction: HashMap<NodeIndex, NodeIndex>,
}

impl Causes {
    pub fn note(&mut self, graph: &Graph, identity: &Text, cause: Text) {
        self.by_resource.insert(identity.clone(), cause);
        let Some(node) = graph.exactly(identity) else { return };
        for junction in graph.nodes.neighbors(node).filter(|&next| graph.nodes[next].is_junction) {
            let first = self.before_junction.entry(junction).or_insert(node);
            *first = node.min(*first);
        }
    }

    pub fn of(&self, identity: &Text) -> Option<&Text> {
        self.by_resource.get(identity)
    }

    /// The cause of the first declared of the dependencies that have one, or only of those through
    /// edges of `kind`.
    pub fn among_dependencies(
        &self,
        graph: &Graph,
        identity: &Text,
        kind: Option<EdgeKind>,
    ) -> Option<&Text> {
        if self.by_resource.is_empty() {
            return None;
        }
        let edges =
            graph.edges(identity, Incoming).filter(|edge| kind.is_none_or(|it| edge.1 == it));
        let dependencies = edges.filter_map(|(node, _)| {
            if graph.nodes[node].is_junction {
                self.before_junction.get(&node).copied()
            } else {
                Some(node)
            }
        });
        let affected =
            dependencies.filter_map(|node| Some((node, self.of(&graph.nodes[node].identity)?)));
        affected.min().map(|(_, cause)| cause)
    }
}
