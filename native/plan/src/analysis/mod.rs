//! What a node's texts read, found without running them.

mod blanks;
mod inputs;
mod library;
mod mistakes;
mod placeholders;
mod scripts;
mod sites;
mod templates;

use std::sync::Arc;

pub use inputs::{Inputs, NodeValue};
pub use library::{Content, Library};
pub use mistakes::Proofreader;
use pipeline_expression::{
    Evaluator, FACTS_VARIABLE, Name, Provided, Reads, Source, Usage, may_read, mentions,
};
use pipeline_model::{Host, Result, Text, Value, caseless};
pub use sites::{Part, Site, WrittenText, is_expanded, texts_in};
pub use templates::FileRead;

use crate::configuration::Configuration;
use crate::resource::Resource;
use crate::sources::NamedSource;

#[derive(Clone, Copy)]
pub struct Analysis<'a> {
    /// For PowerShell's parser, where ours is not enough.
    pub host: &'a dyn Host,
    pub evaluator: &'a Evaluator,
    pub configuration: &'a Configuration,
}

impl<'a> Analysis<'a> {
    /// Fails for a text that does not parse, and for a condition that is not allowed.
    pub fn inputs(&self, site: &Site<'_>) -> Result<Inputs<'a>> {
        let Self { host, evaluator, configuration } = *self;
        if let Some(name) = site.token() {
            let values = configuration.parameter(name).into_iter().collect();
            return Ok(Inputs { values, ..Inputs::default() });
        }
        let usage = match site.part {
            Part::Condition(kind) => evaluator.check_condition(host, site.text, kind),
            Part::Script(_) => evaluator.check_script(host, site.text),
            Part::Property | Part::Target => evaluator.check_template(host, site.text, false),
        }?;
        let readers = usage.calls.iter().filter(|it| Reads::FILES.contains(&it.function.reads()));
        let files: Vec<_> = readers.map(|call| self.file_read_by(call)).collect();
        let is_facts = |name: &str| caseless::eq(name, FACTS_VARIABLE);
        let mut names = usage.reads.iter().filter_map(|read| read.name.as_ref());
        let reads_facts = (names
            .any(|it| it.source == Source::Session && is_facts(it.unqualified()))
            || files.iter().any(|file| file.uses_of(Provided::Facts).next().is_some()))
            && configuration.published(FACTS_VARIABLE).is_none();
        Ok(Inputs { values: self.values_read_by(&usage), usage, files, reads_facts })
    }

    /// The inputs of a text that reads facts, without a parse of the many texts that cannot.
    pub fn inputs_with_facts(&self, site: &Site<'_>) -> Option<Inputs<'a>> {
        let may = mentions(site.text, FACTS_VARIABLE) || may_read(site.text, &[Reads::Template]);
        may.then(|| self.inputs(site))?.ok().filter(|inputs| inputs.reads_facts)
    }

    /// [`Inputs::files`], likewise. A text that does not parse reads none.
    pub fn files_read(&self, site: &Site<'_>) -> Vec<FileRead<'a>> {
        let inputs = may_read(site.text, &Reads::FILES).then(|| self.inputs(site).ok());
        inputs.flatten().unwrap_or_default().files
    }

    /// What a built-in `resource` names as its `Source`.
    pub fn source_of(&self, resource: &Resource) -> Result<Option<Arc<NamedSource>>> {
        self.configuration.library.sources.of(self.host, resource)
    }

    /// That of each resource which has one, or why it cannot be had.
    pub fn sources(self) -> impl Iterator<Item = Result<Arc<NamedSource>>> {
        self.configuration.resources.iter().filter_map(move |it| self.source_of(it).transpose())
    }

    /// Whether `site` may call a function that reads one of `these`. One that does not parse may.
    pub fn may_call(&self, site: &Site<'_>, these: &[Reads]) -> bool {
        may_read(site.text, these) && self.inputs(site).map_or(true, |it| it.usage.calls_any(these))
    }

    /// The global variables of the caller's session that the node's texts name, with their values.
    pub fn globals(self) -> impl Iterator<Item = (Text, Value)> {
        let reads = self
            .configuration
            .sites()
            .flat_map(move |site| self.inputs(&site).unwrap_or_default().usage.reads);
        let names = reads.flat_map(|read| read.name.into_iter().chain(read.alternatives));
        names.filter(|name| name.source == Source::Session).filter_map(move |name| {
            let name = name.unqualified();
            Some((name.into(), self.host.variable(&format!("global:{name}"))?))
        })
    }

    /// The values whose names stand as words in `code`. Code may hand one to a command or a program
    /// in a way that no analysis follows.
    pub fn values_mentioned(&self, code: &str) -> Vec<NodeValue<'a>> {
        let words = code.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
        words.filter_map(|word| self.configuration.published(word)).collect()
    }

    /// [`Inputs::all_values`], and those that `site` mentions if it runs code.
    pub fn values_within_reach(&self, site: &Site<'_>, inputs: &Inputs<'a>) -> Vec<NodeValue<'a>> {
        let mentioned = inputs.usage.runs_code.then(|| self.values_mentioned(site.text));
        inputs.all_values().chain(mentioned.into_iter().flatten()).collect()
    }

    /// The variable or parameter that `name` stands for.
    pub fn value_of(&self, name: &Name) -> Option<NodeValue<'a>> {
        match name.source {
            Source::Variables => self.configuration.variable(&name.text),
            Source::Parameters => self.configuration.parameter(&name.text),
            Source::Session | Source::Environment | Source::PowerShell => {
                self.configuration.published(name.unqualified())
            }
        }
    }

    fn values_read_by(&self, usage: &Usage) -> Vec<NodeValue<'a>> {
        let configuration = self.configuration;
        let mut values: Vec<_> = usage.names().filter_map(|name| self.value_of(name)).collect();
        let mut reads_any_name = usage.reads_any_name;
        for call in &usage.calls {
            match (call.function.reads(), &call.literal_argument) {
                (Reads::Variable, Some(name)) => values.extend(configuration.variable(name)),
                (Reads::Parameter, Some(name)) => values.extend(configuration.parameter(name)),
                // It reads the environment, to which the node's values are exported.
                (Reads::Secret, Some(name)) => values.extend(configuration.published(name)),
                (Reads::Variable | Reads::Parameter | Reads::Secret, None) => {
                    reads_any_name = true;
                }
                _ => {}
            }
        }
        if reads_any_name {
            values = configuration.values().collect();
        }
        let nodes = configuration.nodes.iter().filter(|_| usage.calls_any(&[Reads::Nodes]));
        values.extend(nodes.map(|entry| NodeValue { entry, is_parameter: false }));
        values
    }
}
