//! Judging a configuration's files before any of their code runs.

use std::path::Path;
use std::sync::Arc;

use pipeline_expression::Evaluator;
use pipeline_model::{Diagnostic, Map, Origin, Result, Value, caseless};

use crate::capability::{Capability, Need};
use crate::file_owners::{DEFINITION, FileOwners};
use crate::location::is_policy_name;
use crate::policy::Owner;
use crate::settings;
use crate::violation::violation;

const SCRIPT_BLOCKS: Need<'_> = Need::Flag(Capability::DatumScriptBlocks);

/// All that a compile could read.
pub struct Sources<'a> {
    pub definition: &'a Map,
    /// Without `Datum.yml`.
    pub files: Vec<SourceFile<'a>>,
    /// Whether the compile would take a text for a script block.
    pub is_script_block: fn(&str) -> bool,
}

pub struct SourceFile<'a> {
    pub path: Arc<Path>,
    /// Whether it is a data file among the nodes, the layers or the composites.
    pub is_layer: bool,
    /// Parses a data file. Any other gives null.
    pub content: Box<dyn Fn() -> Result<Value> + 'a>,
}

impl FileOwners {
    /// The violations after which not even the check may compile: those of `Datum.yml`, of links
    /// and of the policy's own place.
    pub fn judge_layout(&self, sources: &Sources<'_>) -> Vec<Diagnostic> {
        let mut found = self.judge_definition(sources);
        let policy = self.policy.path();
        let real_policy = policy.canonicalize().ok();
        let mut is_within_reach = self.is_in_a_sub_folder(policy);
        for file in &sources.files {
            let (origin, shown) = (Origin::whole_file(file.path.clone()), self.shown(&file.path));
            if file.path.file_name() == policy.file_name()
                && file.path.canonicalize().ok() == real_policy
            {
                is_within_reach = true;
            } else if is_policy_name(&file.path) && shown.contains('/') {
                let message =
                    format!("The file '{shown}' is named as a policy, but lies in a sub-folder.");
                let help =
                    "Only one policy applies, and none is merged. Rename or remove the file.";
                found.push(violation(message, Some(&origin)).help(help));
            }
            if self.is_stray_link(&file.path) {
                let what = "is a link to a file outside its layer";
                let denial = self.permit(&origin, Need::Code, what).err();
                found.extend(denial.map(|it| it.help("Put the file itself in its place.")));
            }
        }
        if is_within_reach {
            let message = format!(
                "The policy '{}' lies in a sub-folder or a store of the configuration that it governs.",
                policy.display()
            );
            let help = "Keep it beside Datum.yml or outside the configuration, and in no DatumStructure store.";
            found.push(violation(message, Some(&Origin::whole_file(policy))).help(help));
        }
        found
    }

    /// The violations of the settings, and the script blocks of layers that may have none.
    pub fn judge_contents(&self, sources: &Sources<'_>, exempts_engine: bool) -> Vec<Diagnostic> {
        let mut found = self.judge_settings(&settings::of(sources.definition), exempts_engine);
        found.extend(self.script_blocks(sources));
        found
    }

