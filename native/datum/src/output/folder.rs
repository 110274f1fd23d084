//! Replacing the compiled files in a folder that may also hold a caller's own.
//!
//! A compiled file says in its first line that it is one, and for which node. No list of files is
//! kept, so there is none to go stale when a process is killed or several share the folder.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

use foldhash::HashSet;
use pipeline_hooks::Home;
use pipeline_model::{Category, Diagnostic, Host, Result, Value, document, files};
use pipeline_plan::{NodeList, Store};
use pipeline_policy::PROVENANCE_ENDING;

use super::heading::{self, is_ours};
use crate::{CompiledNode, DEFAULT_TARGET, DOCUMENT_KEYS};

const EXTENSION: &str = ".yml";

/// What becomes of earlier compiled files whose nodes are not among the new ones.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Others {
    /// Every node was compiled, so those nodes are gone.
    Delete,
    /// They may be another shard's.
    Keep,
}

pub(super) fn replace(
    host: &dyn Host,
    folder: &Path,
    home: &Home,
    nodes: &[CompiledNode],
    others: Others,
) -> Result<()> {
    let staging = tempfile::Builder::new()
        .prefix(".partial-")
        .tempdir_in(folder)
        .map_err(unwritable(folder))?;
    let mut changed = Vec::new();
    for node in nodes {
        host.cancellation().check()?;
        let text = heading::of(&node.name, home)
            + &document::to_yaml(&node.document)
                .map_err(|error| error.on_node(node.name.clone()))?;
        if !holds(&folder.join(file_name(node)), &text) {
            fs::write(staging.path().join(file_name(node)), text).map_err(unwritable(folder))?;
            changed.push(node);
        }
    }
    write_node_list(folder, nodes)?;
    let store = Store::beside(folder);
    let stored = store.add(host, nodes.iter().flat_map(|node| &node.sources).map(|it| &**it))?;
    tidy(host, folder, nodes, others).map_err(unwritable(folder))?;
    for node in changed {
        let path = folder.join(file_name(node));
        set_aside_if_foreign(host, &path, node).map_err(unwritable(&path))?;
        files::rename(staging.path().join(file_name(node)), &path).map_err(unwritable(&path))?;
    }
    if others == Others::Delete {
        store.keep_only(&stored);
    }
    nodes.iter().try_for_each(|node| write_provenance(folder, node))
}

fn write_provenance(folder: &Path, node: &CompiledNode) -> Result<()> {
    let Some(governance) = &node.governance else { return Ok(()) };
    write(&folder.join(format!("{}{PROVENANCE_ENDING}", node.name)), &governance.provenance_json())
}

fn write_node_list(folder: &Path, nodes: &[CompiledNode]) -> Result<()> {
    list_of(nodes).map_or(Ok(()), |list| write(&folder.join(&*list.file_name), &list.text))
}

/// The nodes of one compile share it.
fn list_of(nodes: &[CompiledNode]) -> Option<&NodeList> {
    nodes.iter().find_map(|node| node.node_list.as_deref())
}

fn write(path: &Path, text: &str) -> Result<()> {
    if holds(path, text) {
        return Ok(());
    }
    files::write_whole(path, |file| file.write_all(text.as_bytes())).map_err(unwritable(path))
}

fn file_name(node: &CompiledNode) -> String {
    format!("{}{EXTENSION}", node.name)
}

/// Comparing is several times cheaper than replacing.
fn holds(path: &Path, text: &str) -> bool {
    fs::metadata(path).is_ok_and(|file| file.len() == text.len() as u64)
        && fs::read(path).is_ok_and(|bytes| bytes == text.as_bytes())
}

fn tidy(host: &dyn Host, folder: &Path, nodes: &[CompiledNode], others: Others) -> io::Result<()> {
    let current: HashSet<&str> = nodes.iter().map(|node| &*node.name).collect();
    let names = fs::read_dir(folder)?
        .map(|entry| Ok(entry?.file_name()))
        .collect::<io::Result<Vec<OsString>>>()?;
    let own_list = list_of(nodes).map(|list| &*list.file_name);
    for name in names.iter().filter_map(|name| name.to_str()) {
        if others == Others::Delete && NodeList::is_file_name(name) && Some(name) != own_list {
            fs::remove_file(folder.join(name)).or_else(unless_gone)?;
        }
    }
    let stems = names.iter().filter_map(|name| name.to_str()?.strip_suffix(EXTENSION));
    let mut foreign = Vec::new();
    for stem in stems.filter(|stem| !stem.starts_with('.') && !current.contains(stem)) {
        let name = format!("{stem}{EXTENSION}");
        let path = folder.join(&name);
        if !is_ours(&path, stem) {
            foreign.extend(path.is_file().then_some(name));
        } else if others == Others::Delete {
            fs::remove_file(&path).or_else(unless_gone)?;
            fs::remove_file(folder.join(format!("{stem}{PROVENANCE_ENDING}")))
                .or_else(unless_gone)?;
        }
    }
    if !foreign.is_empty() {
        foreign.sort();
        host.warn(&format!(
            "'{}' holds files that no compile of this module wrote. They are left alone and are not run: {}.",
            folder.display(),
            foreign.join(", ")
        ));
    }
    Ok(())
}

/// Another compile into the same folder may have been first.
fn unless_gone(error: io::Error) -> io::Result<()> {
    if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) }
}

fn set_aside_if_foreign(host: &dyn Host, path: &Path, node: &CompiledNode) -> io::Result<()> {
    if is_ours(path, &node.name) || !path.is_file() || is_from_script_module(path) {
        return Ok(());
    }
    let mut kept = PathBuf::from(path);
    while kept.exists() {
        kept.as_mut_os_string().push(".bak");
    }
    files::rename(path, &kept)?;
    host.warn(&format!(
        "'{}' was not a compiled file, so it is kept as '{}'.",
        path.display(),
        kept.display()
    ));
    Ok(())
}

fn is_from_script_module(path: &Path) -> bool {
    let Ok(Value::Map(map)) = document::read(path) else { return false };
    let mut keys = DOCUMENT_KEYS.iter().filter(|key| **key != DEFAULT_TARGET);
    map.len() == keys.clone().count() && keys.all(|key| map.contains_key(key))
}

fn unwritable(path: &Path) -> impl Fn(io::Error) -> Diagnostic {
    move |error| {
        Diagnostic::error(
            "OutputNotWritable",
            format!("Cannot write '{}': {error}.", path.display()),
        )
        .category(Category::WriteError)
        .help("Check the permissions and the free space there.")
    }
}
