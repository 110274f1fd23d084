//! Who waits for whom, and the order that follows from it. Nothing here recurses.

mod causes;

use std::cell::LazyCell;
use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};

pub use causes::Causes;
use petgraph::Direction::{self, Incoming, Outgoing};
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;
use pipeline_model::caseless::Caseless;
use pipeline_model::{Diagnostic, Result, Text, Value};

use crate::instances::Instances;
use crate::links::{
    EdgeKind, among_properties, classic_link, never_notified, repeated, to_itself, unknown,
};
use crate::resource::Resource;
use crate::stage::crossing_links;

/// Looking for the nearest name costs a pass over all of them.
const MOST_SUGGESTIONS: usize = 50;

/// A node is the first resource with its identity; an edge runs from the earlier to the later.
///
/// All links to one composite instance pass through one more node, a junction, so that two linked
/// instances cost the sum of their members and not the product.
#[derive(Default)]
pub struct Graph {
    nodes: DiGraph<Declaration, EdgeKind>,
    /// Identities that differ only in case share an entry.
    by_identity: HashMap<Caseless<Text>, Vec<NodeIndex>>,
    /// The node of each declared resource, repeats included.
    node_of: Vec<NodeIndex>,
}

/// Where one of a resource's links leads. All the links to one composite instance are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Link(NodeIndex, EdgeKind);

struct Declaration {
    identity: Text,
    /// Its index among the declared resources.
    position: usize,
    is_junction: bool,
}

impl Graph {
    /// Adds to `findings` what is wrong with the identities and the links, which get no edge.
    pub fn new(resources: &[Resource], findings: &mut Vec<Diagnostic>) -> Self {
        let mut this = Self::default();
        for (position, resource) in resources.iter().enumerate() {
            let first = this.exactly(&resource.identity).filter(|_| resource.is_well_formed());
            findings.extend(
                first.and_then(|first| repeated(&resources[this.nodes[first].position], resource)),
            );
            let node = first.unwrap_or_else(|| this.add(resource, position));
            this.node_of.push(node);
        }
        for kind in [EdgeKind::Notify, EdgeKind::DependsOn] {
            findings.extend(this.link(resources, kind));
        }
        findings.extend(crossing_links(&this, resources));
        let is_idle = |it: &&Resource| it.refresh_only && !this.is_notified(&it.identity);
        findings.extend(resources.iter().filter(is_idle).map(never_notified));
        let misplaced = resources.iter().filter_map(|it| this.misplaced_link(resources, it));
        findings.extend(misplaced.take(MOST_SUGGESTIONS));
        this
    }

    /// The positions of the resources to run: breadth first, with ties in declaration order.
    pub fn order(&self, resources: &[Resource]) -> Result<Vec<usize>> {
        let count_waiting = |node| self.nodes.edges_directed(node, Incoming).count();
        let mut waiting: Vec<usize> = self.nodes.node_indices().map(count_waiting).collect();
        let mut ready: VecDeque<_> =
            self.nodes.node_indices().filter(|node| waiting[node.index()] == 0).collect();
        let mut order = Vec::with_capacity(waiting.len());
        while let Some(node) = ready.pop_front() {
            order.push(self.nodes[node].position);
            let (mut dependants, mut freed) =
                (self.nodes.neighbors(node).collect::<Vec<_>>(), Vec::new());
            while let Some(dependant) = dependants.pop() {
                waiting[dependant.index()] -= 1;
                match (waiting[dependant.index()], self.nodes[dependant].is_junction) {
                    (0, true) => dependants.extend(self.nodes.neighbors(dependant)),
                    (0, false) => freed.push(dependant),
                    _ => {}
                }
            }
            freed.sort_unstable();
            ready.extend(freed);
        }
        if waiting.iter().any(|&count| count > 0) {
            return Err(self.cycle(resources, |node| waiting[node.index()] > 0));
        }
        Ok(order)
    }

    /// The same in the order of declaration, but with each resource after what it waits for. There
    /// must be no cycle.
    pub fn written_order(&self) -> Vec<usize> {
        let (mut order, mut is_seen) = (Vec::new(), vec![false; self.nodes.node_count()]);
        let mut steps: Vec<_> = self.nodes.node_indices().rev().map(|node| (node, false)).collect();
        while let Some((node, is_ready)) = steps.pop() {
            if is_ready {
                order.extend((!self.nodes[node].is_junction).then_some(self.nodes[node].position));
            } else if !std::mem::replace(&mut is_seen[node.index()], true) {
                let mut earlier: Vec<_> = self.nodes.neighbors_directed(node, Incoming).collect();
                earlier.sort_unstable();
                steps.push((node, true));
                steps.extend(earlier.into_iter().rev().map(|it| (it, false)));
            }
        }
        order
    }

    /// The declared identity that `written` means: the exact match, else the only one in any case.
    pub fn resolve(&self, written: &Text) -> Option<&Text> {
        self.find(written).map(|node| &self.nodes[node].identity)
    }

    /// What `identity` waits for, its notifiers included, or only through edges of `kind`.
    pub fn dependencies(&self, identity: &Text, kind: Option<EdgeKind>) -> Vec<&Text> {
        self.neighbours(identity, Incoming, kind)
    }

    pub fn notified_by(&self, identity: &Text) -> Vec<&Text> {
        self.neighbours(identity, Outgoing, Some(EdgeKind::Notify))
    }

    pub fn is_notified(&self, identity: &Text) -> bool {
        self.edges(identity, Incoming).any(|(_, kind)| kind == EdgeKind::Notify)
    }

