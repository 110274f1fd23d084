//! Following a secret from where a text reads it to where the result goes.
//!
//! A text that only copies a secret leaves it whole, and the redactor finds it. A text that computes
//! with one may turn it into anything, so its result, its errors and its output count as secret.

use std::cell::{OnceCell, RefCell};
use std::collections::HashSet;

use pipeline_expression::{Name, Reads, Source, parameter_token, sensitive_in_environment};
use pipeline_model::caseless::Caseless;
use pipeline_model::redaction::{PublicWords, is_sensitive_name, names_a_secret};
use pipeline_model::{Entry, Host, Map, Result, Text, Value};
use pipeline_plan::{Analysis, Inputs, Part, Resource, ScriptKey, Site, texts_in};
use pipeline_secrets::uses_secret;

/// What has come to carry a secret while a file ran.
#[derive(Default)]
pub(super) struct SecretCarriers {
    /// The names and identities of the resources that held one. Their state may hold it in any form.
    outputs: RefCell<HashSet<Caseless<Text>>>,
    /// What the scripts that read one assign.
    variables: RefCell<HashSet<Caseless<Text>>>,
    /// Whether a variable, a parameter or a key of the node holds a plain value under a sensitive name.
    has_sensitive_values: OnceCell<bool>,
}

/// Evaluates the texts of one resource, and notes what they do with secrets.
pub(super) struct Tracker<'a> {
    pub analysis: Analysis<'a>,
    pub carriers: &'a SecretCarriers,
    pub resource: &'a Resource,
}

/// Texts whose errors and output may show a secret.
struct Computation {
    public: PublicWords,
    /// False when they only stand under a sensitive name.
    reads_secret: bool,
}

/// How a text comes by a secret.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reading {
    None,
    /// As the redactor knows it.
    Known,
    /// In a form that no search would find.
    Unknown,
}

impl SecretCarriers {
    /// Call it when `resource` has ended.
    pub(super) fn note_output(&self, host: &dyn Host, resource: &Resource) {
        if host.secrets().of_resource().holds_one() {
            let names = [&resource.name, &resource.identity].map(|it| Caseless(it.clone()));
            self.outputs.borrow_mut().extend(names);
        }
    }
}

