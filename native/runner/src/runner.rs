//! What the files of one run share.

use std::cell::RefCell;
use std::rc::Rc;

use pipeline_engines::{Context, Engine, Engines, WINDOWS_MODULE};
use pipeline_expression::Evaluator;
use pipeline_ledger::Mode;
use pipeline_model::actions::Hook;
use pipeline_model::{Diagnostic, Host, Map, Result, Text};
use pipeline_plan::{Analysis, Configuration, NodeLists, Resource, Settings, TargetDefaults};
use pipeline_remote::{Catalogue, EngineName, FarEnd, StateFolder, ThisMachine};
use pipeline_report::Reporting;
use pipeline_secrets::Vault;

use crate::job::{EngineChoice, Job};
use crate::known_facts::KnownFacts;
use crate::rules::Rules;

/// A job, with its settings parsed and the caches that last for the run.
pub struct Runner {
    pub job: Job,
    pub settings: Settings,
    pub reporting: Reporting,
    pub engines: Rc<Engines>,
    /// Further ones, for the nodes that ask for these versions of modules.
    engines_by_versions: RefCell<Vec<(Map, Rc<Engines>)>>,
    warn_once: fn(&dyn Host, &str),
    pub(crate) machine: Rc<ThisMachine>,
    pub(crate) vault: Vault,
    pub(crate) evaluator: Evaluator,
    pub(crate) facts: KnownFacts,
    pub(crate) node_lists: NodeLists,
    pub(crate) rules: Rules,
    pub(crate) targets: TargetDefaults,
    /// A name or `Auto`, and the version by which `Auto` decides.
    engine: (Text, Option<Text>),
}

#[derive(Clone)]
pub struct SelectedEngine {
    pub name: Text,
    /// A name that stands for no engine fails each resource, not the file.
    pub engine: Result<Engine>,
    pub warning: Option<String>,
}

impl Runner {
    /// For a command that runs nothing, and says in its own way what it could not look at.
    pub fn for_reading(mut job: Job) -> Result<Self> {
        job.options.mode = Mode::DryRun;
        Self::with(job, Catalogue::default(), |_, _| {})
    }

    pub(crate) fn new(job: Job) -> Result<Self> {
        Self::with(job, Catalogue::default(), |host, text| host.warn(text))
    }

    pub(crate) fn with(
        job: Job,
        catalogue: Catalogue,
        warn_once: fn(&dyn Host, &str),
    ) -> Result<Self> {
        let Job { options, given } = &job;
        let (settings, catalog) = (Settings::new(given.settings.clone())?, &options.catalog);
        let state = StateFolder::new(options.test_state.clone());
        let machine = Rc::new(ThisMachine::new(state, catalogue));
        let context =
            Context { modules: settings.modules.clone(), runner: machine.clone(), warn_once };
        Ok(Self {
            engine: choose_engine(&job, &settings)?,
            reporting: Reporting::new(
                &settings.block,
                options.report_path.clone(),
                given.report_action.clone(),
                catalog,
                pipeline_hooks::resolve_credential,
            )?,
            engines: Engines::new(catalog.clone(), context).into(),
            engines_by_versions: RefCell::default(),
            warn_once,
            machine,
            vault: Vault::new(options.secret_keys.clone(), settings.protected_data.clone()),
            evaluator: if options.mode == Mode::DryRun {
                Evaluator::quiet()
            } else {
                Evaluator::new()
            },
            facts: KnownFacts::default(),
            node_lists: NodeLists::default(),
            rules: Rules::find(catalog),
            targets: TargetDefaults::new(&settings, catalog.team_actions(Hook::Target).collect()),
            settings,
            job,
        })
    }

    pub fn analysis<'a>(
        &'a self,
        host: &'a dyn Host,
        configuration: &'a Configuration,
    ) -> Analysis<'a> {
        Analysis { host, evaluator: &self.evaluator, configuration }
    }

    pub fn setting_warnings(&self) -> Vec<Diagnostic> {
        [self.settings.warnings(), self.reporting.warnings()].concat()
    }

    /// Those that use the versions of modules for which `configuration` asks.
    pub(crate) fn engines_for(&self, configuration: Option<&Configuration>) -> Rc<Engines> {
        let Some(asked) = configuration.map(|it| &it.imported.modules).filter(|it| !it.is_empty())
        else {
            return self.engines.clone();
        };
        let mut known = self.engines_by_versions.borrow_mut();
        if let Some((_, engines)) = known.iter().find(|(versions, _)| versions == asked) {
            return engines.clone();
        }
        let modules = self.settings.modules.with_defaults(asked);
        let context = Context { modules, runner: self.machine.clone(), warn_once: self.warn_once };
        let engines = Rc::new(Engines::new(self.job.options.catalog.clone(), context));
        known.push((asked.clone(), engines.clone()));
        engines
    }

    /// Where nobody has chosen one, a `configuration` from another format has its say.
    pub fn select_engine(
        &self,
        host: &dyn Host,
        configuration: Option<&Configuration>,
    ) -> SelectedEngine {
        let (name, version) = &self.engine;
        if let Some(block) = &self.job.given.engine_action {
            return SelectedEngine {
                name: name.clone(),
                engine: Ok(Engine::Inline(block.clone())),
                warning: None,
            };
        }
        let is_chosen = self.job.options.engine.name.is_some()
            || (self.job.options.engine.follows_settings && self.settings.chooses_engine());
        let name = configuration
            .and_then(|it| it.imported.engine.as_ref())
            .filter(|_| !is_chosen)
            .unwrap_or(name);
        let (name, warning) = pipeline_engines::resolve_auto(host, name, version.as_deref());
        SelectedEngine { engine: self.engines.named(&name), name, warning }
    }
}

impl SelectedEngine {
    pub(crate) fn for_targets(&self) -> EngineName {
        let uses_session = matches!(self.engine, Ok(Engine::Inline(_) | Engine::Custom(_)));
        EngineName { name: self.name.clone(), is_inline: self.is_inline(), uses_session }
    }

    /// Whether `resource` is a built-in one, which the engine does not get.
    pub(crate) fn passes_on(&self, resource: &Resource) -> bool {
        let (module_name, name) = resource.split_type().unwrap_or_default();
        self.engine.as_ref().is_ok_and(|engine| engine.passes_on(module_name, name))
    }

    pub(crate) fn leaves_account_to_us(&self, resource: &Resource) -> bool {
        let (module_name, name) = resource.split_type().unwrap_or_default();
        self.engine.as_ref().is_ok_and(|engine| engine.leaves_account_to_us(module_name, name))
    }

    /// Whether `resource` is held to the rules for a built-in one's expressions.
    pub(crate) fn minds_blanks(&self, resource: &Resource) -> bool {
        resource
            .built_in()
            .is_some_and(|it| it.module != WINDOWS_MODULE || self.passes_on(resource))
    }

    pub(crate) fn far_end_for(&self, resource: &Resource) -> FarEnd {
        if self.passes_on(resource) { FarEnd::ResourceServer } else { FarEnd::PowerShell }
    }

    pub(crate) fn is_inline(&self) -> bool {
        matches!(self.engine, Ok(Engine::Inline(_)))
    }
}

fn choose_engine(job: &Job, settings: &Settings) -> Result<(Text, Option<Text>)> {
    let EngineChoice { name, version, follows_settings } = job.options.engine.clone();
    if job.given.engine_action.is_some() || !follows_settings {
        return Ok((name.unwrap_or_else(|| "DscV2".into()), version));
    }
    Ok((name.map_or_else(|| settings.engine(), Ok)?, version.or(settings.resource_version.clone())))
}
