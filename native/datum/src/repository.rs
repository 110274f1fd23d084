//! An opened repository: its definition, its tree and its nodes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use pipeline_model::{Category, Diagnostic, Host, Map, Result, Text, caseless, suggest};
use pipeline_policy::Choice;

use crate::composites::{self, Composites};
use crate::governance::Layout;
use crate::governor::Governor;
use crate::handlers::Declared;
use crate::nodes::{self, Node};
use crate::precedence::Precedence;
use crate::problems::{self, Problems};
use crate::rules::Rules;
use crate::tree::{self, Item};
use crate::{definition, versions};

/// A folder with a `Datum.yml`.
pub struct Repository {
    pub(crate) root: PathBuf,
    pub(crate) definition: Map,
    pub(crate) tree: Item,
    pub(crate) precedence: Precedence,
    pub(crate) rules: Rules,
    pub(crate) handlers: Declared,
    pub(crate) composites: Composites,
    pub(crate) nodes: BTreeMap<String, Node>,
    pub(crate) governor: Option<Governor>,
    /// And, for the check alone, what the policy refuses in the files.
    pub(crate) warnings: Vec<Diagnostic>,
}

impl Repository {
    /// Reads the definition and the composites, checks the versions and finds the nodes.
    /// The policy beside the definition, if there is one, governs all that is done with it.
    pub fn open(host: &dyn Host, root: &Path) -> Result<Self> {
        Self::open_under(host, root, &Choice::default())
    }

    /// [`Repository::open`] for a caller that has a say in the policy.
    pub fn open_under(host: &dyn Host, root: &Path, choice: &Choice) -> Result<Self> {
        let governor = Governor::of(root, choice)?;
        let problems = Problems::default();
        let Some(definition) = problems.ok(definition::read(root)) else {
            if root.join("Datum.yml").exists() {
                let tree = tree::read_stores(root, &Map::new(), &problems);
                check_files(tree.child(nodes::STORE).ok().flatten(), &problems);
            }
            return Err(
                problems::compile_failure(&problems.into_vec()).expect_err("it has an error")
            );
        };
        let mut repository = Self::defined_by(host, root, definition, governor, &problems)?;
        if problems.has_errors() {
            // No node will be compiled, so nothing else would find the mistakes in these.
            check_files(repository.layer_stores(), &problems);
        }
        let found = problems.into_vec();
        let is_usable = !found.iter().any(Diagnostic::is_error);
        repository.warnings.extend(found);
        if !is_usable {
            problems::compile_failure(&repository.warnings)?;
        }
        Ok(repository)
    }

    fn defined_by(
        host: &dyn Host,
        root: &Path,
        definition: Map,
        governor: Option<Governor>,
        problems: &Problems,
    ) -> Result<Self> {
        problems.extend(versions::check(&definition));
        definition::refuse_misspelt_keys(&definition, problems);
        let tree = tree::read_stores(root, &definition, problems);
        let precedence = Precedence::read(&definition, &tree, problems);
        let layout = Layout { definition: &definition, tree: &tree, precedence: &precedence };
        // Before the handlers are read, since that imports their modules.
        let findings = governor.as_ref().map(|governor| governor.admit(layout)).transpose()?;
        // A hierarchy that is older than composites may keep layers in a folder of that name.
        let composites = if precedence.names_store(composites::FOLDER) {
            Composites::default()
        } else {
            Composites::read(root, problems)
        };
        Ok(Self {
            root: root.to_owned(),
            rules: Rules::read(&definition, problems),
            handlers: Declared::read(host, &definition, problems),
            nodes: nodes::discover(&tree, problems),
            warnings: findings.unwrap_or_default().into_vec(),
            governor,
            definition,
            tree,
            precedence,
            composites,
        })
    }

    /// In name order, ignoring case.
    pub fn node_names(&self) -> Vec<Text> {
        self.nodes.values().map(|node| node.name.clone()).collect()
    }

    pub(crate) fn node(&self, name: &str) -> Result<&Node> {
        self.nodes.get(&caseless::fold(name)).ok_or_else(|| {
            let message = format!("There is no node '{name}' in '{}'.", self.root.display());
            let help = suggest::did_you_mean(name, self.nodes.values().map(|node| &*node.name));
            Diagnostic::error("NodeNotFound", message).category(Category::ObjectNotFound).help(
                help.unwrap_or_else(|| "A node is a file Projects/<group>/<name>.yml.".into()),
            )
        })
    }

    /// The stores of the nodes and of the layers that precedence entries spell out.
    pub(crate) fn layer_stores(&self) -> impl Iterator<Item = &Item> {
        self.tree.children().unwrap_or_default().into_iter().filter(|store| {
            caseless::eq(&store.name, nodes::STORE) || self.precedence.names_store(&store.name)
        })
    }

    pub(crate) fn no_nodes(&self) -> Diagnostic {
        Diagnostic::error(
            "NoNodes",
            format!("The repository '{}' has no nodes.", self.root.display()),
        )
        .category(Category::ObjectNotFound)
        .help(self.where_nodes_belong())
    }

    pub(crate) fn where_nodes_belong(&self) -> String {
        let rule = "A node is a file Projects/<group>/<name>.yml.";
        // That is where Datum's own examples keep them.
        match self.tree.child("AllNodes") {
            Ok(Some(_)) => format!(
                "{rule} Those under AllNodes are not read: rename that folder to Projects, in ResolutionPrecedence too."
            ),
            _ => rule.to_owned(),
        }
    }
}

fn check_files<'a>(stores: impl IntoIterator<Item = &'a Item>, problems: &Problems) {
    for file in stores.into_iter().flat_map(Item::data_files) {
        problems.ok(file.value());
    }
}
