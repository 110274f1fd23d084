//! The PowerShell modules that a repository brings, and which of them a command may use.
//!
//! They reach PowerShell through `PSModulePath`, since `Invoke-DscResource`, `RequiredModules` and
//! `using module` look nowhere else. Workers and child processes inherit it.

mod links;
mod loaded;
mod module_path;
mod turn;

use std::env::{join_paths, split_paths};
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use links::Links;
pub use module_path::ModulePath;
use pipeline_import::is_installed;
use pipeline_model::{Diagnostic, Host, Origin, Result, Severity, Text, caseless};
use pipeline_plan::{Configuration, ModuleSettings, Resource, Settings};
use turn::Turn;

use crate::applied_policy::AppliedPolicy;
use crate::nodes::Store;
use crate::precedence::Precedence;
use crate::problems::Problems;
use crate::{Caller, definition, tree, workshop};

const FOLDER: &str = "Modules";
const VARIABLE: &str = "PSModulePath";

/// By default there are none, as for a ready-made file.
#[derive(Clone, Default)]
pub struct OwnModules {
    /// What `PSModulePath` gains. These hold the usable modules and no other.
    folders: Vec<PathBuf>,
    usable: Vec<Text>,
    /// Each module that a policy keeps out, with the violation.
    refused: Vec<(Text, Diagnostic)>,
    /// Why a module is left out.
    pub(crate) warnings: Vec<Diagnostic>,
    links: Vec<Rc<Links>>,
}

/// `Modules`, or the downloads of a `DscWorkshop` project.
struct ModuleFolder {
    path: PathBuf,
    applied_policy: Option<AppliedPolicy>,
    /// A build downloads its tools too, so an installed copy of one is no surprise.
    is_downloaded: bool,
}

impl OwnModules {
    /// Those of the repository at `root`. What is wrong with its files is for the compile to say.
    pub fn of(host: &dyn Host, root: &Path, caller: &Caller) -> Result<Self> {
        let mut modules = Self::default();
        // An earlier revision lacks the modules that Git ignores, and takes those at hand.
        let at_hand = caller.compared_in.as_deref().filter(|folder| *folder != root);
        let folders: Vec<_> =
            [root].into_iter().chain(at_hand).flat_map(|it| module_folders(it, caller)).collect();
        if folders.is_empty() {
            return Ok(modules);
        }
        let settings = caller.settings_over(&definition::read_settings(root).unwrap_or_default());
        let settings = Settings::sound_among(&settings).modules;
        // The modules of another runspace's repository must not count as installed.
        let _turn = Turn::to_read(host)?;
        for folder in folders.iter().filter(|folder| !is_on_module_path(host, &folder.path)) {
            modules.add(host, folder, &settings)?;
        }
        Ok(modules)
    }

    /// A violation for each resource that needs a refused module on the runner.
    pub(crate) fn refusals(
        &self,
        configuration: &Configuration,
        settings: &ModuleSettings,
    ) -> Vec<Diagnostic> {
        let refusal = |resource: &Resource| {
            let (module, _) = resource.split_type()?;
            let mut refusal = self.refusal_of(module.trim())?.clone();
            let identity = &resource.identity;
            refusal.message = format!("Resource [{identity}] cannot run. {}", refusal.message);
            refusal.origin = resource.written().origin_of("type").cloned();
            Some(refusal.on_resource(identity.clone()))
        };
        let resources = configuration.resources.iter().filter(|it| it.built_in().is_none());
        resources
            .filter(|it| settings.ship || it.target.is_on_runner())
            .filter_map(refusal)
            .collect()
    }

    pub(crate) fn refusal_of(&self, module: &str) -> Option<&Diagnostic> {
        self.refused.iter().find(|(name, _)| caseless::eq(name, module)).map(|(_, why)| why)
    }

