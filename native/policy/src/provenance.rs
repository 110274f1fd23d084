//! Who wrote each part of a node, and the file that says so beside its compiled file.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use pipeline_model::{Category, Diagnostic, Map, Origin, Result, Text, Value, caseless, document};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::authors::{Author, Authors};
use crate::capability::{Capability, Need};
use crate::policy::{Owner, Policy};

pub const PROVENANCE_ENDING: &str = ".provenance.json";

pub(crate) const NOT_EXPORTED: &str = "NotExported";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Provenance {
    pub node: Text,
    pub settings_owner: Owner,
    /// For each precedence entry.
    pub layers: Vec<(String, Owner)>,
    /// They answer for whatever has no authors of its own, such as a resource that a rule added.
    pub contributors: Authors,
    /// By identity.
    pub resources: BTreeMap<Text, Authors>,
    /// Variables and parameters, by [`name_key`].
    pub names: BTreeMap<String, Authors>,
    pub default_target: Authors,
    pub files: BTreeMap<Text, (FilesRead, Authors)>,
    /// What each template includes, with the template's owner. Only the compile knows and judges it.
    pub includes: BTreeMap<String, (FilesRead, Authors)>,
    /// The values that take the published name of a higher layer's. Likewise.
    pub hiding: Vec<(Author, Text)>,
}

/// The files that a call of `fileText` or `template` comes to: from the root, with a template's
/// includes, and with links followed.
pub type FilesRead = BTreeSet<String>;

impl Default for Provenance {
    fn default() -> Self {
        Self {
            node: Text::default(),
            settings_owner: Owner::Unclaimed,
            layers: Vec::new(),
            contributors: Authors::default(),
            resources: BTreeMap::new(),
            names: BTreeMap::new(),
            default_target: Authors::default(),
            files: BTreeMap::new(),
            includes: BTreeMap::new(),
            hiding: Vec::new(),
        }
    }
}

/// The same for all the names that are published as one variable.
pub(crate) fn name_key(name: &str) -> String {
    caseless::fold(name).replace('.', "_")
}

pub(crate) fn path_beside(file: &Path) -> PathBuf {
    let stem = file.file_stem().unwrap_or_default().display();
    file.with_file_name(format!("{stem}{PROVENANCE_ENDING}"))
}

impl Provenance {
    pub(crate) fn of_resource(&self, identity: &str) -> &Authors {
        self.or_all(self.resources.get(identity))
    }

    pub(crate) fn of_name(&self, name: &str) -> &Authors {
        self.or_all(self.names.get(&name_key(name)))
    }

    pub(crate) fn of_default_target(&self) -> &Authors {
        self.or_all(Some(&self.default_target))
    }

    fn or_all<'a>(&'a self, known: Option<&'a Authors>) -> &'a Authors {
        known.filter(|authors| !authors.is_empty()).unwrap_or(&self.contributors)
    }

    /// Many environment variables make a child process load code, and no list of them is complete.
    pub(crate) fn may_export(&self, policy: &Policy, name: &str) -> bool {
        let needs = [Need::Code, Need::Named(Capability::Environment, name)];
        let mut authors = self.of_name(name).iter();
        authors.all(|author| needs.iter().any(|need| policy.allows(author.owner, *need)))
    }

    pub(crate) fn to_json(&self, policy: &Policy) -> String {
        let names = |authors: &Authors| -> serde_json::Value {
            authors.iter().map(|author| policy.name_of(author.owner)).collect()
        };
        let layer = |(path, owner): &(String, Owner)| json!({ "Path": path, "Layer": policy.name_of(*owner) });
        let resources = self.resources.iter().map(|(identity, it)| (&**identity, names(it)));
        let variables = self.names.iter().map(|(name, it)| (name.as_str(), names(it)));
        let files = self.files.iter().map(|(written, (read, authors))| {
            json!({ "Written": written, "Paths": read, "Layers": names(authors) })
        });
        let content = json!({
            "SchemaVersion": "1.0",
            "Node": self.node,
            "PolicySha256": policy.sha256,
            "SettingsLayer": policy.name_of(self.settings_owner),
            "Layers": self.layers.iter().map(layer).collect::<serde_json::Value>(),
            "ContributingLayers": names(&self.contributors),
            "Resources": resources.collect::<serde_json::Value>(),
            "Variables": variables.collect::<serde_json::Value>(),
            NOT_EXPORTED: self.names.keys().filter(|it| !self.may_export(policy, it)).collect::<Vec<_>>(),
            "DefaultTarget": names(&self.default_target),
            "Files": files.collect::<serde_json::Value>(),
        });
        format!("{content:#}\n")
    }

    /// Reads the provenance of the compiled `file`, which must be of this node and this policy.
    pub(crate) fn beside(file: &Path, node: &Text, policy: &Policy) -> Result<Self> {
        let path = path_beside(file);
        let unusable = |reason: &str| {
            let message = format!(
                "Capability policy: the provenance of node '{node}' {reason}; no resource was run."
            );
            Diagnostic::error("InvalidProvenance", message)
                .category(Category::SecurityError)
                .help("Compile the node again under this policy.")
                .at(Some(&Origin::whole_file(path.as_path())))
        };
        let content =
            document::read(&path).map_err(|it| unusable(&format!("cannot be read ({it})")))?;
        let content = content.as_map().cloned().unwrap_or_default();
        let says = |key, wanted| {
            content.get(key).and_then(Value::as_str).is_some_and(|it| caseless::eq(it, wanted))
        };
        if !says("PolicySha256", &policy.sha256) {
            return Err(unusable("was written under another policy"));
        }
        if !says("Node", node) {
            return Err(unusable("is that of another node"));
        }
        let authors = |names: Option<&Value>| {
            let mut authors = Authors::default();
            for name in names.map_or(&[][..], Value::items) {
                authors.add(policy.owner_named(name.as_str().unwrap_or_default()), None);
            }
            authors
        };
        let entries =
            |key| content.get(key).and_then(Value::as_map).into_iter().flat_map(Map::entries);
        let contributors = authors(content.get("ContributingLayers"));
        if contributors.is_empty() {
            return Err(unusable("names no layer"));
        }
        let file = |item: &Value| {
            let item = item.as_map()?;
            let texts = |key| {
                Some(
                    item.get(key)?
                        .items()
                        .iter()
                        .filter_map(|it| Some(it.as_str()?.to_owned()))
                        .collect(),
                )
            };
            let read = texts("Paths")?;
            Some((item.get("Written")?.scalar_text()?, (read, authors(item.get("Layers")))))
        };
        Ok(Self {
            files: content
                .get("Files")
                .map_or(&[][..], Value::items)
                .iter()
                .filter_map(file)
                .collect(),
            node: node.clone(),
            settings_owner: policy.owner_named(
                content.get("SettingsLayer").and_then(Value::as_str).unwrap_or_default(),
            ),
            contributors,
            resources: entries("Resources")
                .map(|it| (it.key.clone(), authors(Some(&it.value))))
                .collect(),
            names: entries("Variables")
                .map(|it| (name_key(&it.key), authors(Some(&it.value))))
                .collect(),
            default_target: authors(content.get("DefaultTarget")),
            ..Self::default()
        })
    }
}
