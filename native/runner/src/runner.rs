//! What the files of one run share.

use pipeline_engines::{Catalogue, Engine, Engines};
use pipeline_expression::Evaluator;
use pipeline_model::{Diagnostic, Host, Map, Result, Text};
use pipeline_report::Reporting;
use pipeline_secrets::Vault;

use crate::known_facts::KnownFacts;
use crate::options::{EngineChoice, Options};
use crate::rules::{RuleContext, Rules};
use crate::settings::Settings;

/// The options, with the settings read and the caches that last for the run.
pub(crate) struct Runner {
    pub options: Options,
    pub settings: Settings,
    pub engines: Engines,
    pub vault: Vault,
    pub evaluator: Evaluator,
    pub facts: KnownFacts,
    pub reporting: Reporting,
    pub rules: Rules,
    /// A name or `Auto`, and the version by which `Auto` decides.
    engine: (Text, Option<Text>),
}

pub(crate) struct SelectedEngine {
    pub name: Text,
    /// A name that stands for no engine fails each resource, not the file.
    pub engine: Result<Engine>,
}

impl Runner {
    pub(crate) fn new(options: Options, settings: Map) -> Result<Self> {
        let settings = Settings::new(settings)?;
        Ok(Self {
            engine: choose_engine(&options.engine, &settings)?,
            reporting: Reporting::new(
                &settings.block,
                options.report_path.clone(),
                options.report_action.clone(),
                &options.catalog,
                pipeline_hooks::resolve_credential,
            )?,
            engines: Engines::new(options.catalog.clone()).with_modules(&settings.modules),
            vault: Vault::new(
                options.secret_keys.clone(),
                settings.block.block("ProtectedData")?.values().clone(),
            ),
            evaluator: Evaluator::new(),
            facts: KnownFacts::default(),
            rules: Rules::find(&options.catalog),
            settings,
            options,
        })
    }

    pub(crate) fn with_catalogue(mut self, catalogue: Catalogue) -> Self {
        self.settings.modules.catalogue = catalogue;
        Self { engines: self.engines.with_modules(&self.settings.modules), ..self }
    }

    pub(crate) fn setting_warnings(&self) -> Vec<Diagnostic> {
        [self.settings.warnings(), self.reporting.warnings()].concat()
    }

    pub(crate) fn select_engine(&self, host: &dyn Host) -> SelectedEngine {
        let (name, version) = &self.engine;
        if let Some(block) = &self.options.engine.inline {
            return SelectedEngine {
                name: name.clone(),
                engine: Ok(Engine::Inline(block.clone())),
            };
        }
        let name = pipeline_engines::resolve_auto(host, name, version.as_deref());
        SelectedEngine { engine: self.engines.named(&name), name }
    }

    pub(crate) fn rule_context<'a>(&'a self, selected: &'a SelectedEngine) -> RuleContext<'a> {
        RuleContext {
            settings: &self.settings,
            mode: self.options.mode,
            engines: &self.engines,
            engine_name: &selected.name,
            engine: selected.engine.as_ref().ok(),
        }
    }
}

fn choose_engine(choice: &EngineChoice, settings: &Settings) -> Result<(Text, Option<Text>)> {
    let EngineChoice { name, version, inline, follows_settings } = choice.clone();
    if inline.is_some() || !follows_settings {
        return Ok((name.unwrap_or_else(|| "DscV2".into()), version));
    }
    let name = pipeline_engines::choose(name.as_deref(), &settings.block)?;
    Ok((name, version.or(settings.block.text("DSCResourceVersion")?)))
}
