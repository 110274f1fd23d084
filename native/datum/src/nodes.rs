//! The nodes of a repository: the data files `Projects/<group>/<name>`, or those under `AllNodes`.

use std::collections::BTreeMap;

use pipeline_model::{
    Category, Diagnostic, Entry, Map, Result, Text, Value, caseless, document, files, map,
};

use crate::problems::Problems;
use crate::tree::Item;

/// The folder of the nodes, which says what kind of repository it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Store {
    Projects,
    /// `DscWorkshop`'s layout, in which each node stands for a real computer.
    AllNodes,
}

impl Store {
    pub(crate) fn of(tree: &Item) -> Self {
        let has = |store: Self| !matches!(tree.child(store.name()), Ok(None));
        if has(Self::AllNodes) && !has(Self::Projects) { Self::AllNodes } else { Self::Projects }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Projects => "Projects",
            Self::AllNodes => "AllNodes",
        }
    }

    pub(crate) fn rule(self) -> &'static str {
        match self {
            Self::Projects => "A node is a file Projects/<group>/<name>.yml.",
            Self::AllNodes => "A node is a file <name>.yml under AllNodes.",
        }
    }
}

/// Under `AllNodes`, a file of this name is the node `*`, which gives its keys to those beside it.
const COMMON_FILE: &str = "AllNodes";

/// The keys of a node file that are its layer's data, not properties of `$Node`.
const LAYER_KEYS: [&str; 3] = ["parameters", "variables", "resources"];

#[derive(Clone)]
pub(crate) struct Node {
    pub(crate) name: Text,
    pub(crate) store: Store,
    /// The folders between the store and its file. Absent for a node that a caller describes and
    /// that has no file.
    pub(crate) folders: Option<Vec<Text>>,
    /// What a caller gave in place of the file's data.
    pub(crate) stand_in: Option<Map>,
}

impl Node {
    pub(crate) fn file<'a>(&self, tree: &'a Item) -> Result<Option<&'a Item>> {
        self.beside(tree, &self.name)
    }

    pub(crate) fn data(&self, tree: &Item) -> Result<Map> {
        let own = self.stand_in.clone().map_or_else(|| keys_in(self.file(tree)?), Ok)?;
        if self.store == Store::Projects {
            return Ok(own);
        }
        let mut common = keys_in(self.beside(tree, COMMON_FILE)?)?;
        common.remove("NodeName");
        Ok(common.entries().chain(own.entries()).cloned().collect())
    }

    fn beside<'a>(&self, tree: &'a Item, name: &str) -> Result<Option<&'a Item>> {
        let Some(folders) = &self.folders else { return Ok(None) };
        let mut path =
            [self.store.name()].into_iter().chain(folders.iter().map(|it| &**it)).chain([name]);
        path.try_fold(Some(tree), |folder, name| {
            folder.map_or(Ok(None), |folder| folder.child(name))
        })
    }

    /// `$Node`, before any handler in it has run.
    pub(crate) fn properties(&self, data: &Map) -> Map {
        let (name, group) = (|| self.name.clone(), self.folders.iter().flatten().next().cloned());
        let own = match self.store {
            Store::Projects => map! { "Project" => name(), "ProjectPresence" => group },
            Store::AllNodes => map! { "NodeName" => name(), "Environment" => group },
        };
        let is_property =
            |entry: &&Entry| !LAYER_KEYS.iter().any(|key| caseless::eq(key, &entry.key));
        let mut all: Map =
            own.entries().chain(data.entries().filter(is_property)).cloned().collect();
        // Datum's own repositories derive `NodeName` from it.
        if !all.contains_key("Name") || self.store == Store::AllNodes {
            all.insert("Name", self.name.clone());
        }
        all
    }
}

