//! Two resources that manage one thing, and want it otherwise.

use std::collections::HashMap;

use pipeline_model::{Diagnostic, Map, Text, caseless};
use pipeline_plan::{Address, Resource, instance_key};

/// The resources so far, by their type and the values of its key properties.
#[derive(Default)]
pub(super) struct Instances<'a>(HashMap<Vec<String>, Vec<Instance<'a>>>);

struct Instance<'a> {
    resource: &'a Resource,
    /// The properties whose values are known.
    known: Map,
    address: Address,
}

impl<'a> Instances<'a> {
    /// Returns a warning if an earlier one undoes it. That is no error: a stop and a later start can be meant.
    pub(super) fn add(
        &mut self,
        resource: &'a Resource,
        keys: &[Text],
        known: &Map,
        address: Address,
    ) -> Option<Diagnostic> {
        let identity = instance_key(&resource.type_name, keys, known)?;
        let namesakes = self.0.entry(identity).or_default();
        let later = Instance { resource, known: known.clone(), address };
        let Some(earlier) = namesakes.iter().find(|it| it.address.is_same_route(&later.address))
        else {
            namesakes.push(later);
            return None;
        };
        let mut names = earlier.resource.properties.keys().chain(resource.properties.keys());
        let differing = names.find(|name| {
            !keys.iter().any(|key| caseless::eq(key, name)) && earlier.differs(&later, name)
        })?;
        let message = format!(
            "Resources [{}] and [{}] have the same {} and differ in {differing}, so each Set may undo the other.",
            earlier.resource.identity,
            resource.identity,
            keys.join(", ")
        );
        let warning = Diagnostic::warning("ConflictingResources", message);
        Some(resource.locate(
            "name",
            warning.help("Make them one resource, unless one is meant to follow the other."),
        ))
    }
}

impl Instance<'_> {
    fn differs(&self, other: &Self, property: &str) -> bool {
        match (self.known.get(property), other.known.get(property)) {
            (Some(left), Some(right)) => left != right,
            _ => self.resource.properties.get(property) != other.resource.properties.get(property),
        }
    }
}
