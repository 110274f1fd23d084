//! Turning declarations into the resources of nodes, through any depth of composites.

mod instances;

use std::collections::BTreeSet;

use indexmap::IndexMap;
use pipeline_engines::ExportedResource;
use pipeline_model::caseless::Caseless;
use pipeline_model::{Category, Diagnostic, Entry, Map, Result, Secret, Text, Value, caseless};
use pipeline_plan::RUN_AS;
use pipeline_plan::fail_on_any;
use pipeline_secrets::is_protected_data;

use super::block::{Block, DEPENDS_ON, Scope};
use super::conflicts::Conflicts;
use super::modules::{Composite, Module, not_installed};
use super::placeholders::{Placeholders, computed, credential_of, written_out};
use super::properties::{
    Values, as_splatted, fit, is_unanswered, unanswered, with_numbers_for_enums,
};
use super::source::{Call, Source};
use super::vocabulary::{Meaning, Vocabulary};
use super::{Importer, Options, maps_in, text_in};
use crate::members::Members;
use crate::{Expanded, LiteralResource};

const DEEPEST_NESTING: usize = 10;

pub(super) struct Expansion<'a> {
    importer: &'a Importer<'a>,
    placeholders: Placeholders,
    nodes: IndexMap<Caseless<Text>, NodeParts>,
    errors: Vec<Diagnostic>,
}

#[derive(Default)]
struct NodeParts {
    members: Members,
    conflicts: Conflicts,
    expanded: Expanded,
    /// The modules without which some resource has no certain type.
    lacking: BTreeSet<Text>,
}

impl<'a> Expansion<'a> {
    /// `call` is one run of a script's configuration.
    pub(super) fn of_script(
        importer: &'a Importer<'a>,
        source: &Source,
        call: &Map,
    ) -> Result<Vec<(Text, Expanded)>> {
        let mut expansion = Self::new(importer);
        expansion.add_all(source, call, "Declarations", &Scope::default());
        let mut nodes = expansion.finish()?;
        nodes.retain(|(_, node)| !node.resources.is_empty());
        Ok(nodes)
    }

    fn new(importer: &'a Importer<'a>) -> Self {
        Self {
            importer,
            placeholders: Placeholders::default(),
            nodes: IndexMap::new(),
            errors: Vec::new(),
        }
    }

    fn finish(self) -> Result<Vec<(Text, Expanded)>> {
        self.importer.host.cancellation().check()?;
        // A link to what has failed would only be one more error.
        fail_on_any(self.errors.into_iter().flat_map(Diagnostic::into_parts).collect())?;
        let link = |(Caseless(name), mut parts): (Caseless<Text>, NodeParts)| {
            let resources = parts.members.link()?;
            let unresolved = &mut parts.expanded.notes.unresolved;
            self.importer.warn_of_unresolved(unresolved);
            unresolved.extend(not_installed(&parts.lacking));
            Ok((name, Expanded { resources, ..parts.expanded }))
        };
        self.nodes.into_iter().map(link).collect()
    }

    /// Adds the declarations under `key`, and goes on past one that is wrong.
    fn add_all(&mut self, source: &Source, parent: &Map, key: &str, scope: &Scope) {
        for declaration in maps_in(parent, key) {
            let block = Block::read(source, declaration, scope);
            if let Err(error) = self.add(source, declaration, &block, scope) {
                let error = error.at(block.values.origin());
                // Each node of a script would repeat it.
                if !self
                    .errors
                    .iter()
                    .any(|it| (&it.message, &it.origin) == (&error.message, &error.origin))
                {
                    self.errors.push(error);
                }
            }
        }
    }

    fn add(
        &mut self,
        source: &Source,
        declaration: &Map,
        block: &Block,
        scope: &Scope,
    ) -> Result<()> {
        if declaration.contains_key("Members") {
            let inner = self.enter(block, scope)?;
            self.add_all(source, declaration, "Members", &inner);
            return Ok(());
        }
        let configuration = text_in(declaration, "Configuration").unwrap_or_default();
        let configuration =
            source.configuration(&configuration).expect("only those of the outline are run");
        self.add_block(source, &configuration.vocabulary, block, scope)
    }

