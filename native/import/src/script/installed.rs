//! Which modules have which resource folders, from the file system alone.
//!
//! Asking PowerShell about every module takes seconds, and most configurations use no composite.

use std::fs;
use std::path::{Path, PathBuf};

use pipeline_model::{Text, caseless};

pub(super) struct ResourceFolder {
    pub module: Text,
    pub name: Text,
    pub is_composite: bool,
}

/// Those of all modules in `roots`, in any version.
pub(super) fn resource_folders(roots: &[PathBuf]) -> Vec<ResourceFolder> {
    let mut found = Vec::new();
    for (module, path) in roots.iter().flat_map(|root| entries(root)) {
        let mut inside = entries(&path);
        let is_version =
            |(name, _): &&(Text, PathBuf)| name.starts_with(|it: char| it.is_ascii_digit());
        inside.extend(inside.clone().iter().filter(is_version).flat_map(|(_, path)| entries(path)));
        let parents = inside.iter().filter(|(name, _)| caseless::eq(name, "DscResources"));
        for (name, folder) in parents.flat_map(|(_, parent)| entries(parent)) {
            let schema = format!("{name}.schema.psm1");
            let is_composite = entries(&folder).iter().any(|(file, _)| caseless::eq(file, &schema));
            found.push(ResourceFolder { module: module.clone(), name, is_composite });
        }
    }
    found
}

/// The folder of `module` in `root`, in whichever case it is spelt.
pub(super) fn module_in(root: &Path, module: &str) -> Option<PathBuf> {
    entries(root).into_iter().find(|(name, _)| caseless::eq(name, module)).map(|(_, path)| path)
}

/// Uninstalling a module can leave its empty folder behind.
pub(super) fn has_module(root: &Path, module: &str) -> bool {
    module_in(root, module).is_some_and(|folder| !entries(&folder).is_empty())
}

/// A folder that cannot be read has none, as for PowerShell.
fn entries(folder: &Path) -> Vec<(Text, PathBuf)> {
    let listed = fs::read_dir(folder).into_iter().flatten().flatten();
    listed.map(|it| (it.file_name().to_string_lossy().as_ref().into(), it.path())).collect()
}
