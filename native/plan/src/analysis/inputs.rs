//! What one site reads.

use pipeline_expression::{Provided, Reads, Usage, mentions};
use pipeline_model::{Diagnostic, Entry, Result, Text, Value, caseless, suggest};
use pipeline_secrets::uses_secret;

use super::{FileRead, Site};

/// A variable of the node, or a parameter.
#[derive(Clone, Copy, Debug)]
pub struct NodeValue<'a> {
    pub entry: &'a Entry,
    pub is_parameter: bool,
}

#[derive(Debug, Default)]
pub struct Inputs<'a> {
    /// The names and functions in the text itself.
    pub usage: Usage,
    /// Those that the text itself may read.
    pub values: Vec<NodeValue<'a>>,
    pub files: Vec<FileRead<'a>>,
    /// Whether the text or a template of it reads `$Facts`, and the node has no value of that name.
    pub reads_facts: bool,
}

impl NodeValue<'_> {
    /// Whether it is, or holds, an encrypted value or `$(secret 'NAME')`.
    pub fn is_secret(&self) -> bool {
        uses_secret(&self.entry.value)
    }
}

impl<'a> Inputs<'a> {
    /// Those that the text or its templates may read.
    pub fn all_values(&self) -> impl Iterator<Item = NodeValue<'a>> {
        self.values.iter().chain(self.files.iter().flat_map(|file| &file.values)).copied()
    }

    /// Whether the text or a template of it lists the nodes.
    pub fn reads_nodes(&self) -> bool {
        self.usage.calls_any(&[Reads::Nodes]) || self.files.iter().any(|file| file.reads_nodes)
    }

    /// The texts of its files, and of those that its templates include.
    pub fn file_texts(&self) -> impl Iterator<Item = &Text> {
        self.files.iter().filter_map(FileRead::opened).flat_map(|it| it.sources.values())
    }

    /// Whether `site`, whose inputs these are, may read what a script has assigned to `name`.
    pub fn may_read_variable(&self, site: &Site<'_>, name: &str) -> bool {
        self.usage.reads_any_name
            || self.usage.names().any(|read| caseless::eq(read.unqualified(), name))
            || self.all_values().any(|value| caseless::eq(&value.entry.key, name))
            || (self.usage.runs_code && mentions(site.text, name))
    }

    /// Whether it can be evaluated only with a key, a target or another resource's result.
    pub fn needs_a_real_run(&self) -> bool {
        self.reads_facts
            || self.usage.calls_any(&[Reads::Output, Reads::Progress, Reads::Secret])
            || self.all_values().any(|value| value.is_secret())
    }

    /// Whether its value can depend on the node's values being in the process's environment.
    pub fn observes_environment(&self) -> bool {
        let may_read_one = self.usage.calls_any(&[Reads::Secret]) && !self.values.is_empty();
        self.usage.runs_code || self.usage.reads_environment() || may_read_one
    }

    /// The members of `$Facts` that the text or its templates name.
    pub fn facts(&self) -> impl Iterator<Item = &Text> {
        let own = self.usage.reads.iter().filter_map(|read| read.name.as_ref()?.fact.as_ref());
        let in_templates = self.files.iter().flat_map(|file| file.uses_of(Provided::Facts));
        own.chain(in_templates.flat_map(|used| &used.keys)).filter(|_| self.reads_facts)
    }

    /// Fails when it names a fact that a machine's `facts` lack, which PowerShell would take for null.
    pub fn check_facts(&self, facts: &Value) -> Result<()> {
        let known = facts.as_map().cloned().unwrap_or_default();
        let Some(name) = self.facts().find(|name| !known.contains_key(name)) else { return Ok(()) };
        let all = || format!("The facts are {}.", known.keys().collect::<Vec<_>>().join(", "));
        Err(Diagnostic::error("UnknownFact", format!("There is no fact '{name}'."))
            .help(suggest::did_you_mean(name, known.keys()).unwrap_or_else(all)))
    }
}