fn keys_in(file: Option<&Item>) -> Result<Map> {
    let Some(file) = file else { return Ok(Map::new()) };
    match file.value()? {
        Value::Map(data) => Ok(data.clone()),
        Value::Null => Ok(Map::new()),
        _ => {
            Err(document::problem("InvalidNodeFile", &file.origin(), "a node file must hold a map")
                .help("Write its properties as 'Key: value' lines."))
        }
    }
}

/// The nodes, under their folded names. `is_layer` says which files under `AllNodes` are none.
pub(crate) fn discover(
    tree: &Item,
    is_layer: impl Fn(&str) -> bool,
    problems: &Problems,
) -> BTreeMap<String, Node> {
    let store = Store::of(tree);
    let mut found = Vec::new();
    if let Some(top) = problems.ok(tree.child(store.name())).flatten() {
        find_files(store, top, &[], &mut found, problems);
    }
    found.retain(|(_, file)| {
        store == Store::Projects || !(is_layer(&file.name) || caseless::eq(&file.name, COMMON_FILE))
    });
    let mut files = BTreeMap::new();
    for (folders, file) in found {
        if let Some((_, first)) = files.insert(caseless::fold(&file.name), (folders, file)) {
            problems.add(same_name(first, file));
        }
    }
    let node = |(folders, file): (Vec<Text>, &Item)| Node {
        name: file.name.clone(),
        store,
        folders: Some(folders),
        stand_in: None,
    };
    for (_, file) in files.values() {
        problems.ok(check_name(&file.name).map_err(|error| error.at(Some(&file.origin()))));
    }
    files.into_iter().map(|(key, found)| (key, node(found))).collect()
}

/// Adds the node files in `folder`, to which `path` leads from the store.
fn find_files<'a>(
    store: Store,
    folder: &'a Item,
    path: &[Text],
    found: &mut Vec<(Vec<Text>, &'a Item)>,
    problems: &Problems,
) {
    let is_any_depth = store == Store::AllNodes;
    for item in problems.ok(folder.children()).unwrap_or_default() {
        if item.is_data_file() && (is_any_depth || path.len() == 1) {
            found.push((path.to_vec(), item));
        } else if item.is_folder() && (is_any_depth || path.is_empty()) {
            find_files(
                store,
                item,
                &[path, std::slice::from_ref(&item.name)].concat(),
                found,
                problems,
            );
        } else {
            warn_if_misplaced(item, problems);
        }
    }
}

fn warn_if_misplaced(item: &Item, problems: &Problems) {
    if !item.data_files().is_empty() {
        let message = format!("'{}' is not a node, because of where it lies.", item.path.display());
        let help = Store::Projects.rule();
        problems.add(
            Diagnostic::warning("MisplacedNodeFile", message).help(help).at(Some(&item.origin())),
        );
    }
}

fn same_name(first: &Item, second: &Item) -> Diagnostic {
    let message = format!(
        "The node '{}' is defined twice, in '{}' and in '{}'.",
        first.name,
        first.path.display(),
        second.path.display()
    );
    Diagnostic::error("DuplicateNode", message)
        .help("Rename or remove one: both would compile to the same file.")
        .at(Some(&second.origin()))
}

/// Whether `name` can be a file's name, and cannot lead out of its folder.
pub fn is_plain_file_name(name: &str) -> bool {
    !name.is_empty()
        && name == name.trim()
        && !name.starts_with('.')
        && !name.contains("..")
        && !files::is_device_name(name)
        && !name.contains(|c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c))
}

pub(crate) fn check_name(name: &str) -> Result<()> {
    if is_plain_file_name(name) {
        return Ok(());
    }
    let message = format!(
        "[Resolve-DscDatumProject] The node name '{name}' is not a valid file name for its compiled configuration."
    );
    Err(Diagnostic::error("InvalidNodeName", message).category(Category::InvalidArgument).help(
        r#"Use a name with no blanks around it, no leading dot, no '..' and none of / \ : * ? " < > |. Windows also reserves names such as con and nul."#,
    ))
}
