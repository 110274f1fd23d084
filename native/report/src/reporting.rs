//! The `Report` settings of a run.

use std::path::PathBuf;

use pipeline_model::actions::Catalog;
use pipeline_model::{Diagnostic, Handle, Host, Map, Result, SettingsBlock, Text, Value, caseless};

use crate::reporters::Reporter;
use crate::{FileReporting, RunSummary, reduction, writers};

const KEYS: [&str; 4] = ["State", "Reporters", "OnError", "Stream"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StateCapture {
    None,
    Drift,
    Full,
}

/// What to report, and where.
#[derive(Clone, Debug)]
pub struct Reporting {
    settings: SettingsBlock,
    pub(crate) report_path: Option<PathBuf>,
    pub(crate) catalog: Catalog,
    pub(crate) capture: StateCapture,
    pub(crate) reporters: Vec<Reporter>,
    /// `OnError: Fail`.
    pub(crate) failure_fails_file: bool,
}

impl Reporting {
    /// `settings` is the whole `PipelineRunnerSettings` block; `inline` is `-ReportAction`.
    pub fn new(
        settings: &SettingsBlock,
        report_path: Option<PathBuf>,
        inline: Option<Handle>,
        catalog: &Catalog,
    ) -> Result<Self> {
        use StateCapture::{Drift, Full, None};
        let settings = settings.block("Report")?;
        let capture =
            settings.choice("State", &[("None", None), ("Drift", Drift), ("Full", Full)])?;
        let on_error = settings.choice("OnError", &[("Warn", false), ("Fail", true)])?;
        let all_stream = settings.flag("Stream")?.unwrap_or(false);
        let mut reporters = reporter_names(&settings)?
            .into_iter()
            .map(|name| Reporter::named(name, &settings, all_stream, catalog))
            .collect::<Result<Vec<_>>>()?;
        reporters.extend(inline.map(|block| Reporter::inline(block, all_stream)));
        Ok(Self {
            settings,
            report_path,
            catalog: catalog.clone(),
            capture: capture.unwrap_or(None),
            reporters,
            failure_fails_file: on_error.unwrap_or(false),
        })
    }

    /// A warning for each `Report` key that looks like a misspelling.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let names = self.reporters.iter().map(|reporter| &*reporter.name);
        let mut warnings = self.settings.near_misses(&names.chain(KEYS).collect::<Vec<_>>());
        warnings.extend(self.reporters.iter().flat_map(Reporter::near_misses));
        warnings
    }

    /// An error for each name under `Reporters` that stands for nothing.
    pub fn unknown_reporters(&self) -> impl Iterator<Item = Diagnostic> {
        let errors = self.reporters.iter().filter_map(Reporter::why_unknown);
        errors.map(|error| error.clone().at(self.settings.values().origin_of("Reporters")))
    }

    pub fn captures_state(&self) -> bool {
        self.capture != StateCapture::None
    }

    /// The `State` of a resource, if the settings ask for it.
    pub fn capture(
        &self,
        host: &dyn Host,
        drifted: bool,
        desired: &Map,
        actual: &Value,
    ) -> Option<Value> {
        let wanted = match self.capture {
            StateCapture::None => false,
            StateCapture::Drift => drifted,
            StateCapture::Full => true,
        };
        wanted.then(|| reduction::state(host, desired, actual))
    }

    pub fn start_file(&self, node_name: &Text, configuration_file: &Text) -> FileReporting<'_> {
        FileReporting::new(self, node_name.clone(), configuration_file.clone())
    }

    /// Writes `report.json`, the page and the `Run summary:` line.
    pub fn finish_run(&self, host: &dyn Host, summary: &RunSummary) {
        if let Some(folder) = &self.report_path {
            writers::save_run_file(host, folder, writers::RUN_REPORT, |to| {
                writers::json::run_report(to, summary)
            });
        }
        self.finish_page(host, summary);
        host.info(&summary.totals().log_line());
    }

    /// Writes `report.html`, if `Html` is among the reporters.
    pub fn finish_page(&self, host: &dyn Host, summary: &RunSummary) {
        for reporter in &self.reporters {
            if let Err(error) = reporter.run_finished(host, self, summary) {
                host.report(&reporter.failure(writers::PAGE, &error));
            }
        }
    }
}

/// Each name once. `File` stands for the files that are written in any case.
fn reporter_names(settings: &SettingsBlock) -> Result<Vec<Text>> {
    let mut names: Vec<Text> = Vec::new();
    let items = settings.get("Reporters").map_or(&[][..], Value::items);
    for item in items.iter().filter(|item| !item.is_null()) {
        let name = item.scalar_text();
        let name = name.ok_or_else(|| settings.invalid("Reporters", "a list of names"))?;
        let name = name.trim();
        let repeated = names.iter().any(|known| caseless::eq(known, name));
        if !(repeated || name.is_empty() || caseless::eq(name, "File")) {
            names.push(name.into());
        }
    }
    Ok(names)
}
