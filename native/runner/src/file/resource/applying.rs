//! The steps that call the engine, and what follows from its answers.

use pipeline_engines::{Call, Elsewhere, Engine, Method, MethodResult, Nature, Surroundings};
use pipeline_ledger::{Event, Mode, Outcome};
use pipeline_model::{Diagnostic, Failure, Result, Value};
use pipeline_plan::{GetPolicy, Resource};

use super::{Evaluation, Halt, Step};
use crate::file::notifications::listed;
use crate::file::outputs::Output;

impl Evaluation<'_, '_> {
    pub(super) fn test(&mut self) -> Step<MethodResult> {
        let test = self.call_test(None)?;
        if test.in_desired_state.is_none() && self.run.state.should_warn_of_missing_verdict() {
            self.host.warn(&format!(
                "The 'Test' result for resource [{}] has no 'InDesiredState', so it counts \
                 as true. Further such results in this file are not reported.",
                self.identity()
            ));
        }
        // What an earlier attempt found, and what it restarted for, stays in the record.
        let drifted = self.shows_drift(&test);
        self.record.drifted = Some(drifted || (self.drifted() && self.record.set_invoked));
        self.record.reboot_required = test.reboot_required || self.record.restarted;
        if drifted && self.run.runner.job.options.mode != Mode::Set {
            self.explain_drift(&test);
        }
        Ok(test)
    }

    pub(super) fn set_if_needed(&mut self, test: &MethodResult) -> Step<Option<MethodResult>> {
        let (drifted, notified) =
            (self.shows_drift(test), !self.due.is_empty() && !self.has_been_set);
        if !self.sets_or_previews()
            || !(drifted || notified || self.must_repeat_set())
            || self.is_held()
        {
            return Ok(None);
        }
        if drifted && test.nature == Nature::Check {
            return self.fail_check(test).map(|()| None);
        }
        self.prepare_change()?;
        if self.is_held() {
            return Ok(None);
        }
        if self.would_be_set() {
            self.log_preview();
            return Ok(None);
        }
        self.record_notifications()?;
        // A machine that has been reached since may have shown a later run.
        self.permit_change()?;
        if drifted && !self.record.set_invoked {
            let earlier = self.state_before_set(test)?;
            self.note_differences(test, &earlier);
        }
        self.record.set_invoked = true;
        self.record.forced_by_notify = !self.drifted();
        self.run.tell(Event::AboutToSet(self.record.clone())).map_err(Halt::Aborted)?;
        self.run.connections.leave_accounts_but(self.host, self.account.as_ref());
        let set = self.call_after(Method::Set, Some(test)).map_err(|error| {
            let is_lost = error.is(Failure::ConnectionLost);
            self.set_failed(if is_lost { Outcome::Interrupted } else { Outcome::Error }, &error)
        })?;
        self.has_been_set = true;
        self.record.restarted &= !set.reboot_required;
        self.record.reboot_required = set.reboot_required || self.record.restarted;
        Ok(Some(set))
    }

    /// No Set can mend it, so it is no change. In a preview it may yet pass, after the other changes.
    fn fail_check(&mut self, test: &MethodResult) -> Step {
        if self.run.runner.job.options.mode != Mode::Set {
            return Ok(());
        }
        let error = Diagnostic::error("CheckFailed", self.reasons(test).unwrap_or_default());
        let what = format!("The check [{}] has failed", self.identity());
        Err(self.fail("CheckFailed", &what, "properties", &error))
    }

    /// Afterwards nothing shows what was there. An extra Get is made only under `Report.State`.
    fn state_before_set(&self, test: &MethodResult) -> Step<Value> {
        if test.actual.is_none() && self.run.runner.reporting.captures_state() {
            match self.call(Method::Get) {
                Ok(get) => return Ok(get.raw),
                Err(error) if error.is_cancellation() => return Err(Halt::Aborted(error)),
                Err(error) => {
                    self.host.verbose(|| format!("The earlier state is unknown: {error}"));
                }
            }
        }
        // Beside a list of differing names, what Test returned is that list and not a state.
        Ok(if test.differing.is_none() { test.raw.clone() } else { Value::Null })
    }

    pub(super) fn verify(&mut self, set: Option<&MethodResult>) -> Step {
        if set.is_none_or(|set| set.nature != Nature::State)
            || self.run.change.is_barred
            || !self.must_be_verified()
            || self.record.needs_restart()
        {
            return Ok(());
        }
        let test = self.call_test(set)?;
        self.record.reboot_required |= test.reboot_required;
        if test.in_desired_state != Some(false) || self.record.needs_restart() {
            return Ok(());
        }
        let reason = self.reasons(&test).map(|reasons| format!(" {reasons}")).unwrap_or_default();
        let message = format!("After Set, it is still not in the desired state.{reason}");
        let what = format!("Could not verify resource [{}]", self.identity());
        let mut help = "If its Test is not meant to pass, give it 'verifySet: false'.";
        if self.is_built_in() && self.record.restarted {
            // One more restart would do no better.
            (help, self.retries_left) = ("Name a path that the restart removes.", 0);
        }
        let error = Diagnostic::error("SetUnverified", message).help(help);
        Err(self.fail("SetUnverified", &what, "type", &error))
    }

    /// `retries` ask for it, since that is how a health check is waited for. The other engines
    /// keep their documented calls, which users' tests count.
    pub(super) fn must_be_verified(&self) -> bool {
        let runner = self.run.runner;
        let Resource { verify_set, refresh_only, retries, .. } = *self.resource;
        let asked = verify_set.or(refresh_only.then_some(false)).or((retries > 0).then_some(true));
        let is_ours = self.is_built_in() || matches!(self.run.selected.engine, Ok(Engine::Direct));
        asked.or(runner.settings.verify_set).unwrap_or(is_ours || runner.job.options.is_rollout)
    }

