//! Who waits for whom, and the order that follows from it. Nothing here recurses.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};

use petgraph::Direction::{self, Incoming, Outgoing};
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;
use pipeline_model::caseless::Caseless;
use pipeline_model::{Diagnostic, Result, Text, suggest};

use super::Resource;

/// Looking for the nearest name costs a pass over all of them.
const MOST_SUGGESTIONS: usize = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EdgeKind {
    DependsOn,
    Notify,
}

/// A node is the first resource with its identity; an edge runs from the earlier to the later.
pub(crate) struct Graph {
    nodes: DiGraph<Declaration, EdgeKind>,
    /// Identities that differ only in case share an entry.
    by_identity: HashMap<Caseless<Text>, Vec<NodeIndex>>,
    /// The node of each declared resource, repeats included.
    node_of: Vec<NodeIndex>,
}

struct Declaration {
    identity: Text,
    /// Its index among the declared resources.
    position: usize,
}

impl Graph {
    /// A graph with no edges yet. Adds to `warnings` each identity that is declared again.
    pub(crate) fn new(resources: &[Resource], warnings: &mut Vec<Diagnostic>) -> Self {
        let mut this =
            Self { nodes: DiGraph::new(), by_identity: HashMap::new(), node_of: Vec::new() };
        for (position, resource) in resources.iter().enumerate() {
            let first = this.exactly(&resource.identity).filter(|_| resource.is_well_formed());
            warnings.extend(
                first.map(|first| repeated(&resources[this.nodes[first].position], resource)),
            );
            let node = first.unwrap_or_else(|| this.add(resource, position));
            this.node_of.push(node);
        }
        this
    }

    /// Adds the edges of one kind, and returns an error for each entry that cannot be one.
    pub(crate) fn link(&mut self, resources: &[Resource], kind: EdgeKind) -> Vec<Diagnostic> {
        let mut errors = Vec::new();
        for (position, resource) in resources.iter().enumerate() {
            let own = self.node_of[position];
            for written in resource.references(kind.key()) {
                let other = written.and_then(|written| match self.find(&written) {
                    Some(other) if other == own => Err(kind.to_itself(resource)),
                    Some(other) => Ok(other),
                    None => {
                        Err(self.unknown(kind, resource, &written, errors.len() < MOST_SUGGESTIONS))
                    }
                });
                match (other, kind) {
                    (Ok(other), EdgeKind::DependsOn) => _ = self.nodes.add_edge(other, own, kind),
                    (Ok(other), EdgeKind::Notify) => _ = self.nodes.add_edge(own, other, kind),
                    (Err(error), _) => errors.push(resource.locate(kind.key(), error)),
                }
            }
        }
        errors
    }

    /// The positions of the resources to run: breadth first, with ties in declaration order.
    pub(crate) fn order(&self, resources: &[Resource]) -> Result<Vec<usize>> {
        let count_waiting = |node| self.nodes.edges_directed(node, Incoming).count();
        let mut waiting: Vec<usize> = self.nodes.node_indices().map(count_waiting).collect();
        let mut ready: VecDeque<_> =
            self.nodes.node_indices().filter(|node| waiting[node.index()] == 0).collect();
        let mut order = Vec::with_capacity(waiting.len());
        while let Some(node) = ready.pop_front() {
            order.push(self.nodes[node].position);
            let mut dependants: Vec<_> = self.nodes.neighbors(node).collect();
            dependants.sort_unstable();
            for dependant in dependants {
                waiting[dependant.index()] -= 1;
                if waiting[dependant.index()] == 0 {
                    ready.push_back(dependant);
                }
            }
        }
        if order.len() < waiting.len() {
            return Err(self.cycle(resources, |node| waiting[node.index()] > 0));
        }
        Ok(order)
    }

    /// The declared identity that `written` means: the exact match, else the only one in any case.
    pub(crate) fn resolve(&self, written: &Text) -> Option<&Text> {
        self.find(written).map(|node| &self.nodes[node].identity)
    }

    /// What `identity` waits for, its notifiers included, or only through edges of `kind`.
    pub(crate) fn dependencies(&self, identity: &Text, kind: Option<EdgeKind>) -> Vec<&Text> {
        self.neighbours(identity, Incoming, kind)
    }

    pub(crate) fn notified_by(&self, identity: &Text) -> Vec<&Text> {
        self.neighbours(identity, Outgoing, Some(EdgeKind::Notify))
    }

    /// Whether `caller` may read `source` through `using`, and if so, `source` as declared.
    pub(crate) fn gate_using(&self, source: &str, caller: &Text) -> Result<&Text> {
        let refuse = |reason: String, help: String| {
            Err(Diagnostic::error(
                "UngatedUsing",
                format!("[using] Resource [{source}] {reason} {help}"),
            ))
        };
        let declared = self.resolve(&source.trim().into());
        match declared.map(|declared| (declared, self.notified_by(declared))) {
            Some((declared, notified)) if notified.contains(&caller) => Ok(declared),
            Some((_, notified)) if !notified.is_empty() => refuse(
                format!("does not notify [{caller}]."),
                "Add it to that resource's 'notify'.".to_owned(),
            ),
            _ => refuse(
                "has no 'notify' declaration, or does not exist.".to_owned(),
                format!(
                    "using() reads only a resource of the same file whose 'notify' names [{caller}]."
                ),
            ),
        }
    }

