//! An opened repository: its definition, its tree and its nodes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use pipeline_import::{DEFAULT_ENGINE, Options};
use pipeline_model::{
    Arguments, Category, Diagnostic, Host, Map, Result, Text, Value, caseless, map, suggest,
};
use pipeline_plan::Settings;
use pipeline_policy::Choice;

use crate::applied_policy::AppliedPolicy;
use crate::composites::{self, Composites};
use crate::governance::Layout;
use crate::handlers::Declared;
use crate::nodes::{self, Node, Store};
use crate::own_modules::{ModulePath, OwnModules};
use crate::precedence::Precedence;
use crate::problems::{self, Problems};
use crate::rules::Rules;
use crate::tree::{self, Item};
use crate::{definition, versions, workshop};

/// What the caller of a command has a say in.
#[derive(Clone, Default)]
pub struct Caller {
    pub policy: Choice,
    /// `-RunnerSettings`, which are laid over those of `Datum.yml`.
    pub settings: Map,
    /// In a comparison: the folder at hand, which both sides take their surroundings from.
    pub compared_in: Option<PathBuf>,
}

impl Caller {
    pub fn of(host: &dyn Host, arguments: &Arguments) -> Result<Self> {
        let (policy, settings) =
            (Choice::of(host, arguments)?, arguments.table(host, "RunnerSettings")?);
        Ok(Self { policy, settings, compared_in: None })
    }

    /// `written` settings, with the caller's laid over them.
    pub fn settings_over(&self, written: &Map) -> Map {
        written.entries().chain(self.settings.entries()).cloned().collect()
    }
}

/// A folder with a `Datum.yml`.
pub struct Repository {
    pub(crate) root: PathBuf,
    pub(crate) definition: Map,
    pub(crate) settings: Settings,
    pub(crate) store: Store,
    pub(crate) import: Options,
    pub(crate) modules: OwnModules,
    pub(crate) tree: Item,
    pub(crate) precedence: Precedence,
    pub(crate) rules: Rules,
    pub(crate) handlers: Declared,
    pub(crate) composites: Composites,
    pub(crate) nodes: BTreeMap<String, Node>,
    pub(crate) applied_policy: Option<AppliedPolicy>,
    /// And, for the check alone, what the policy refuses in the files.
    pub(crate) warnings: Vec<Diagnostic>,
}

impl Repository {
    /// Reads the definition and the composites, checks the versions and finds the nodes.
    /// The policy beside the definition, if there is one, governs all that is done with it.
    pub fn open(host: &dyn Host, root: &Path) -> Result<Self> {
        let caller = Caller::default();
        Self::open_under(host, root, &caller, &ModulePath::of_repository(host, root, &caller)?)
    }

    /// [`Repository::open`] for a caller that has a say, and that keeps `module_path` for as long
    /// as it runs the repository's code.
    pub fn open_under(
        host: &dyn Host,
        root: &Path,
        caller: &Caller,
        module_path: &ModulePath<'_>,
    ) -> Result<Self> {
        let applied_policy = AppliedPolicy::of(root, &caller.policy)?;
        let problems = Problems::default();
        let Some(definition) = problems.ok(definition::read(root)) else {
            if root.join("Datum.yml").exists() {
                let tree = tree::read_stores(root, &Map::new(), &problems);
                check_files(tree.child(Store::of(&tree).name()).ok().flatten(), &problems);
            }
            return Err(
                problems::compile_failure(&problems.into_vec()).expect_err("it has an error")
            );
        };
        let modules = module_path.modules();
        problems.extend(modules.warnings.iter().cloned());
        let mut repository =
            Self::defined_by(host, root, &definition, applied_policy, caller, modules, &problems)?;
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
        written: &Map,
        mut applied_policy: Option<AppliedPolicy>,
        caller: &Caller,
        modules: &OwnModules,
        problems: &Problems,
    ) -> Result<Self> {
        let definition = definition::with_settings(written, &caller.settings);
        let settings = definition::block(&definition, definition::SETTINGS).unwrap_or_default();
        let (settings, of_tree) = (Settings::sound_among(&settings), Problems::default());
        let tree = tree::read_stores(root, &definition, &of_tree);
        let store = Store::of(&tree);
        problems.extend(versions::check(&definition, store));
        definition::refuse_misspelt_keys(&definition, problems);
        problems.extend(of_tree.into_vec());
        let precedence = Precedence::read(&definition, &tree, problems);

        // A policy judges what the repository says, and what it implies. The caller is trusted.
        let mut judged = written.clone();
        if let Some(AppliedPolicy { choice, .. }) = &mut applied_policy
            && store == Store::AllNodes
            && !settings.chooses_engine()
            && !choice.caller_chose_engine
        {
            choice.engine = Some(DEFAULT_ENGINE.into());
            judged = definition::with_settings(written, &map! { "Engine" => DEFAULT_ENGINE });
        }
        let layout = Layout { definition: &judged, tree: &tree, precedence: &precedence };
        // Before the handlers are read, since that imports their modules.
        let findings = applied_policy
            .as_ref()
            .map(|applied_policy| applied_policy.admit(layout))
            .transpose()?;
        // A hierarchy that is older than composites may keep layers in a folder of that name.
        let composites = if precedence.names_store(composites::FOLDER) {
            Composites::default()
        } else {
            Composites::read(root, problems)
        };
        let mut import = Options {
            folder: root.to_owned(),
            pins: settings.modules.pins().clone(),
            steady: caller.compared_in.clone(),
            ..Options::default()
        };
        if workshop::uses_downloads(store, applied_policy.as_ref()) {
            let roots = [root].into_iter().chain(caller.compared_in.as_deref());
            workshop::add_modules(&mut import, &roots.collect::<Vec<_>>());
        }
        Ok(Self {
            root: root.to_owned(),
            settings,
            store,
            import,
            modules: modules.clone(),
            rules: Rules::read(&definition, problems),
            handlers: Declared::read(host, &definition, modules, problems),
            nodes: nodes::discover(
                &tree,
                |name| precedence.names_shared_file(store.name(), name),
                problems,
            ),
            warnings: findings.unwrap_or_default().into_vec(),
            applied_policy,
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
            Diagnostic::error("NodeNotFound", message)
                .category(Category::ObjectNotFound)
                .help(help.unwrap_or_else(|| self.store.rule().into()))
        })
    }

    /// The stores of the nodes and of the layers that precedence entries spell out.
    pub(crate) fn layer_stores(&self) -> impl Iterator<Item = &Item> {
        self.tree.children().unwrap_or_default().into_iter().filter(|store| {
            caseless::eq(&store.name, self.store.name()) || self.precedence.names_store(&store.name)
        })
    }

    pub(crate) fn no_nodes(&self) -> Diagnostic {
        Diagnostic::error(
            "NoNodes",
            format!("The repository '{}' has no nodes.", self.root.display()),
        )
        .category(Category::ObjectNotFound)
        .help(self.store.rule())
    }

    /// The keys under which layers keep the settings of the Local Configuration Manager.
    pub(crate) fn lcm_keys(&self) -> impl Iterator<Item = &str> {
        let named = self.definition.get(definition::LCM_KEY_NAME).and_then(Value::as_str);
        named.into_iter().chain(["LcmConfig", "LCM_Config"])
    }
}

fn check_files<'a>(stores: impl IntoIterator<Item = &'a Item>, problems: &Problems) {
    for file in stores.into_iter().flat_map(Item::data_files) {
        problems.ok(file.value());
    }
}
