//! From a file to its resources in the order of execution. A run, a dry run, the check and
//! `Get-DscRunnerPlan` all go this way.

use pipeline_ledger::Mode;
use pipeline_model::{Diagnostic, Host, Result};
use pipeline_plan::{Configuration, Graph, Resource, fail_on_any, faults_of, refuse_for_errors};

use crate::fingerprint::Fingerprint;
use crate::node_file::NodeFile;
use crate::runner::Runner;

/// All that can be known of a file without a call to PowerShell.
pub struct Draft {
    /// Warnings, and the errors that refuse the file.
    pub findings: Vec<Diagnostic>,
    /// Fails when the file cannot be read at all.
    pub plan: Result<Plan>,
}

pub struct Plan {
    pub configuration: Configuration,
    pub graph: Graph,
    /// The positions of the resources to run. Unknown while there is a cycle.
    pub order: Option<Vec<usize>>,
}

impl Draft {
    pub fn of(file: &NodeFile, runner: &Runner) -> Self {
        let mut findings = Vec::new();
        let loaded =
            file.load(&runner.targets.for_node(&file.name), &runner.node_lists, &mut findings);
        let plan = loaded.map(|configuration| {
            if runner.job.options.mode != Mode::DryRun {
                findings.extend(configuration.obstacle());
            }
            let mut plan = Plan { configuration, graph: Graph::default(), order: None };
            if runner.rules.expand_notify.is_none() {
                plan.link(&mut findings);
            }
            plan
        });
        Self { findings, plan }
    }

    /// Unknown when the file cannot be read.
    pub(crate) fn configuration(&self) -> Option<&Configuration> {
        self.plan.as_ref().ok().map(|plan| &plan.configuration)
    }

    /// Unknown likewise.
    pub(crate) fn resources(&self) -> Option<&[Resource]> {
        Some(&self.configuration()?.resources)
    }

    /// Unknown likewise.
    pub(crate) fn fingerprint(&self, host: &dyn Host, runner: &Runner) -> Option<Fingerprint> {
        let configuration = self.configuration()?;
        Some(Fingerprint::of(runner.analysis(host, configuration), &runner.settings))
    }

    /// Fails when the file has a fault that needs no call to find. A rule of the user's that
    /// rewrites resources may yet mend one of them, so then they are judged only after it has run.
    pub(crate) fn check_before_any_change(&self, runner: &Runner) -> Result<()> {
        let resources = &self.plan.as_ref().map_err(Diagnostic::clone)?.configuration.resources;
        refuse_for_errors(&self.findings)?;
        if runner.rules.rewrite_resources() {
            return Ok(());
        }
        runner.rules.check_without_calls(&runner.settings, resources)?;
        let malformed = resources.iter().zip(1..).filter(|(it, _)| !it.is_well_formed());
        let malformed = malformed.map(|(resource, number)| resource.malformed(number));
        fail_on_any(malformed.chain(faults_of(resources)).collect())
    }

    /// Fails when an encrypted value has no key, or a variable's secret is not set.
    pub(crate) fn open_secrets(&self, host: &dyn Host, runner: &Runner) -> Result<()> {
        let plan = self.plan.as_ref().map_err(Diagnostic::clone)?;
        plan.configuration.secrets.open(host, &runner.vault)
    }
}

impl Plan {
    /// Links the resources if that waited for the user's own `Expand-NotifyDependsOn`.
    pub fn link_by_rule(
        &mut self,
        host: &dyn Host,
        runner: &Runner,
        findings: &mut Vec<Diagnostic>,
    ) -> Result<()> {
        if let Some(script) = &runner.rules.expand_notify {
            script.edit(host, &self.graph, &mut self.configuration, None)?;
            self.link(findings);
        }
        Ok(())
    }

    /// Puts the resources in the order of execution, stage by stage, as the user's rules leave them.
    /// While there is a cycle they stay as they were declared.
    pub fn sort(&mut self, host: &dyn Host, runner: &Runner) -> Result<()> {
        let declared = std::mem::take(&mut self.configuration.resources);
        let (graph, target) = (&self.graph, &self.configuration.target);
        let sorted = match (&runner.rules.sort, &self.order) {
            (Some(script), _) => script.rewrite(host, graph, &declared, target)?,
            (None, None) => declared,
            (None, Some(order)) => {
                let mut declared: Vec<_> = declared.into_iter().map(Some).collect();
                order.iter().filter_map(|&position| declared[position].take()).collect()
            }
        };
        let mut formats = runner.rules.format.iter();
        self.configuration.resources = formats
            .try_fold(sorted, |resources, rule| rule.rewrite(host, graph, &resources, target))?;
        self.configuration.resources.sort_by_key(|resource| resource.stage);
        Ok(())
    }

    fn link(&mut self, findings: &mut Vec<Diagnostic>) {
        let resources = &self.configuration.resources;
        findings.extend(resources.iter().flat_map(Resource::findings).cloned());
        self.graph = Graph::new(resources, findings);
        self.order = self.graph.order(resources).map_err(|cycle| findings.push(cycle)).ok();
        if self.configuration.imported.keeps_order && self.order.is_some() {
            self.order = Some(self.graph.written_order());
        }
    }
}

/// They are shown even when the file is refused, since they often explain why.
pub(crate) fn show_warnings(host: &dyn Host, findings: &[Diagnostic]) {
    for warning in findings.iter().filter(|finding| !finding.is_error()) {
        host.report(warning);
    }
}
