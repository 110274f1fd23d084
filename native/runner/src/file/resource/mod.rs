//! The steps of one resource, in the order in which they happen.

mod applying;
mod changing;
mod dependencies;
mod facts;
mod gates;
mod inputs;
mod keeping;
mod neighbours;
mod notifying;
mod recording;
mod restarting;
mod retrying;

use std::time::Instant;

use pipeline_engines::MethodResult;
use pipeline_ledger::{Outcome, ResourceResult};
use pipeline_model::{Diagnostic, Failure, Host, Map, Result, Text};
use pipeline_plan::{Address, Resource, ScriptKey};
use pipeline_remote::{Account, Connection};
pub(super) use recording::{blank_record, mark_malformed};

use super::restarts::Request;
use super::secrecy::Tracker;
use super::{FileRun, Prepared};

/// Why a resource's later steps, Get included, do not happen.
enum Halt {
    Malformed,
    Stopped,
    Skipped {
        message: String,
        note: &'static str,
    },
    /// It has a stage, and the node has nothing to change.
    Idle,
    /// Its stage is due, and it does not run for this reason.
    Due(&'static str),
    /// The record already says why.
    Failed,
    /// The file cannot go on, as after Ctrl+C.
    Aborted(Diagnostic),
}

pub(super) const LEFT_OUT_BY_TAGS: &str =
    "Resource skipped because -Tag or -SkipTag leaves it out.";

type Step<T = ()> = Result<T, Halt>;

/// What the engine said in one attempt.
struct Answers {
    test: MethodResult,
    set: Option<MethodResult>,
}

impl Answers {
    fn latest(&self) -> &MethodResult {
        self.set.as_ref().unwrap_or(&self.test)
    }
}

/// One resource on its way through the steps.
pub(super) struct Evaluation<'a, 'file> {
    host: &'file dyn Host,
    run: &'a mut FileRun<'file>,
    prepared: &'a Prepared,
    resource: &'a Resource,
    started: Instant,
    properties: Map,
    /// The account that we are to run it as.
    account: Option<Account>,
    /// The runner's own until the resource's target has been reached.
    connection: Connection,
    /// Known once it has.
    address: Option<Address>,
    /// Its outcome is an error until [`Evaluation::run`] has found otherwise.
    record: ResourceResult,
    /// How the first step that failed did so.
    failure: Option<Outcome>,
    /// Looked up once the inputs are gathered: only a later failure may be its doing.
    drifted_dependency: Option<Text>,
    /// The notifiers whose changes it is to be set for.
    due: Vec<Text>,
    /// Whether a Set has returned, in any attempt.
    has_been_set: bool,
    retries_left: u64,
    /// A restart from an earlier run, of which this run only tells.
    due_restart: Option<Request>,
}

impl<'a, 'file> Evaluation<'a, 'file> {
    pub(super) fn new(
        run: &'a mut FileRun<'file>,
        prepared: &'a Prepared,
        resource: &'a Resource,
    ) -> Self {
        Self {
            host: run.host,
            record: recording::blank_record(resource),
            drifted_dependency: None,
            connection: run.connections.here(),
            address: None,
            run,
            prepared,
            resource,
            started: Instant::now(),
            properties: Map::new(),
            account: None,
            failure: None,
            due: Vec::new(),
            has_been_set: false,
            retries_left: 0,
            due_restart: None,
        }
    }

    /// Fails only when the file cannot go on, which leaves the resource unfinished.
    pub(super) fn run(mut self) -> Result<ResourceResult> {
        self.host.cancellation().check()?;
        let halt = self.steps().err();
        self.run.state.carriers.note_output(self.host, self.resource);
        self.run.published.take_back_lent()?;
        self.conclude(halt)
    }

    fn steps(&mut self) -> Step {
        self.check_shape()?;
        self.check_stage()?;
        self.check_stop_flag()?;
        self.check_tags()?;
        self.check_keys()?;
        self.check_dependencies()?;
        self.give_facts_to_pre_condition()?;
        self.check_pre_condition()?;
        self.preview_stage()?;
        self.hold_back_scripts()?;
        self.give_facts_to_later_steps()?;
        self.expand_properties()?;
        self.inject_credential()?;
        self.drifted_dependency = self.run.state.drifted_dependency(self.identity());
        self.reach_target()?;
        self.enter_node()?;
        self.await_restart()?;
        self.read_notifications()?;
        self.permit_scripts()?;
        self.run_script(ScriptKey::Pre)?;
        let answers = self.attempt_with_retries()?;
        going_on(self.run_script(ScriptKey::Post))?;
        let output = self.get(answers.latest())?;
        self.describe_state(&answers.test, output.as_ref());
        self.skip_if_held()?;
        self.show_pending_notifications();
        self.show_due_restart();
        Ok(())
    }

