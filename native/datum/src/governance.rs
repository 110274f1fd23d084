//! What a capability policy is shown of a repository, before and while it is compiled.

use std::path::Path;

use pipeline_model::{Host, Map, Result, Value, caseless};
use pipeline_policy::{Choice, Report, SourceFile, Sources};

use crate::applied_policy::AppliedPolicy;
use crate::precedence::Precedence;
use crate::problems::Problems;
use crate::tree::{self, Item};
use crate::{composites, definition, handlers, nodes};

/// The parts of a repository that can be had without running any of its code.
#[derive(Clone, Copy)]
pub(crate) struct Layout<'a> {
    pub(crate) definition: &'a Map,
    pub(crate) tree: &'a Item,
    pub(crate) precedence: &'a Precedence,
}

impl AppliedPolicy {
    /// Fails unless the repository may be compiled. Returns what is left to report.
    pub(crate) fn admit(&self, layout: Layout<'_>) -> Result<Problems> {
        let composites = tree::subfolder(&layout.tree.path, composites::FOLDER)?;
        let (file_owners, sources) = (&self.file_owners, layout.sources(composites.as_ref()));
        let mut violations = file_owners.judge_layout(&sources);
        let may_go_on = violations.is_empty() && self.choice.lists_everything;
        violations.extend(file_owners.judge_contents(&sources, self.choice.caller_chose_engine));
        if !may_go_on {
            pipeline_policy::refusal(violations.clone())?;
        }
        let findings = Problems::default();
        findings.extend(violations.into_iter().chain(file_owners.warnings(&sources)));
        Ok(findings)
    }
}

impl<'a> Layout<'a> {
    fn sources(self, composites: Option<&'a Item>) -> Sources<'a> {
        let mut stores = self.tree.children().unwrap_or_default();
        stores.retain(|store| composites.is_none_or(|folder| folder.path != store.path));
        let holds_layers = |store: &Item| {
            caseless::eq(&store.name, nodes::Store::of(self.tree).name())
                || self.precedence.mentions(&store.name)
        };
        let stores = stores.into_iter().map(|store| (store, holds_layers(store)));
        let files = stores.chain(composites.map(|folder| (folder, true))).flat_map(
            |(store, holds_layers)| {
                store.files().into_iter().map(move |file| SourceFile {
                    path: file.path.clone(),
                    is_layer: holds_layers && file.is_data_file(),
                    content: Box::new(move || {
                        if file.is_data_file() { file.value().cloned() } else { Ok(Value::Null) }
                    }),
                })
            },
        );
        Sources {
            definition: self.definition,
            files: files.collect(),
            is_script_block: handlers::has_handler,
        }
    }
}

pub(crate) fn report(host: &dyn Host, root: &Path, choice: &Choice) -> Result<Report> {
    let applied_policy = AppliedPolicy::of(root, choice)?;
    let read = definition::read(root);
    let (definition, ignored) = (read.clone().unwrap_or_default(), Problems::default());
    let tree = tree::read_stores(root, &definition, &ignored);
    let precedence = Precedence::read(&definition, &tree, &ignored);
    let composites = tree::subfolder(root, composites::FOLDER)?;
    let layout = Layout { definition: &definition, tree: &tree, precedence: &precedence };
    let file_owners = applied_policy.as_ref().map(|applied_policy| &applied_policy.file_owners);
    Ok(Report::new(host, root, file_owners, read.map(drop), &layout.sources(composites.as_ref())))
}
