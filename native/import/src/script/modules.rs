//! Finding the modules that a configuration imports, and the composites in them.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::env::split_paths;
use std::path::PathBuf;
use std::rc::Rc;

use pipeline_engines::Exports;
use pipeline_model::{Category, Diagnostic, Host, Result, Text, Value, caseless, suggest};
use pipeline_plan::is_module_name;

use super::Options;
use super::installed::{ResourceFolder, has_module, module_in, resource_folders};

#[derive(Clone)]
pub(super) struct Module {
    pub name: Text,
    /// The one that was asked for, if any.
    pub version: Option<Text>,
    /// `None` when the runner lacks it.
    pub exports: Option<Rc<Exports>>,
}

/// A `.schema.psm1` in a module.
#[derive(Clone)]
pub struct Composite {
    pub name: Text,
    pub(super) path: PathBuf,
    pub(super) module: Module,
}

pub(super) struct Modules<'a> {
    host: &'a dyn Host,
    options: Options,
    found: RefCell<HashMap<(String, Option<Text>), Module>>,
    /// Those of the repository's own modules, and then those along `PSModulePath`.
    folders: OnceCell<[Vec<ResourceFolder>; 2]>,
    /// The modules that have a composite, under its folded name.
    owners: OnceCell<HashMap<String, BTreeSet<Text>>>,
    windows: OnceCell<Rc<Exports>>,
}

impl Module {
    pub(super) fn composite(&self, name: &str) -> Option<Composite> {
        let mut composites = self.exports.as_ref()?.composites.iter().cloned();
        let (name, path) = composites.find(|(own, _)| caseless::eq(own, name))?;
        Some(Composite { name, path, module: self.clone() })
    }
}

impl<'a> Modules<'a> {
    pub(super) fn new(host: &'a dyn Host, options: Options) -> Self {
        let (found, folders, owners, windows) = Default::default();
        Self { host, options, found, folders, owners, windows }
    }

    pub(super) fn windows(&self) -> Rc<Exports> {
        self.windows.get_or_init(|| Exports::of_windows().into()).clone()
    }

    /// A pin in the settings wins over the version that a file asks for.
    pub(super) fn find(&self, name: &Text, asked: Option<Text>) -> Result<Module> {
        if !is_module_name(name) {
            return Err(Diagnostic::error(
                "InvalidImport",
                format!("'{name}' is no module's name."),
            ));
        }
        let version = self.options.pins.get(name).and_then(Value::scalar_text).or(asked);
        let key = (caseless::fold(name), version.clone());
        if let Some(known) = self.found.borrow().get(&key) {
            return Ok(known.clone());
        }
        let find = |place: &str| Exports::find(self.host, place, version.as_deref()).transpose();
        let mut own = self.options.module_folders.iter().filter_map(|root| module_in(root, name));
        let (version, exports) = match own.find_map(|it| find(&it.display().to_string())) {
            // The repository has chosen that version, whichever the machines have besides.
            Some(exports) => exports.map(|it| (it.version.clone(), Some(it)))?,
            None => (version.clone(), find(name).transpose()?),
        };
        let module = Module { name: name.clone(), version, exports: exports.map(Rc::new) };
        self.found.borrow_mut().insert(key, module.clone());
        Ok(module)
    }

    /// For `Import-DscResource -Name`. The folder of `xWeb` is often `MSFT_xWeb`.
    pub(super) fn having(&self, resource: &str) -> BTreeSet<Text> {
        let is_it = |it: &&ResourceFolder| {
            [&*it.name, it.name.split_once('_').unwrap_or_default().1]
                .iter()
                .any(|name| caseless::eq(name, resource))
        };
        self.folders().iter().flatten().filter(is_it).map(|it| it.module.clone()).collect()
    }

    pub(super) fn composite_of_type(&self, type_name: &str) -> Result<Option<Composite>> {
        let Some((module, name)) = type_name.trim().split_once('/') else { return Ok(None) };
        let mut owners = self.owners().get(&caseless::fold(name)).into_iter().flatten();
        let Some(owner) = owners.find(|owner| caseless::eq(owner, module)) else { return Ok(None) };
        Ok(self.find(owner, None)?.composite(name))
    }