    /// The steps that `retries` repeats.
    fn attempt(&mut self) -> Step<Answers> {
        self.record.attempts += 1;
        let test = self.test()?;
        let set = going_on(self.set_if_needed(&test))?.flatten();
        going_on(self.handle_reboot(set.as_ref()))?;
        going_on(self.verify(set.as_ref()))?;
        going_on(self.settle_notifications())?;
        going_on(self.settle_restarts(set.as_ref()))?;
        let answers = Answers { test, set };
        // It would judge a Set that has not happened.
        if !self.will_retry() && !self.would_be_set() && !self.is_held() {
            going_on(self.check_post_condition(answers.latest()))?;
        }
        Ok(answers)
    }

    fn identity(&self) -> &'a Text {
        &self.resource.identity
    }

    fn tracker(&self) -> Tracker<'_> {
        let analysis = self.run.runner.analysis(self.host, &self.prepared.configuration);
        self.run.state.tracker(analysis, self.resource)
    }

    /// Writes the error record of a step that threw, unless another attempt follows. `key` is the
    /// part of the resource to point at.
    fn report(&self, code: &'static str, what: &str, key: &str, cause: &Diagnostic) -> Step {
        if cause.is_cancellation() || self.host.cancellation().is_cancelled() {
            return Err(Halt::Aborted(Diagnostic::cancelled()));
        }
        if self.will_retry() {
            return Ok(());
        }
        let mut error =
            self.resource.locate(key, cause.clone()).on_node(self.run.file.name.clone());
        error.message = format!("{what}: {cause}");
        error.code = code;
        error.help = [error.help.take(), self.drift_hint()]
            .into_iter()
            .flatten()
            .reduce(|all, more| all + " " + &more);
        self.host.report(&error);
        Ok(())
    }

    /// As [`Self::report`], and the resource fails.
    fn fail(&mut self, code: &'static str, what: &str, key: &str, cause: &Diagnostic) -> Halt {
        let is_untouched = cause.is(Failure::Unreachable) && !self.record.set_invoked;
        let outcome = if is_untouched { Outcome::Unreachable } else { Outcome::Error };
        self.fail_as(outcome, code, what, key, cause)
    }

    fn fail_as(
        &mut self,
        outcome: Outcome,
        code: &'static str,
        what: &str,
        key: &str,
        cause: &Diagnostic,
    ) -> Halt {
        if cause.is(Failure::Unreachable) {
            self.retries_left = 0;
        }
        let failed = self.mark_failed(outcome, &cause.message);
        self.record.same_cause_as = self.first_failed_by(cause);
        if self.record.same_cause_as.is_some() {
            return failed;
        }
        self.report(code, what, key, cause).err().unwrap_or(failed)
    }

    /// The earlier resource that `cause` has failed, as a host that is down fails all. Its error stands for this one's.
    fn first_failed_by(&mut self, cause: &Diagnostic) -> Option<Text> {
        let is_own = !cause.has_outside_cause() || self.failure == Some(Outcome::Interrupted);
        if is_own || self.will_retry() || self.host.cancellation().is_cancelled() {
            return None;
        }
        let (identity, key) =
            (self.identity(), cause.message.replace(&*self.resource.type_name, ""));
        let first = self.run.told_causes.entry(key).or_insert_with(|| identity.clone());
        (first != identity).then(|| first.clone())
    }

    fn drift_hint(&self) -> Option<String> {
        let dependency = self.drifted_dependency.as_ref()?;
        Some(format!(
            "It depends on [{dependency}], which is not in the desired state; that may be why."
        ))
    }
}

/// For a step whose failure is recorded while the later ones still happen.
fn going_on<T>(step: Step<T>) -> Step<Option<T>> {
    match step {
        Ok(value) => Ok(Some(value)),
        Err(Halt::Failed) => Ok(None),
        Err(halt) => Err(halt),
    }
}
