//! The reporters that a run calls: built in, a script, or `-ReportAction`.

mod on_disk;
mod webhook;

use pipeline_model::actions::{Action, ActionScript, Catalog, Hook};
use pipeline_model::{
    Category, Diagnostic, Handle, Host, Map, Result, SettingsBlock, Text, Value, map,
};

use crate::{FileResult, Reporting, RunSummary};

#[derive(Clone, Debug)]
enum Kind {
    Html,
    JUnit,
    Summary,
    Webhook,
    Script(ActionScript),
    Inline(Handle),
    /// A name that stands for nothing fails like any other reporter, without stopping the run.
    Unknown(Diagnostic),
}

const BUILT_IN: [(&str, &Kind); 4] = [
    ("Html", &Kind::Html),
    ("JUnit", &Kind::JUnit),
    ("Summary", &Kind::Summary),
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

    pub(crate) fn why_unknown(&self) -> Option<&Diagnostic> {
        if let Kind::Unknown(error) = &self.kind { Some(error) } else { None }
    }

    pub(crate) fn near_misses(&self) -> Vec<Diagnostic> {
        self.settings.near_misses(match self.kind {
            Kind::Html | Kind::JUnit => &["Path", "Stream"],
            Kind::Webhook => &webhook::KEYS,
            Kind::Summary => &["Path", "Stream", "ListAll"],
            _ => &[],
        })
    }

    /// `document` is a function because the reporters that write files do without it.
    pub(crate) fn file_finished(
        &self,
        host: &dyn Host,
        reporting: &Reporting,
        file: &FileResult,
        document: impl FnOnce() -> Value,
    ) -> Result<()> {
        let folder = || on_disk::folder(host, &self.settings, reporting);
        match self.kind {
            // The page comes too late to change a status, so find out now whether it has a place.
            Kind::Html if reporting.failure_fails_file => {
                self.signed(folder().and_then(on_disk::check_writable))
            }
            Kind::Html => Ok(()),
            Kind::JUnit => self.signed(folder().and_then(|it| on_disk::junit(it, file))),
            Kind::Summary => self.signed(
                folder().and_then(|it| on_disk::summary(host, &self.settings, it.as_deref(), file)),
            ),
            _ => self.send(host, reporting, &file.node_name, Event::File, &document()),
        }
    }

    /// Hands `document` to a reporter that takes documents.
    pub(crate) fn send(
        &self,
        host: &dyn Host,
        reporting: &Reporting,
        node_name: &Text,
        event: Event,
        document: &Value,
    ) -> Result<()> {
        let context = || {
            let mut context = map! {
                "Document" => document.clone(),
                "Settings" => self.settings.values().clone(),
                "NodeName" => node_name.clone(),
                "ReportPath" => reporting.report_path.as_ref().map(|it| it.display().to_string()),
            };
            if event == Event::Resource {
                context.insert("Event", "Resource");
            }
            context
        };
        match &self.kind {
            Kind::Script(script) => script.call(host, context()).map(drop),
            Kind::Inline(block) => host.call_inline(block, context()).map(drop),
            Kind::Webhook => self.signed(webhook::post(
                host,
                &reporting.catalog,
                &self.settings,
                event,
                document,
            )),
            Kind::Unknown(error) if event == Event::File => Err(error.clone()),
            _ => Ok(()),
        }
    }

    pub(crate) fn run_finished(
        &self,
        host: &dyn Host,
        reporting: &Reporting,
        summary: &RunSummary,
    ) -> Result<()> {
        let Kind::Html = self.kind else { return Ok(()) };
        let folder = on_disk::folder(host, &self.settings, reporting);
        self.signed(folder.and_then(|it| on_disk::page(it, summary)))
    }

    /// The error that says this reporter failed for `subject`.
    pub(crate) fn failure(&self, subject: &str, cause: &Diagnostic) -> Diagnostic {
        let name = &self.name;
        let message =
            format!("[Start-DscRunner] Reporter '{name}' failed for '{subject}': {cause}");
        let mut failure =
            Diagnostic::error("ReporterFailed", message).category(Category::WriteError);
        failure.help.clone_from(&cause.help);
        failure.at(cause.origin.as_ref())
    }

    /// Puts a built-in reporter's name in front of its error, as a script does itself.
    fn signed(&self, outcome: Result<()>) -> Result<()> {
        outcome.map_err(|mut error| {
            let cause = error.message.trim_start_matches("[Start-DscRunner] ");
            error.message = format!("[Actions/Report/{:?}] {cause}", self.kind);
            error
        })
    }
}
