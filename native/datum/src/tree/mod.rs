//! The stores of a repository as one tree of folders and files.
//!
//! Folders are listed at once, but a file is parsed only when something reaches it: a repository
//! also holds pipelines, modules and pictures, which need not be data.

mod scan;
mod stores;

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use pipeline_model::{
    Diagnostic, Entry, Map, Origin, Result, Shape, Text, Value, caseless, document,
};

pub use stores::store_folders;
pub(crate) use stores::{read_stores, subfolder, subfolder_path};

use crate::problems::Problems;
use crate::{data, psd1};

/// A file or a folder.
pub(crate) struct Item {
    /// A file's name lacks its last extension.
    pub(crate) name: Text,
    pub(crate) path: Arc<Path>,
    kind: Kind,
    value: OnceCell<Result<Value>>,
    value_for_code: OnceCell<Value>,
}

enum Kind {
    /// The items under each folded name. More than one is a mistake, but only if the name is used.
    Folder(BTreeMap<String, Vec<Item>>),
    UnreadableFolder(Diagnostic),
    Document,
    PowerShellData,
    Text,
}

impl Item {
    fn new(name: &str, path: &Path, kind: Kind) -> Self {
        let (value, value_for_code) = (OnceCell::new(), OnceCell::new());
        Self { name: name.into(), path: path.into(), kind, value, value_for_code }
    }

    fn folder(name: &str, path: &Path, items: Vec<Self>) -> Self {
        let mut by_name = BTreeMap::<_, Vec<Self>>::new();
        for item in items {
            by_name.entry(caseless::fold(&item.name)).or_default().push(item);
        }
        for namesakes in by_name.values_mut() {
            // Notes in `Web.md` do not compete with the layer `Web.yml`.
            if namesakes.iter().any(|item| !matches!(item.kind, Kind::Text)) {
                namesakes.retain(|item| !matches!(item.kind, Kind::Text));
            }
        }
        Self::new(name, path, Kind::Folder(by_name))
    }

    pub(crate) fn is_folder(&self) -> bool {
        matches!(self.kind, Kind::Folder(_) | Kind::UnreadableFolder(_))
    }

    pub(crate) fn is_data_file(&self) -> bool {
        matches!(self.kind, Kind::Document | Kind::PowerShellData)
    }

    pub(crate) fn origin(&self) -> Origin {
        Origin::whole_file(self.path.clone())
    }

    /// What a folder holds, in name order.
    pub(crate) fn children(&self) -> Result<Vec<&Self>> {
        Ok(self.by_name()?.into_iter().flat_map(BTreeMap::values).flatten().collect())
    }

    /// The names of what a folder holds.
    pub(crate) fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        let items = self.by_name().ok().flatten().map(BTreeMap::values).unwrap_or_default();
        items.map(|namesakes| &*namesakes[0].name)
    }

    pub(crate) fn child(&self, name: &str) -> Result<Option<&Self>> {
        let namesakes = self.by_name()?.and_then(|items| items.get(&caseless::fold(name)));
        namesakes.map(|namesakes| only_one(namesakes)).transpose()
    }

    /// Every data file at or below this item.
    pub(crate) fn data_files(&self) -> Vec<&Self> {
        if self.is_data_file() {
            return vec![self];
        }
        self.children().unwrap_or_default().into_iter().flat_map(Self::data_files).collect()
    }

    /// Every file at or below this item.
    pub(crate) fn files(&self) -> Vec<&Self> {
        if !self.is_folder() {
            return vec![self];
        }
        self.children().unwrap_or_default().into_iter().flat_map(Self::files).collect()
    }

    /// A file's content, or a folder as the map of what it holds.
    pub(crate) fn value(&self) -> Result<&Value> {
        self.value.get_or_init(|| self.read()).as_ref().map_err(Clone::clone)
    }

    /// [`Item::value`] as code sees it. Within a folder, what cannot be read is left out.
    pub(crate) fn value_for_code(&self, problems: &Problems) -> Result<&Value> {
        let Some(items) = self.by_name()? else {
            let value = self.value()?;
            return Ok(self.value_for_code.get_or_init(|| data::for_code(value)));
        };
        let entry = |namesakes: &Vec<Self>| {
            let entry =
                only_one(namesakes).and_then(|item| Ok(item.entry(item.value_for_code(problems)?)));
            if namesakes[0].is_data_file() { problems.ok(entry) } else { entry.ok() }
        };
        Ok(self.value_for_code.get_or_init(|| {
            items.values().filter_map(entry).collect::<Map>().with_shape(Shape::CustomObject).into()
        }))
    }

    fn by_name(&self) -> Result<Option<&BTreeMap<String, Vec<Self>>>> {
        match &self.kind {
            Kind::Folder(items) => Ok(Some(items)),
            Kind::UnreadableFolder(error) => Err(error.clone()),
            _ => Ok(None),
        }
    }

    fn read(&self) -> Result<Value> {
        match &self.kind {
            Kind::Document => document::read(&self.path),
            Kind::PowerShellData => psd1::parse(&document::read_text(&self.path)?, &self.path),
            Kind::Text => Ok(document::read_text(&self.path)?.replace("\r\n", "\n").into()),
            Kind::UnreadableFolder(error) => Err(error.clone()),
            Kind::Folder(items) => {
                let problems = Problems::default();
                let entry = |namesakes: &Vec<Self>| {
                    problems.ok(only_one(namesakes).and_then(|item| Ok(item.entry(item.value()?))))
                };
                let map: Map = items.values().filter_map(entry).collect();
                crate::problems::failure("", &problems.into_vec())?;
                Ok(map.with_origin(Some(self.origin())).into())
            }
        }
    }

    fn entry(&self, value: &Value) -> Entry {
        Entry { key: self.name.clone(), value: value.clone(), origin: Some(self.origin()) }
    }
}

fn only_one(namesakes: &[Item]) -> Result<&Item> {
    let [first, second, ..] = namesakes else { return Ok(&namesakes[0]) };
    let message = format!(
        "'{}' and '{}' both stand for '{}'.",
        first.path.display(),
        second.path.display(),
        first.name
    );
    Err(Diagnostic::error("AmbiguousName", message)
        .help("Rename or remove one; names ignore case and the extension.")
        .at(Some(&second.origin())))
}
