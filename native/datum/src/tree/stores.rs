//! Which folders are stores: those that `DatumStructure` lists, else all in the root.

use std::fs::DirEntry;
use std::path::{Path, PathBuf};

use pipeline_model::{Map, Result, Text, Value, caseless, document, submodule};

use super::Item;
use super::scan::{Scanner, visible_entries};
use crate::definition;
use crate::problems::Problems;

/// The root of the tree, whose children are the stores.
pub(crate) fn read_stores(root: &Path, definition: &Map, problems: &Problems) -> Item {
    let mut scanner = Scanner::default();
    let listed = listed(definition);
    let stores = if listed.is_empty() {
        let whole = problems.ok(scanner.folder("", root));
        whole.map(into_folders).unwrap_or_default()
    } else {
        let mut read = |store: &Value| {
            let store = locate(root, &store.as_map().cloned().unwrap_or_default())
                .and_then(|(name, path)| scanner.folder(&name, &path));
            problems.ok(store.map_err(|error| error.at(definition.origin_of("DatumStructure"))))
        };
        listed.iter().filter_map(&mut read).collect()
    };
    Item::folder("", root, stores)
}

/// The folders of the stores that `DatumStructure` lists, which may lie outside `root`.
pub fn store_folders(root: &Path) -> Result<Vec<PathBuf>> {
    let definition = definition::read(root)?;
    let stores = listed(&definition).iter().filter_map(Value::as_map);
    stores.map(|store| Ok(locate(root, store)?.1)).collect()
}

fn listed(definition: &Map) -> &[Value] {
    definition.get("DatumStructure").map_or(&[], Value::items)
}

/// The folder of this name in `root`, whether or not it is a store.
pub(crate) fn subfolder(root: &Path, name: &str) -> Result<Option<Item>> {
    subfolder_path(root, name)?.map(|path| Scanner::default().folder(name, &path)).transpose()
}

/// Its path, in whichever case it is spelt.
pub(crate) fn subfolder_path(root: &Path, name: &str) -> Result<Option<PathBuf>> {
    let entries = visible_entries(root).map_err(|error| document::unreadable(root, &error))?;
    let found = entries
        .iter()
        .find(|entry| entry.file_name().eq_ignore_ascii_case(name) && entry.path().is_dir());
    Ok(found.map(DirEntry::path))
}

fn into_folders(parent: Item) -> Vec<Item> {
    let super::Kind::Folder(items) = parent.kind else { return Vec::new() };
    items.into_values().flatten().filter(Item::is_folder).collect()
}

/// A listed store's name and folder.
fn locate(root: &Path, store: &Map) -> Result<(Text, PathBuf)> {
    let options = definition::block(store, "StoreOptions")?;
    let text = |map: &Map, key| map.get(key).and_then(Value::scalar_text);
    check_provider(store)?;
    let (Some(name), Some(written)) = (text(store, "StoreName"), text(&options, "Path")) else {
        let message = "Each DatumStructure entry needs a StoreName and a StoreOptions.Path.";
        return Err(definition::invalid(message, store.origin()));
    };
    let path: PathBuf = root.join(written.replace('\\', "/")).components().collect();
    if !path.is_dir() {
        if let Some(error) = submodule::not_fetched(&path) {
            return Err(error);
        }
        let message = format!("The store '{name}' is at '{written}', which is not a folder.");
        return Err(definition::invalid(message, options.origin_of("Path"))
            .help("Give a path relative to the folder of Datum.yml."));
    }
    Ok((name, path))
}

fn check_provider(store: &Map) -> Result<()> {
    let text = |value: Option<&Value>| value.and_then(Value::scalar_text).unwrap_or_default();
    let provider = match store.present("StoreProvider") {
        None => return Ok(()),
        Some(Value::Map(parts)) => {
            format!("{}::{}", text(parts.get("ModuleName")), text(parts.get("ProviderName")))
        }
        name => text(name).to_string(),
    };
    if caseless::eq(provider.trim(), "Datum::File") {
        return Ok(());
    }
    let message = format!("The store provider '{provider}' is not supported.");
    Err(definition::invalid(message, store.origin_of("StoreProvider"))
        .help("Keep the data in files and use Datum::File, or fetch it with a handler."))
}
