//! The steps that keep a node to one run, and put its stages around a change.

use std::time::Instant;

use pipeline_ledger::Mode;
use pipeline_model::redaction::ResourceSecrets;
use pipeline_model::{Diagnostic, Failure, Result};
use pipeline_plan::Stage;

use super::{Evaluation, Halt, Step};

impl Evaluation<'_, '_> {
    /// Passes over a resource whose stage has not come, or must not.
    pub(super) fn check_stage(&self) -> Step {
        let (change, mode) = (&self.run.change, self.run.runner.job.options.mode);
        if change.is_barred {
            let message = "Resource skipped because the node is left to another run.".to_owned();
            return Err(Halt::Skipped { message, note: "another run" });
        }
        match self.resource.stage {
            Stage::Main => Ok(()),
            Stage::BeforeChange if !change.has_begun => Err(Halt::Idle),
            Stage::BeforeChange => self.skip_after_failed_stage(),
            Stage::AfterChange if !self.run.is_after_change_due(self.prepared) => Err(Halt::Idle),
            Stage::AfterChange => match &change.first_failure {
                _ if mode == Mode::Test => {
                    Err(Halt::Due("Due since a change in an earlier run, and not run since."))
                }
                _ if self.run.restarts.has_stopped_file => Err(Halt::Stopped),
                Some(failed) => Err(Halt::Skipped {
                    message: format!("Resource skipped because [{failed}] failed. It stays due."),
                    note: "stays due",
                }),
                None if self.run.state.is_stopped() => {
                    Err(Halt::Due("It stays due, because the file was stopped."))
                }
                None if !self.run.left_unfinished(self.prepared).is_empty() => Err(Halt::Due(
                    "It stays due, because -Tag or -SkipTag leaves out a resource that the change has yet to finish.",
                )),
                None => Ok(()),
            },
        }
    }

    /// Its Test would judge a node that the change has not touched yet.
    pub(super) fn preview_stage(&self) -> Step {
        let (moment, message) = match self.resource.stage {
            _ if self.run.runner.job.options.mode != Mode::WhatIf => return Ok(()),
            Stage::Main => return Ok(()),
            Stage::BeforeChange => ("before", "Would run before the change."),
            Stage::AfterChange => ("after", "Would run after the change."),
        };
        self.host.info(&format!("What if: [{}] would run {moment} the change.", self.identity()));
        Err(Halt::Due(message))
    }

    /// Comes after each new connection, since the end of a session has freed its lock.
    pub(super) fn enter_node(&mut self) -> Step {
        self.run.enter(self.prepared, &self.connection).map_err(|error| self.node_failed(&error))
    }

    /// A script may change anything.
    pub(super) fn permit_scripts(&mut self) -> Step {
        if self.resource.has_scripts() { self.permit_change() } else { Ok(()) }
    }

    /// Comes before a Set, or the preview of one. Afterwards the resource may be held.
    pub(super) fn prepare_change(&mut self) -> Step {
        if self.resource.stage != Stage::Main {
            // It speaks for the whole node, from whichever machine.
            self.run.renew_locks(self.prepared).map_err(|error| self.node_failed(&error))?;
            return self.permit_change();
        }
        self.permit_change()?;
        if self.run.runner.job.options.mode == Mode::Set {
            self.record_stage_as_due().map_err(|error| self.node_failed(&error))?;
        }
        if self.run.change.has_begun {
            return Ok(());
        }
        if self.prepared.of_stage(Stage::BeforeChange).is_empty() {
            return self.run.begin_change(self.prepared).map_err(Halt::Aborted);
        }
        self.step_aside_for_stage().map_err(Halt::Aborted)?;
        if self.run.change.failed_before.is_some() {
            return Ok(());
        }
        self.check_stop_flag()?;
        // The stage may have taken long, or restarted the target.
        let renewed = self.run.return_to(self.prepared, &self.connection);
        self.connection = renewed.map_err(|error| self.node_failed(&error))?;
        self.give_facts_to_later_steps()
    }

    pub(super) fn permit_change(&mut self) -> Step {
        self.run.locks.permit_change().map_err(|error| self.node_failed(&error))
    }

    pub(super) fn skip_after_failed_stage(&self) -> Step {
        let Some(failed) = &self.run.change.failed_before else { return Ok(()) };
        let message = format!("Resource skipped because [{failed}] failed before the change.");
        Err(Halt::Skipped { message, note: "BeforeChange failed" })
    }

    /// Runs `BeforeChange` in the middle of this resource, which afterwards is as it was.
    fn step_aside_for_stage(&mut self) -> Result<()> {
        let (paused, secrets) =
            (Instant::now(), self.host.secrets().set_resource(ResourceSecrets::default()));
        self.run.published.take_back_lent()?;
        self.run.begin_change(self.prepared)?;
        self.become_current()?;
        self.host.secrets().set_resource(secrets);
        self.started += paused.elapsed();
        Ok(())
    }

    pub(super) fn node_failed(&mut self, cause: &Diagnostic) -> Halt {
        let is_taken = cause.is(Failure::NodeTaken);
        if is_taken {
            (self.run.change.is_barred, self.retries_left) = (true, 0);
        }
        let what = format!("Could not go on with resource [{}]", self.identity());
        self.fail(if is_taken { cause.code } else { "NodeStateFailed" }, &what, "name", cause)
    }
}
