//! The reader of `Configuration` scripts and of composites.
//!
//! PowerShell runs one `source` file at a time, and returns its declarations. The `vocabulary` of
//! the file's imports says what each is. An `expansion` turns them into resources, and runs the
//! file of each composite among them in its turn.

mod arguments;
mod block;
mod conflicts;
mod expansion;
mod installed;
mod modules;
mod passwords;
mod placeholders;
mod properties;
mod source;
mod vocabulary;
mod whole_file;

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use expansion::Expansion;
use modules::Modules;
use pipeline_model::host::Script;
use pipeline_model::{Diagnostic, Host, Map, Origin, Result, Severity, Text, Value, map};
use source::Source;

pub use modules::{Composite, is_installed};

use crate::Expanded;
use crate::lcm::LcmSettings;

#[derive(Clone, Default)]
pub struct Options {
    /// Where a relative path in a composite starts. A script has its own folder.
    pub folder: PathBuf,
    /// Searched before `PSModulePath`.
    pub module_folders: Vec<PathBuf>,
    /// The versions to use, whatever a file imports. A module among them wins over a namesake's.
    pub pins: Map,
    /// Modules that likewise win.
    pub preferred: Vec<Text>,
    /// In a comparison: the checkout that `git` describes. `Get-Date`, `New-Guid` and a plain
    /// `Get-Random` then repeat themselves too, so that only an edit shows as a change.
    pub steady: Option<PathBuf>,
}

/// Reads files for one command. It looks up each module, and parses each composite, once.
pub struct Importer<'a> {
    pub(crate) host: &'a dyn Host,
    options: Options,
    modules: Modules<'a>,
    composites: RefCell<HashMap<PathBuf, Result<Rc<Source>>>>,
    lcm: RefCell<LcmSettings>,
    warnings: RefCell<Vec<Diagnostic>>,
    /// The modules without which some node cannot be run.
    lacking: RefCell<BTreeSet<Text>>,
    location: OnceCell<Result<Value>>,
}

/// One use of a composite, outside any script.
pub struct Instance {
    pub composite: Composite,
    pub name: Text,
    /// Whether its members' names end in `::[Composite]name`, or are left for the caller to qualify.
    pub names_members: bool,
    pub arguments: Map,
    pub origin: Option<Origin>,
}

impl<'a> Importer<'a> {
    pub fn new(host: &'a dyn Host, options: Options) -> Self {
        let (composites, lcm, warnings, lacking, location) = Default::default();
        Self {
            host,
            modules: Modules::new(host, options.clone()),
            options,
            composites,
            lcm,
            warnings,
            lacking,
            location,
        }
    }

    /// The composite of that name in whichever installed module has one.
    pub fn composite_named(&self, name: &str) -> Result<Composite> {
        self.modules.composite_named(name)
    }

    /// The composite that `type_name`, as `Module/Name`, stands for. Any other type costs no call.
    pub fn composite_of_type(&self, type_name: &str) -> Result<Option<Composite>> {
        self.modules.composite_of_type(type_name)
    }

    /// Whether `text` names a module that has composites.
    pub fn may_use_composite(&self, text: &str) -> bool {
        self.modules.may_use_composite(text)
    }

    /// Whether the code of `composite` has `word` in it.
    pub fn mentions(&self, composite: &Composite, word: &str) -> bool {
        self.source_of(composite).is_ok_and(|source| source.mentions(word))
    }

    /// The members of `instances`, for a document that is written to a file: a secret in them is
    /// one that their arguments hold. `variables` are what their code sees, such as `$Node`.
    pub fn expand(&self, instances: &[Instance], variables: &Map) -> Result<Expanded> {
        let location = self.location.get_or_init(|| self.enter(&self.options.folder));
        location.as_ref().map_err(Diagnostic::clone)?;
        Expansion::of_instances(self, instances, variables)
    }

    pub fn note_lcm_settings(
        &self,
        names: impl IntoIterator<Item = Text>,
        origin: Option<&Origin>,
    ) {
        self.lcm.borrow_mut().add(names, origin);
    }

    /// What all the files so far have drawn.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let lacking = modules::not_installed(&self.lacking.borrow()).map(as_warning);
        let others = self.warnings.borrow().clone().into_iter();
        others.chain(lacking).chain(self.lcm.borrow().warning()).collect()
    }

    /// A check or a dry run goes on without what they lack, but must not look as if all were well.
    pub(crate) fn warn_of_unresolved(&self, problems: &[Diagnostic]) {
        for problem in problems {
            self.warn(as_warning(problem.clone()));
        }
    }

    fn warn(&self, warning: Diagnostic) {
        let mut warnings = self.warnings.borrow_mut();
        if !warnings
            .iter()
            .any(|it| (&it.message, &it.origin) == (&warning.message, &warning.origin))
        {
            warnings.push(warning);
        }
    }

    fn source_of(&self, composite: &Composite) -> Result<Rc<Source>> {
        let mut composites = self.composites.borrow_mut();
        let parse = || Source::of_composite(self, composite).map(Rc::new);
        composites.entry(composite.path.clone()).or_insert_with(parse).clone()
    }

    /// Makes `folder` PowerShell's location, until what this returns is left.
    fn enter(&self, folder: &Path) -> Result<Value> {
        let arguments = map! { "Path" => folder.display().to_string() };
        self.host.call(Script::Private("Enter-Location"), &arguments).map(Value::from_output)
    }

    fn leave(&self, location: &Value) {
        if let Some(pushed) = location.as_object() {
            self.host.dispose(pushed);
        }
    }
}

impl Drop for Importer<'_> {
    fn drop(&mut self) {
        if let Some(Ok(location)) = self.location.get() {
            self.leave(location);
        }
    }
}

fn as_warning(mut obstacle: Diagnostic) -> Diagnostic {
    obstacle.severity = Severity::Warning;
    obstacle.message.push_str(" Such a node can be checked, but not run.");
    obstacle
}

/// The items under `key` that are maps.
fn maps_in<'a>(parent: &'a Map, key: &str) -> impl Iterator<Item = &'a Map> + use<'a> {
    parent.get(key).map_or(&[][..], Value::items).iter().filter_map(Value::as_map)
}

/// The text under `key`, unless it is empty.
fn text_in(parent: &Map, key: &str) -> Option<Text> {
    parent.get(key)?.scalar_text().filter(|text| !text.is_empty())
}

fn is_set(parent: &Map, key: &str) -> bool {
    parent.get(key).and_then(Value::as_bool).unwrap_or_default()
}