    fn add_block(
        &mut self,
        source: &Source,
        vocabulary: &Vocabulary,
        block: &Block,
        scope: &Scope,
    ) -> Result<()> {
        match vocabulary.meaning(&block.keyword)? {
            Meaning::Lcm => {
                self.importer
                    .note_lcm_settings(block.values.keys().map(Text::from), block.values.origin());
                Ok(())
            }
            _ if block.name.is_empty() => Err(Diagnostic::error(
                "MalformedResource",
                format!("A block of {} has an empty name.", block.keyword),
            )),
            Meaning::Resource(kind, version) => {
                self.add_resource(source, &kind, version, block, scope)
            }
            Meaning::Unseen(modules) => self.add_unseen(source, &modules, block, scope),
            Meaning::Composite(composite) => self.add_composite(&composite, block, scope),
            Meaning::Set(set) => {
                let inner = self.enter(block, scope)?;
                block
                    .members_of(set)?
                    .iter()
                    .try_for_each(|it| self.add_block(source, vocabulary, it, &inner))
            }
        }
    }

    fn add_resource(
        &mut self,
        source: &Source,
        kind: &ExportedResource,
        version: Option<Text>,
        block: &Block,
        scope: &Scope,
    ) -> Result<()> {
        let numbered = with_numbers_for_enums(self.importer.host, kind, &block.values)?;
        let mut values =
            self.values(source, &Block { values: numbered, ..block.clone() }, scope)?;
        if block.is_splatted {
            values = as_splatted(kind, &values, &mut |warning| self.importer.warn(warning));
        }
        // The fit makes credentials of maps, which must be judged in their turn.
        let fitted = Block { values: fit(kind, &values)?, ..block.clone() };
        let properties = self.values(source, &fitted, scope)?;
        let resource =
            block.resource(&format!("{}/{}", kind.module_name, kind.name), properties, scope);
        self.node(block).conflicts.add(kind, &resource)?;
        self.keep(resource, (&kind.module_name, version), block, scope)
    }

    /// With one such module the type is certain, and the target knows its properties.
    fn add_unseen(
        &mut self,
        source: &Source,
        modules: &[Module],
        block: &Block,
        scope: &Scope,
    ) -> Result<()> {
        let names = Text::from(modules.iter().map(|it| &*it.name).collect::<Vec<_>>().join(" or "));
        let properties = self
            .values(source, block, scope)?
            .entries()
            .filter(|it| !it.value.is_null())
            .cloned()
            .collect();
        let resource = block.resource(&format!("{names}/{}", block.keyword), properties, scope);
        if let [only] = modules {
            return self.keep(resource, (&only.name, only.version.clone()), block, scope);
        }
        let lacking = modules.iter().map(|it| it.name.clone());
        self.importer.lacking.borrow_mut().extend(lacking.clone());
        self.node(block).lacking.extend(lacking);
        self.keep(resource, (&names, None), block, scope)
    }

    fn keep(
        &mut self,
        resource: LiteralResource,
        (module, version): (&Text, Option<Text>),
        block: &Block,
        scope: &Scope,
    ) -> Result<()> {
        let (id, node) = (block.id(scope), self.node(block));
        if let Some(version) = version {
            node.expanded.notes.ask_for_version(Entry {
                key: module.clone(),
                value: version.into(),
                origin: resource.origin.clone(),
            })?;
        }
        let prompted = resource.properties.entries().filter(|it| is_unanswered(&it.value));
        node.expanded.notes.unresolved.extend(prompted.map(|it| unanswered(&id, it)));
        node.members.add(&id, resource, block.links.iter().chain(&scope.links).cloned().collect())
    }

