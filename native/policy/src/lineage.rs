//! Working out who wrote each part of a compiled node.
//!
//! Every key knows its file. That misses what has no key of its own: a scalar merged into a list, a
//! knockout, an argument inside a composite's text, and what a handler read. The compile tells those.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;
use pipeline_model::{Entry, Map, Origin, Result, Text, Value, caseless};
use pipeline_plan::Borrowing;
use pipeline_plan::is_expanded;
use pipeline_plan::keys::DEFAULT_TARGET;

use crate::authors::Authors;
use crate::capability::Need;
use crate::file_owners::FileOwners;
use crate::gate::Governance;
use crate::policy::Owner;
use crate::provenance::{FilesRead, Provenance, name_key};
use pipeline_secrets::holds_encrypted;

/// In the order in which they are published.
const SECTIONS: [&str; 2] = ["variables", "parameters"];

/// How the compile came to a node's document.
#[derive(Default)]
pub struct Lineage {
    /// Each precedence entry as it expanded, with its file or folder if there is one.
    pub layers: Vec<(String, Option<Origin>)>,
    /// What each layer has under `variables`, `parameters` and `defaultTarget`.
    pub offers: Vec<Entry>,
    /// The declarations that were merged into one resource, the highest first.
    pub merges: Vec<Vec<Map>>,
    /// The instances of composites, at any depth, under the names that their members begin with.
    pub instances: Vec<Map>,
    pub handlers: HashMap<Origin, HandlerRecord>,
    /// For each path that `fileText` or `template` was given.
    pub files: BTreeMap<Text, FilesRead>,
    /// For each template among those files, the ones that it includes.
    pub includes: BTreeMap<String, FilesRead>,
    pub borrowings: Vec<Borrowing>,
}

/// The handlers on one line.
#[derive(Clone, Default)]
pub struct HandlerRecord {
    /// What they could read through `$Node` or `$Datum`.
    pub inputs: Vec<Arc<Path>>,
    pub results: Vec<Value>,
}

/// Whether a layer that a handler read counts as an author of the value.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Inputs {
    Always,
    /// Plain text in a property is data, as a variable's value would be.
    UnlessPlain,
}

struct Attribution<'a> {
    file_owners: &'a FileOwners,
    handlers: &'a HashMap<Origin, HandlerRecord>,
    merges: HashMap<&'a Origin, Vec<&'a Map>>,
}

impl FileOwners {
    pub fn attribute(&self, node: &Text, document: &Map, lineage: &Lineage) -> Governance {
        let attribution = Attribution::new(self, lineage);
        let mut provenance = Provenance {
            node: node.clone(),
            settings_owner: self.definition_owner(),
            layers: lineage
                .layers
                .iter()
                .map(|(path, origin)| self.layer_entry(path, origin.as_ref()))
                .collect(),
            ..Provenance::default()
        };
        attribution.resources(document, lineage, &mut provenance);
        attribution.names(document, lineage, &mut provenance);
        attribution.hiding(document, lineage, &mut provenance);
        for (written, read) in &lineage.files {
            let mut authors = Authors::default();
            for path in read {
                attribution.credit(Some(&Origin::whole_file(self.root.join(path))), &mut authors);
            }
            provenance.files.insert(written.clone(), (read.clone(), authors));
        }
        for (template, included) in &lineage.includes {
            let mut authors = Authors::default();
            attribution.credit(Some(&Origin::whole_file(self.root.join(template))), &mut authors);
            provenance.includes.insert(template.clone(), (included.clone(), authors));
        }
        let is_target = |offer: &&Entry| caseless::eq(&offer.key, DEFAULT_TARGET.name);
        for entry in document
            .entry(DEFAULT_TARGET.name)
            .into_iter()
            .chain(lineage.offers.iter().filter(is_target))
        {
            attribution.entry(entry, Inputs::Always, &mut provenance.default_target);
        }

        let mut all = provenance.default_target.clone();
        provenance.resources.values().chain(provenance.names.values()).for_each(|it| all.join(it));
        if all.is_empty() {
            all.add(Owner::Unclaimed, None);
        }
        provenance.contributors = all;
        Governance { policy: self.policy.clone(), provenance }
    }

