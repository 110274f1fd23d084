//! Holding the keys that a text reads to those that the list has. PowerShell would give null for any other.

use std::collections::BTreeMap;

use pipeline_expression::NodeKey;
use pipeline_model::{Diagnostic, Map, Origin, Text, Value, caseless, suggest};

use super::VARIABLES;

/// What lists, maps, texts and the results of `Group-Object` and `Measure-Object` answer by themselves.
const MEMBERS: [&str; 14] = [
    "Average",
    "Count",
    "Group",
    "Key",
    "Keys",
    "Length",
    "Maximum",
    "Minimum",
    "Properties",
    "psobject",
    "Sum",
    "Value",
    "Values",
    VARIABLES,
];

/// Those that any node has.
#[derive(Default)]
pub(crate) struct KnownKeys {
    own: Names,
    variables: Names,
    /// Those of the maps within either.
    nested: Names,
    /// By their folded forms: each key that was left out, and the first node that has it.
    withheld: BTreeMap<String, (Text, Text)>,
}

/// What one text reads of the list.
pub(crate) struct NodeRead {
    pub origin: Option<Origin>,
    pub keys: Vec<NodeKey>,
    /// The sources of its templates that read the list.
    pub templates: Vec<Text>,
}

/// By their folded forms.
#[derive(Default)]
struct Names(BTreeMap<String, Text>);

impl KnownKeys {
    pub(super) fn learn(&mut self, own: &Map, variables: &Map) {
        for (names, map) in [(&mut self.own, own), (&mut self.variables, variables)] {
            for entry in map.entries() {
                names.add(&entry.key);
                self.nested.add_within(&entry.value);
            }
        }
    }

    pub(super) fn withhold(&mut self, key: &Text, node: &Text) {
        self.withheld.entry(caseless::fold(key)).or_insert_with(|| (key.clone(), node.clone()));
    }

    /// An error for each key that is read, and that no node has there or one has had withheld.
    pub(crate) fn check(&self, NodeRead { keys, templates, .. }: &NodeRead) -> Vec<Diagnostic> {
        // A template would take such a key for one that is merely optional.
        let is_asked_for =
            |(key, _): &&(Text, Text)| templates.iter().any(|source| asks_for(source, key));
        let in_templates = self.withheld.values().filter(is_asked_for).map(withheld);
        in_templates.chain(self.check_keys(keys)).collect()
    }

    fn check_keys(&self, reads: &[NodeKey]) -> Vec<Diagnostic> {
        let is_variables = |name: &str| caseless::eq(name, VARIABLES);
        let is_of_variables = |key: &NodeKey| key.parent.as_deref().is_some_and(is_variables);
        // As in `(nodes).Variables | ForEach-Object Port`.
        let passes_variables_on = reads.iter().filter(|key| is_variables(&key.name)).count()
            > reads.iter().filter(|key| is_of_variables(key)).count();
        let check = |key: &NodeKey| {
            let name = &key.name;
            let is_known = if is_of_variables(key) {
                self.variables.has(name)
            } else {
                self.own.has(name)
                    || self.nested.has(name)
                    || (passes_variables_on && self.variables.has(name))
            };
            if let Some(known) = self.withheld.get(&caseless::fold(name)) {
                return Some(withheld(known));
            }
            (!is_known && !MEMBERS.iter().any(|it| caseless::eq(it, name)))
                .then(|| self.unknown(name))
        };
        reads.iter().filter_map(check).collect()
    }

    fn unknown(&self, name: &str) -> Diagnostic {
        let all =
            [&self.own, &self.variables, &self.nested].into_iter().flat_map(|it| it.0.values());
        let help = if self.variables.has(name) {
            format!("It is a variable: write {VARIABLES}.{name}.")
        } else if self.own.has(name) {
            format!("It is a key of the node's own file: leave out '{VARIABLES}'.")
        } else {
            let near = suggest::did_you_mean(name, all.map(|it| &**it).chain([VARIABLES]));
            near.unwrap_or_else(|| "If it is optional, give a default with ??.".to_owned())
        };
        Diagnostic::error("MisspeltKey", format!("None of the nodes has '{name}' there."))
            .help(help)
    }
}

impl Names {
    fn add(&mut self, name: &Text) {
        self.0.entry(caseless::fold(name)).or_insert_with(|| name.clone());
    }

    fn add_within(&mut self, value: &Value) {
        value.as_list().into_iter().flatten().for_each(|item| self.add_within(item));
        for entry in value.as_map().into_iter().flat_map(Map::entries) {
            self.add(&entry.key);
            self.add_within(&entry.value);
        }
    }

    fn has(&self, name: &str) -> bool {
        self.0.contains_key(&caseless::fold(name))
    }
}

/// Whether a template has `Variables.<key>`, or tests a member `key`, or selects by it.
fn asks_for(source: &str, key: &str) -> bool {
    let (source, key) = (source.to_ascii_lowercase(), key.to_ascii_lowercase());
    source.match_indices(&key).any(|(start, _)| {
        let (before, after) = (&source[..start], &source[start + key.len()..]);
        let is_whole = !after.starts_with(|it: char| it.is_alphanumeric() || it == '_');
        let is_tested = before.ends_with('.') && after.starts_with(" is ");
        is_whole
            && (is_tested
                || ["variables.", "variables['", "attr('"].iter().any(|it| before.ends_with(it)))
    })
}

fn withheld((key, node): &(Text, Text)) -> Diagnostic {
    let message = format!(
        "The list of nodes leaves out the '{key}' of '{node}', which holds a secret, the text of one of its passwords, or an expression."
    );
    Diagnostic::error("WithheldKey", message)
        .help("Give a secret that several nodes need to each, in a layer that they share.")
}
