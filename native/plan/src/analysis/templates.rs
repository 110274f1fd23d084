//! What a call of `fileText` or `template` reads.

use std::rc::Rc;

use pipeline_expression::{Call, Further, Name, Provided, Reads};
use pipeline_model::{Diagnostic, Result, Severity, Text, caseless, suggest};
use pipeline_template::{Found, NameUse, Need, Template};

use super::{Analysis, Content, NodeValue};
use crate::configuration::Configuration;

#[derive(Debug)]
pub struct FileRead<'a> {
    pub call: Call,
    /// `None` when the path is computed.
    pub content: Option<Result<Rc<Content>>>,
    /// Those that a template may read.
    pub values: Vec<NodeValue<'a>>,
    /// Whether a template reads `Nodes`, and the node has no value of that name.
    pub reads_nodes: bool,
}

impl FileRead<'_> {
    pub fn opened(&self) -> Option<&Content> {
        self.content.as_ref()?.as_deref().ok()
    }

    pub fn template(&self) -> Option<&Template> {
        self.opened()?.template.as_ref()
    }

    /// Where its template reads that name, in any case. A value of the node may still hide it.
    pub fn uses_of(&self, provided: Provided) -> impl Iterator<Item = &NameUse> {
        let named = self.names().filter(move |(name, _)| caseless::eq(name, provided.name()));
        named.map(|(_, used)| used)
    }

    /// Those that its template may look up, and that the call is not sure to give.
    fn names(&self) -> impl Iterator<Item = (&String, &NameUse)> {
        let given = if let Further::Keys(keys) = &self.call.further { &keys[..] } else { &[] };
        let all = self.template().into_iter().flat_map(|it| &it.names);
        all.filter(|(name, _)| !is_among(name, given))
    }
}

impl Configuration {
    /// The variable or parameter that a template reads as `name`.
    pub fn value_in_template(&self, name: &str) -> Option<NodeValue<'_>> {
        self.parameter(name).or_else(|| self.variable(name))
    }

    /// The same, or else the node's own keys or the list of all nodes.
    fn input_of_template(&self, name: &str) -> Option<NodeValue<'_>> {
        let keys = self.node_keys.iter().chain(&self.nodes).find(|it| caseless::eq(&it.key, name));
        self.value_in_template(name).or(keys.map(|entry| NodeValue { entry, is_parameter: false }))
    }
}

impl<'a> Analysis<'a> {
    /// Whether any template of the node reads that name.
    pub fn templates_read(&self, provided: Provided) -> bool {
        let mut files = self.configuration.sites().flat_map(|site| self.files_read(&site));
        files.any(|file| file.uses_of(provided).next().is_some())
    }

    pub(super) fn file_read_by(&self, call: &Call) -> FileRead<'a> {
        let Self { host, configuration, .. } = *self;
        let is_template = call.function.reads() == Reads::Template;
        let content = call
            .literal_argument
            .as_ref()
            .map(|it| configuration.library.open(host, it, is_template));
        let mut read =
            FileRead { call: call.clone(), content, values: Vec::new(), reads_nodes: false };
        read.reads_nodes = read.uses_of(Provided::Nodes).next().is_some()
            && configuration.value_in_template(Provided::Nodes.name()).is_none();
        read.values = if is_template && read.content.is_none() {
            configuration.values().collect()
        } else {
            read.names().filter_map(|(name, _)| configuration.input_of_template(name)).collect()
        };
        read
    }

    /// The names of a call's further values. `None` when only a run can tell.
    pub(super) fn given_names(
        &self,
        further: &Further,
        is_as_written: impl Fn(&Name) -> bool,
    ) -> Option<Vec<Text>> {
        match further {
            Further::None => Some(Vec::new()),
            Further::Keys(keys) => Some(keys.clone()),
            Further::At(name, keys) if is_as_written(name) => {
                let whole = &self.value_of(name)?.entry.value;
                let given = keys.iter().try_fold(whole, |outer, key| outer.as_map()?.get(key))?;
                Some(given.as_map()?.keys().map(Text::from).collect())
            }
            Further::At(..) | Further::Unknown => None,
        }
    }

    /// Its undefined names or, without any, what fails when it is rendered as far as can be. All are
    /// warnings if a run `may_not_come` to it.
    pub(super) fn try_template(
        &self,
        template: &Template,
        given: &[Text],
        may_not_come: bool,
    ) -> Vec<Diagnostic> {
        let configuration = self.configuration;
        let look_up = |name: &str| match configuration.input_of_template(name) {
            _ if is_among(name, given) => Some(Found::NotYetKnown),
            Some(value) if value.is_secret() => Some(Found::NotYetKnown),
            Some(value) => Some(Found::Data(value.entry.value.clone())),
            None => Provided::named(name)
                .filter(|it| matches!(it, Provided::Facts | Provided::NodeName))
                .map(|_| Found::NotYetKnown),
        };
        let describe = |(name, used): (&String, &NameUse)| {
            let is_certain = used.need == Need::Always && !may_not_come;
            let mut finding =
                if is_certain { used.undefined(name) } else { used.perhaps_undefined(name) };
            let known = configuration.values().map(|it| &it.entry.key).chain(given);
            finding.help = suggest::did_you_mean(name, known.map(|it| &**it));
            finding
        };
        let needed = template.names.iter().filter(|(_, used)| used.need != Need::Optional);
        let mut found: Vec<_> =
            needed.filter(|(name, _)| look_up(name).is_none()).map(describe).collect();
        let is_explained =
            !template.faults.is_empty() || found.iter().any(|it| may_not_come || it.is_error());
        if !is_explained && let Err(mut failure) = template.try_out(&|name| Ok(look_up(name))) {
            if may_not_come {
                failure.severity = Severity::Warning;
            }
            found.push(failure);
        }
        found
    }
}

fn is_among(name: &str, names: &[Text]) -> bool {
    names.iter().any(|it| caseless::eq(it, name))
}
