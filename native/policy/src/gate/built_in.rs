//! What a built-in resource runs, and which files it copies.

use pipeline_expression::{Provided, Reads};
use pipeline_model::{Entry, Value};
use pipeline_plan::{Inputs, Part, Resource, SOURCE};
use pipeline_resources::Shape;

use super::{Gate, Party};
use crate::capability::{Capability, Need};

impl Gate<'_> {
    pub(super) fn built_in(&mut self, party: Party<'_>, resource: &Resource) {
        let Some(definition) = resource.built_in() else { return };
        if definition.restarts && !resource.target.is_on_runner() {
            let origin = resource.written().origin_of("type");
            self.require(party, Need::Flag(Capability::Reboot), origin, "restarts its target");
        }
        let runs_code = definition.properties.iter().any(|it| it.is_code && it.is_mandatory);
        for entry in resource.properties.entries().filter(|it| !it.value.is_null()) {
            let Some(property) = definition.property(&entry.key) else { continue };
            // Whoever names a script's variables can make it load code. Their values are only data.
            let names_variables = runs_code
                && property.shape == Shape::Table
                && !matches!(entry.value, Value::Map(_));
            if property.is_code || names_variables {
                self.script_in(party, resource, entry);
            } else if property.name == SOURCE && !resource.expands(&entry.key, &entry.value) {
                self.source(party, entry);
            }
        }
    }

    /// What goes into a script's text is run with it, so the writers of its values and files answer too.
    fn script_in(&mut self, party: Party<'_>, resource: &Resource, entry: &Entry) {
        let mut authors = party.authors.clone();
        if !resource.is_literal(&entry.key) {
            authors.join(&self.suppliers(entry));
            for site in self.analysis.configuration.sites_in(entry, Part::Property) {
                let inputs = self.analysis.inputs(&site).unwrap_or_default();
                let paths = inputs.files.iter().filter_map(|it| it.call.literal_argument.as_ref());
                paths
                    .filter_map(|it| self.provenance.files.get(it))
                    .for_each(|(_, by)| authors.join(by));
                if self.may_come_from_any_layer(&inputs) {
                    authors.join(&self.provenance.contributors);
                    self.provenance.layers.iter().for_each(|(_, owner)| authors.add(*owner, None));
                }
            }
        }
        let what = format_args!("runs a shell script with its {}", entry.key);
        self.require(Party { authors: &authors, ..party }, Need::Code, entry.origin.as_ref(), what);
    }

    /// Nothing says who wrote the list of nodes, a resource's state, the node's own keys or its name.
    fn may_come_from_any_layer(&self, inputs: &Inputs<'_>) -> bool {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "._-".contains(c);
        inputs.reads_nodes()
            || inputs.usage.calls_any(&[Reads::Output])
            || inputs.files.iter().any(|file| file.uses_of(Provided::Node).next().is_some())
            || !self.provenance.node.chars().all(is_plain)
    }

    /// One file stands for all those of a folder that a layer may not read.
    fn source(&mut self, party: Party<'_>, entry: &Entry) {
        let origin = entry.origin.as_ref();
        let Some((paths, _)) =
            entry.value.written_text().and_then(|it| self.provenance.files.get(&it))
        else {
            let what = "has a Source that the compile did not read";
            return self.require(party, Need::Every(Capability::Files), origin, what);
        };
        let is_refused = |path: &&String| {
            party
                .authors
                .iter()
                .any(|it| !self.policy.allows(it.owner, Need::Named(Capability::Files, path)))
        };
        if let Some(path) = paths.iter().find(is_refused) {
            self.require_name(party, Capability::Files, path, origin);
        }
    }
}
