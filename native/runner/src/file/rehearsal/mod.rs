//! All that can be known of a resource without calling an action or a script. A dry run shows it as a
//! record, and the check as findings, so the two cannot disagree.

mod conflicts;
mod dry_run;
mod texts;
mod writers;

use std::rc::Rc;

use conflicts::Instances;
use pipeline_engines::Engines;
use pipeline_expression::{Usage, Verdict};
use pipeline_model::{Diagnostic, Entry, Host, Map, Result, Text};
use pipeline_plan::{Address, Analysis, Part, Proofreader, Resource, ScriptKey, Stage, Target};
use pipeline_policy::Governance;
use texts::Evaluated;
use writers::Writers;

use super::state::FileState;
use super::{FileRun, Prepared};
use crate::runner::{Runner, SelectedEngine};
use crate::usable_actions;

/// Rehearses the resources of one file, in order.
pub(super) struct Rehearser<'a> {
    host: &'a dyn Host,
    runner: &'a Runner,
    governance: Option<&'a Governance>,
    selected: SelectedEngine,
    engines: Rc<Engines>,
    state: Rc<FileState>,
    prepared: &'a Prepared,
    analysis: Analysis<'a>,
    proofreader: Proofreader<'a>,
    instances: Instances<'a>,
    writers: Writers<'a>,
}

/// What has been found out about one resource.
pub(super) struct Rehearsal<'a> {
    resource: &'a Resource,
    /// In the order of execution, from 0.
    place: usize,
    is_left_out: bool,
    pre_condition: Option<PreCondition>,
    /// What the preCondition uses, unless that is known to hold.
    guard: Option<Usage>,
    is_guarded_by_facts: bool,
    /// Expanded, unless one of them could not be.
    properties: Map,
    computer_name: Option<Text>,
    /// The parts that need a real run.
    deferred: Vec<&'static str>,
    /// Why a run would fail the resource, each as `<part>: <detail>`.
    problems: Vec<String>,
    /// The same with their places, and warnings. Of a resource that would be skipped, only these tell.
    findings: Vec<Diagnostic>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum PreCondition {
    True,
    False,
    Deferred,
}

impl<'a> Rehearser<'a> {
    pub(super) fn new(run: &FileRun<'a>, prepared: &'a Prepared) -> Self {
        let (host, runner) = (run.host, run.runner);
        let analysis = runner.analysis(host, &prepared.configuration);
        let proofreader = Proofreader::new(analysis, &prepared.graph, prepared.is_sorted);
        Self {
            host,
            runner,
            governance: run.file.governance.as_deref(),
            selected: run.selected.clone(),
            engines: run.engines.clone(),
            state: run.state.clone(),
            prepared,
            analysis,
            proofreader,
            instances: Instances::default(),
            writers: Writers::default(),
        }
    }

