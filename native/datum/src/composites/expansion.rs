//! Expanding all the instances among a node's resources.

use std::cell::LazyCell;
use std::ops::Range;

use foldhash::HashMap;
use pipeline_model::{Category, Diagnostic, Map, Origin, Result, Text, Value, caseless, suggest};
use pipeline_plan::Instances;

use super::instance::Instance;
use super::{Composites, Identity, Installed, composite_name, links, mistake};
use crate::budget::Budget;
use crate::problems::with_help;

const DEEPEST_NESTING: usize = 10;
const MOST_MEMBERS: usize = 10_000;

/// A link to a larger instance stays one link, which the runner follows to the members.
const MOST_LISTED_MEMBERS: usize = 16;

pub(super) struct Expansion<'a> {
    composites: &'a Composites,
    installed: Option<&'a Installed<'a>>,
    document: &'a Map,
    budget: Budget,
    resources: Vec<Value>,
    /// Under each instance's folded identity, its identity and where its leaf members are.
    instances: HashMap<String, (String, Range<usize>)>,
    /// Every instance, at any depth.
    expanded: Vec<Map>,
    /// The composites that are being expanded, the outermost first.
    chain: Vec<Text>,
    /// Where the members of the outermost instance begin.
    first_member: usize,
}

impl<'a> Expansion<'a> {
    /// The plain resources that `resources` stand for, with the instances that gave them; or every
    /// mistake among them.
    pub(super) fn run(
        composites: &'a Composites,
        installed: Option<&'a Installed<'a>>,
        document: &'a Map,
        resources: &[Value],
    ) -> Result<(Value, Vec<Map>), Vec<Diagnostic>> {
        let mut expansion = Self {
            composites,
            installed,
            document,
            budget: Budget::new(|most| {
                too_large(&format!("Composites copy more than {most} values."))
            }),
            resources: Vec::with_capacity(resources.len()),
            instances: HashMap::default(),
            expanded: Vec::new(),
            chain: Vec::new(),
            first_member: 0,
        };
        let add = |resource| {
            expansion.chain.clear();
            expansion.first_member = expansion.resources.len();
            expansion.add(resource).err()
        };
        none_of(resources.iter().filter_map(add).collect())?;
        none_of(expansion.repeated_members())?;
        let name_of =
            |it: &Value| it.as_map().and_then(Identity::of).map(|it| it.name).unwrap_or_default();
        let by_name = LazyCell::new(|| Instances::among(expansion.resources.iter().map(name_of)));
        let count_named = |link: &str| by_name.members(link).map_or(0, <[usize]>::len);
        let (linked, errors): (Vec<_>, Vec<_>) = expansion
            .resources
            .iter()
            .map(|resource| expansion.linked(resource, &count_named))
            .partition(Result::is_ok);
        none_of(errors.into_iter().filter_map(Result::err).collect())?;
        Ok((linked.into_iter().flatten().collect(), expansion.expanded))
    }

    fn add(&mut self, resource: &Value) -> Result<()> {
        let is_instance = |map: &&Map| {
            map.get("type").and_then(composite_name).is_some()
                || self.installed.is_some_and(|it| it.may_be_instance(map))
        };
        let Some(instance) = resource.as_map().filter(is_instance) else {
            self.resources.push(resource.clone());
            return Ok(());
        };
        let kind = instance.get("type").unwrap_or(&Value::Null);
        let name = composite_name(kind).or(kind.as_str()).unwrap_or_default();
        let Some(identity) = Identity::of(instance) else {
            let reason = format!("An instance of composite '{name}' has no 'name'.");
            return Err(mistake("InvalidCompositeInstance", &reason, instance.origin()));
        };
        self.add_members(instance, &identity, name).map_err(|error| {
            let error = error.at(instance.origin());
            if error.resource.is_some() { error } else { error.on_resource(identity.to_string()) }
        })
    }

    fn members(&mut self, resource: &Map, identity: &Identity, name: &str) -> Result<Vec<Map>> {
        if let Some(installed) = self.installed
            && let Some(composite) = installed.composite_of(resource)?
        {
            self.enter(&name.into(), identity)?;
            let instance = self.instance(resource, identity)?;
            return instance.adopt(installed.members(&composite, resource)?);
        }
        let composite = self.composites.find(identity, name, resource.origin_of("type"))?;
        self.enter(&composite.name, identity)?;
        self.instance(resource, identity)?.members(composite)
    }

