//! A resource's record and its lines in the log.

use pipeline_engines::{MethodResult, Nature};
use pipeline_ledger::{Outcome, ResourceResult, Status};
use pipeline_model::{Host, Result, Value};
use pipeline_plan::{Reboot, Resource};

use super::{Evaluation, Halt};
use crate::file::outputs::Output;

const REASONS_WITHHELD: &str = "The resource holds a secret, so its reasons are not shown.";

pub(in crate::file) fn blank_record(resource: &Resource) -> ResourceResult {
    let Resource { type_name, name, target, .. } = resource;
    let blank = ResourceResult::new(type_name.clone(), name.clone(), target.action.clone());
    ResourceResult { is_refresh_only: resource.refresh_only, ..blank }
}

/// Fails `record` for a bad `type` or `name`, and returns the end of its line in the log.
pub(in crate::file) fn mark_malformed(
    host: &dyn Host,
    record: &mut ResourceResult,
    resource: &Resource,
    number: usize,
) -> String {
    let error = resource.malformed(number);
    record.instance_name = format!("<malformed resource #{number}>").into();
    record.outcome = Outcome::Error;
    record.error_message = Some(error.message.as_str().into());
    let mut shown = error.clone();
    shown.message = format!("[Start-DscRunner] {error}");
    host.report(&shown);
    format!("resource #{number} (malformed)")
}

impl Evaluation<'_, '_> {
    pub(super) fn explain_drift(&mut self, test: &MethodResult) {
        self.record.error_message = self.reasons(test).map(|message| self.host.for_record(message));
        self.record.message_only_names_differences = test.message_lists_differences;
    }