    /// Fails unless all who wrote `instance` may run code, which a composite of a module is.
    /// `offers` are what the layers gave towards it, of which a merged list keeps no trace.
    pub fn permit_composite(
        &self,
        name: &str,
        instance: &Map,
        offers: &[Entry],
        lineage: &Lineage,
    ) -> Result<()> {
        let (attribution, mut authors) = (Attribution::new(self, lineage), Authors::default());
        attribution.resource(instance, Inputs::Always, &mut authors);
        for offer in offers {
            attribution.entry(offer, Inputs::Always, &mut authors);
        }
        let what = format!("uses the composite '{name}', which is PowerShell code");
        let mut origins = authors.iter().filter_map(|author| author.origin.as_ref());
        origins.try_for_each(|origin| self.permit(origin, Need::Code, &what))
    }

    fn layer_entry(&self, path: &str, origin: Option<&Origin>) -> (String, Owner) {
        let owner = origin.map_or_else(|| self.policy.claimant(path), |it| self.owner(&it.file));
        (path.to_owned(), owner)
    }
}

impl<'a> Attribution<'a> {
    fn new(file_owners: &'a FileOwners, lineage: &'a Lineage) -> Self {
        let mut merges = HashMap::<_, Vec<_>>::default();
        for declarations in &lineage.merges {
            if let Some(highest) = declarations.first().and_then(Map::origin) {
                merges.entry(highest).or_default().extend(declarations);
            }
        }
        Self { file_owners, handlers: &lineage.handlers, merges }
    }

    fn resources(&self, document: &Map, lineage: &Lineage, provenance: &mut Provenance) {
        let text = |map: &Map, key| map.get(key).and_then(Value::scalar_text).unwrap_or_default();
        let mut instances = HashMap::<Text, Authors>::default();
        for instance in &lineage.instances {
            // An argument may end up anywhere in a member.
            self.resource(
                instance,
                Inputs::Always,
                instances.entry(text(instance, "name")).or_default(),
            );
        }
        let resources = document.get("resources").map_or(&[][..], Value::items);
        for resource in resources.iter().filter_map(Value::as_map) {
            let name = text(resource, "name");
            let identity = format!("{}/{name}", text(resource, "type")).into();
            let authors = provenance.resources.entry(identity).or_default();
            // Every colon is tried, because an instance's own name may end in one.
            for (end, _) in name.match_indices(':') {
                instances.get(&name[..end]).into_iter().for_each(|instance| authors.join(instance));
            }
            self.resource(resource, Inputs::UnlessPlain, authors);
            // In a script, plain text is code.
            let type_name = text(resource, "type");
            let built_in = type_name
                .split_once('/')
                .and_then(|(module, name)| pipeline_resources::find(module, name));
            let properties = resource.get("properties").and_then(Value::as_map);
            for script in built_in.iter().flat_map(|it| &it.properties).filter(|it| it.is_code) {
                if let Some(entry) = properties.and_then(|it| it.entry(&script.name)) {
                    self.entry(entry, Inputs::Always, authors);
                }
            }
        }
    }

    fn resource(&self, resource: &Map, in_properties: Inputs, authors: &mut Authors) {
        let merged = resource.origin().and_then(|origin| self.merges.get(origin));
        for declaration in merged.into_iter().flatten() {
            self.credit(declaration.origin(), authors);
            self.merged_lists(declaration, authors);
        }
        self.credit(resource.origin(), authors);
        for entry in resource.entries() {
            let is_data =
                ["properties", "name", "description"].iter().any(|it| caseless::eq(it, &entry.key));
            self.entry(entry, if is_data { in_properties } else { Inputs::Always }, authors);
        }
    }

    /// A list keeps the place of the highest layer alone, so the handlers in the others are sought here.
    fn merged_lists(&self, declaration: &Map, authors: &mut Authors) {
        for entry in declaration.entries().filter(|_| !self.handlers.is_empty()) {
            match &entry.value {
                Value::Map(inner) => self.merged_lists(inner, authors),
                Value::List(_) | Value::String(_) => self.credit_inputs(entry, authors),
                _ => {}
            }
        }
    }