    fn instance<'b>(&'b self, resource: &'b Map, identity: &'b Identity) -> Result<Instance<'b>> {
        let instance =
            Instance { resource, identity, document: self.document, budget: &self.budget };
        instance.check_keys().map(|()| instance)
    }

    fn add_members(&mut self, resource: &Map, identity: &Identity, name: &str) -> Result<()> {
        let members = self.members(resource, identity, name)?;
        self.expanded.push(resource.clone());
        let start = self.resources.len();
        for member in members {
            self.add(&member.into())?;
            if self.resources.len() - self.first_member > MOST_MEMBERS {
                return Err(too_large(&format!(
                    "Composite '{}' expands to more than {MOST_MEMBERS} resources.",
                    self.chain[0]
                )));
            }
        }
        self.chain.pop();
        let identity = identity.to_string();
        self.instances.insert(caseless::fold(&identity), (identity, start..self.resources.len()));
        Ok(())
    }

    fn enter(&mut self, composite: &Text, identity: &Identity) -> Result<()> {
        let earlier = self.chain.iter().position(|name| name == composite);
        self.chain.push(composite.clone());
        if let Some(start) = earlier {
            let reason = format!(
                "Composite '{composite}' is recursive: {}.",
                self.chain[start..].join(" -> ")
            );
            return Err(mistake("RecursiveComposite", &reason, None));
        }
        if self.chain.len() > DEEPEST_NESTING {
            return Err(too_large(&format!(
                "Resource [{identity}] nests composites more than {DEEPEST_NESTING} levels deep."
            )));
        }
        Ok(())
    }

    /// Two plain resources of one identity are the runner's concern, not ours.
    fn repeated_members(&self) -> Vec<Diagnostic> {
        let mut is_member = vec![false; self.resources.len()];
        self.instances.values().for_each(|(_, members)| is_member[members.clone()].fill(true));
        let mut seen = HashMap::default();
        let mut repeated = |(resource, is_member): (&Value, bool)| {
            let identity = Identity::of(resource.as_map()?)?.to_string();
            let was_member = seen.insert(caseless::fold(&identity), is_member)?;
            let reason = format!("Expansion produced the resource [{identity}] more than once.");
            let error = mistake("DuplicateCompositeMember", &reason, resource.as_map()?.origin());
            (is_member || was_member)
                .then(|| error.help("Give each instance a name of its own.").on_resource(identity))
        };
        self.resources.iter().zip(is_member).filter_map(&mut repeated).collect()
    }

    /// `resource` with each link to an instance replaced by links to all its members.
    /// `count_named` says how many resources the runner would take for the members of an instance.
    fn linked(&self, resource: &Value, count_named: &dyn Fn(&str) -> usize) -> Result<Value> {
        let Some(mut linked) = resource.as_map().cloned() else { return Ok(resource.clone()) };
        let identity =
            Identity::of(&linked).map(|identity| identity.to_string()).unwrap_or_default();
        links::rewrite(&mut linked, |link, origin| {
            let is_to_instance = composite_name(&link.into()).is_some()
                || self.instances.contains_key(&caseless::fold(link.trim()));
            is_to_instance
                .then(|| self.members_named(link, &identity, origin, count_named))
                .transpose()
        })
        .map_err(|error| error.on_resource(identity.as_str()))?;
        Ok(linked.into())
    }

    fn members_named(
        &self,
        link: &str,
        from: &str,
        origin: Option<&Origin>,
        count_named: &dyn Fn(&str) -> usize,
    ) -> Result<Value> {
        let Some((instance, members)) = self.instances.get(&caseless::fold(link.trim())) else {
            let reason = format!(
                "Resource [{from}] refers to '{link}', which is not a composite instance in this configuration."
            );
            let mut known: Vec<_> =
                self.instances.values().map(|(identity, _)| identity.as_str()).collect();
            known.sort_unstable();
            return Err(with_help(
                mistake("UnknownCompositeInstance", &reason, origin),
                suggest::did_you_mean(link, known),
            ));
        };
        if members.len() > MOST_LISTED_MEMBERS && count_named(instance) == members.len() {
            return Ok(instance.as_str().into());
        }
        let identities = self.resources[members.clone()]
            .iter()
            .filter_map(|member| Identity::of(member.as_map()?));
        let links = identities.map(|identity| identity.to_string()).collect();
        self.budget.spend_on(&links).map_err(|error| error.at(origin))?;
        Ok(links)
    }
}

fn none_of(errors: Vec<Diagnostic>) -> Result<(), Vec<Diagnostic>> {
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}

fn too_large(reason: &str) -> Diagnostic {
    mistake("CompositeTooLarge", reason, None).category(Category::LimitsExceeded)
}
