//! What lies around the data in a repository that follows `DscWorkshop`.

use std::path::{Path, PathBuf};

use pipeline_import::Options;
use pipeline_model::{Map, Text, Value, document};

use crate::applied_policy::AppliedPolicy;
use crate::nodes::Store;

/// Where its generations keep `Datum.yml`.
const DATA_FOLDERS: [&[&str]; 3] = [&["source"], &["DSC", "DscConfigData"], &["DSC_ConfigData"]];

/// The folder that holds `Datum.yml`: `path`, unless that is the top of such a repository.
pub fn data_folder(path: &Path) -> PathBuf {
    let below = DATA_FOLDERS
        .iter()
        .map(|names| names.iter().fold(path.to_owned(), |it, name| it.join(name)));
    let mut below =
        below.filter(|it| it.join("AllNodes").is_dir() && !path.join("Datum.yml").exists());
    below.find(|it| it.join("Datum.yml").is_file()).unwrap_or_else(|| path.to_owned())
}

/// Where the project's build puts the modules that it downloads. `root` holds `Datum.yml`.
pub(crate) fn downloaded_modules(root: &Path) -> Option<PathBuf> {
    Some(root.parent()?.join("output").join("RequiredModules"))
}

/// No layer of a policy owns what lies outside the folder of `Datum.yml`.
pub(crate) fn uses_downloads(store: Store, applied_policy: Option<&AppliedPolicy>) -> bool {
    store == Store::AllNodes && applied_policy.is_none()
}

/// Has composites come from the downloaded modules first, and from those that `build.yaml` names.
/// `roots` are folders with a `Datum.yml`.
pub(crate) fn add_modules(options: &mut Options, roots: &[&Path]) {
    options.module_folders = roots.iter().filter_map(|root| downloaded_modules(root)).collect();
    let build = roots
        .first()
        .and_then(|root| document::read(&root.parent()?.join("build.yaml")).ok())
        .unwrap_or_default();
    let path = ["Sampler.DscPipeline", "DscCompositeResourceModules"];
    let listed = path.iter().try_fold(&build, |it, key| it.as_map()?.get(key));
    for module in listed.map_or(&[][..], Value::items) {
        let part = |key| module.as_map().and_then(|it: &Map| it.get(key)?.written_text());
        let Some(name): Option<Text> = part("Name").or_else(|| module.scalar_text()) else {
            continue;
        };
        if let Some(version) = part("Version").filter(|_| !options.pins.contains_key(&name)) {
            options.pins.insert(name.clone(), version);
        }
        options.preferred.push(name);
    }
}
