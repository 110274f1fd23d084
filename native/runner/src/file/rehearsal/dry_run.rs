//! `-Mode DryRun`: each rehearsal as a record, a line of the log and an entry of the `Rsop`.

use std::collections::HashSet;

use pipeline_ledger::{Event, Outcome, ResourceResult};
use pipeline_model::{Category, Diagnostic, Host, Result, Shape, Text, Value, map};
use pipeline_report::reduce;

use super::{Rehearsal, Rehearser};
use crate::file::resource::{LEFT_OUT_BY_TAGS, blank_record, mark_malformed};
use crate::file::{FileRun, Prepared};
use crate::usable_actions;

impl FileRun<'_> {
    pub(in crate::file) fn dry_run(&mut self, prepared: &Prepared) -> Result<()> {
        let (host, total) = (self.host, prepared.resources().len());
        let identities = prepared.resources().iter().map(|resource| resource.identity.clone());
        self.tell(Event::Planned(identities.collect()))?;
        if self.selected.engine.is_err() {
            let name = &self.selected.name;
            let message =
                format!("The engine '{name}' does not exist (no Actions/Engine/{name}.ps1).");
            return Err(
                Diagnostic::error("ActionNotFound", message).category(Category::ObjectNotFound)
            );
        }
        let mut rehearser = Rehearser::new(self, prepared);
        let (mut described, mut warned) = (Vec::new(), HashSet::new());
        for place in 0..total {
            let rehearsal = rehearser.rehearse(place)?;
            for warning in rehearsal.warnings().filter(|it| warned.insert(it.to_line())) {
                host.report(warning);
            }
            let record = rehearsal.conclude(host, total);
            described.push(rehearsal.describe(host, prepared, &record));
            self.record(total, record)?;
        }
        self.state.leave_resource(host);
        let configuration = &prepared.configuration;
        // A variable may have borrowed a plain password into its text.
        for source in configuration.borrowed_values() {
            host.secrets().of_resource_mut().learn_by_name(source.entry);
        }
        for secret in &configuration.copied_secrets {
            host.secrets().of_resource_mut().learn(secret);
        }
        let rsop = map! {
            "SchemaVersion" => "1.0",
            "NodeName" => self.file.name.clone(),
            "ConfigurationFile" => self.file.shown_path.clone(),
            "Engine" => self.selected.name.clone(),
            "DefaultTarget" => configuration.target.action.clone(),
            "Settings" => reduce(host, &self.runner.settings.block.values().clone().into()),
            "Parameters" => reduce(host, &configuration.parameters.clone().into()),
            "Variables" => reduce(host, &configuration.variables.clone().into()),
            "Resources" => described,
        };
        self.state.leave_resource(host);
        self.rsop = Some(rsop.with_shape(Shape::OrderedDictionary).into());
        Ok(())
    }
}

impl Rehearsal<'_> {
    fn warnings(&self) -> impl Iterator<Item = &Diagnostic> {
        // Of a resource that would be skipped, a run reads nothing but the preCondition.
        let guard = self.resource.pre_condition.as_ref().and_then(|it| it.origin.as_ref());
        self.findings
            .iter()
            .filter(move |it| !it.is_error() && (!self.is_skipped() || it.origin.as_ref() == guard))
    }

    /// Logs the resource's line and returns its record.
    fn conclude(&self, host: &dyn Host, total: usize) -> ResourceResult {
        let mut record = blank_record(self.resource);
        record.computer_name.clone_from(&self.computer_name);
        let (outcome, message) = match &self.resource.pre_condition {
            _ if self.is_left_out => (Outcome::Skipped, Some(LEFT_OUT_BY_TAGS.to_owned())),
            _ if !self.problems.is_empty() => (Outcome::Error, Some(self.problems.join("; "))),
            Some(condition) if self.is_skipped() => (
                Outcome::Skipped,
                Some(format!("Would be skipped by preCondition {{{condition}}}.")),
            ),
            _ => (Outcome::Unchanged, None),
        };
        record.outcome = outcome;
        record.error_message = message.map(|message| host.for_record(&message));
        let (identity, number) = (&self.resource.identity, self.place + 1);
        let detail = if !self.resource.is_well_formed() {
            mark_malformed(host, &mut record, self.resource, number)
        } else if self.deferred.is_empty() {
            format!("{identity} (dry run)")
        } else {
            format!("{identity} (dry run; deferred: {})", self.deferred.join(", "))
        };
        host.info(&format!("[{number}/{total}] {} {detail}", record.status()));
        record
    }

    fn describe(&self, host: &dyn Host, prepared: &Prepared, record: &ResourceResult) -> Value {
        let list = |identities: Vec<&Text>| identities.into_iter().cloned().collect::<Value>();
        let problems = self.problems.iter().map(|problem| host.for_record(problem));
        let credentials =
            usable_actions::credentials(self.resource).map(|(_, it)| it.action.clone());
        let fields = map! {
            "Order" => self.place + 1,
            "Type" => record.resource_type.clone(),
            "Name" => record.instance_name.clone(),
            "Status" => record.status().to_string(),
            "WouldRun" => record.outcome == Outcome::Unchanged,
            "PreCondition" => self.pre_condition.map(|verdict| format!("{verdict:?}")),
            "Deferred" => self.deferred.iter().copied().collect::<Value>(),
            "Problems" => problems.collect::<Value>(),
            "Target" => record.target.clone(),
            "ComputerName" => record.computer_name.clone(),
            "CredentialActions" => credentials.collect::<Value>(),
            "DependsOn" => list(prepared.graph.dependencies(&self.resource.identity, None)),
            "Notify" => list(prepared.graph.notified_by(&self.resource.identity)),
            "Stage" => self.resource.stage.name(),
            "HasExecutionScripts" => self.resource.has_scripts(),
            "Properties" => reduce(host, &self.properties.clone().into()),
        };
        fields.with_shape(Shape::OrderedDictionary).into()
    }
}
