//! Values as they are compared: flattened, and expanded where that is safe.
//!
//! A text is expanded when it is of the function language alone and reads nothing but the node's
//! own files and plain variables. Any other stays as written, and what it reads is compared beside it.

use std::path::Path;

use indexmap::IndexMap;
use pipeline_expression::{Source, may_hold_secret, mentions};
use pipeline_model::redaction::{Redactor, is_sensitive_name};
use pipeline_model::{Entry, Map, Origin, Text, Value, caseless};
use pipeline_plan::{
    Analysis, FileRead, Inputs, NodeValue, Part, Resource, SOURCE, Site, texts_in,
};
use pipeline_resources::SourceKind;
use pipeline_secrets::holds_encrypted;

/// By name, in which case counts: a resource can tell `Timeout` from `timeout`.
pub(super) type Fields = IndexMap<Text, Field>;

pub(super) struct Field {
    pub value: Value,
    pub is_secret: bool,
    /// Whether the value only lists the keys of a map, whose entries are fields of their own.
    pub is_key_order: bool,
    pub is_node_list: bool,
    /// As `file:line`, from the configuration's root.
    pub source: Option<Text>,
    /// What was expanded to the value, and the variables and files that went into it.
    pub made_from: Option<(Value, Fields)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Treatment {
    /// For what only the runner reads, to which the order of a map means nothing.
    Setting,
    Literal,
    Expanded(Part),
}

pub(super) struct Reader<'a> {
    analysis: Analysis<'a>,
    root: &'a Path,
    secrets: Redactor,
}

impl<'a> Reader<'a> {
    pub(super) fn new(analysis: Analysis<'a>, root: &'a Path) -> Self {
        let mut secrets = Redactor::default();
        for NodeValue { entry, .. } in analysis.configuration.values() {
            learn(&mut secrets, &entry.value, may_hold_secret(&entry.key));
        }
        // The run's own are those that a script or a MOF file has brought.
        for secret in
            analysis.configuration.copied_secrets.iter().chain(&analysis.host.secrets().known())
        {
            secrets.learn(secret);
        }
        Self { analysis, root, secrets }
    }

    pub(super) fn into_secrets(self) -> Redactor {
        self.secrets
    }

    pub(super) fn read(&mut self, into: &mut Fields, name: &str, entry: &Entry, how: Treatment) {
        self.read_below(into, name, entry, how, false);
    }

    /// A condition or a script, which `entry` holds.
    pub(super) fn read_code(
        &mut self,
        into: &mut Fields,
        name: &str,
        entry: &Entry,
        site: Site<'_>,
    ) {
        self.read(into, name, entry, Treatment::Setting);
        let (read, _) = self.inputs_of(&[site], false);
        add_beside(into, name, read);
    }

    fn read_below(
        &mut self,
        into: &mut Fields,
        name: &str,
        entry: &Entry,
        how: Treatment,
        is_secret: bool,
    ) {
        let is_secret = is_secret || is_sensitive_name(&entry.key);
        let source = entry.origin.as_ref().map(|origin| self.source(origin));
        let mut field = Field {
            value: entry.value.clone(),
            is_secret,
            is_key_order: false,
            is_node_list: self
                .analysis
                .configuration
                .nodes
                .as_ref()
                .is_some_and(|it| std::ptr::eq(it, entry)),
            source,
            made_from: None,
        };
        if let Some(map) = entry.value.as_map().filter(|map| !map.is_empty()) {
            for inner in map.entries() {
                self.read_below(into, &format!("{name}.{}", inner.key), inner, how, is_secret);
            }
            if !matches!(how, Treatment::Setting | Treatment::Expanded(Part::Target)) {
                let keys = Field { value: map.keys().collect(), is_key_order: true, ..field };
                into.insert(format!("{name} (order)").into(), keys);
            }
            return;
        }
        let sites = match how {
            Treatment::Expanded(part) => self.analysis.configuration.sites_in(entry, part),
            Treatment::Setting | Treatment::Literal => Vec::new(),
        };
        let (mut read, may_expand) = self.inputs_of(&sites, is_secret);
        if let Some(value) = (may_expand && !sites.is_empty()).then(|| self.expand(entry)).flatten()
        {
            let written = std::mem::replace(&mut field.value, value);
            field.made_from = Some((written, std::mem::take(&mut read)));
        }
        learn(&mut self.secrets, &field.value, is_secret && !caseless::eq(&entry.key, "key"));
        into.insert(name.into(), field);
        add_beside(into, name, read);
    }

    /// A resource that runs code on the runner finds the node's variables in its environment.
    pub(super) fn read_exported(&mut self, into: &mut Fields, property: &Entry) {
        let mut read = Fields::default();
        for written in texts_in(property).iter().filter(|it| mentions(it.text, "env:")) {
            self.read_values(&mut read, self.analysis.values_mentioned(written.text), false);
        }
        add_beside(into, &property.key, read);
    }

