//! The `Report` settings of a run.

mod file;
mod run;

use std::path::PathBuf;

pub use file::FileReporting;
use pipeline_model::actions::Catalog;
use pipeline_model::{Diagnostic, Handle, Host, Map, Result, SettingsBlock, Text, Value, caseless};
pub use run::{LastResort, begin_run};

use crate::document::StateCapture;
use crate::reduction;
use crate::reporters::{Context, OnDisk, Reporter, ResolveCredential};

const KEYS: [&str; 4] = ["State", "Reporters", "OnError", "Stream"];

/// What to report, and where.
#[derive(Clone, Debug)]
pub struct Reporting {
    settings: SettingsBlock,
    context: Context,
    capture: StateCapture,
    reporters: Vec<Reporter>,
}

impl Reporting {
    /// `settings` is the whole `PipelineRunnerSettings` block; `inline` is `-ReportAction`.
    pub fn new(
        settings: &SettingsBlock,
        report_path: Option<PathBuf>,
        inline: Option<Handle>,
        catalog: &Catalog,
        resolve_credential: ResolveCredential,
    ) -> Result<Self> {
        use StateCapture::{Drift, Full, None};
        let settings = settings.block("Report")?;
        let as_documented = |mut error: Diagnostic| {
            error.message.insert_str(0, "[Start-DscRunner] ");
            error
        };
        let capture = settings
            .choice("State", &[("None", None), ("Drift", Drift), ("Full", Full)])
            .map_err(as_documented)?;
        let on_error = settings
            .choice("OnError", &[("Warn", false), ("Fail", true)])
            .map_err(as_documented)?;
        let all_stream = settings.flag("Stream")?.unwrap_or(false);
        let mut reporters = reporter_names(&settings)?
            .into_iter()
            .map(|name| Reporter::named(name, &settings, all_stream, catalog))
            .collect::<Result<Vec<_>>>()?;
        reporters.extend(inline.map(|block| Reporter::inline(block, all_stream)));
        Ok(Self {
            settings,
            context: Context {
                report_path,
                failure_fails_file: on_error.unwrap_or(false),
                catalog: catalog.clone(),
                resolve_credential,
            },
            capture: capture.unwrap_or(None),
            reporters,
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

    /// Whether any reporter is a script or inline.
    pub fn runs_users_code(&self) -> bool {
        self.reporters.iter().any(Reporter::is_users_code)
    }

    fn reporter(&self, kind: OnDisk) -> Option<&Reporter> {
        self.reporters.iter().find(|reporter| reporter.is(kind))
    }

    /// Where this reporter writes, if it is chosen and has a place.
    fn folder_of(&self, host: &dyn Host, kind: OnDisk) -> Option<PathBuf> {
        self.reporter(kind)?.folder(host, &self.context).ok()?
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
