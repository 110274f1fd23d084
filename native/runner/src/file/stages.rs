//! The order of a file's resources around a change.

use pipeline_ledger::{Event, Mode, Outcome, ResourceResult};
use pipeline_model::{Diagnostic, Failure, Result, Text};
use pipeline_plan::{Resource, Stage};

use super::notifications::{Placement, Record, Undelivered};
use super::resource::Evaluation;
use super::{FileRun, Prepared};

/// It keeps a record small.
const MOST_UNFINISHED: usize = 1000;

/// How far this run has come in changing the node.
#[derive(Default)]
pub(super) struct Change {
    /// Whether a resource has come to the node's first Set, or in a preview would have.
    pub has_begun: bool,
    /// The sessions through which the stage `AfterChange` has been recorded as due.
    pub recorded_through: Vec<Option<Text>>,
    /// The resource of the stage `BeforeChange` that failed.
    pub failed_before: Option<Text>,
    pub first_failure: Option<Text>,
    /// The ordinary resources that failed, or that a failure has kept from their Set.
    unfinished: Vec<Text>,
    /// Whether another run has the node, so that no further resource may run.
    pub is_barred: bool,
}

impl Change {
    /// In a preview, drift is only what would be set.
    pub(super) fn note_failure(&mut self, mode: Mode, stage: Stage, record: &ResourceResult) {
        if record.outcome.is_error() || (mode == Mode::Set && record.failed()) {
            let identity = Text::from(record.identity());
            if stage == Stage::BeforeChange {
                self.failed_before.get_or_insert(identity.clone());
            }
            self.first_failure.get_or_insert(identity);
        }
    }

    fn note_unfinished(&mut self, record: &ResourceResult) {
        let is_held = record.outcome == Outcome::Skipped && record.drifted == Some(true);
        self.unfinished.extend((record.failed() || is_held).then(|| record.identity().into()));
    }
}

impl FileRun<'_> {
    /// `BeforeChange` is brought forward to the first Set. On a node that needs none, it only gets its records.
    pub(super) fn run_stages(&mut self, prepared: &Prepared) -> Result<()> {
        let [main, before, after] =
            [Stage::Main, Stage::BeforeChange, Stage::AfterChange].map(|it| prepared.of_stage(it));
        let planned = main.iter().chain(before).chain(after).map(|it| it.identity.clone());
        self.tell(Event::Planned(planned.collect()))?;

        main.iter().try_for_each(|resource| self.run_resource(prepared, resource))?;
        if !self.change.has_begun {
            before.iter().try_for_each(|resource| self.run_resource(prepared, resource))?;
        }
        self.prepare_after_change(prepared)?;
        self.report_undelivered(prepared, Stage::Main)?;
        after.iter().try_for_each(|resource| self.run_resource(prepared, resource))?;
        self.report_undelivered(prepared, Stage::AfterChange)?;
        self.close_change(prepared)
    }

    pub(super) fn begin_change(&mut self, prepared: &Prepared) -> Result<()> {
        self.change.has_begun = true;
        prepared.of_stage(Stage::BeforeChange).iter().try_for_each(|resource| {
            self.tell(Event::BroughtForward(resource.identity.clone()))?;
            self.run_resource(prepared, resource)
        })
    }

    /// Whether this run or an earlier one has begun a change that the stage has not followed.
    pub(super) fn is_after_change_due(&self, prepared: &Prepared) -> bool {
        let is_notified = |notified| !self.notifications.earlier_notifiers(notified).is_empty();
        self.change.has_begun
            || is_notified(None)
            || prepared
                .of_stage(Stage::AfterChange)
                .iter()
                .any(|it| is_notified(Some(&it.identity)))
    }

    /// The stage speaks for the whole node, however little of it this run has had to visit.
    fn prepare_after_change(&mut self, prepared: &Prepared) -> Result<()> {
        let will_run = self.runner.job.options.mode == Mode::Set
            && !prepared.of_stage(Stage::AfterChange).is_empty()
            && self.is_after_change_due(prepared)
            && self.change.first_failure.is_none()
            && !self.state.is_stopped();
        if !will_run {
            return Ok(());
        }
        let Err(error) = self.enter_whole_node(prepared) else { return Ok(()) };
        self.change.is_barred |= error.is(Failure::NodeTaken);
        self.fail_stage(prepared, "The stage cannot run, and stays due", error)
    }

    fn run_resource(&mut self, prepared: &Prepared, resource: &Resource) -> Result<()> {
        let total = prepared.resources().len();
        self.show_progress(&resource.identity, self.account.finished().min(total), total);
        let record = Evaluation::new(self, prepared, resource).run()?;
        self.change.note_failure(self.runner.job.options.mode, resource.stage, &record);
        if resource.stage == Stage::Main {
            self.change.note_unfinished(&record);
        }
        self.record(total, record)
    }

    /// The resources that an earlier change has yet to finish, and that this run's tags leave out.
    pub(super) fn left_unfinished(&self, prepared: &Prepared) -> Vec<Text> {
        let mut unfinished = self.notifications.earlier_notifiers(None);
        unfinished.retain(|it| match prepared.graph.resolve(it) {
            Some(known) => prepared.left_out.contains(known),
            // It may have been renamed, to any of those that are left out.
            None => !prepared.left_out.is_empty(),
        });
        unfinished.sort_unstable();
        unfinished.dedup();
        unfinished
    }

    /// The stage waits for `others`, and for what this run has left unfinished so far.
    /// `None` when the node has no stage `AfterChange`.
    pub(super) fn record_of_stage(
        &self,
        prepared: &Prepared,
        others: impl IntoIterator<Item = Text>,
    ) -> Option<Record> {
        let first = &prepared.of_stage(Stage::AfterChange).first()?.identity;
        let own = self.change.unfinished.iter().cloned();
        let mut unfinished: Vec<_> = own.chain(others).take(MOST_UNFINISHED).collect();
        if unfinished.is_empty() {
            unfinished.push(first.clone());
        }
        let mut record = self.notifications.record(&prepared.graph, first, unfinished);
        record.is_for_stage = true;
        Some(record)
    }

    /// Strikes the stage off, or notes what it still waits for.
    fn close_change(&mut self, prepared: &Prepared) -> Result<()> {
        if self.runner.job.options.mode != Mode::Set || self.change.is_barred {
            return Ok(());
        }
        let has_failed = self.change.first_failure.is_some();
        let mut placement = Placement::default();
        if has_failed
            && let Some(record) = self.record_of_stage(prepared, self.left_unfinished(prepared))
        {
            for (keeper, _) in self.notifications.files_of(None) {
                placement.add(&keeper, &record);
            }
        }
        match self.replace_records(prepared, None, placement) {
            Err(error) if !has_failed || error.is_cancellation() => {
                self.fail_stage(prepared, "The stage has run, but is still on record as due", error)
            }
            // After a failure, the old record serves as well.
            _ => Ok(()),
        }
    }

    fn fail_stage(&mut self, prepared: &Prepared, what: &str, cause: Diagnostic) -> Result<()> {
        if cause.is_cancellation() {
            return Err(cause);
        }
        let name = Stage::AfterChange.name().unwrap_or_default().into();
        let message = format!("{what}: {cause}");
        self.record_undelivered(prepared, Undelivered { name, outcome: Outcome::Error, message })
    }
}