    /// What the resource's own `dependsOn` or `notify` names. Whoever skips the links that it has
    /// followed before visits a linked instance once, and not once for each resource that names it.
    pub fn links(&self, identity: &Text, kind: EdgeKind) -> impl Iterator<Item = Link> + use<'_> {
        let edges = self.edges(identity, away_from_author(kind));
        edges.filter(move |edge| edge.1 == kind).map(|(node, kind)| Link(node, kind))
    }

    /// The links by which others notify the resource: its own identity, and each instance that it is in.
    pub fn notifying_links(&self, identity: &Text) -> impl Iterator<Item = Link> + use<'_> {
        let sources = self.edges(identity, Incoming).filter(|edge| edge.1 == EdgeKind::Notify);
        let junctions = sources.map(|(node, _)| node).filter(|&node| self.nodes[node].is_junction);
        self.find(identity).into_iter().chain(junctions).map(|node| Link(node, EdgeKind::Notify))
    }

    /// The identity of a resource, or of an instance.
    pub fn name_of(&self, Link(node, _): Link) -> &Text {
        &self.nodes[node].identity
    }

    /// The resource that `identity` notifies, if there is exactly one.
    pub fn sole_notified(&self, identity: &Text) -> Option<&Text> {
        let mut all = self.links(identity, EdgeKind::Notify).flat_map(|link| self.follow(link));
        all.next().filter(|_| all.next().is_none())
    }

    pub fn follow(&self, Link(node, kind): Link) -> impl Iterator<Item = &Text> {
        self.behind(node, away_from_author(kind)).map(|node| &self.nodes[node].identity)
    }

    /// Whether `caller` may read `source` through `using`, and if so, `source` as declared.
    pub fn gate_using(&self, source: &str, caller: &Text) -> Result<&Text> {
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
        let node = self.nodes.add_node(Declaration {
            identity: resource.identity.clone(),
            position,
            is_junction: false,
        });
        self.by_identity.entry(Caseless(resource.identity.clone())).or_default().push(node);
        node
    }

    fn add_junction(&mut self, link: &Text, members: &[usize], kind: EdgeKind) -> NodeIndex {
        let declared =
            Declaration { identity: link.clone(), position: members[0], is_junction: true };
        let junction = self.nodes.add_node(declared);
        for &member in members {
            match kind {
                EdgeKind::DependsOn => self.nodes.add_edge(self.node_of[member], junction, kind),
                EdgeKind::Notify => self.nodes.add_edge(junction, self.node_of[member], kind),
            };
        }
        junction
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

    /// The far end and the kind of each edge.
    fn edges(
        &self,
        identity: &Text,
        direction: Direction,
    ) -> impl Iterator<Item = (NodeIndex, EdgeKind)> + use<'_> {
        let own = self.find(identity).into_iter();
        own.flat_map(move |node| self.nodes.edges_directed(node, direction)).map(move |edge| {
            (if direction == Outgoing { edge.target() } else { edge.source() }, *edge.weight())
        })
    }

    /// The resources on the far side of a junction, or else `node` itself.
    fn behind(&self, node: NodeIndex, direction: Direction) -> impl Iterator<Item = NodeIndex> {
        let is_junction = self.nodes[node].is_junction;
        let beyond = is_junction.then(|| self.nodes.neighbors_directed(node, direction));
        beyond.into_iter().flatten().chain((!is_junction).then_some(node))
    }

    fn neighbours(
        &self,
        identity: &Text,
        direction: Direction,
        kind: Option<EdgeKind>,
    ) -> Vec<&Text> {
        let mut nodes: Vec<_> = self
            .edges(identity, direction)
            .filter(|edge| kind.is_none_or(|kind| edge.1 == kind))
            .flat_map(|(node, _)| self.behind(node, direction))
            .collect();
        nodes.sort_unstable();
        nodes.dedup();
        nodes.into_iter().map(|node| &self.nodes[node].identity).collect()
    }

    /// Adds the edges of one kind, and returns an error for each link that cannot be one.
    fn link(&mut self, resources: &[Resource], kind: EdgeKind) -> Vec<Diagnostic> {
        let (mut errors, mut junctions) = (Vec::new(), HashMap::new());
        let instances = LazyCell::new(|| Instances::among(resources.iter().map(|it| &it.name)));
        for (position, resource) in resources.iter().enumerate() {
            let own = self.node_of[position];
            for written in kind.links_of(resource) {
                let other = self.find(written).or_else(|| {
                    let members = instances.members(written)?;
                    let junction = junctions.entry(Caseless(written));
                    Some(*junction.or_insert_with(|| self.add_junction(written, members, kind)))
                });
                match (other, kind) {
                    (Some(other), _) if other == own => errors.push(to_itself(kind, resource)),
                    (Some(other), EdgeKind::DependsOn) => _ = self.nodes.add_edge(other, own, kind),
                    (Some(other), EdgeKind::Notify) => _ = self.nodes.add_edge(own, other, kind),
                    (None, _) => {
                        let others = if errors.len() < MOST_SUGGESTIONS { resources } else { &[] };
                        errors.push(unknown(kind, resource, written, others));
                    }
                }
            }
        }
        errors
    }

    /// In a PowerShell configuration `DependsOn` is a property. Here it would order nothing.
    fn misplaced_link(&self, resources: &[Resource], resource: &Resource) -> Option<Diagnostic> {
        let entry = resource.properties.entry("DependsOn")?;
        let mut links = entry.value.items().iter().filter_map(Value::scalar_text);
        let link = links.find(|link| classic_link(link).is_some() || self.find(link).is_some())?;
        Some(among_properties(resource, entry, &link, resources))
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

fn away_from_author(kind: EdgeKind) -> Direction {
    match kind {
        EdgeKind::DependsOn => Incoming,
        EdgeKind::Notify => Outgoing,
    }
}

#[cfg(test)]
mod tests;