    fn is_built_in(&self) -> bool {
        self.run.selected.passes_on(self.resource)
    }

    /// What a failed Set has left, such as the folder that a script made first, can satisfy Test.
    fn must_repeat_set(&self) -> bool {
        self.record.set_invoked && !self.has_been_set && self.is_built_in()
    }

    /// Returns what was stored for `reference` and `using`. A Get that throws changes no status.
    pub(super) fn get(&self, latest: &MethodResult) -> Step<Option<Value>> {
        let may_have_changed = self.resource.post_script.is_some()
            || (self.record.set_invoked && self.failure.is_some());
        let state = match (&latest.current_state, &latest.following_get) {
            (Some(state), _) if !may_have_changed => Ok(state.clone()),
            _ if !self.prepared.needs_get => return Ok(None),
            (_, Some(made)) if !may_have_changed => made.clone(),
            _ => self.call(Method::Get).map(|get| get.raw),
        };
        let output = state.clone().map_or(Output::GetThrew, Output::Returned);
        self.run.state.store_output(self.resource, output);
        if let Err(error) = &state {
            let what =
                format!("[Start-DscRunner] 'Get' method failed for resource [{}]", self.identity());
            self.report("GetFailed", &what, "type", error)?;
        }
        Ok(state.ok())
    }

    pub(super) fn drifted(&self) -> bool {
        self.record.drifted == Some(true)
    }

    pub(super) fn would_be_set(&self) -> bool {
        self.run.runner.job.options.mode == Mode::WhatIf && self.needs_set() && !self.is_held()
    }

    pub(super) fn needs_set(&self) -> bool {
        self.drifted() || !self.due.is_empty()
    }

    fn log_preview(&self) {
        let links = self.to_notify().into_iter().map(|link| self.prepared.graph.name_of(link));
        let notifying = match &links.collect::<Vec<_>>()[..] {
            [] => String::new(),
            notified => format!(", and would notify {}", listed(notified)),
        };
        self.host.info(&format!("What if: [{}] would be set{notifying}.", self.identity()));
    }

    fn shows_drift(&self, test: &MethodResult) -> bool {
        test.in_desired_state == Some(false)
            && !self.resource.refresh_only
            && !self.is_done_by_restart(test)
    }

    /// Users' tests count the calls of their own resources, so those get no Get that could go unused.
    /// Drift does not count: it is explained by a Get too.
    fn get_may_go_with(&self, method: Method) -> bool {
        let Resource { post_script, post_condition, retries, .. } = self.resource;
        let is_sure_to_follow = method == Method::Test
            && self.due.is_empty()
            && !self.record.set_invoked
            && matches!((post_condition, retries), (None, 0));
        self.prepared.needs_get
            && post_script.is_none()
            && (is_sure_to_follow || self.is_built_in())
    }

    /// The `set` that it is to verify may have brought its answer already.
    fn call_test(&mut self, set: Option<&MethodResult>) -> Step<MethodResult> {
        let made = set.and_then(|set| set.following_test.as_deref().cloned());
        made.unwrap_or_else(|| self.call(Method::Test)).map_err(|error| {
            let what = format!(
                "[Start-DscRunner] 'Test' method failed for resource [{}]",
                self.identity()
            );
            self.fail("TestFailed", &what, "type", &error)
        })
    }

    fn call(&self, method: Method) -> Result<MethodResult> {
        self.call_after(method, None)
    }

    fn call_after(&self, method: Method, test: Option<&MethodResult>) -> Result<MethodResult> {
        let runner = self.run.runner;
        let engine = self.run.selected.engine.as_ref().map_err(Diagnostic::clone)?;
        let (module_name, name) = self.resource.split_type().unwrap_or_default();
        let source =
            runner.analysis(self.host, &self.prepared.configuration).source_of(self.resource)?;
        let call = Call {
            method,
            module_name,
            name,
            properties: &self.properties,
            machine: &*self.connection.machine,
            session: &self.connection.session,
            timeout: self.resource.timeout.or(runner.settings.timeout),
            wants_current_state: runner.settings.get_policy == GetPolicy::WhenNeeded,
            test_follows: method == Method::Set && self.must_be_verified(),
            get_follows: self.get_may_go_with(method),
            surroundings: Surroundings {
                is_notified: !self.due.is_empty(),
                follows_failure: self.record.attempts > 1 && self.must_repeat_set(),
                is_triggered: self.resource.is_triggered(),
                source: source.as_ref().map(|it| &it.content),
                lacking: test.map_or(&[], |test| &test.lacking),
                neighbours: &|purged| self.neighbours(purged),
            },
            elsewhere: Elsewhere {
                run_as: self.account.as_ref(),
                detour: &|detour| {
                    self.run.connections.detour(self.host, &self.connection, self.far_end(), detour)
                },
            },
        };
        self.host.verbose(|| format!("Calling '{method}' for resource [{}].", self.identity()));
        self.run.engines.invoke(self.host, engine, &call)
    }

    pub(super) fn set_failed(&mut self, outcome: Outcome, cause: &Diagnostic) -> Halt {
        let what = format!(
            "[Start-DscRunner] Failed to apply changes with 'Set' method: [{}]",
            self.identity()
        );
        self.fail_as(outcome, "SetFailed", &what, "type", cause)
    }
}
