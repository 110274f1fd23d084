//! Results to report, and a folder to report them to.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use pipeline_ledger::{
    Conclusion, Difference, Ending, Event, FileResult, FileStatus, Heading, Mode, NodeLedger,
    Outcome, ResourceResult, Revision, RunSummary,
};
use pipeline_model::actions::Catalog;
use pipeline_model::host::{Contents, FakeHost};
use pipeline_model::{Handle, Host, Map, Result, Secret, SettingsBlock, Value, document, map};
use pipeline_report::Reporting;
use tempfile::TempDir;

pub(crate) fn passed(identity: &str) -> ResourceResult {
    let (resource_type, name) = identity.split_at(identity.match_indices('/').nth(1).unwrap().0);
    let blank = ResourceResult::new(resource_type.into(), name[1..].into(), "Local".into());
    ResourceResult { outcome: Outcome::Unchanged, duration_ms: 12, drifted: Some(false), ..blank }
}

pub(crate) fn failed(identity: &str, message: &str) -> ResourceResult {
    let error_message = Some(message.into());
    ResourceResult { outcome: Outcome::Error, error_message, drifted: None, ..passed(identity) }
}

pub(crate) fn skipped(identity: &str) -> ResourceResult {
    ResourceResult { outcome: Outcome::Skipped, ..failed(identity, "Not today.") }
}

pub(crate) fn drifted(
    identity: &str,
    property: &str,
    desired: impl Into<Value>,
    actual: impl Into<Value>,
) -> ResourceResult {
    let (desired, actual) = (desired.into(), actual.into());
    let differences = vec![Difference { property: property.into(), desired, actual, diff: None }];
    ResourceResult {
        outcome: Outcome::Drifted,
        drifted: Some(true),
        differences,
        ..passed(identity)
    }
}

/// A drifted resource after its Set.
pub(crate) fn changed(identity: &str) -> ResourceResult {
    ResourceResult {
        outcome: Outcome::Changed,
        set_invoked: true,
        ..drifted(identity, "Port", 443, 80)
    }
}

pub(crate) fn unreachable(identity: &str) -> ResourceResult {
    ResourceResult { outcome: Outcome::Unreachable, ..failed(identity, "No route.") }
}

pub(crate) fn file(node: &str, results: Vec<ResourceResult>) -> FileResult {
    FileResult {
        configuration_file: format!("{node}.yml").into(),
        node_name: node.into(),
        mode: Some(Mode::Test),
        started_at: None,
        revision: Revision::default(),
        not_run: Vec::new(),
        engine: "Direct".into(),
        status: FileStatus::Completed,
        duration: Duration::from_micros(1_234_400),
        error_message: None,
        results,
        rsop: None,
        policy_bypassed: false,
    }
}

pub(crate) fn aborted(node: &str, message: &str) -> FileResult {
    let (status, error_message) = (FileStatus::AbortedByException, Some(message.into()));
    FileResult { status, error_message, ..file(node, Vec::new()) }
}

/// One resource of each status.
pub(crate) fn mixed(node: &str) -> FileResult {
    let site = drifted("Acme/Site/Shop", "Port", 443, 80);
    file(node, vec![passed("Acme/File/Motd"), site, skipped("Acme/Task/Backup")])
}

pub(crate) fn finished(files: Vec<FileResult>) -> RunSummary {
    RunSummary {
        heading: Heading::default(),
        files,
        not_run: Vec::new(),
        conclusion: Conclusion::Finished,
    }
}

pub(crate) fn unfinished(not_run: &[&str]) -> RunSummary {
    let not_run = not_run.iter().map(|&node| node.into()).collect();
    RunSummary { not_run, conclusion: Conclusion::Aborted("Cut short.".into()), ..finished(vec![]) }
}

pub(crate) fn yaml(text: &str) -> Value {
    document::parse(text, Path::new("test.yml")).unwrap()
}

pub(crate) fn object(contents: Contents) -> Value {
    Handle::new(contents).into()
}

/// The value at a path such as `Results/0/Status`.
pub(crate) fn at<'a>(value: &'a Value, path: &str) -> &'a Value {
    path.split('/').fold(value, |value, step| match step.parse::<usize>() {
        Ok(index) => &value.items()[index],
        Err(_) => {
            value.as_map().unwrap().get(step).unwrap_or_else(|| panic!("no {step} in {value:?}"))
        }
    })
}

pub(crate) fn keys(value: &Value) -> String {
    value.as_map().unwrap().keys().collect::<Vec<_>>().join(" ")
}

pub(crate) fn json(value: &Value) -> String {
    serde_json::to_string(value).unwrap()
}

/// `report` is the YAML of the `Report` setting.
pub(crate) fn reporting(report: &str, folder: Option<&Path>, inline: bool) -> Result<Reporting> {
    let settings = SettingsBlock::new("PipelineRunnerSettings", map! { "Report" => yaml(report) });
    let catalog = Catalog::new(Vec::new(), folder.unwrap_or(Path::new("module")).to_owned());
    Reporting::new(
        &settings,
        folder.map(Path::to_owned),
        inline.then(|| Handle::new(())),
        &catalog,
        |_, _, block| {
            Ok(Secret::secure_string(
                block.get("Token").and_then(Value::as_str).unwrap().to_owned(),
            ))
        },
    )
}

/// Reports a file as the runner does, and returns what the runner would return.
pub(crate) fn report(reporting: &Reporting, host: &FakeHost, file: FileResult) -> FileResult {
    let mut session = reporting.start_file(&file.node_name, &file.configuration_file);
    let mut node = NodeLedger::not_run(
        file.node_name,
        file.configuration_file,
        file.mode.unwrap_or(Mode::Test),
    );
    let FileResult { engine, policy_bypassed, status, error_message, duration, rsop, .. } = file;
    node.apply(Event::Started {
        at: file.started_at.unwrap_or(std::time::UNIX_EPOCH),
        revision: file.revision,
        engine,
        policy_bypassed,
    });
    let identities = file.results.iter().map(|result| result.identity().into());
    node.apply(Event::Planned(identities.chain(file.not_run).collect()));
    for result in &file.results {
        session.resource_done(host, file.results.len(), result);
        node.apply(Event::Finished(result.clone()));
    }
    node.apply(Event::Ended(Ending { status, error_message, duration, rsop }));
    session.finish(host, &mut node);
    FileResult { started_at: file.started_at, ..node.into_result().unwrap() }
}

/// A report directory, which doubles as the module's root.
pub(crate) struct Folder(TempDir);

impl Folder {
    pub(crate) fn new() -> Self {
        Self(TempDir::with_prefix("reports [1] ").unwrap())
    }

    pub(crate) fn path(&self) -> &Path {
        self.0.path()
    }

    pub(crate) fn join(&self, name: &str) -> PathBuf {
        self.path().join(name)
    }

    pub(crate) fn reporting(&self, report: &str) -> Reporting {
        reporting(report, Some(self.path()), false).unwrap()
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.join(name)).unwrap().replace("\r\n", "\n")
    }

    pub(crate) fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.path()).unwrap();
        let mut names: Vec<_> =
            entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}

pub(crate) fn host_knowing(secret: &str) -> FakeHost {
    let host = FakeHost::new();
    (&host as &dyn Host).keep_secret(secret);
    host
}

pub(crate) fn table(text: &str) -> Map {
    yaml(text).as_map().unwrap().clone()
}
