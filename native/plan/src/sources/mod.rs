//! The files and folders that built-in resources name as their `Source`.
//!
//! A compiled file has only the hash of each source's listing. The listings and the files lie beside
//! it in one folder, each under its own hash, so all the nodes share one copy.

mod repository;
mod store;

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pipeline_model::{Diagnostic, Host, Map, Result, Text, Value, map};
use pipeline_resources::{Source, SourceKind};
use sha2::{Digest, Sha256};
pub use store::Store;

use crate::resource::Resource;

/// The key of a compiled file that holds them, as a list of `path` and `sha256`.
pub const EMBEDDED_SOURCES: &str = "embeddedSources";

/// The property that names one.
pub const SOURCE: &str = "Source";

#[derive(Debug)]
pub struct NamedSource {
    /// As it is written.
    pub path: Text,
    pub content: Source,
    /// Of its listing, and so of all its names and bytes.
    pub sha256: String,
    /// The paths of its files from the root, with links followed. Only a repository knows them.
    pub real_paths: BTreeSet<String>,
}

/// Each is read once.
#[derive(Default)]
pub struct Sources {
    origin: Origin,
    known: RefCell<HashMap<Text, Result<Arc<NamedSource>>>>,
}

#[derive(Default)]
enum Origin {
    #[default]
    Nowhere,
    /// A repository, or the folder of a ready-made file.
    Folder(PathBuf),
    /// With the hash of each path.
    Store(Store, HashMap<Text, Text>),
}

impl NamedSource {
    fn new(path: &Text, content: Source, real_paths: BTreeSet<String>) -> Self {
        let sha256 = format!("{:x}", Sha256::digest(listing_of(&content)));
        Self { path: path.clone(), content, sha256, real_paths }
    }

    /// What goes under [`EMBEDDED_SOURCES`].
    pub fn to_value(&self) -> Value {
        map! { "path" => self.path.clone(), "sha256" => self.sha256.as_str() }.into()
    }
}

impl Sources {
    pub fn in_folder(root: PathBuf) -> Self {
        Self { origin: Origin::Folder(root), ..Self::default() }
    }

    /// Those that `document` embeds or, if it embeds none, those beside it in `folder`. A compile that
    /// has written nothing gives the ones that it has `read`.
    pub(crate) fn of_document(document: &Map, folder: &Path, read: &[Arc<NamedSource>]) -> Self {
        let Some(embedded) = document.get(EMBEDDED_SOURCES) else {
            return Self::in_folder(folder.to_owned());
        };
        let pair = |item: &Value| {
            let text = |key| item.as_map()?.get(key)?.written_text();
            text("path").zip(text("sha256"))
        };
        let origin = Origin::Store(
            Store::beside(folder),
            embedded.items().iter().filter_map(pair).collect(),
        );
        let known = read.iter().map(|it| (it.path.clone(), Ok(it.clone()))).collect();
        Self { origin, known: RefCell::new(known) }
    }

    /// The source of `resource`, if it has one.
    pub fn of(&self, host: &dyn Host, resource: &Resource) -> Result<Option<Arc<NamedSource>>> {
        let wanted = resource.built_in().and_then(|definition| definition.source);
        let Some((wanted, written)) = wanted.zip(resource.properties.entry(SOURCE)) else {
            return Ok(None);
        };
        let open = || match written.value.written_text() {
            _ if written.value.is_null() => Ok(None),
            Some(path) if !resource.expands(&written.key, &written.value) => {
                let source = self.open(host, &path)?;
                if source.content.kind() == wanted {
                    Ok(Some(source))
                } else {
                    Err(wrong_kind(&path, wanted))
                }
            }
            _ => Err(Diagnostic::error(
                "ComputedFilePath",
                "The path given as Source must be a constant.",
            )
            .help("Let a layer, a composite's parameter or a Datum handler choose the path.")),
        };
        open().map_err(|error| resource.locate("properties", error.at(written.origin.as_ref())))
    }

    fn open(&self, host: &dyn Host, path: &Text) -> Result<Arc<NamedSource>> {
        let read = || match &self.origin {
            Origin::Folder(root) => repository::read(host, root, path),
            Origin::Store(store, hashes) if hashes.contains_key(path) => {
                store.read(path, &hashes[path])
            }
            Origin::Store(..) | Origin::Nowhere => Err(Diagnostic::error(
                "FileNotFound",
                format!("The compile did not read the source '{path}'."),
            )),
        };
        self.known.borrow_mut().entry(path.clone()).or_insert_with(|| read().map(Arc::new)).clone()
    }
}

fn listing_of(source: &Source) -> Vec<u8> {
    serde_json::to_vec(source).expect("its keys are texts")
}

fn wrong_kind(path: &str, wanted: SourceKind) -> Diagnostic {
    let (found, meant) = match wanted {
        SourceKind::File => ("folder", "Directory"),
        SourceKind::Folder => ("file", "File"),
    };
    Diagnostic::error("WrongKindOfSource", format!("The source '{path}' is a {found}."))
        .help(format!("Copy it with Builtin/{meant}."))
}