    fn add(&mut self, resource: &Resource, position: usize) -> NodeIndex {
        let node =
            self.nodes.add_node(Declaration { identity: resource.identity.clone(), position });
        self.by_identity.entry(Caseless(resource.identity.clone())).or_default().push(node);
        node
    }

    fn spellings(&self, identity: &Text) -> &[NodeIndex] {
        self.by_identity.get(&Caseless(identity.clone())).map_or(&[], Vec::as_slice)
    }

    fn exactly(&self, identity: &Text) -> Option<NodeIndex> {
        self.spellings(identity)
            .iter()
            .copied()
            .find(|&node| self.nodes[node].identity == *identity)
    }

    fn find(&self, written: &Text) -> Option<NodeIndex> {
        match self.spellings(written) {
            [only] => Some(*only),
            _ => self.exactly(written),
        }
    }

    fn neighbours(
        &self,
        identity: &Text,
        direction: Direction,
        kind: Option<EdgeKind>,
    ) -> Vec<&Text> {
        let edges = self
            .find(identity)
            .into_iter()
            .flat_map(|node| self.nodes.edges_directed(node, direction));
        let mut nodes: Vec<_> = edges
            .filter(|edge| kind.is_none_or(|kind| *edge.weight() == kind))
            .map(|edge| if direction == Outgoing { edge.target() } else { edge.source() })
            .collect();
        nodes.sort_unstable();
        nodes.dedup();
        nodes.into_iter().map(|node| &self.nodes[node].identity).collect()
    }

    fn unknown(
        &self,
        kind: EdgeKind,
        resource: &Resource,
        written: &str,
        suggest: bool,
    ) -> Diagnostic {
        let (code, rule, verb) = match kind {
            EdgeKind::DependsOn => ("UnknownDependency", "Sort-DependsOn", "depends on"),
            EdgeKind::Notify => ("UnknownNotifyTarget", "Expand-NotifyDependsOn", "notifies"),
        };
        let message = format!(
            "[{rule}] Resource [{}] {verb} [{written}], which is not present in the configuration.",
            resource.identity
        );
        let others = self
            .nodes
            .raw_nodes()
            .iter()
            .map(|node| &*node.weight.identity)
            .filter(|id| **id != *resource.identity);
        let nearest = suggest.then(|| {
            let by_name = others
                .clone()
                .find(|identity| identity.rsplit('/').next() == written.rsplit('/').next());
            suggest::nearest(written, others).or(by_name)
        });
        Diagnostic::error(code, message).help(match nearest.flatten() {
            Some(nearest) => format!("Did you mean '{nearest}'?"),
            None => "Name a resource of the same file as '<type>/<name>'.".to_owned(),
        })
    }

    /// Every unsorted node waits for another, so following those must come round.
    fn cycle(
        &self,
        resources: &[Resource],
        is_unsorted: impl Fn(&NodeIndex) -> bool,
    ) -> Diagnostic {
        let unsorted: Vec<_> = self.nodes.node_indices().filter(&is_unsorted).collect();
        let (mut path, mut step_of) = (Vec::new(), HashMap::new());
        let mut node = unsorted[0];
        while let Entry::Vacant(unvisited) = step_of.entry(node) {
            unvisited.insert(path.len());
            path.push(node);
            node = self
                .nodes
                .neighbors_directed(node, Incoming)
                .filter(&is_unsorted)
                .min()
                .unwrap_or(node);
        }
        path.push(node);
        let names = |nodes: &[NodeIndex], separator| {
            nodes
                .iter()
                .map(|&node| &*self.nodes[node].identity)
                .collect::<Vec<_>>()
                .join(separator)
        };
        let message = format!(
            "[Sort-DependsOn] Circular dependency detected among resources: {}. One cycle: {}.",
            names(&unsorted, ", "),
            names(&path[step_of[&node]..], " -> ")
        );
        let error = Diagnostic::error("CircularDependency", message)
            .help("Remove one 'dependsOn' or 'notify' along it; each arrow reads 'waits for'.");
        resources[self.nodes[node].position].locate("dependsOn", error)
    }
}

impl EdgeKind {
    pub(crate) fn key(self) -> &'static str {
        match self {
            Self::DependsOn => "dependsOn",
            Self::Notify => "notify",
        }
    }

    fn to_itself(self, resource: &Resource) -> Diagnostic {
        let identity = &resource.identity;
        let message = match self {
            Self::DependsOn => {
                format!("[Sort-DependsOn] Resource [{identity}] cannot depend on itself.")
            }
            Self::Notify => {
                format!("[Expand-NotifyDependsOn] Resource [{identity}] cannot notify itself.")
            }
        };
        Diagnostic::error("SelfReference", message)
            .help(format!("Remove it from its own '{}'.", self.key()))
    }
}

fn repeated(first: &Resource, again: &Resource) -> Diagnostic {
    let place = |resource: &Resource| {
        resource.keys.origin().map_or("an unknown place".to_owned(), ToString::to_string)
    };
    let message = format!(
        "[Sort-DependsOn] Resource [{}] is declared at {} and again at {}; only the first runs.",
        first.identity,
        place(first),
        place(again)
    );
    let warning =
        Diagnostic::warning("DuplicateResource", message).help("Remove or rename one of them.");
    warning.at(again.keys.origin()).on_resource(again.identity.clone())
}

#[cfg(test)]
mod tests;
