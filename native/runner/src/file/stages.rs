//! The order of a file's resources around a change.

use pipeline_ledger::{Event, Mode, Outcome, ResourceResult};
use pipeline_model::{Result, Text};
use pipeline_plan::{Resource, Stage};

use super::notifications::Undelivered;
use super::resource::Evaluation;
use super::{FileRun, Prepared};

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
    /// Whether another run has the node, so that no further resource may run.
    pub is_barred: bool,
}

impl Change {
    /// In a preview, drift is only what would be set.
    pub(super) fn note(&mut self, mode: Mode, stage: Stage, record: &ResourceResult) {
        if record.outcome.is_error() || (mode == Mode::Set && record.failed()) {
            let identity = Text::from(record.identity());
            if stage == Stage::BeforeChange {
                self.failed_before.get_or_insert(identity.clone());
            }
            self.first_failure.get_or_insert(identity);
        }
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

    fn run_resource(&mut self, prepared: &Prepared, resource: &Resource) -> Result<()> {
        let total = prepared.resources().len();
        self.show_progress(&resource.identity, self.account.finished().min(total), total);
        let record = Evaluation::new(self, prepared, resource).run()?;
        self.change.note(self.runner.job.options.mode, resource.stage, &record);
        self.record(total, record)
    }

    fn close_change(&mut self, prepared: &Prepared) -> Result<()> {
        if self.runner.job.options.mode != Mode::Set || self.change.first_failure.is_some() {
            return Ok(());
        }
        match self.strike(prepared, None, self.notifications.files_of(None)) {
            Err(error) if !error.is_cancellation() => {
                let message = format!("The stage has run, but is still on record as due: {error}");
                let name = Stage::AfterChange.name().unwrap_or_default().into();
                self.record_undelivered(
                    prepared,
                    Undelivered { name, outcome: Outcome::Error, message },
                )
            }
            outcome => outcome,
        }
    }
}