    pub(crate) fn script_blocks(&self, sources: &Sources<'_>) -> Vec<Diagnostic> {
        let mut found = Vec::new();
        let is_limited = |file: &&SourceFile<'_>| {
            !self.policy.allows(self.owner(&file.path), SCRIPT_BLOCKS)
                && !self.is_stray_link(&file.path)
        };
        for file in sources.files.iter().filter(is_limited) {
            let origin = Origin::whole_file(file.path.clone());
            // A node's name and group are values of `$Node`.
            if (sources.is_script_block)(&self.shown(&file.path)) {
                found.extend(self.permit_handler(&origin).err());
            }
            // What cannot be parsed cannot run.
            let content = (file.content)().unwrap_or_default();
            self.find_script_blocks(sources, &content, &origin, &mut found);
        }
        found
    }

    /// It looks at parsed values, so no escape, alias or encoding hides one, and no comment is one.
    fn find_script_blocks(
        &self,
        sources: &Sources<'_>,
        value: &Value,
        origin: &Origin,
        found: &mut Vec<Diagnostic>,
    ) {
        match value {
            Value::String(text) if (sources.is_script_block)(text) => {
                found.extend(self.permit_handler(origin).err());
            }
            Value::List(items) => {
                items.iter().for_each(|item| self.find_script_blocks(sources, item, origin, found));
            }
            Value::Map(map) => {
                for entry in map.entries() {
                    let origin = entry.origin.as_ref().unwrap_or(origin);
                    self.find_script_blocks(sources, &entry.value, origin, found);
                }
            }
            _ => {}
        }
    }

    fn judge_definition(&self, sources: &Sources<'_>) -> Vec<Diagnostic> {
        let (definition, mut found) = (sources.definition, Vec::new());
        let whole_file = Origin::whole_file(self.root.join(DEFINITION));
        self.find_script_blocks(sources, &definition.clone().into(), &whole_file, &mut found);

        let handlers = definition.get("DatumHandlers").and_then(Value::as_map);
        for handler in handlers.into_iter().flat_map(Map::entries) {
            if !caseless::eq(&handler.key, "Datum.InvokeCommand::InvokeCommand") {
                let (origin, what) =
                    (handler.origin.as_ref(), format!("loads the handler '{}'", handler.key));
                found
                    .extend(self.permit(origin.unwrap_or(&whole_file), SCRIPT_BLOCKS, &what).err());
            }
        }

        let evaluator = Evaluator::new();
        let origin = definition.origin_of("ResolutionPrecedence").unwrap_or(&whole_file);
        for entry in precedence(definition).filter(|entry| !(sources.is_script_block)(entry)) {
            let reads_only_the_node = evaluator.reach(entry, None).is_some_and(|reach| {
                let mut names = reach.usage.reads.iter().map(|read| read.name.as_ref());
                reach.is_confined
                    && reach.usage.calls.is_empty()
                    && names
                        .all(|name| name.is_some_and(|it| caseless::eq(&it.to_string(), "$Node")))
            });
            if !reads_only_the_node || entry.contains("<%=") {
                let what = format!("runs PowerShell in the precedence entry '{entry}'");
                found.extend(self.permit(origin, Need::Code, &what).err());
            }
        }
        found
    }

    /// What is likely a slip in the policy, and refuses nothing by itself.
    pub fn warnings(&self, sources: &Sources<'_>) -> Vec<Diagnostic> {
        let settings = settings::of(sources.definition);
        let mut warnings: Vec<_> = settings::old_versions(&settings).collect();
        warnings.extend(self.idle_layers(sources));
        warnings.extend(self.unclaimed_files(sources));
        warnings
    }

    pub(crate) fn file_count(&self, sources: &Sources<'_>, owner: Owner) -> usize {
        let files = sources.files.iter().filter(|it| it.is_layer && self.owner(&it.path) == owner);
        files.count() + usize::from(self.definition_owner() == owner)
    }

    pub(crate) fn idle_layers(&self, sources: &Sources<'_>) -> Vec<Diagnostic> {
        let is_idle = |owner| {
            self.definition_owner() != owner
                && !sources.files.iter().any(|it| self.owner(&it.path) == owner)
        };
        let layers = self.policy.layers.iter().enumerate();
        let idle = layers.filter(|(position, _)| is_idle(Owner::Layer(*position)));
        idle.map(|(_, layer)| {
            let message = format!("The layer '{}' matches no file.", layer.name);
            Diagnostic::warning("LayerMatchesNothing", message)
                .help("Paths have no extension, and a file belongs to the first layer that matches it.")
                .at(layer.origin.as_ref())
        })
        .collect()
    }

    pub(crate) fn unclaimed_files(&self, sources: &Sources<'_>) -> Vec<Diagnostic> {
        let files = sources.files.iter().filter(|it| it.is_layer).map(|it| it.path.clone());
        let files = [self.root.join(DEFINITION).into()].into_iter().chain(files);
        let warning = |file: Arc<Path>| {
            let shown = self.shown(&file);
            let message = format!("No layer claims '{shown}', so it may do nothing.");
            Diagnostic::warning("UnclaimedFile", message)
                .help("Add it to the Paths of a layer.")
                .at(Some(&Origin::whole_file(file)))
        };
        files.filter(|file| self.owner(file) == Owner::Unclaimed).map(warning).collect()
    }
}

pub(crate) fn precedence(definition: &Map) -> impl Iterator<Item = &str> {
    let entries = definition.get("ResolutionPrecedence").map_or(&[][..], Value::items);
    entries.iter().filter_map(Value::as_str)
}
