//! The stages before a file's first resource. A failure in any of them means that none runs.
//!
//! The check takes the same stages. It writes no log, and goes on past a failure to find the next.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;
use std::sync::Arc;

use pipeline_engines::Depth;
use pipeline_expression::Reads;
use pipeline_ledger::Mode;
use pipeline_model::{Diagnostic, Result, Text};
use pipeline_plan::{
    Configuration, GetPolicy, Graph, NodeValue, Resource, Stage, Target, fail_on_any, faults_of,
    refuse_for_errors,
};
use pipeline_policy::ExportLimit;

use super::FileRun;
use crate::planning::{Draft, Plan, show_warnings};
use crate::rules::PreParseRule;
use crate::runner::SelectedEngine;

const RULE: &str = "---------------------------------------------------------------------";

/// A file that is ready to run.
pub(super) struct Prepared {
    /// Its resources are in the order of execution.
    pub configuration: Configuration,
    pub graph: Rc<Graph>,
    /// The identities that tags leave out.
    pub left_out: HashSet<Text>,
    /// The place of each resource, by its identity.
    places: OnceCell<HashMap<Text, usize>>,
    served_targets: OnceCell<Vec<Arc<Target>>>,
    /// False when the settings let Get be skipped and nothing could read its result.
    pub needs_get: bool,
    /// False only in the check, for a file with a cycle.
    pub is_sorted: bool,
    /// False only in the check, for a file whose variables, policy or scripts allow none of its code to run.
    pub may_evaluate: bool,
}

impl Prepared {
    pub(super) fn resources(&self) -> &[Resource] {
        &self.configuration.resources
    }

    pub(super) fn of_stage(&self, stage: Stage) -> &[Resource] {
        let all = self.resources();
        &all[all.partition_point(|it| it.stage < stage)
            ..all.partition_point(|it| it.stage <= stage)]
    }

    /// The targets on which a built-in resource runs.
    pub(super) fn served_targets(&self, engine: &SelectedEngine) -> &[Arc<Target>] {
        self.served_targets.get_or_init(|| {
            let served = self.resources().iter().filter(|it| engine.passes_on(it));
            let mut targets: Vec<_> = served.map(|it| it.target.clone()).collect();
            targets.dedup_by(|next, last| next.is_written_like(last));
            targets
        })
    }

    /// A rule of the user's may have taken out one that the graph has.
    pub(super) fn resource(&self, identity: &Text) -> Option<&Resource> {
        let places = || self.resources().iter().map(|it| it.identity.clone()).zip(0..).collect();
        self.resources().get(*self.places.get_or_init(places).get(identity)?)
    }
}

