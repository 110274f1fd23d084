//! The resource modules that a repository holds itself, and which of them a change touches.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use pipeline_expression::mentions;
use pipeline_model::{Host, Result, Text, caseless, document};
use sha2::{Digest, Sha256};
use walkdir::{DirEntry, WalkDir};

/// Under its folded name, each module's files by their paths from the top.
pub(super) struct Modules {
    top: PathBuf,
    files: BTreeMap<String, BTreeMap<PathBuf, [u8; 32]>>,
}

/// What has become of a module, or of one that it needs.
#[derive(Clone)]
pub(super) struct ModuleChange {
    /// A fingerprint of each side's files. `None` for a side without any.
    pub fingerprints: [Option<Text>; 2],
    pub files: Vec<Text>,
}

impl Modules {
    pub(super) fn under(host: &dyn Host, top: &Path, ignored: &HashSet<PathBuf>) -> Result<Self> {
        let is_searched =
            |entry: &DirEntry| entry.file_name() != ".git" && !ignored.contains(entry.path());
        let paths: Vec<_> = WalkDir::new(top)
            .into_iter()
            .filter_entry(is_searched)
            .flatten()
            .map(DirEntry::into_path)
            .collect();
        let folders: BTreeMap<_, _> = paths.iter().filter_map(|path| module_of(path)).collect();
        let mut files = BTreeMap::<_, BTreeMap<_, _>>::new();
        for path in paths.iter().filter(|path| path.is_file()) {
            host.cancellation().check()?;
            for name in path.ancestors().filter_map(|folder| folders.get(folder)) {
                let hash = hash_of(path).map_err(|error| document::unreadable(path, &error))?;
                files
                    .entry(name.clone())
                    .or_default()
                    .insert(path.strip_prefix(top).unwrap_or(path).into(), hash);
            }
        }
        Ok(Self { top: top.to_owned(), files })
    }

    /// By folded name: those whose files differ, and those that need one of these.
    pub(super) fn changes(before: &Self, after: &Self) -> BTreeMap<String, ModuleChange> {
        let names: BTreeSet<_> = before.files.keys().chain(after.files.keys()).collect();
        let differing =
            names.into_iter().filter(|name| before.files.get(*name) != after.files.get(*name));
        let mut changes: BTreeMap<_, _> =
            differing.map(|name| (name.clone(), change_of(name, [before, after]))).collect();
        let mut due: Vec<_> = changes.keys().cloned().collect();
        while let Some(needed) = due.pop() {
            for name in after.files.keys() {
                if !changes.contains_key(name) && after.needs(name, &needed) {
                    changes.insert(name.clone(), changes[&needed].clone());
                    due.push(name.clone());
                }
            }
        }
        changes
    }

    /// Whether the manifest of `name` names `other`, or its code does in a line about a module.
    fn needs(&self, name: &str, other: &str) -> bool {
        let names_it = |line: &str| {
            line.split(|c: char| !c.is_alphanumeric() && !"._-".contains(c)).any(|word| {
                caseless::eq(word.trim_end_matches(".psd1").trim_end_matches(".psm1"), other)
            })
        };
        self.files[name].keys().any(|path| {
            let text = || document::read_text(&self.top.join(path)).unwrap_or_default();
            match &*extension_of(path) {
                "psd1" => text().lines().any(names_it),
                "psm1" | "ps1" => {
                    text().lines().any(|line| mentions(line, "module") && names_it(line))
                }
                _ => false,
            }
        })
    }
}

/// The folder and the folded name of the module whose manifest or root `path` is, as PowerShell lays
/// them out: `Name/Name.psd1`, or `Name/1.2.0/Name.psd1`.
fn module_of(path: &Path) -> Option<(&Path, String)> {
    let name =
        path.file_stem()?.to_str().filter(|_| matches!(&*extension_of(path), "psd1" | "psm1"))?;
    let is_named =
        |folder: &&Path| folder.file_name().is_some_and(|it| it.eq_ignore_ascii_case(name));
    Some((path.ancestors().skip(1).take(2).find(is_named)?, caseless::fold(name)))
}

fn change_of(name: &str, sides: [&Modules; 2]) -> ModuleChange {
    let [before, after] = sides.map(|side| side.files.get(name).cloned().unwrap_or_default());
    let paths: BTreeSet<_> =
        before.keys().chain(after.keys()).filter(|it| before.get(*it) != after.get(*it)).collect();
    let shown = |path: &Path| path.display().to_string().replace('\\', "/");
    let fingerprints = [&before, &after].map(|files| {
        let add = |all: Sha256, (path, hash): (&PathBuf, _)| {
            all.chain_update(shown(path)).chain_update(hash)
        };
        (!files.is_empty())
            .then(|| format!("{:.8x}", files.iter().fold(Sha256::new(), add).finalize()).into())
    });
    ModuleChange { fingerprints, files: paths.into_iter().map(|path| shown(path).into()).collect() }
}

fn hash_of(path: &Path) -> io::Result<[u8; 32]> {
    let mut hasher = Sha256::new();
    io::copy(&mut File::open(path)?, &mut hasher)?;
    Ok(hasher.finalize().into())
}

fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
