//! Names by which one layer could put its own value where another expects something else.

use pipeline_expression::{FACTS_VARIABLE, Provided};
use pipeline_model::{Text, caseless};
use pipeline_plan::{MODE_VARIABLE, NodeValue};

use super::Gate;
use crate::authors::Author;
use crate::capability::Need;
use crate::policy::Owner;
use crate::violation::violation;

/// What the runner and PowerShell tell an expression or a template, unless a value has that name.
const PROVIDED: [&str; 11] = [
    MODE_VARIABLE,
    FACTS_VARIABLE,
    "NodeName",
    "IsCoreCLR",
    "IsLinux",
    "IsMacOS",
    "IsWindows",
    "PSCulture",
    "PSEdition",
    "PSHOME",
    "PSUICulture",
];

impl Gate<'_> {
    pub(super) fn names(&mut self) {
        let analysis = self.analysis;
        let is_provided = |it: &NodeValue<'_>| {
            PROVIDED.iter().any(|name| caseless::eq(name, &it.entry.key))
                || Provided::named(&it.entry.key).is_some_and(|name| analysis.templates_read(name))
        };
        for NodeValue { entry, .. } in self.analysis.configuration.values().filter(is_provided) {
            let what =
                format!("The value of '{}' hides what the runner gives by that name", entry.key);
            for author in self.provenance.of_name(&entry.key).iter() {
                self.refuse_name(author, &what);
            }
        }
        for (author, name) in &self.provenance.hiding {
            self.refuse_name(author, &format!("The value of '{name}' hides one of a higher layer"));
        }
    }

    /// `reference` gives the latest resource of a name, whoever declared it.
    pub(super) fn namesakes(&mut self, name: &Text, places: &[usize]) {
        let resources = &self.analysis.configuration.resources;
        let authors = |place: &usize| self.provenance.of_resource(&resources[*place].identity);
        let has_all = |owner: Owner| places.iter().all(|it| authors(it).includes(owner));
        for place in places {
            let what = format!(
                "Resource [{}] shares the name '{name}', which a reference reads, with another layer's",
                resources[*place].identity
            );
            for author in authors(place).iter().filter(|author| !has_all(author.owner)) {
                self.refuse_name(author, &what);
            }
        }
    }

    /// A layer with code could do the same in any number of ways.
    fn refuse_name(&mut self, Author { owner, origin }: &Author, what: &str) {
        if *owner != self.provenance.settings_owner && !self.policy.allows(*owner, Need::Code) {
            let layer = self.policy.name_of(*owner);
            let message = format!("{what}, which is not allowed for layer(s) {layer}.");
            self.violations.push(violation(message, origin.as_ref()).help("Rename it."));
        }
    }
}