    /// Fails only when the run has been cancelled.
    pub(super) fn rehearse(&mut self, place: usize) -> Result<Rehearsal<'a>> {
        let resource = &self.prepared.resources()[place];
        self.state.enter_resource(self.host, resource);
        let mut it =
            Rehearsal::new(resource, place, self.prepared.left_out.contains(&resource.identity));
        if !it.is_left_out {
            self.pre_condition(&mut it);
            let known = self.properties(&mut it);
            self.post_condition(&mut it);
            let address = self.target(&mut it);
            self.scripts(&mut it);
            self.actions(&mut it);
            self.engine(&mut it, &known, address);
            for fault in resource.faults() {
                it.problems.push(format!("{}: {}", fault.path, fault.detail));
                it.findings.push(fault.error.clone());
            }
        }
        self.state.tracker(self.analysis, it.resource).note_properties(&it.properties);
        it.properties = self.host.secrets().of_resource().without_computed(&it.properties);
        self.host.cancellation().check().map(|()| it)
    }

    fn pre_condition(&self, it: &mut Rehearsal<'a>) {
        let Some(condition) = &it.resource.pre_condition else { return };
        it.findings.extend(it.resource.deprecated_condition());
        let (site, origin) = (condition.site(), condition.origin.as_ref());
        let tracker = self.state.tracker(self.analysis, it.resource);
        let evaluate = || {
            tracker.run(site, || {
                self.runner.evaluator.condition(self.host, site.text, condition.kind, origin)
            })
        };
        it.pre_condition = match self.evaluate(it, "preCondition", &[site], evaluate) {
            Evaluated::To(Verdict::True) => Some(PreCondition::True),
            Evaluated::To(Verdict::False) => Some(PreCondition::False),
            Evaluated::Later => Some(PreCondition::Deferred),
            Evaluated::Never => None,
        };
        if it.pre_condition != Some(PreCondition::True) {
            let inputs = self.analysis.inputs(&site).unwrap_or_default();
            (it.is_guarded_by_facts, it.guard) = (inputs.reads_facts, Some(inputs.usage));
        }
    }

    /// Returns those whose values are known.
    fn properties(&self, it: &mut Rehearsal<'a>) -> Map {
        let (resource, written) = (it.resource, it.resource.templates());
        let expanded = self.expand(it, "properties", Part::Property, &written);
        it.properties = if expanded.len() == written.len() {
            resource.with_literals(expanded.clone())
        } else {
            let resolved = self.runner.evaluator.resolve_tokens(self.host, &written).ok();
            let resolved = resolved.filter(|_| it.deferred.contains(&"properties"));
            resolved.map_or_else(|| resource.properties.clone(), |it| resource.with_literals(it))
        };
        if let Some(governance) = self.governance {
            it.check("properties", governance.permit_decryption(resource, &expanded));
        }
        let literals =
            resource.properties.entries().filter(|entry| resource.is_literal(&entry.key));
        expanded.entries().chain(literals).cloned().collect()
    }

    fn post_condition(&self, it: &mut Rehearsal<'a>) {
        if let Some(condition) = &it.resource.post_condition
            && self.proofread(it, "postCondition", &[condition.site()])
        {
            it.deferred.push("postCondition");
        }
    }

    /// Returns its address, without the keys that are not known yet.
    fn target(&self, it: &mut Rehearsal<'a>) -> Option<Address> {
        let (resource, target) = (it.resource, &it.resource.target);
        let expanded = self.expand(it, "target", Part::Target, &target.templates);
        let shown = target.templates.entries().chain(expanded.entries()).cloned().collect();
        let block = target.block(&shown, &target.literals);
        it.computer_name = Target::computer_name(&block);
        if it.is_skipped() || resource.faults().iter().any(|fault| fault.path.starts_with("target"))
        {
            return None;
        }
        let address = it.check("target", target.address_so_far(&expanded))?;
        if let Some(governance) = self.governance.filter(|_| !target.is_local()) {
            let known = target.block(&expanded, &target.literals);
            it.check("target", governance.permit_connection(self.analysis, resource, &known));
        }
        Some(address)
    }

    fn scripts(&self, it: &mut Rehearsal<'a>) {
        for key in ScriptKey::BOTH {
            self.proofread(it, key.key(), it.resource.script_site(key).as_slice());
        }
    }

    fn actions(&self, it: &mut Rehearsal<'a>) {
        let (resource, catalog) = (it.resource, &self.runner.job.options.catalog);
        for action in usable_actions::missing(catalog, resource) {
            it.problems.push(action.describe());
            it.findings.push(action.into_diagnostic(resource));
        }
        for (_, credential) in usable_actions::credentials(resource) {
            it.check(
                "credential",
                pipeline_hooks::check_credential_keys(self.host, catalog, &credential.block),
            );
        }
    }

    /// What the engine would refuse. `known` are the properties whose values are known.
    fn engine(&mut self, it: &mut Rehearsal<'a>, known: &Map, address: Option<Address>) {
        let (resource, engines, selected) = (it.resource, &self.engines, &self.selected);
        let Ok(engine) = &selected.engine else { return };
        let (transport, far_end) = (resource.target.transport, selected.far_end_for(resource));
        it.check("target", selected.for_targets().check_transport(transport, far_end));
        it.check("type", engines.check_type(engine, resource));
        // The property rule has judged the others as they are written.
        let was_expanded =
            |entry: &&Entry| resource.properties.get(&entry.key) != Some(&entry.value);
        for entry in known.entries().filter(was_expanded) {
            it.check("properties", engines.check_expanded(self.host, engine, resource, entry));
        }
        let blanks =
            selected.minds_blanks(resource).then(|| self.analysis.check_blanks(resource, known));
        let whole = blanks.unwrap_or(Ok(()));
        it.check(
            "properties",
            whole.and_then(|()| engines.check_whole(self.host, engine, resource, known)),
        );
        // The two stages are meant to undo each other.
        if let Some(address) =
            address.filter(|_| it.guard.is_none() && resource.stage == Stage::Main)
        {
            let keys = engines.key_properties(self.host, engine, resource);
            it.findings.extend(self.instances.add(resource, &keys, known, address.clone()));
            let source = self.analysis.source_of(resource).ok().flatten();
            it.findings.extend(self.writers.add(resource, known, source.as_deref(), address));
        }
    }
}

impl<'a> Rehearsal<'a> {
    fn new(resource: &'a Resource, place: usize, is_left_out: bool) -> Self {
        Self {
            resource,
            place,
            is_left_out,
            pre_condition: None,
            guard: None,
            is_guarded_by_facts: false,
            properties: Map::new(),
            computer_name: None,
            deferred: Vec::new(),
            problems: Vec::new(),
            findings: Vec::new(),
        }
    }

    pub(super) fn into_findings(mut self) -> Vec<Diagnostic> {
        if !self.resource.is_well_formed() {
            self.findings.push(self.resource.malformed(self.place + 1));
        }
        self.findings
    }

    fn is_skipped(&self) -> bool {
        self.pre_condition == Some(PreCondition::False)
    }

    /// Notes a failure that a run would meet in `part`, if it came so far.
    fn check<T>(&mut self, part: &str, outcome: Result<T>) -> Option<T> {
        let failure = match outcome {
            Ok(value) => return Some(value),
            Err(failure) => failure,
        };
        if !self.is_skipped() {
            self.problems.push(format!("{part}: {failure}"));
            self.findings
                .push(self.resource.locate(part, failure).at(self.resource.written().origin()));
        }
        None
    }
}