    fn add(
        &mut self,
        host: &dyn Host,
        folder: &ModuleFolder,
        settings: &ModuleSettings,
    ) -> Result<()> {
        let entries = fs::read_dir(&folder.path).into_iter().flatten().flatten();
        let mut entries: Vec<_> = entries.map(|entry| entry.path()).collect();
        entries.sort();
        let mut usable = Vec::new();
        // A name that holds the separator cannot be part of the variable.
        let mut is_usable_whole = join_paths([&folder.path]).is_ok();
        for entry in entries {
            match module_name(&entry) {
                Some(name) if self.admit(host, folder, &name, settings.pin(&name))? => {
                    self.usable.push(name);
                    usable.push(entry);
                }
                Some(_) => is_usable_whole = false,
                // PowerShell also imports a loose script, and manifests are found in hidden folders.
                None => is_usable_whole &= folder.permit(&entry).is_ok(),
            }
        }
        if usable.is_empty() {
            return Ok(());
        }
        if is_usable_whole {
            self.folders.push(folder.path.clone());
        } else {
            let links = Links::to(&usable, &host.temporary_directory())?;
            self.folders.push(links.folder().to_owned());
            self.links.push(links.into());
        }
        Ok(())
    }

    /// Whether the module `name` of `folder` may be used. If not, it notes why.
    fn admit(
        &mut self,
        host: &dyn Host,
        folder: &ModuleFolder,
        name: &Text,
        pin: Option<&str>,
    ) -> Result<bool> {
        let is_in_an_earlier_folder =
            self.usable.iter().any(|it| caseless::eq(it, name)) || self.refusal_of(name).is_some();
        if is_in_an_earlier_folder {
            return Ok(false);
        }
        let module = folder.path.join(&**name);
        if is_installed(host, name, pin)? {
            if !folder.is_downloaded {
                self.warnings.push(hidden_by_installed(name, &module));
            }
            return Ok(false);
        }
        let Err(mut violation) = folder.permit(&module) else { return Ok(true) };
        violation.message = format!("The module '{name}' is not used. {}", violation.message);
        let mut warning = violation.clone();
        warning.severity = Severity::Warning;
        self.warnings.push(warning);
        self.refused.push((name.clone(), violation));
        Ok(false)
    }
}

impl ModuleFolder {
    fn permit(&self, entry: &Path) -> Result<()> {
        self.applied_policy.as_ref().map_or(Ok(()), |it| it.file_owners.permit_module(entry))
    }
}

/// There are none where the definition or the policy cannot be read.
fn module_folders(root: &Path, caller: &Caller) -> Vec<ModuleFolder> {
    let own = tree::subfolder_path(root, FOLDER).ok().flatten();
    let downloaded = workshop::downloaded_modules(root).filter(|it| it.is_dir());
    if own.is_none() && downloaded.is_none() {
        return Vec::new();
    }
    let (Ok(definition), Ok(applied_policy)) =
        (definition::read(root), AppliedPolicy::of(root, &caller.policy))
    else {
        return Vec::new();
    };
    let ignored = Problems::default();
    let tree = tree::read_stores(root, &definition, &ignored);
    let precedence = Precedence::read(&definition, &tree, &ignored);
    let holds_layers = |folder: &Path| {
        let stores = tree.children().unwrap_or_default();
        stores.iter().any(|store| *store.path == *folder && precedence.names_store(&store.name))
    };
    let downloaded = downloaded
        .filter(|_| workshop::uses_downloads(Store::of(&tree), applied_policy.as_ref()))
        .map(|path| ModuleFolder { path, applied_policy: None, is_downloaded: true });
    let own = own.filter(|folder| !holds_layers(folder));
    let own = own.map(|path| ModuleFolder { path, applied_policy, is_downloaded: false });
    own.into_iter().chain(downloaded).collect()
}

/// `None` for a file or a hidden folder.
fn module_name(entry: &Path) -> Option<Text> {
    let name = entry.file_name()?.to_str()?;
    (entry.is_dir() && !name.starts_with('.')).then(|| name.into())
}

/// Then the caller has installed its modules, and answers for them.
fn is_on_module_path(host: &dyn Host, folder: &Path) -> bool {
    let Ok(real) = folder.canonicalize() else { return false };
    let path = host.environment_variable(VARIABLE).unwrap_or_default();
    split_paths(&path).any(|entry| entry.canonicalize().is_ok_and(|it| it == real))
}

fn hidden_by_installed(name: &str, folder: &Path) -> Diagnostic {
    let message =
        format!("The module '{name}' is also installed, so the repository's copy is not used.");
    Diagnostic::warning("ModuleAlsoInstalled", message)
        .help("Remove one of the two, or pin a version that only the repository has under the setting Modules.")
        .at(Some(&Origin::whole_file(folder)))
}