    /// A resource's reasons quote its actual state, and so yesterday's password.
    pub(super) fn reasons<'t>(&self, test: &'t MethodResult) -> Option<&'t str> {
        let is_withheld =
            !test.message_lists_differences && self.host.secrets().of_resource().holds_one();
        test.message.as_deref().map(|message| if is_withheld { REASONS_WITHHELD } else { message })
    }

    pub(super) fn add_to_message(&mut self, sentence: &str) {
        let own = self.record.error_message.take().filter(|it| !it.is_empty());
        let own = own.filter(|_| !self.record.message_only_names_differences);
        let message = own.map_or_else(|| sentence.to_owned(), |own| format!("{sentence} {own}"));
        self.record.error_message = Some(self.host.for_record(&message));
        self.record.message_only_names_differences = false;
    }

    /// A Set whose effect is unknown stays the news, whatever fails after it.
    pub(super) fn mark_failed(&mut self, outcome: Outcome, message: &str) -> Halt {
        if self.failure != Some(Outcome::Interrupted) {
            let hint = self.drift_hint().filter(|_| outcome == Outcome::Error);
            let message =
                hint.map_or_else(|| message.to_owned(), |hint| format!("{message} {hint}"));
            self.record.error_message = Some(self.host.for_record(&message));
            self.record.message_only_names_differences = false;
            self.record.awaits_restart = false;
            self.record.same_cause_as = None;
            self.failure = Some(outcome);
        }
        Halt::Failed
    }

    /// Says what differed, and captures the state. `output` is what Get returned.
    pub(super) fn describe_state(&mut self, test: &MethodResult, output: Option<&Value>) {
        let output = output.unwrap_or(&Value::Null);
        let is_said = test.nature == Nature::Check && self.failure.is_some();
        if self.drifted() && !self.record.set_invoked && !is_said {
            self.note_differences(test, output);
        }
        if self.run.runner.reporting.captures_state() {
            self.run.journal.await_earlier_secrets();
        }
        self.record.state =
            self.run.runner.reporting.capture(self.host, self.drifted(), &self.properties, output);
    }

    /// `state` serves when Test has not said what it saw.
    pub(super) fn note_differences(&mut self, test: &MethodResult, state: &Value) {
        let flattened = || pipeline_engines::flat_state(self.host, state).ok();
        let actual = test.actual.clone().or_else(flattened).unwrap_or_default();
        let names = test.differing.as_deref();
        let is_listed = |property: &str, value: &Value| {
            self.run.selected.engine.as_ref().is_ok_and(|engine| {
                self.run.engines.is_listed_value(
                    self.host,
                    engine,
                    self.resource,
                    (property, value),
                )
            })
        };
        self.run.journal.await_earlier_secrets();
        // The engine has a secret in clear, and only as it was given does it hide itself.
        let is_secret = |given: &Value| given.any_leaf(&mut |it| matches!(it, Value::Secret(_)));
        let told = test
            .desired
            .entries()
            .filter(|it| !self.properties.get(&it.key).is_some_and(is_secret));
        let desired = self.properties.entries().chain(told).cloned().collect();
        self.record.differences =
            pipeline_report::differences(self.host, &desired, names, &actual, is_listed);
        pipeline_report::keep_previous_secrets(
            self.host,
            self.identity(),
            &self.properties,
            &actual,
        );
    }

    pub(super) fn conclude(mut self, halt: Option<Halt>) -> Result<ResourceResult> {
        let (identity, number) = (self.identity(), self.run.account.finished() + 1);
        let milliseconds = pipeline_report::milliseconds(self.started.elapsed());
        self.record.duration_ms = milliseconds;
        let has_reached_its_end = halt.is_none();
        let detail = match halt {
            Some(Halt::Aborted(cause)) => return Err(cause),
            Some(Halt::Malformed) => {
                mark_malformed(self.host, &mut self.record, self.resource, number)
            }
            Some(Halt::Stopped) => {
                self.record.duration_ms = 0;
                self.mark_stopped()
            }
            Some(Halt::Skipped { message, note }) => self.mark_skipped(&message, note),
            Some(Halt::Idle) => {
                self.run.state.store_output(self.resource, Output::Skipped);
                self.record.outcome = Outcome::Unchanged;
                format!("{identity} (no change)")
            }
            Some(Halt::Due(message)) => {
                self.run.state.store_output(self.resource, Output::Skipped);
                (self.record.outcome, self.record.drifted) = (Outcome::Drifted, Some(true));
                self.add_to_message(message);
                format!("{identity} - {message}")
            }
            Some(Halt::Failed) => {
                self.run.state.store_output(self.resource, Output::Failed);
                self.record.outcome = self.failure.unwrap_or(Outcome::Error);
                format!(
                    "{identity} ({milliseconds}ms) - {}",
                    pipeline_report::failure_in_log(&self.record)
                )
            }
            None => {
                self.record.outcome = self.failure.unwrap_or(self.outcome_of_calls());
                format!("{identity} ({milliseconds}ms)")
            }
        };
        self.tell_dependants();
        self.run.restarts.end_turn(identity);
        if !self.prepared.left_out.contains(identity) {
            let is_excused = self.record.attempts == 0 || self.record.status() != Status::Ok;
            self.run.notifications.end_turn(identity, is_excused);
        }
        let total = self.prepared.resources().len();
        self.host.info(&format!(
            "[{}/{total}] {} {detail}",
            number.min(total),
            self.record.status()
        ));
        if has_reached_its_end {
            pipeline_report::log_outcome(self.host, &self.record);
        }
        pipeline_report::log_differences(self.host, &self.record);
        Ok(self.record)
    }

    fn outcome_of_calls(&self) -> Outcome {
        match (self.record.set_invoked || self.record.restarted, self.drifted()) {
            (true, _) => Outcome::Changed,
            (false, true) => Outcome::Drifted,
            (false, false) => Outcome::Unchanged,
        }
    }

    /// Under the default setting, a restart keeps the words of the script module.
    fn mark_stopped(&mut self) -> String {
        self.record.awaits_restart = self.run.restarts.has_stopped_file;
        if self.record.awaits_restart && self.run.runner.settings.reboot != Reboot::Fail {
            return self.mark_skipped("Resource skipped because a restart is due.", "restart due");
        }
        self.mark_skipped(
            "Resource skipped due to 'Stop-TaskProcessing' cmdlet.",
            "stopped by request",
        )
    }

    /// Returns the end of the resource's line in the log.
    fn mark_skipped(&mut self, message: &str, note: &str) -> String {
        // One that was tested has had its Get.
        if self.record.attempts == 0 {
            let is_left_out = self.prepared.left_out.contains(self.identity());
            let output = if is_left_out { Output::LeftOut } else { Output::Skipped };
            self.run.state.store_output(self.resource, output);
        }
        self.record.outcome = Outcome::Skipped;
        self.record.message_only_names_differences = false;
        self.record.error_message = Some(self.host.for_record(message));
        format!("{} ({note})", self.identity())
    }
}
