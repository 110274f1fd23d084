//! A run's ledger, and the reports that are kept in step with it from the first moment to the last.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use pipeline_hooks::{Home, Provenance};
use pipeline_ledger::{Conclusion, Heading, Mode, RunSummary, Totals};
use pipeline_model::{Arguments, Category, Diagnostic, Host, Result, Text, Value};
use pipeline_report::Reporting;

use super::request::Request;
use super::restart::restart_if_wanted;
use super::retry;
use super::shared_ledger::SharedLedger;
use crate::documents::Documents;
use crate::job::mode_of;
use crate::node_file::NodeFile;

/// In GitHub Actions, Azure Pipelines and GitLab. Each stays the same when a job is run again.
const PIPELINE_RUN: [&str; 3] = ["GITHUB_RUN_ID", "BUILD_BUILDID", "CI_PIPELINE_ID"];

pub(super) struct RunRecorder<'a> {
    host: &'a dyn Host,
    mode: Mode,
    ledger: SharedLedger,
    folder: Option<PathBuf>,
    /// Unknown until the settings have been read.
    reporting: Option<Reporting>,
}

pub(super) struct RecordedRun {
    /// The object that the caller gets.
    pub summary: Value,
    pub totals: Totals,
}

impl<'a> RunRecorder<'a> {
    /// From here on `report.json` says that this run is aborted, until the run proves otherwise.
    pub(super) fn open(host: &'a dyn Host, arguments: &Arguments) -> Result<Self> {
        let (mode, started_at) = (mode_of(arguments), Some(SystemTime::now()));
        let ledger =
            SharedLedger::new(Heading { mode: Some(mode), started_at, ..Heading::default() });
        let folder = arguments.path(host, "ReportPath")?;
        let retried = retry::report_named_by(host, arguments)?;
        let is_own_report = retried.as_deref().and_then(Path::parent) == folder.as_deref();
        let earlier = retried.map(|report| retry::read(&report, mode, is_own_report)).transpose();
        let refusal = match earlier {
            Ok(earlier) => {
                ledger.lock().earlier = earlier.map(Arc::new);
                None
            }
            // What it holds may yet be wanted.
            Err(refusal)
                if is_own_report || folder.as_deref().is_some_and(retry::holds_a_failure) =>
            {
                return Err(refusal);
            }
            Err(refusal) => Some(refusal),
        };
        if let Some(folder) = &folder {
            // A parameter that does not resolve fails the run in a moment, and is reported then.
            if let Ok(Some(documents)) = Documents::requested(host, arguments) {
                refuse_to_overwrite(folder, &documents.found())?;
            }
            pipeline_report::prepare_folder(folder)?;
            pipeline_report::begin_run(folder, &ledger.snapshot())?;
        }
        refusal.map_or(Ok(Self { host, mode, ledger, folder, reporting: None }), Err)
    }

    pub(super) fn ledger(&self) -> &SharedLedger {
        &self.ledger
    }

    pub(super) fn earlier(&self) -> Option<Arc<RunSummary>> {
        self.ledger.lock().earlier.clone()
    }

    /// Replaces what the summary keeps of the run that this one retries.
    pub(super) fn carry(&self, earlier: RunSummary) {
        self.ledger.lock().earlier = Some(earlier.into());
    }

    pub(super) fn select(&self, request: &Request) {
        let heading = &mut self.ledger.lock().heading;
        heading.filter = Some(request.describe_filters());
        heading.filter_parameters = request.filter_parameters.clone();
        heading.shard = request.selection.shard;
        heading.is_partial = !request.job.options.tags.is_empty();
    }

    /// A retry may belong to a later pipeline run than the shards that it is merged with.
    pub(super) fn note_sharding(&self, host: &dyn Host, sharded_nodes: Option<Text>) {
        let is_first_attempt = sharded_nodes.is_some() && self.earlier().is_none();
        let pipeline_run = PIPELINE_RUN.iter().find_map(|name| host.environment_setting(name));
        let heading = &mut self.ledger.lock().heading;
        heading.pipeline_run = pipeline_run.filter(|_| is_first_attempt).map(Text::from);
        heading.sharded_nodes = sharded_nodes;
    }

    pub(super) fn attribute_to(&self, provenance: &Provenance, home: &Home) {
        let heading = &mut self.ledger.lock().heading;
        heading.source = home.place();
        heading.commit = provenance.commit.as_deref().map(Text::from);
        heading.repository = provenance.repository.as_deref().map(Text::from);
    }

    pub(super) fn report_by(&mut self, reporting: Reporting) {
        self.reporting = Some(reporting);
    }

    /// Enters the selected nodes as not run.
    pub(super) fn list(&self, files: &[NodeFile]) -> Result<()> {
        self.ledger.list(files, self.mode);
        let begin =
            |reporting: &Reporting| reporting.begin_nodes(self.host, &self.ledger.snapshot());
        self.reporting.as_ref().map_or(Ok(()), begin)
    }

    /// After an error there is no summary, but still a report.
    pub(super) fn close(self, outcome: Result<()>) -> Result<RecordedRun> {
        let host = self.host;
        let conclude = |conclusion| {
            self.ledger.lock().conclude(conclusion);
            self.ledger.snapshot()
        };
        let mut summary = conclude(Conclusion::Finished);
        // All that can still go wrong comes before the report, so that the report can say so.
        let mut object = outcome
            .and_then(|()| pipeline_report::summary_object(host, &summary))
            .and_then(|object| host.cancellation().check().map(|()| object));
        if let Err(cause) = &object {
            summary = conclude(Conclusion::Aborted(host.for_record(&cause.with_parts())));
        }
        if object.is_ok() || self.folder.is_some() {
            let restart =
                |()| if object.is_ok() { restart_if_wanted(host, &self.ledger) } else { Ok(()) };
            if let Err(error) = self.write(&summary).and_then(restart) {
                host.report(&error);
                if object.is_ok() {
                    summary = conclude(Conclusion::Failed(host.for_record(&error.message)));
                    object = pipeline_report::summary_object(host, &summary);
                    // Whatever can still be written must not be green.
                    _ = self.write(&summary);
                }
            }
            if self.reporting.is_some() {
                pipeline_report::log_run_summary(host, &summary);
            }
        }
        Ok(RecordedRun { summary: object?, totals: summary.totals() })
    }

    fn write(&self, summary: &RunSummary) -> Result<()> {
        match (&self.reporting, &self.folder) {
            (Some(reporting), _) => reporting.finish_run(self.host, summary),
            (None, Some(folder)) => pipeline_report::begin_run(folder, summary),
            (None, None) => Ok(()),
        }
    }
}

/// Fails when one of `inputs` lies in `folder` under the name of a report.
pub(super) fn refuse_to_overwrite(folder: &Path, inputs: &[NodeFile]) -> Result<()> {
    let Ok(folder) = folder.canonicalize() else { return Ok(()) };
    let nodes: Vec<_> = inputs.iter().map(|file| file.name.clone()).collect();
    let is_in_the_way = |file: &&NodeFile| {
        file.path.canonicalize().is_ok_and(|path| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            path.parent() == Some(&folder) && pipeline_report::is_report_name(&name, &nodes)
        })
    };
    let Some(file) = inputs.iter().find(is_in_the_way) else { return Ok(()) };
    let message = format!("A report would overwrite the configuration '{}'.", file.shown_path);
    Err(Diagnostic::error("ReportOverwritesInput", message)
        .category(Category::InvalidArgument)
        .help("Give -ReportPath a folder of its own."))
}