    fn add_composite(&mut self, composite: &Composite, block: &Block, scope: &Scope) -> Result<()> {
        let source = self.importer.source_of(composite)?;
        let configuration = source.configuration(&composite.name).expect("its parse has found it");
        if block.values.entries().any(|it| {
            configuration.compares(&it.key) && it.value.as_str().is_some_and(is_protected_data)
        }) {
            return Err(computed());
        }
        let mut parameters = block.values.map_values(|Entry { key, value, .. }| {
            let value = self.placeholders.put_into(value);
            let takes_credential = configuration.takes_credential(key) || caseless::eq(key, RUN_AS);
            value
                .as_map()
                .filter(|_| takes_credential)
                .and_then(credential_of)
                .map_or(value.clone(), Value::from)
        });
        let inner = self.enter(&Block { values: parameters.clone(), ..block.clone() }, scope)?;
        if !configuration.has_parameter("InstanceName") {
            parameters.insert("InstanceName", block.name.clone());
        }
        if !block.links.is_empty() {
            parameters.insert(
                DEPENDS_ON,
                block.links.iter().map(|it| it.written.clone()).collect::<Value>(),
            );
        }
        let call =
            Call { parameters, surroundings: Some(block.surroundings.clone()), ..Call::default() };
        let result = source
            .run(self.importer, &[configuration], &call)
            .map_err(|it| failed_in(&source, composite, it))?;
        for call in maps_in(&result, "Calls") {
            self.add_all(&source, call, "Declarations", &inner);
        }
        Ok(())
    }

    /// The scope of the members of `instance`.
    fn enter(&mut self, instance: &Block, outer: &Scope) -> Result<Scope> {
        if outer.depth == DEEPEST_NESTING {
            let message = format!(
                "Composites are nested more than {DEEPEST_NESTING} levels deep, at {}.",
                instance.keyword
            );
            return Err(
                Diagnostic::error("CompositeTooLarge", message).category(Category::LimitsExceeded)
            );
        }
        let id = instance.id(outer);
        let links: Vec<_> = instance.links.iter().chain(&outer.links).cloned().collect();
        self.node(instance).members.declare(&id, instance.values.origin(), links.clone())?;
        Ok(Scope {
            within: if outer.is_left_unnamed {
                outer.within.clone()
            } else {
                format!("::{id}").into()
            },
            is_left_unnamed: false,
            depth: outer.depth + 1,
            links,
            run_as: instance
                .values
                .entry(RUN_AS)
                .filter(|it| !it.value.is_null())
                .or(outer.run_as.as_ref())
                .cloned(),
            arguments: outer.arguments.clone(),
        })
    }

    fn values(&self, source: &Source, block: &Block, scope: &Scope) -> Result<Map> {
        let mut written = block.values.clone();
        if let Some(run_as) = scope.run_as.clone().filter(|_| written.present(RUN_AS).is_none()) {
            written.insert_entry(run_as);
        }
        // A compiled file may repeat a password that the repository or the composite has in clear.
        let admit = |secret: &Secret| {
            let Some(arguments) = &scope.arguments else { return Ok(secret.clone().into()) };
            let is_written = arguments.hold(secret.expose()) || source.mentions(secret.expose());
            is_written.then(|| written_out(secret)).ok_or_else(unwritten_password)
        };
        let Options { folder, steady, .. } = &self.importer.options;
        let own_folder = folder.to_str().filter(|_| steady.is_some() && folder.parent().is_some());
        Values {
            host: self.importer.host,
            placeholders: &self.placeholders,
            own_folder,
            admit: &admit,
        }
        .of(&written)
    }

    fn node(&mut self, block: &Block) -> &mut NodeParts {
        self.nodes.entry(Caseless(block.node.clone())).or_default()
    }
}

fn unwritten_password() -> Diagnostic {
    let message = "A composite has fetched or made a password, and a secret is never written to a compiled file.";
    Diagnostic::error("SecretInConfiguration", message)
        .category(Category::SecurityError)
        .help("Give the composite the credential, encrypted.")
}

/// The error belongs to the instance, and says where in the composite it arose.
fn failed_in(source: &Source, composite: &Composite, mut error: Diagnostic) -> Diagnostic {
    let inside = error.origin.take_if(|origin| origin.file == source.path);
    let place = inside.map(|origin| format!(" at {origin}")).unwrap_or_default();
    error.message = format!("The composite {} failed{place}: {error}", composite.name);
    error
}
