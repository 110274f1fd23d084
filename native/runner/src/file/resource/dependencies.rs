//! What becomes of a resource when one that it depends on has failed, however indirectly.

use pipeline_ledger::Mode;
use pipeline_model::Text;
use pipeline_plan::OnDependencyFailure;

use super::{Evaluation, Halt, Step};

impl Evaluation<'_, '_> {
    pub(super) fn check_dependencies(&self) -> Step {
        let skips = self.run.runner.settings.on_dependency_failure == OnDependencyFailure::Skip;
        self.skip_after_failure(skips)
    }

    /// A script may change anything, and the resource's Test may rely on it.
    pub(super) fn hold_back_scripts(&self) -> Step {
        self.hold_if(self.sets_or_previews() && self.resource.has_scripts())
    }

    /// Comes last, so that the record shows what was left unchanged.
    pub(super) fn skip_if_held(&self) -> Step {
        self.hold_if(self.is_held() && self.failure.is_none())
    }

    /// Whether Test has found that it needs a Set which it must not get.
    pub(super) fn is_held(&self) -> bool {
        self.sets_or_previews()
            && self.needs_set()
            && (self.run.change.failed_before.is_some() || self.failed_dependency().is_some())
    }

    /// Passes a failure on, also through a resource that was skipped or had nothing to change.
    pub(super) fn tell_dependants(&self) {
        let (identity, state) = (self.identity(), &self.run.state);
        let failed = self.failure.map(|_| identity.clone());
        if let Some(cause) = failed.or_else(|| self.failed_dependency()) {
            state.blame(identity, cause);
        }
        let is_left_drifted = self.drifted() && !self.record.set_invoked;
        let own = is_left_drifted.then(|| identity.clone());
        if let Some(cause) = own.or_else(|| state.drifted_dependency(identity)) {
            state.note_drift(identity, cause);
        }
    }

    pub(super) fn hold_if(&self, holds: bool) -> Step {
        if holds {
            self.skip_after_failed_stage().and(self.skip_after_failure(true))
        } else {
            Ok(())
        }
    }

    fn skip_after_failure(&self, skips: bool) -> Step {
        let Some(cause) = skips.then(|| self.failed_dependency()).flatten() else { return Ok(()) };
        let message = format!("Resource skipped because its dependency [{cause}] failed.");
        Err(Halt::Skipped { message, note: "dependency failed" })
    }

    fn failed_dependency(&self) -> Option<Text> {
        let counts =
            self.run.runner.settings.on_dependency_failure != OnDependencyFailure::Continue;
        counts.then(|| self.run.state.failed_dependency(self.identity(), None))?
    }

    pub(super) fn sets_or_previews(&self) -> bool {
        self.run.runner.job.options.mode.as_asked() == Mode::Set
    }
}
