//! The steps that decide whether a resource goes on, and the scripts around it.

use pipeline_engines::MethodResult;
use pipeline_expression::Verdict;
use pipeline_ledger::Outcome;
use pipeline_model::host::{RunningFile, Script};
use pipeline_model::{Diagnostic, Map, Result, Value};
use pipeline_plan::{Condition, Fault, ScriptKey};

use super::{Evaluation, Halt, LEFT_OUT_BY_TAGS, Step};
use crate::file::CURRENT_RESOURCE_VARIABLE;

impl Evaluation<'_, '_> {
    pub(super) fn check_shape(&self) -> Step {
        self.become_current().map_err(Halt::Aborted)?;
        if !self.resource.is_well_formed() {
            return Err(Halt::Malformed);
        }
        self.host.verbose(|| format!("Processing resource: [{}]", self.identity()));
        Ok(())
    }

    /// Makes it the resource that expressions and scripts speak of.
    pub(super) fn become_current(&self) -> Result<()> {
        self.run.state.enter_resource(self.host, self.resource);
        self.host.set_variable(CURRENT_RESOURCE_VARIABLE, Some(&self.identity().clone().into()))
    }

    pub(super) fn check_stop_flag(&self) -> Step {
        if self.run.state.is_stopped() { Err(Halt::Stopped) } else { Ok(()) }
    }

    pub(super) fn check_tags(&self) -> Step {
        if self.prepared.left_out.contains(self.identity()) {
            let (due, note) = if self.raised().is_empty() {
                ("", "tags")
            } else {
                (" It was notified, and that stays due.", "tags; its notification stays due")
            };
            return Err(Halt::Skipped { message: format!("{LEFT_OUT_BY_TAGS}{due}"), note });
        }
        Ok(())
    }

    /// A value of the wrong kind fails the resource in the words of the step that would use it.
    pub(super) fn check_keys(&mut self) -> Step {
        let Some(Fault { path, error, .. }) = self.resource.faults().first() else { return Ok(()) };
        Err(match path.split('.').next().unwrap_or_default() {
            "target" => self.target_failed(error),
            key @ ("preCondition" | "condition" | "postCondition") => {
                self.condition_failed(key, key, error)
            }
            key @ ("preExecutionScript" | "postExecutionScript") => self.script_failed(key, error),
            key => self.unresolved(key, error),
        })
    }

    pub(super) fn check_pre_condition(&mut self) -> Step {
        let Some(condition) = &self.resource.pre_condition else { return Ok(()) };
        if let Some(deprecated) = self.resource.deprecated_condition() {
            self.host.warn(&deprecated.message);
        }
        if self.holds(condition)? {
            return Ok(());
        }
        let message = format!("Resource skipped due to preCondition {{{condition}}}.");
        Err(Halt::Skipped { message, note: "preCondition" })
    }

    pub(super) fn check_post_condition(&mut self, latest: &MethodResult) -> Step {
        let Some(condition) = &self.resource.post_condition else { return Ok(()) };
        self.run.state.set_result(latest.to_value());
        let holds = self.holds(condition);
        self.run.state.set_result(Value::Null);
        if holds? {
            return Ok(());
        }
        Err(self.mark_failed(
            Outcome::Error,
            &format!("Resource failed postCondition {{{condition}}}."),
        ))
    }

    pub(super) fn run_script(&mut self, script: ScriptKey) -> Step {
        // The run may have lost the node since the resource began.
        let site = self.resource.script_site(script).filter(|_| !self.run.change.is_barred);
        let Some(site) = site else { return Ok(()) };
        if self.run.runner.job.options.what_if {
            let (key, identity) = (script.key(), self.identity());
            self.host.info(&format!("What if: the {key} of [{identity}] would run."));
            return Ok(());
        }
        let outcome = self.tracker().run(site, || self.execute(site.text));
        outcome.map_err(|error| self.script_failed(script.key(), &error))
    }

    fn script_failed(&mut self, key: &str, cause: &Diagnostic) -> Halt {
        let what = format!("The {key} of resource [{}] failed", self.identity());
        self.fail("ExecutionScriptFailed", &what, key, cause)
    }

    fn execute(&self, code: &str) -> Result<()> {
        let output = self.run.runner.evaluator.run_script(self.host, code);
        // Scripts written for early versions of the script module set the flag by hand.
        if self.host.variable("StopTaskProcessing") == Some(Value::Bool(true)) {
            self.run.state.stop_processing();
        }
        let mut output = output?;
        if output.iter().any(|item| item.as_object().is_some()) {
            let format = Script::Source(
                r"$args[0] | Microsoft.PowerShell.Utility\Out-String -Stream -Width 4096",
            );
            output = self.host.call_with(format, &[output.into()], &Map::new())?;
        }
        for item in output.iter().filter(|item| !item.is_null()) {
            self.host.info(self.host.secrets().screen(&self.host.text_of(item)?).trim_end());
        }
        Ok(())
    }

    fn holds(&mut self, condition: &Condition) -> Step<bool> {
        let Condition { key, kind, expression, origin, .. } = condition;
        let verdict = self.tracker().run(condition.site(), || {
            self.run.runner.evaluator.condition(self.host, expression, *kind, origin.as_ref())
        });
        let verdict = verdict.map_err(|error| self.condition_failed(condition.name(), key, &error));
        Ok(verdict? == Verdict::True)
    }

    fn condition_failed(&mut self, name: &str, key: &str, cause: &Diagnostic) -> Halt {
        let what = format!(
            "[Start-DscRunner] Could not evaluate the {name} of resource [{}]",
            self.identity()
        );
        self.fail("ConditionFailed", &what, key, cause)
    }
}