    fn names(&self, document: &Map, lineage: &Lineage, provenance: &mut Provenance) {
        for section in SECTIONS {
            let offers = lineage.offers.iter().filter(|offer| caseless::eq(&offer.key, section));
            let entries =
                document.get(section).and_then(Value::as_map).into_iter().flat_map(Map::entries);
            for entry in entries {
                let authors = provenance.names.entry(name_key(&entry.key)).or_default();
                self.entry(entry, Inputs::Always, authors);
                for offer in offers.clone().filter(|_| holds_list(&entry.value)) {
                    match offer.value.as_map() {
                        Some(names) => names
                            .entry(&entry.key)
                            .into_iter()
                            .for_each(|lower| self.entry(lower, Inputs::Always, authors)),
                        None => self.entry(offer, Inputs::Always, authors),
                    }
                }
            }
        }
        for Borrowing { variable, source } in &lineage.borrowings {
            let authors = provenance.of_name(variable).with(provenance.of_name(source));
            provenance.names.insert(name_key(variable), authors);
        }
    }

    /// Of the values that are published under one name the last stands, whatever their precedence.
    fn hiding(&self, document: &Map, lineage: &Lineage, provenance: &mut Provenance) {
        let rank = |(section, entry): (&str, &Entry)| {
            lineage.offers.iter().position(|offer| {
                caseless::eq(&offer.key, section)
                    && offer.value.as_map().is_none_or(|names| names.contains_key(&entry.key))
            })
        };
        let authors = |entry| {
            let mut authors = Authors::default();
            self.entry(entry, Inputs::Always, &mut authors);
            authors
        };
        let mut published = HashMap::<_, Vec<(&str, &Entry)>>::default();
        for section in SECTIONS {
            for entry in
                document.get(section).and_then(Value::as_map).into_iter().flat_map(Map::entries)
            {
                let earlier = published.entry(name_key(&entry.key)).or_default();
                for (_, hidden) in earlier.iter().filter(|it| rank(**it) < rank((section, entry))) {
                    let (own, theirs) = (authors(entry), authors(hidden));
                    let others = own.iter().filter(|author| !theirs.includes(author.owner));
                    provenance.hiding.extend(others.map(|it| (it.clone(), entry.key.clone())));
                }
                earlier.push((section, entry));
            }
        }
    }

    fn entry(&self, entry: &Entry, inputs: Inputs, authors: &mut Authors) {
        self.credit(entry.origin.as_ref(), authors);
        if !self.handlers.is_empty() && (inputs == Inputs::Always || changes_in_the_run(entry)) {
            self.credit_inputs(entry, authors);
        }
        self.within(&entry.value, inputs, authors);
    }

    fn within(&self, value: &Value, inputs: Inputs, authors: &mut Authors) {
        match value {
            Value::Map(map) => map.entries().for_each(|entry| self.entry(entry, inputs, authors)),
            Value::List(items) => items.iter().for_each(|item| self.within(item, inputs, authors)),
            _ => {}
        }
    }

    fn credit(&self, origin: Option<&Origin>, authors: &mut Authors) {
        let is_known = |origin: &&Origin| {
            let mut files = authors.iter().filter_map(|author| author.origin.as_ref());
            files.any(|known| Arc::ptr_eq(&known.file, &origin.file))
        };
        if let Some(origin) = origin.filter(|origin| !is_known(origin)) {
            authors.add(self.file_owners.owner(&origin.file), Some(origin));
        }
    }

    fn credit_inputs(&self, entry: &Entry, authors: &mut Authors) {
        let Some(record) = entry.origin.as_ref().and_then(|it| self.handlers.get(it)) else {
            return;
        };
        // Other keys may share the line.
        let may_have_given = |result: &Value| {
            matches!(result, Value::List(_) | Value::Map(_)) || *result == entry.value
        };
        if entry.value.as_list().is_some() || record.results.iter().any(may_have_given) {
            for file in &record.inputs {
                self.credit(Some(&Origin::whole_file(file.clone())), authors);
            }
        }
    }
}

/// Whether the run would make something else of a text in `entry`.
fn changes_in_the_run(entry: &Entry) -> bool {
    is_expanded(entry) || holds_encrypted(&entry.value)
}

fn holds_list(value: &Value) -> bool {
    value.as_list().is_some() || value.as_map().is_some_and(|map| map.values().any(holds_list))
}
