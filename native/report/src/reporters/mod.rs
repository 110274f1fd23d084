//! The reporters that a run calls: built in, a script, or `-ReportAction`.

pub(crate) mod summary;
mod webhook;

use std::path::PathBuf;

use pipeline_ledger::FileResult;
use pipeline_model::actions::{Action, ActionScript, Catalog, Hook};
use pipeline_model::{
    Category, Diagnostic, Handle, Host, Map, Result, Secret, SettingsBlock, Text, Value, map,
};

use crate::writers::junit;

/// Turns a `Credential` block into its secret.
pub(crate) type ResolveCredential = fn(&dyn Host, &Catalog, &Map) -> Result<Secret>;

/// What all the reporters of a run share.
#[derive(Clone, Debug)]
pub(crate) struct Context {
    pub report_path: Option<PathBuf>,
    /// `OnError: Fail`.
    pub failure_fails_file: bool,
    pub catalog: Catalog,
    pub resolve_credential: ResolveCredential,
}

/// The reporters that write files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OnDisk {
    Html,
    JUnit,
    Summary,
}

#[derive(Clone, Debug)]
enum Kind {
    OnDisk(OnDisk),
    Webhook,
    Script(ActionScript),
    Inline(Handle),
    /// A name that stands for nothing fails like any other reporter, without stopping the run.
    Unknown(Diagnostic),
}

const BUILT_IN: [(&str, &Kind); 4] = [
    ("Html", &Kind::OnDisk(OnDisk::Html)),
    ("JUnit", &Kind::OnDisk(OnDisk::JUnit)),
    ("Summary", &Kind::OnDisk(OnDisk::Summary)),
    ("Webhook", &Kind::Webhook),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Event {
    Resource,
    File,
}

#[derive(Clone, Debug)]
pub(crate) struct Reporter {
    pub name: Text,
    /// Whether it is also called after each resource.
    pub streams: bool,
    settings: SettingsBlock,
    kind: Kind,
}

impl Reporter {
    /// `report` is the `Report` block, which holds the reporter's settings under its name.
    pub(crate) fn named(
        name: Text,
        report: &SettingsBlock,
        all_stream: bool,
        catalog: &Catalog,
    ) -> Result<Self> {
        let settings = report.block(&name)?;
        let streams = settings.flag("Stream")?.unwrap_or(false) || all_stream;
        let kind = match catalog.find(Hook::Report, &name, &BUILT_IN) {
            Ok(Action::BuiltIn(kind)) => kind.clone(),
            Ok(Action::Script(script)) => Kind::Script(script),
            Err(error) => Kind::Unknown(error),
        };
        Ok(Self { name, streams, settings, kind })
    }

    pub(crate) fn inline(block: Handle, streams: bool) -> Self {
        let settings = SettingsBlock::new("ReportAction", Map::new());
        Self { name: "(inline)".into(), streams, settings, kind: Kind::Inline(block) }
    }

    pub(crate) fn is(&self, kind: OnDisk) -> bool {
        matches!(self.kind, Kind::OnDisk(own) if own == kind)
    }

    pub(crate) fn is_users_code(&self) -> bool {
        matches!(self.kind, Kind::Script(_) | Kind::Inline(_))
    }

    /// The reporter's own `Path`, else `-ReportPath`.
    pub(crate) fn folder(&self, host: &dyn Host, context: &Context) -> Result<Option<PathBuf>> {
        let own = self.settings.text("Path")?.map(|path| host.resolve_path(&path)).transpose()?;
        match own.or_else(|| context.report_path.clone()) {
            Some(folder) if !folder.is_dir() => Err(Diagnostic::error(
                "ReportDirectoryMissing",
                "The report directory does not exist.",
            )
            .help(format!("Create '{}' first.", folder.display()))),
            folder => Ok(folder),
        }
    }

    /// As [`Self::folder`], for a reporter that has no other place to write to.
    pub(crate) fn only_folder(
        &self,
        host: &dyn Host,
        context: &Context,
    ) -> Result<Option<PathBuf>> {
        match self.folder(host, context)? {
            None if context.failure_fails_file => Err(no_folder()),
            folder => Ok(folder),
        }
    }

    pub(crate) fn why_unknown(&self) -> Option<&Diagnostic> {
        if let Kind::Unknown(error) = &self.kind { Some(error) } else { None }
    }

    pub(crate) fn near_misses(&self) -> Vec<Diagnostic> {
        self.settings.near_misses(match self.kind {
            Kind::OnDisk(OnDisk::Html | OnDisk::JUnit) => &["Path", "Stream"],
            Kind::Webhook => &webhook::KEYS,
            Kind::OnDisk(OnDisk::Summary) => &["Path", "Stream", "ListAll"],
            _ => &[],
        })
    }

    /// `document` is a function because the reporters that write files do without it.
    pub(crate) fn file_finished(
        &self,
        host: &dyn Host,
        context: &Context,
        file: &FileResult,
        document: impl FnOnce() -> Value,
    ) -> Result<()> {
        match self.kind {
            Kind::OnDisk(OnDisk::Html) => Ok(()),
            Kind::OnDisk(OnDisk::JUnit) => {
                self.only_folder(host, context)?.map_or(Ok(()), |it| junit::save_file(&it, file))
            }
            Kind::OnDisk(OnDisk::Summary) => {
                let folder_of =
                    if summary::has_job_summary(host) { Self::folder } else { Self::only_folder };
                summary::write_file(
                    host,
                    &self.settings,
                    folder_of(self, host, context)?.as_deref(),
                    file,
                )
            }
            _ => self.send(host, context, &file.node_name, Event::File, &document()),
        }
    }

    /// Hands `document` to a reporter that takes documents.
    pub(crate) fn send(
        &self,
        host: &dyn Host,
        context: &Context,
        node_name: &Text,
        event: Event,
        document: &Value,
    ) -> Result<()> {
        let argument = || {
            let mut argument = map! {
                "Document" => document.clone(),
                "Settings" => self.settings.values().clone(),
                "NodeName" => node_name.clone(),
                "ReportPath" => context.report_path.as_ref().map(|it| it.display().to_string()),
            };
            if event == Event::Resource {
                argument.insert("Event", "Resource");
            }
            argument
        };
        match &self.kind {
            Kind::Script(script) => script.call(host, argument()).map(drop),
            Kind::Inline(block) => host.call_inline(block, argument()).map(drop),
            Kind::Webhook => webhook::post(host, context, &self.settings, event, document),
            Kind::Unknown(error) if event == Event::File => Err(error.clone()),
            _ => Ok(()),
        }
    }

    /// The error that says this reporter failed for `subject`.
    pub(crate) fn failure(&self, subject: &str, cause: &Diagnostic) -> Diagnostic {
        let name = &self.name;
        // A built-in reporter signs its error, as a script does itself.
        let signature = match self.kind {
            Kind::OnDisk(kind) => format!("[Actions/Report/{kind:?}] "),
            Kind::Webhook => "[Actions/Report/Webhook] ".to_owned(),
            _ => String::new(),
        };
        let message = format!(
            "[Start-DscRunner] Reporter '{name}' failed for '{subject}': {signature}{cause}"
        );
        let mut failure =
            Diagnostic::error("ReporterFailed", message).category(Category::WriteError);
        failure.help.clone_from(&cause.help);
        failure.at(cause.origin.as_ref())
    }
}

fn no_folder() -> Diagnostic {
    Diagnostic::error("NoReportDirectory", "There is no directory to write the report to.")
        .help("Pass -ReportPath, or give the reporter a 'Path' setting.")
}