impl FileRun<'_> {
    pub(super) fn prepare(&mut self, Draft { findings, plan }: Draft) -> Result<Prepared> {
        let (host, runner) = (self.host, self.runner);
        self.warn_of(&findings);
        let mut plan = plan?;
        self.log_header();
        self.require(refuse_for_errors(&findings))?;
        if runner.job.options.mode != Mode::DryRun {
            plan.configuration.secrets.open(host, &runner.vault)?;
        }

        self.log("--> Setting Variables:");
        let published = self.publish(&plan.configuration);
        let is_published = self.require(published)?;

        self.log("--> Expanding notify declarations:");
        let mut findings = Vec::new();
        plan.link_by_rule(host, runner, &mut findings)?;
        self.log("--> Sorting tasks based on dependencies:");
        self.warn_of(&findings);
        self.require(refuse_for_errors(&findings))?;

        self.log("--> Processing PreParse Rules:");
        for rule in &runner.rules.pre_parse {
            let applied = self.apply(rule, &mut plan);
            self.require(applied)?;
        }

        self.log("--> Processing Formatting Tasks:");
        plan.sort(host, runner)?;
        let Plan { mut configuration, graph, order } = plan;
        let (graph, resources) = (Rc::new(graph), &configuration.resources);
        // What the user's rules have written is held to the same table of keys.
        self.require(refuse_for_errors(resources.iter().flat_map(Resource::findings)))?;
        if runner.job.options.mode.as_asked() == Mode::Set {
            fail_on_any(faults_of(resources).collect())?;
        }
        let is_admitted = self.require(self.admit(&configuration))?;
        if runner.job.options.is_on_node {
            self.bring_here(&mut configuration.resources)?;
        }

        let resources = &configuration.resources;
        let has_scripts = resources.iter().any(Resource::has_scripts);
        if has_scripts {
            self.published.watch_script_variables()?;
        }
        self.state.set_plan(graph.clone(), resources);
        let analysis = runner.analysis(host, &configuration);
        self.require(fail_on_any(analysis.sources().filter_map(Result::err).collect()))?;
        self.require(fail_on_any(analysis.unfilled_placeholders()))?;
        let is_unambiguous = self.require(fail_on_any(analysis.misread_scripts()))?;
        let needs_get = runner.settings.get_policy == GetPolicy::Always
            || runner.reporting.captures_state()
            || has_scripts
            || configuration.sites().any(|site| analysis.may_call(&site, &[Reads::Output]));
        let left_out = runner.job.options.tags.left_out(&graph, resources);
        let (is_sorted, may_evaluate) =
            (order.is_some(), is_published && is_admitted && is_unambiguous);
        Ok(Prepared {
            configuration,
            graph,
            left_out,
            places: OnceCell::new(),
            served_targets: OnceCell::new(),
            needs_get,
            is_sorted,
            may_evaluate,
        })
    }

    pub(super) fn publish(&mut self, configuration: &Configuration) -> Result<()> {
        let Configuration { variables, parameters, .. } = configuration;
        let mode = self.runner.job.options.mode;
        // A dry run needs no key, and defers whatever reads a secret.
        let vault = (mode != Mode::DryRun).then_some(&self.runner.vault);
        let sealed = configuration.values().filter(|it| it.is_parameter && it.is_secret());
        let sealed = sealed.map(|NodeValue { entry, .. }| entry.clone()).collect();
        let limit = ExportLimit::of(self.file.governance.as_deref(), &self.file.path)?;
        let (variables, opened) = self.published.publish(
            mode.as_asked().as_str(),
            variables,
            parameters,
            vault,
            &limit,
        )?;
        self.state.define(variables, opened, sealed, configuration);
        if self.examination.is_none() {
            self.published.take_warnings().iter().for_each(|warning| self.host.warn(warning));
        }
        Ok(())
    }

    /// A script may change the resources in place.
    fn apply(&mut self, rule: &PreParseRule, plan: &mut Plan) -> Result<()> {
        let (host, runner) = (self.host, self.runner);
        match (rule, &self.selected.engine) {
            (PreParseRule::ResourcesForIncorrectProperties, Ok(engine)) => {
                let depth = if runner.job.options.mode == Mode::DryRun {
                    Depth::Full
                } else {
                    Depth::BeforeRun
                };
                let mut inspection =
                    self.engines.inspect(host, engine, &plan.configuration.resources, depth)?;
                // The reader has said what this machine lacks, and that no run can follow.
                if !plan.configuration.imported.unresolved.is_empty() {
                    inspection.not_installed.clear();
                }
                match &mut self.examination {
                    Some(examination) => examination.add_inspection(inspection),
                    None => inspection.enforce(host)?,
                }
                Ok(())
            }
            (PreParseRule::Script(script), _) => {
                let mut settings = runner.settings.block.values().clone();
                settings.insert("ResolvedEngine", self.selected.name.clone());
                script.edit(host, &plan.graph, &mut plan.configuration, Some(settings))
            }
            _ => rule.check_without_calls(&runner.settings, &plan.configuration.resources),
        }
    }

    fn admit(&self, configuration: &Configuration) -> Result<()> {
        let Some(governance) = &self.file.governance else { return Ok(()) };
        let analysis = self.runner.analysis(self.host, configuration);
        match self.examination {
            // Its compile has judged the engine, as far as that is known before the run.
            Some(_) => fail_on_any(governance.judge(analysis, None)),
            None => governance.admit(analysis, &self.selected.for_policy()),
        }
    }

    /// The policy has judged their targets as they are written. Here they have all rights.
    fn bring_here(&self, resources: &mut [Resource]) -> Result<()> {
        for resource in resources.iter_mut().filter(|it| it.follows_node_elsewhere()) {
            self.file.governance.as_ref().map_or(Ok(()), |it| it.permit_all_rights(resource))?;
            let here = resource.target.seen_from_there();
            let refused = |mut error: Diagnostic| {
                error.message = format!("Resource [{}]: {error}", resource.identity);
                resource.locate("target", error)
            };
            resource.target = here.map_err(refused)?.into();
        }
        Ok(())
    }

    /// Ends the file if `outcome` is a failure. The check notes it instead, and gets false.
    fn require(&mut self, outcome: Result<()>) -> Result<bool> {
        match (outcome, &mut self.examination) {
            (Err(error), Some(examination)) if !error.is_cancellation() => {
                examination.findings.push(error);
                Ok(false)
            }
            (outcome, _) => outcome.map(|()| true),
        }
    }

    fn warn_of(&mut self, findings: &[Diagnostic]) {
        match &mut self.examination {
            Some(examination) => examination.findings.extend_from_slice(findings),
            None => show_warnings(self.host, findings),
        }
    }

    fn log(&self, line: &str) {
        if self.examination.is_none() {
            self.host.info(line);
        }
    }

    fn log_header(&self) {
        let options = &self.runner.job.options;
        let report_path = options.report_path.as_deref().unwrap_or("".as_ref());
        self.log(RULE);
        self.log(&format!("Processing configuration file: {}", self.file.shown_path));
        self.log(&format!("Mode: {}", options.mode));
        self.log(&format!("Engine: {}", self.selected.name));
        self.log(&format!("Report Path: {}", report_path.display()));
        self.log(RULE);
    }
}
