//! What lies around the data in a repository that follows `DscWorkshop`.

use std::path::{Path, PathBuf};

use pipeline_import::Options;
use pipeline_model::{Map, Text, Value, document};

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

/// Adds the modules that the project's build has downloaded, and those that `build.yaml` names.
/// `roots` are folders with a `Datum.yml`.
pub(crate) fn add_modules(options: &mut Options, roots: &[&Path]) {
    let tops: Vec<_> = roots.iter().filter_map(|root| root.parent()).collect();
    options.module_folders =
        tops.iter().map(|top| top.join("output").join("RequiredModules")).collect();
    let build = tops
        .first()
        .and_then(|top| document::read(&top.join("build.yaml")).ok())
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