impl Tracker<'_> {
    /// Expands the properties, or the keys of a target, by `expand`.
    pub(super) fn expand(
        &self,
        part: Part,
        written: &Map,
        expand: impl Fn(&Map) -> Result<Map>,
    ) -> Result<Map> {
        let Analysis { host, configuration, .. } = self.analysis;
        if !written.entries().any(|entry| self.may_concern(entry)) {
            return expand(written);
        }
        written.try_map_values(|entry| {
            let expand = || {
                let expanded = expand(&Map::from_iter([entry.clone()]))?;
                Ok(expanded.get(&entry.key).cloned().unwrap_or_default())
            };
            let is_too_short = host.secrets().has_a_short_one() && uses_secret(&entry.value);
            let computation = self.computation(&configuration.sites_in(entry, part));
            let value = match &computation {
                Some(Computation { public, .. }) => host.compute_with_secret(public, expand)?,
                None => expand()?,
            };
            let (mut own, made) =
                (host.secrets().of_resource_mut(), computation.filter(|it| it.reads_secret));
            if let Some(Computation { public, .. }) = &made {
                own.learn_computed(&value, public);
            }
            if part == Part::Property && (made.is_some() || is_too_short) {
                own.note_computed(&entry.key);
            }
            Ok(value)
        })
    }

    /// Learns the secrets among the resource's expanded properties.
    pub(super) fn note_properties(&self, properties: &Map) {
        let Analysis { host, configuration, .. } = self.analysis;
        for secret in &configuration.copied_secrets {
            if properties.entries().flat_map(texts_in).any(|it| it.text.contains(&**secret)) {
                host.secrets().of_resource_mut().learn(secret);
            }
        }
        host.keep_secrets_of_resource(properties);
    }

    /// Evaluates a condition or runs a script.
    pub(super) fn run<T>(&self, site: Site<'_>, run: impl FnOnce() -> Result<T>) -> Result<T> {
        let Some(Computation { public, .. }) = self.computation(&[site]) else { return run() };
        let assigned = self.analysis.inputs(&site).unwrap_or_default().usage.assigned;
        let names = assigned.iter().map(|name| Caseless(name.unqualified().into()));
        self.carriers.variables.borrow_mut().extend(names);
        self.analysis.host.compute_with_secret(&public, run)
    }

    /// A script that reads a secret may put it where its resource finds it.
    pub(super) fn note_scripts(&self) {
        let sites = ScriptKey::BOTH.into_iter().filter_map(|key| self.resource.script_site(key));
        if self.computation(&sites.collect::<Vec<_>>()).is_some() {
            self.analysis.host.secrets().of_resource_mut().note_read();
        }
    }

    /// It spares a file without secrets the analysis, for which PowerShell's parser may be needed.
    fn may_read_secret(&self, text: &str) -> bool {
        let SecretCarriers { outputs, variables, has_sensitive_values } = self.carriers;
        let configuration = self.analysis.configuration;
        let mut values = configuration.values().map(|it| it.entry).chain(&configuration.node_keys);
        self.analysis.host.secrets().are_present()
            || is_sensitive_name(text)
            || !outputs.borrow().is_empty()
            || !variables.borrow().is_empty()
            || *has_sensitive_values.get_or_init(|| values.any(names_a_secret))
    }

    fn may_concern(&self, entry: &Entry) -> bool {
        let texts = texts_in(entry);
        texts.iter().any(|it| {
            it.is_secret || parameter_token(it.text).is_some() || self.may_read_secret(it.text)
        })
    }

    fn computation(&self, sites: &[Site<'_>]) -> Option<Computation> {
        let (mut is_found, mut reads_secret, mut readings) = (false, false, Vec::new());
        for site in sites.iter().filter(|it| it.is_secret || self.may_read_secret(it.text)) {
            // A text that does not parse reads nothing, and its error quotes nothing.
            let Ok(inputs) = self.analysis.inputs(site) else { continue };
            let only_copies = matches!(site.part, Part::Property | Part::Target)
                && self.analysis.evaluator.only_copies(site.text);
            let reading = self.reading(site, &inputs);
            reads_secret |= reading > if only_copies { Reading::Known } else { Reading::None };
            is_found |= reads_secret || (site.is_secret && !only_copies);
            readings.push((site, inputs));
        }
        is_found.then(|| Computation { public: self.public_words(&readings), reads_secret })
    }

    fn reading(&self, site: &Site<'_>, inputs: &Inputs<'_>) -> Reading {
        let has_a_short_one = self.analysis.host.secrets().has_a_short_one();
        match (self.reads_carrier(site, inputs), self.reads_known(site, inputs)) {
            (false, false) => Reading::None,
            (false, true) if !has_a_short_one => Reading::Known,
            _ => Reading::Unknown,
        }
    }

    /// Each value is looked at, because the resource learns those that a name marks.
    fn reads_known(&self, site: &Site<'_>, inputs: &Inputs<'_>) -> bool {
        let (host, secrets) = (self.analysis.host, self.analysis.host.secrets());
        let mut is_found = inputs.usage.calls_any(&[Reads::Secret]);
        for value in self.analysis.values_within_reach(site, inputs) {
            let (mut own, mut is_named) = (secrets.of_resource_mut(), false);
            for source in self.analysis.configuration.sources_of(value) {
                is_named |= own.learn_by_name(source.entry);
            }
            is_found |= value.is_secret() || (is_named && own.occur_in(&value.entry.value));
        }
        let named = sensitive_in_environment(site.text).into_iter();
        let named = named.map(|name| Name::new(Source::Environment, &name));
        for name in inputs.usage.names().cloned().chain(named) {
            let value = match name.source {
                Source::Session if self.analysis.value_of(&name).is_some() => None,
                Source::Environment => host.environment_variable(&name.text).map(Value::from),
                Source::Session => host.variable(&name.text),
                Source::Variables | Source::Parameters | Source::PowerShell => None,
            };
            let Some(value) = value else { continue };
            let outside = Entry { key: name.unqualified().into(), value, origin: None };
            is_found |= secrets.occur_in(&outside.value)
                | secrets.of_resource_mut().learn_by_name(&outside);
        }
        is_found
    }

    fn reads_carrier(&self, site: &Site<'_>, inputs: &Inputs<'_>) -> bool {
        let (outputs, variables) =
            (self.carriers.outputs.borrow(), self.carriers.variables.borrow());
        let reads_output = inputs.usage.calls.iter().any(|call| {
            match (call.function.reads(), &call.literal_argument) {
                (Reads::Output, Some(name)) => outputs.contains(&Caseless(name.clone())),
                (Reads::Output, None) => !outputs.is_empty(),
                (Reads::Progress, _) => self.analysis.host.secrets().of_resource().holds_one(),
                _ => false,
            }
        });
        reads_output || variables.iter().any(|name| inputs.may_read_variable(site, &name.0))
    }

    fn public_words(&self, readings: &[(&Site<'_>, Inputs<'_>)]) -> PublicWords {
        let mut public = PublicWords::default();
        public.add(&self.resource.identity);
        public.add(&self.analysis.host.running_file().map(|it| it.node_name()).unwrap_or_default());
        self.analysis.configuration.values().for_each(|value| public.add(&value.entry.key));
        for (site, inputs) in readings {
            public.add(site.text);
            inputs.file_texts().for_each(|text| public.add(text));
            for entry in inputs.all_values().map(|it| it.entry) {
                // A variable may have borrowed a plain password into its text.
                let text =
                    entry.value.as_str().map(|text| (*self.analysis.host.redact(text)).into());
                public.add_value(&entry.key, text.as_ref().unwrap_or(&entry.value));
            }
        }
        public
    }
}