    pub(super) fn may_use_composite(&self, text: &str) -> bool {
        let modules: BTreeSet<_> = self.owners().values().flatten().collect();
        modules.into_iter().any(|module| caseless::contains(text, module))
    }

    pub(super) fn composite_named(&self, name: &str) -> Result<Composite> {
        let owners = self.owners().get(&caseless::fold(name)).into_iter().flatten();
        let mut candidates = Vec::new();
        for owner in owners {
            candidates.extend(self.find(owner, None)?.composite(name));
        }
        let rank = |composite: &Composite| {
            let is_it = |other: &Text| caseless::eq(other, &composite.module.name);
            let is_pinned = self.options.pins.contains_key(&composite.module.name);
            let is_own = self.folders()[0].iter().any(|it| is_it(&it.module));
            (is_pinned, self.options.preferred.iter().any(is_it), is_own)
        };
        let best = candidates.iter().map(rank).max();
        candidates.retain(|it| Some(rank(it)) == best);
        match &candidates[..] {
            [only] => Ok(only.clone()),
            [] => Err(self.no_composite(name)),
            several => {
                let modules =
                    several.iter().map(|it| &*it.module.name).collect::<Vec<_>>().join(" and ");
                let message = format!("The composite '{name}' is in several modules: {modules}.");
                Err(Diagnostic::error("AmbiguousResource", message)
                    .help("Pin the one that is meant under the setting Modules."))
            }
        }
    }

    fn no_composite(&self, name: &str) -> Diagnostic {
        let mut owners = self.owners().get(&caseless::fold(name)).into_iter().flatten();
        if let Some(pin) = owners.find_map(|owner| self.options.pins.entry(owner)) {
            let version = pin.value.scalar_text().unwrap_or_default();
            let message = format!(
                "The composite '{name}' is in {}, but not in its version {version}, which build.yaml or the setting Modules asks for.",
                pin.key
            );
            return Diagnostic::error("UnknownComposite", message)
                .category(Category::NotInstalled)
                .help("Install that version, or pin another under Modules.");
        }
        let composites = self.folders().iter().flatten().filter(|it| it.is_composite);
        let others = composites.map(|it| &*it.name).filter(|other| !caseless::eq(other, name));
        let help = suggest::did_you_mean(name, others).unwrap_or_else(|| {
            "Put its module into output/RequiredModules, or into a folder of PSModulePath."
                .to_owned()
        });
        Diagnostic::error(
            "UnknownComposite",
            format!("No installed module has the composite '{name}'."),
        )
        .category(Category::ObjectNotFound)
        .help(help)
    }

    fn folders(&self) -> &[Vec<ResourceFolder>; 2] {
        self.folders.get_or_init(|| {
            let roots = module_roots(self.host);
            [resource_folders(&self.options.module_folders), resource_folders(&roots)]
        })
    }

    fn owners(&self) -> &HashMap<String, BTreeSet<Text>> {
        self.owners.get_or_init(|| {
            let mut owners = HashMap::<_, BTreeSet<_>>::new();
            for folder in self.folders().iter().flatten().filter(|it| it.is_composite) {
                owners
                    .entry(caseless::fold(&folder.name))
                    .or_default()
                    .insert(folder.module.clone());
            }
            owners
        })
    }
}

/// Whether `PSModulePath` leads to the module `name`, in `version` if one is given.
pub fn is_installed(host: &dyn Host, name: &str, version: Option<&str>) -> Result<bool> {
    let has_a_copy = module_roots(host).iter().any(|root| has_module(root, name));
    Ok(has_a_copy && (version.is_none() || Exports::find(host, name, version)?.is_some()))
}

fn module_roots(host: &dyn Host) -> Vec<PathBuf> {
    split_paths(&host.environment_variable("PSModulePath").unwrap_or_default()).collect()
}

/// The obstacle of a node that uses resources of these modules, if there are any.
pub(super) fn not_installed(modules: &BTreeSet<Text>) -> Option<Diagnostic> {
    let names = modules.iter().cloned().collect::<Vec<_>>().join(", ");
    let message = format!(
        "The runner lacks the modules {names}, so there is no telling which of them has which resource."
    );
    let problem = Diagnostic::error("UnresolvedImport", message)
        .help("Install them where the configuration is compiled.");
    (!modules.is_empty()).then_some(problem)
}
