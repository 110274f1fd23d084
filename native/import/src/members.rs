//! A node's resources under their classic names, and the links between them.
//!
//! A resource is `[Type]name`. A member of a composite is `[Type]name::[Composite]instance`, and a
//! link to an instance stands for all its members.

use std::collections::{HashMap, HashSet};

use indexmap::IndexSet;
use pipeline_model::{Diagnostic, Map, Origin, Result, Text, caseless, suggest};
use pipeline_plan::fail_on_any;

use crate::LiteralResource;

const WITHIN: &str = "::[";

#[derive(Default)]
pub(crate) struct Members {
    members: Vec<(LiteralResource, Vec<Link>)>,
    /// The places of the members that each resource or instance stands for, under its folded name.
    named: HashMap<String, Named>,
}

#[derive(Default)]
struct Named {
    id: String,
    origin: Option<Origin>,
    members: Vec<usize>,
    /// Those of an instance, which a link to it stands for if it has no members.
    links: Vec<Link>,
}

#[derive(Clone)]
pub(crate) struct Link {
    pub written: Text,
    /// The `::[Composite]instance` of the block in which it was written, or nothing.
    pub within: Text,
    pub origin: Option<Origin>,
}

impl Members {
    /// Makes the name of a resource or an instance known. It fails when that is taken.
    pub(crate) fn declare(
        &mut self,
        id: &str,
        origin: Option<&Origin>,
        links: Vec<Link>,
    ) -> Result<()> {
        let named = Named { id: id.to_owned(), origin: origin.cloned(), links, ..Named::default() };
        let Some(first) = self.named.insert(caseless::fold(id), named) else { return Ok(()) };
        let there = first.origin.filter(|it| Some(it) != origin);
        let there = there.map(|it| format!(", first at {it}")).unwrap_or_default();
        Err(Diagnostic::error("DuplicateResource", format!("{id} is declared twice{there}."))
            .help("Give each a name of its own.")
            .at(origin))
    }

    /// `id` is the resource's classic name.
    pub(crate) fn add(
        &mut self,
        id: &str,
        resource: LiteralResource,
        links: Vec<Link>,
    ) -> Result<()> {
        self.declare(id, resource.origin.as_ref(), Vec::new())?;
        let instances = id.match_indices(WITHIN).map(|(at, _)| &id[at + "::".len()..]);
        for name in instances.chain([id]) {
            let unseen = || Named { id: name.to_owned(), ..Named::default() };
            self.named
                .entry(caseless::fold(name))
                .or_insert_with(unseen)
                .members
                .push(self.members.len());
        }
        self.members.push((resource, links));
        Ok(())
    }

    pub(crate) fn properties(&self) -> impl Iterator<Item = &Map> {
        self.members.iter().map(|(resource, _)| &resource.properties)
    }

    /// The resources, with each link turned into identities.
    pub(crate) fn link(&self) -> Result<Vec<LiteralResource>> {
        let identities: Vec<_> = self.members.iter().map(|(it, _)| it.identity()).collect();
        let (mut resources, mut errors) = (Vec::new(), Vec::<Diagnostic>::new());
        for (resource, links) in &self.members {
            let mut depends_on = IndexSet::new();
            for link in links {
                match self.follow(link, &mut HashSet::new()) {
                    Ok(places) => {
                        depends_on.extend(places.iter().map(|&at| identities[at].clone()));
                    }
                    // The members of an instance share its links.
                    Err(error) if errors.last().is_some_and(|last| last.origin == error.origin) => {
                    }
                    Err(error) => errors.push(error.on_resource(resource.identity())),
                }
            }
            resources.push(LiteralResource {
                depends_on: depends_on.into_iter().collect(),
                ..resource.clone()
            });
        }
        fail_on_any(errors).map(|()| resources)
    }

    /// It looks in the link's own instance, and then in those around it.
    fn follow<'a>(&'a self, link: &Link, passed: &mut HashSet<&'a str>) -> Result<Vec<usize>> {
        let scopes =
            link.within.match_indices(WITHIN).map(|(at, _)| &link.within[at..]).chain([""]);
        let mut ids =
            scopes.map(|scope| caseless::fold(&format!("{}{scope}", link.written.trim())));
        let named = ids.find_map(|id| self.named.get(&id)).ok_or_else(|| self.unknown(link))?;
        if !named.members.is_empty() || !passed.insert(&named.id) {
            return Ok(named.members.clone());
        }
        let further = named.links.iter().map(|link| self.follow(link, passed));
        Ok(further.collect::<Result<Vec<_>>>()?.concat())
    }

    fn unknown(&self, link: &Link) -> Diagnostic {
        let siblings = self.named.values().filter_map(|it| it.id.strip_suffix(&*link.within));
        let mut siblings: Vec<_> = siblings.collect();
        siblings.sort_unstable();
        let message = format!("DependsOn names {}, which the node does not have.", link.written);
        let help = suggest::did_you_mean(&link.written, siblings)
            .unwrap_or_else(|| "Name a resource of the same node as '[Type]name'.".to_owned());
        Diagnostic::error("UnknownDependency", message).help(help).at(link.origin.as_ref())
    }
}
