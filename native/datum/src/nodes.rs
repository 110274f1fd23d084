//! The nodes of a repository: one for each data file `Projects/<group>/<name>`.

use std::collections::BTreeMap;

use pipeline_model::{
    Category, Diagnostic, Entry, Map, Result, Text, Value, caseless, document, files, map,
};

use crate::problems::Problems;
use crate::tree::Item;

pub(crate) const STORE: &str = "Projects";

/// The keys of a node file that are its layer's data, not properties of `$Node`.
const LAYER_KEYS: [&str; 3] = ["parameters", "variables", "resources"];

#[derive(Clone)]
pub(crate) struct Node {
    pub(crate) name: Text,
    /// Absent for a node that a caller describes and that has no file.
    pub(crate) group: Option<Text>,
    /// What a caller gave in place of the file's data.
    pub(crate) stand_in: Option<Map>,
}

impl Node {
    pub(crate) fn file<'a>(&self, tree: &'a Item) -> Result<Option<&'a Item>> {
        let Some(group) = &self.group else { return Ok(None) };
        [STORE, group, &self.name].into_iter().try_fold(Some(tree), |folder, name| {
            folder.map_or(Ok(None), |folder| folder.child(name))
        })
    }

    pub(crate) fn data(&self, tree: &Item) -> Result<Map> {
        if let Some(data) = &self.stand_in {
            return Ok(data.clone());
        }
        let Some(file) = self.file(tree)? else { return Ok(Map::new()) };
        match file.value()? {
            Value::Map(data) => Ok(data.clone()),
            Value::Null => Ok(Map::new()),
            _ => Err(document::problem(
                "InvalidNodeFile",
                &file.origin(),
                "a node file must hold a map",
            )
            .help("Write its properties as 'Key: value' lines.")),
        }
    }

    /// `$Node`, before any handler in it has run.
    pub(crate) fn properties(&self, data: &Map) -> Map {
        let own = map! { "Project" => self.name.clone(), "ProjectPresence" => self.group.clone() };
        let is_property =
            |entry: &&Entry| !LAYER_KEYS.iter().any(|key| caseless::eq(key, &entry.key));
        let mut all: Map =
            own.entries().chain(data.entries().filter(is_property)).cloned().collect();
        // Datum's own repositories derive `NodeName` from it.
        if !all.contains_key("Name") {
            all.insert("Name", self.name.clone());
        }
        all
    }
}

/// The nodes, under their folded names.
pub(crate) fn discover(tree: &Item, problems: &Problems) -> BTreeMap<String, Node> {
    let children = |folder| problems.ok(Item::children(folder)).unwrap_or_default();
    let mut files = BTreeMap::<String, (&Item, &Item)>::new();
    for group in problems.ok(tree.child(STORE)).flatten().map(children).unwrap_or_default() {
        if !group.is_folder() {
            warn_if_misplaced(group, problems);
        }
        for file in children(group) {
            if !file.is_data_file() {
                warn_if_misplaced(file, problems);
            } else if let Some((_, first)) = files.insert(caseless::fold(&file.name), (group, file))
            {
                problems.add(same_name(first, file));
            }
        }
    }
    let node = |(group, file): (&Item, &Item)| Node {
        name: file.name.clone(),
        group: Some(group.name.clone()),
        stand_in: None,
    };
    for (_, file) in files.values() {
        problems.ok(check_name(&file.name).map_err(|error| error.at(Some(&file.origin()))));
    }
    files.into_iter().map(|(key, found)| (key, node(found))).collect()
}

fn warn_if_misplaced(item: &Item, problems: &Problems) {
    if !item.data_files().is_empty() {
        let message = format!("'{}' is not a node, because of where it lies.", item.path.display());
        let help = "A node is a file Projects/<group>/<name>.yml.";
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
