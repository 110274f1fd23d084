//! What a condition or a property may run, and what it may read.

use pipeline_expression::{Call, FACTS_VARIABLE, Function, Reads, Source, Usage, may_read};
use pipeline_model::{Entry, Origin, caseless};
use pipeline_plan::{MODE_VARIABLE, Part, Site};

use super::{Gate, Party};
use crate::authors::Authors;
use crate::capability::{Capability, Need};
use crate::violation::violation;

/// What the runner itself defines for every file.
const PROVIDED_VARIABLES: [&str; 2] = [MODE_VARIABLE, FACTS_VARIABLE];

impl Gate<'_> {
    /// The text is never quoted: it may hold a password.
    pub(super) fn site(&mut self, party: Party<'_>, site: &Site<'_>) {
        // A token brings in a parameter's text to be expanded, so its authors answer for that text too.
        let joined = site.parameter.map(|it| party.authors.with(self.provenance.of_name(&it.key)));
        let party = Party { authors: joined.as_ref().unwrap_or(party.authors), ..party };
        let confined = self.without_code(party.authors);
        let condition = if let Part::Condition(kind) = site.part { Some(kind) } else { None };
        let ours = self.analysis.evaluator.reach(site.text, condition);
        if site.token().is_none() && !ours.as_ref().is_some_and(|reach| reach.is_confined) {
            let place = if condition.is_some() { "a condition" } else { "a value" };
            self.require(
                party,
                Need::Code,
                site.origin,
                format_args!("runs PowerShell in {place}"),
            );
            // PowerShell's parser is slow. It gets only code that may run, and in which it could find something.
            let is_of_interest = self.has_secrets
                || may_read(
                    site.text,
                    &[Reads::Secret, Reads::Output, Reads::File, Reads::Template, Reads::Nodes],
                );
            if ours.is_none() && !(confined.is_empty() && is_of_interest) {
                return;
            }
        }
        let Ok(inputs) = self.analysis.inputs(site) else { return };
        inputs.usage.calls.iter().for_each(|call| self.call(party, call, site.origin));
        inputs.files.iter().for_each(|file| self.file_read(party, file, site.origin));
        if site.part == Part::Target && inputs.reads_nodes() {
            let message =
                format!("{} lists the nodes, so any layer could steer it.", party.subject);
            let refusal = violation(message, site.origin).help("Name the computer in a variable.");
            self.violations.push(refusal);
        }
        if !confined.is_empty() {
            self.outside_reads(Party { authors: &confined, ..party }, &inputs.usage, site.origin);
        }
        inputs.values.iter().for_each(|value| self.reads_name(party, value.entry, site.origin));
        self.second_hand_reads(party, site, &inputs);
    }

    /// The match has no catch-all, so that a function which reads anything new must be judged here.
    fn call(&mut self, party: Party<'_>, call: &Call, origin: Option<&Origin>) {
        match (call.function.reads(), &call.literal_argument) {
            (Reads::Secret, Some(name)) => {
                self.require_name(party, Capability::Secrets, name, origin);
            }
            (Reads::Secret, None) => {
                let what = "calls secret with a computed name";
                self.require(party, Need::Every(Capability::Secrets), origin, what);
            }
            (Reads::Nodes, _) => self.lists_nodes(party, origin),
            // Files, values and outputs are judged as inputs of their own. The rest is the node's own business.
            (
                Reads::File
                | Reads::Template
                | Reads::Variable
                | Reads::Parameter
                | Reads::Output
                | Reads::Progress
                | Reads::Nothing,
                _,
            ) => {}
        }
    }

    pub(super) fn lists_nodes(&mut self, party: Party<'_>, origin: Option<&Origin>) {
        self.require_name(party, Capability::Functions, Function::Nodes.name(), origin);
    }

    /// The environment and the caller's session hold the pipeline's own secrets.
    fn outside_reads(&mut self, party: Party<'_>, usage: &Usage, origin: Option<&Origin>) {
        for name in usage.reads.iter().filter_map(|read| read.name.as_ref()) {
            let is_outside = match name.source {
                Source::Environment => true,
                Source::Session => {
                    self.analysis.value_of(name).is_none()
                        && !PROVIDED_VARIABLES.iter().any(|it| caseless::eq(it, name.unqualified()))
                        && self.analysis.host.variable(&name.text).is_some()
                }
                Source::Variables | Source::Parameters | Source::PowerShell => false,
            };
            if is_outside {
                let need = Need::Named(Capability::Environment, name.unqualified());
                self.require(party, need, origin, format_args!("reads {name}"));
            }
        }
    }

    /// The authors of the variables and parameters that `key` reads when it is expanded.
    pub(super) fn suppliers(&self, key: &Entry) -> Authors {
        let mut authors = Authors::default();
        let sites = self.analysis.configuration.sites_in(key, Part::Target);
        for inputs in sites.iter().filter_map(|site| self.analysis.inputs(site).ok()) {
            inputs.all_values().for_each(|it| authors.join(self.provenance.of_name(&it.entry.key)));
        }
        authors
    }
}
