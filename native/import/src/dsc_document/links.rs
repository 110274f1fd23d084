//! Turning `dependsOn` into identities, and a list of resources into the order in which it runs.

use std::collections::{BTreeSet, HashMap};

use pipeline_model::{Diagnostic, Origin, Result, Text, caseless};

use super::dialect::Dialect;
use super::functions::percent_encoded;
use super::problems::{Problems, invalid, nearest_or};
use crate::LiteralResource;

/// One item of a list of `resources`.
pub(super) struct Instance {
    pub type_name: Text,
    pub name: Text,
    /// Its `dependsOn`, evaluated.
    pub links: Vec<Text>,
    pub origin: Option<Origin>,
    pub origin_of_links: Option<Origin>,
    /// Itself, or its members, or nothing when its condition is false.
    pub resources: Vec<LiteralResource>,
}

impl Instance {
    /// What `resourceId` gives for it.
    fn id(&self) -> String {
        format!("{}:{}", self.type_name, percent_encoded(&self.name))
    }

    fn problem_with_links(&self, what: &str, help: impl Into<String>) -> Diagnostic {
        let message = format!("Resource [{}/{}] {what}.", self.type_name, self.name);
        invalid(message, help).at(self.origin_of_links.as_ref())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Order {
    /// As written, but each after those that it depends on.
    ByLinks,
    /// As written, whatever the links say. An adapter runs its resources so.
    Written,
}

/// The resources of `instances` in the order in which they run, each with its dependencies.
pub(super) fn flatten(
    instances: &[Instance],
    order: Order,
    dialect: Dialect,
    problems: &mut Problems,
) -> Vec<LiteralResource> {
    let siblings = Siblings::of(instances, order, dialect, problems);
    let targets: Vec<_> = (0..instances.len()).map(|it| siblings.targets(it, problems)).collect();
    let sequence = dependencies_first(&targets).map_err(|place| {
        instances[place].problem_with_links("depends on itself", "Remove a link of the circle.")
    });
    let mut meant_by_link = vec![BTreeSet::new(); instances.len()];
    let mut flat = Vec::new();
    for place in problems.note(sequence).unwrap_or_default() {
        let inherited: BTreeSet<Text> =
            targets[place].iter().flat_map(|target| &meant_by_link[*target]).cloned().collect();
        let resources = &instances[place].resources;
        flat.extend(resources.iter().cloned().map(|mut resource| {
            resource.depends_on.extend(inherited.iter().cloned());
            resource
        }));
        // What runs nothing still stands between those before it and those after it.
        meant_by_link[place] = match resources.as_slice() {
            [] => inherited,
            resources => resources.iter().map(LiteralResource::identity).collect(),
        };
    }
    flat
}

/// The instances of one list, which are all that a link from it can reach.
struct Siblings<'a> {
    instances: &'a [Instance],
    places: HashMap<String, usize>,
    order: Order,
    dialect: Dialect,
}

impl<'a> Siblings<'a> {
    fn of(
        instances: &'a [Instance],
        order: Order,
        dialect: Dialect,
        problems: &mut Problems,
    ) -> Self {
        let mut places = HashMap::new();
        for (place, instance) in instances.iter().enumerate() {
            if places.insert(with_folded_type(&instance.id()), place).is_some() {
                let identity = format!("{}/{}", instance.type_name, instance.name);
                problems.add(duplicate(&identity).at(instance.origin.as_ref()));
            }
        }
        Self { instances, places, order, dialect }
    }

    fn targets(&self, from: usize, problems: &mut Problems) -> Vec<usize> {
        let links = self.instances[from].links.iter();
        links.filter_map(|link| problems.note(self.target(from, link))).collect()
    }

    fn target(&self, from: usize, link: &str) -> Result<usize> {
        let problem = |why: &str, help: &str| {
            self.instances[from].problem_with_links(&format!("depends on '{link}', {why}"), help)
        };
        let by_id = self.places.get(&with_folded_type(link)).copied();
        match by_id.or_else(|| self.only_one_named(link)) {
            None => Err(problem("which names no single resource of its list", &self.advice(link))),
            Some(target) if self.order == Order::Written && target > from => {
                Err(problem("which its adapter runs later", "Write that resource above it."))
            }
            Some(target) => Ok(target),
        }
    }

    fn only_one_named(&self, name: &str) -> Option<usize> {
        let mut named = (0..self.instances.len()).filter(|it| *self.instances[*it].name == *name);
        named.next().filter(|_| self.dialect == Dialect::WinGet && named.next().is_none())
    }

    fn advice(&self, link: &str) -> String {
        if self.dialect == Dialect::WinGet {
            let names = self.instances.iter().map(|instance| &*instance.name);
            let others = names.filter(|name| *name != link);
            return nearest_or(link, others, "Write a name that only one resource has.");
        }
        let ids: Vec<_> = self.instances.iter().map(Instance::id).collect();
        let form = "Write \"[resourceId('<type>', '<name>')]\" for a resource of the same list.";
        nearest_or(link, ids.iter().map(String::as_str), form)
    }
}

/// dsc minds the case of a name, but not that of a type.
fn with_folded_type(id: &str) -> String {
    let (type_name, name) = id.split_once(':').unwrap_or((id, ""));
    format!("{}:{name}", caseless::fold(type_name))
}

/// The places in their order, each after its targets. The error is a place on a circle.
fn dependencies_first(targets: &[Vec<usize>]) -> Result<Vec<usize>, usize> {
    #[derive(Clone, Copy, PartialEq)]
    enum State {
        Unseen,
        Waiting,
        Placed,
    }
    let mut states = vec![State::Unseen; targets.len()];
    let mut sequence = Vec::new();
    let mut stack: Vec<_> = (0..targets.len()).rev().collect();
    while let Some(place) = stack.pop() {
        match targets[place].iter().find(|target| states[**target] != State::Placed) {
            _ if states[place] == State::Placed => {}
            Some(&target) if states[target] == State::Waiting => return Err(target),
            Some(&target) => {
                states[place] = State::Waiting;
                stack.extend([place, target]);
            }
            None => {
                states[place] = State::Placed;
                sequence.push(place);
            }
        }
    }
    Ok(sequence)
}

/// The runner's identities ignore case, and a member's may be spelt like another resource's.
pub(super) fn check_identities(resources: &[LiteralResource], problems: &mut Problems) {
    let mut seen = BTreeSet::new();
    for resource in resources {
        let identity = resource.identity();
        if !seen.insert(caseless::fold(&identity)) {
            problems.add(duplicate(&identity).at(resource.origin.as_ref()));
        }
    }
}

fn duplicate(identity: &str) -> Diagnostic {
    let help = "Remove or rename one of them. Names that differ only in case are the same.";
    invalid(format!("Resource [{identity}] is declared twice."), help)
}