    /// Each file of the resource's `Source`, by its hash. A single text file is shown as it is.
    pub(super) fn read_source(&mut self, into: &mut Fields, resource: &Resource) {
        let Ok(Some(source)) = self.analysis.source_of(resource) else { return };
        let (files, mut read) = (source.content.files(&source.path), Fields::default());
        let is_single = source.content.kind() == SourceKind::File;
        for (path, blob) in files {
            let text = is_single.then(|| blob.text().ok()).flatten().flatten();
            let origin = Some(Origin::whole_file(self.root.join(&path)));
            let value = text.unwrap_or_else(|| blob.to_string()).into();
            self.read(
                &mut read,
                &path,
                &Entry { key: path.as_str().into(), value, origin },
                Treatment::Literal,
            );
        }
        add_beside(into, SOURCE, read);
    }

    /// A text that fails is compared as written: its resource may be one that a condition skips.
    fn expand(&self, entry: &Entry) -> Option<Value> {
        let written = Map::from_iter([entry.clone()]);
        let expanded =
            self.analysis.evaluator.expand_properties(self.analysis.host, &written, true).ok()?;
        expanded.get(&entry.key).cloned()
    }

    fn source(&self, origin: &Origin) -> Text {
        let below = origin.file.strip_prefix(self.root).ok().filter(|it| it.file_name().is_some());
        let file = below.or(origin.file.file_name().map(Path::new)).unwrap_or(&origin.file);
        Origin { file: file.into(), line: origin.line }.to_string().replace('\\', "/").into()
    }

    /// The variables and files that `sites` read, and whether they may be expanded.
    fn inputs_of(&mut self, sites: &[Site<'_>], is_secret: bool) -> (Fields, bool) {
        let (mut read, mut may_expand) = (Fields::default(), true);
        for site in sites {
            let inputs = self.analysis.inputs(site).ok();
            may_expand &= inputs.as_ref().is_some_and(|inputs| self.is_settled(inputs));
            if inputs.as_ref().is_none_or(|inputs| inputs.usage.runs_code) {
                self.read_values(&mut read, self.analysis.values_mentioned(site.text), is_secret);
            }
            let inputs = inputs.unwrap_or_default();
            self.read_values(&mut read, inputs.all_values(), is_secret);
            for (path, text) in
                inputs.files.iter().filter_map(FileRead::opened).flat_map(|it| &it.sources)
            {
                let origin = Some(Origin::whole_file(self.root.join(path)));
                let file = Entry { key: path.as_str().into(), value: text.clone().into(), origin };
                may_expand &= !holds_encrypted(&file.value);
                self.read_below(&mut read, path, &file, Treatment::Literal, is_secret);
            }
        }
        (read, may_expand)
    }

    /// Whether it comes to the same on any machine, and to nothing that must not be shown.
    fn is_settled(&self, inputs: &Inputs<'_>) -> bool {
        let mut names = inputs.usage.reads.iter().filter_map(|read| read.name.as_ref());
        !inputs.needs_a_real_run()
            && !inputs.observes_environment()
            && !inputs.all_values().any(|value| holds_secret(value.entry))
            && names.all(|name| {
                name.source == Source::Variables || self.analysis.value_of(name).is_some()
            })
    }

    fn read_values(
        &mut self,
        into: &mut Fields,
        values: impl IntoIterator<Item = NodeValue<'a>>,
        is_secret: bool,
    ) {
        for NodeValue { entry, is_parameter } in values {
            let has_namesake =
                is_parameter && self.analysis.configuration.variable(&entry.key).is_some();
            let name = format!("${}{}", if has_namesake { "parameters." } else { "" }, entry.key);
            self.read_below(into, &name, entry, Treatment::Literal, is_secret);
        }
    }
}

fn add_beside(into: &mut Fields, name: &str, read: Fields) {
    into.extend(read.into_iter().map(|(input, field)| (format!("{name} < {input}").into(), field)));
}

fn holds_secret(entry: &Entry) -> bool {
    fn within(value: &Value) -> bool {
        match value {
            Value::Secret(_) => true,
            Value::List(items) => items.iter().any(within),
            Value::Map(map) => map.entries().any(holds_secret),
            _ => false,
        }
    }
    may_hold_secret(&entry.key) || within(&entry.value)
}

fn learn(secrets: &mut Redactor, value: &Value, is_secret: bool) {
    match value {
        Value::Secret(secret) => secrets.learn(secret.expose()),
        // An expression that stands for a secret is not the secret.
        Value::String(text) if is_secret && !text.starts_with("$(") => secrets.learn(text),
        Value::List(items) => items.iter().for_each(|item| learn(secrets, item, is_secret)),
        Value::Map(map) => {
            for entry in map.entries() {
                learn(secrets, &entry.value, is_secret || may_hold_secret(&entry.key));
            }
        }
        _ => {}
    }
}
