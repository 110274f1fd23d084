//! The lifecycle against a fake host, for what real PowerShell cannot bring about on demand.
//! `tests/scenarios` covers the rest.

use std::cell::RefCell;
use std::fs;
use std::rc::Rc;

use pipeline_model::host::{Contents, ExitCode, FakeHost, Invocation, Script};
use pipeline_model::{Arguments, Handle, Host, Map, Result, Value, map};
use pipeline_runner::workers::{Isolation, WorkerNews, Workers};
use tempfile::TempDir;

const FILE: &str = "
variables: { Site: shop }
resources:
  - { type: T/Second, name: b, properties: { Url: 'https://$Site' }, dependsOn: T/First/a }
  - { type: T/First, name: a, properties: {}, notify: T/Third/c }
  - { type: T/Third, name: c, properties: {} }";

const STATE_VARIABLE: &str = "PIPELINERUNNER_STATE_DIRECTORY";

struct NoWorkers;

impl Workers for NoWorkers {
    fn start(&self, _: Isolation, _: &Map) -> Result<Handle> {
        unreachable!("one file needs no worker")
    }

    fn read(&self, _: &Handle) -> Result<WorkerNews> {
        unreachable!("one file needs no worker")
    }
}

struct Run {
    host: FakeHost,
    folder: TempDir,
    calls: Vec<String>,
    outcome: Result<()>,
}

impl Run {
    /// Applies `FILE`. Only the first resource has drifted, and `before` sees each call first.
    fn of(before: impl Fn(&dyn Host, &str) + 'static) -> Self {
        let calls = Rc::new(RefCell::new(Vec::new()));
        let seen = calls.clone();
        let host = FakeHost::answering(move |host, invocation| {
            let call = describe(invocation);
            before(host, &call);
            host.cancellation().check()?;
            let answer = map! { "InDesiredState" => call != "Test First" };
            seen.borrow_mut().push(call);
            Ok(vec![answer.into()])
        });
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("node.yml"), FILE).unwrap();
        let state = folder.path().to_str();
        host.set_environment_variable(STATE_VARIABLE, state).unwrap();
        let arguments = Arguments(map! {
            "FilePath" => folder.path().join("node.yml").display().to_string(),
            "ReportPath" => folder.path().display().to_string(),
            "Mode" => "Set",
            "EngineAction" => Handle::new(Contents::ScriptBlock("".into())),
        });
        let outcome = pipeline_commands::run_command(
            &host,
            &NoWorkers,
            folder.path(),
            "Start-DscRunner",
            &arguments,
        );
        host.set_environment_variable(STATE_VARIABLE, None).unwrap();
        Self { host, folder, calls: calls.take(), outcome }
    }

    /// The file's status, and the names of the resources that have a record.
    fn report(&self) -> (String, Vec<String>) {
        let text = fs::read_to_string(self.folder.path().join("node.report.json")).unwrap();
        let report: serde_json::Value = serde_json::from_str(&text).unwrap();
        let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
        let records = report["Results"].as_array().unwrap().iter();
        (text(&report["Status"]), records.map(|record| text(&record["InstanceName"])).collect())
    }

    fn assert_left_nothing(&self) {
        assert!(self.host.environment().is_empty() && self.host.variables.borrow().is_empty());
        assert!(self.host.running_file().is_none());
    }
}

fn describe(invocation: &Invocation<'_>) -> String {
    let context = invocation.positional[0].as_map().unwrap();
    ["Method", "Name"].map(|key| context.get(key).and_then(Value::as_str).unwrap()).join(" ")
}

#[test]
fn resources_run_in_order_and_a_change_refreshes() {
    let run = Run::of(|host, _| assert_eq!(host.environment_variable("Site").unwrap(), "shop"));

    let expected = "Test First, Set First, Get First, Test Second, Get Second, Test Third, Set Third, Get Third";
    assert_eq!(run.calls.join(", "), expected);
    assert_eq!(run.report(), ("Completed".into(), vec!["a".into(), "b".into(), "c".into()]));
    run.assert_left_nothing();
}

#[test]
fn cancellation_at_any_call_keeps_what_was_finished_and_calls_nothing_more() {
    for (index, last) in Run::of(|_, _| {}).calls.into_iter().enumerate() {
        let finished = ["First", "Second", "Third"].iter().position(|name| last.ends_with(name));
        let is_after_set = last == "Set First"
            || last == "Get First"
            || last == "Set Third"
            || last == "Get Third";
        let expected = finished.map(|count| count + usize::from(is_after_set));
        let run = Run::of(move |host, call| {
            if call == last {
                host.cancellation().cancel();
            }
        });

        assert!(run.outcome.as_ref().unwrap_err().is_cancellation());
        assert_eq!(run.calls.len(), index);
        let (status, records) = run.report();
        assert_eq!((&*status, Some(records.len())), ("AbortedByException", expected));
        run.assert_left_nothing();
    }
}

#[test]
fn a_panic_aborts_its_file_and_is_reported() {
    let run = Run::of(|_, call| assert!(call != "Test Second", "a defect"));

    assert!(run.outcome.is_ok());
    assert_eq!(run.report(), ("AbortedByException".into(), vec!["a".into()]));
    assert_eq!(
        run.host.lines("error"),
        ["[Start-DscRunner] Run aborted by an unexpected error: Internal error: a defect"]
    );
    run.assert_left_nothing();
}

/// Runs `FILE`, whose first resource asks for a restart, under `Reboot: Restart`. The machine answers the
/// restart with `refusal`. Returns what `report.json` said at that moment, and the run's exit code.
fn restart_runner(refusal: Option<&'static str>) -> (Vec<serde_json::Value>, Option<ExitCode>) {
    let folder = TempDir::new().unwrap();
    let (file, reports) = (folder.path().join("node.yml"), folder.path().join("reports"));
    fs::write(&file, FILE).unwrap();
    let (seen, report) = (Rc::new(RefCell::new(Vec::new())), reports.join("report.json"));
    let at_restart = seen.clone();
    let host = FakeHost::answering(move |_, invocation| {
        Ok(match invocation.script {
            Script::Private("Remote/Get-Boot") => vec!["first".into()],
            Script::Private("Remote/Restart-Machine") => {
                let written = serde_json::from_slice(&fs::read(&report).unwrap()).unwrap();
                at_restart.borrow_mut().push(written);
                refusal.map(Value::from).into_iter().collect()
            }
            _ => vec![map! { "InDesiredState" => false, "RebootRequired" => true }.into()],
        })
    });
    let host = host.with_environment(STATE_VARIABLE, folder.path().to_str().unwrap());
    let arguments = Arguments(map! {
        "ConfigurationFile" => file.display().to_string(),
        "ReportPath" => reports.display().to_string(),
        "Mode" => "Set",
        "DetailedExitCode" => true,
        "RunnerSettings" => map! { "Reboot" => "Restart" },
        "EngineAction" => Handle::new(Contents::ScriptBlock("".into())),
    });
    pipeline_commands::run_command(
        &host,
        &NoWorkers,
        folder.path(),
        "Invoke-DscRunner",
        &arguments,
    )
    .unwrap();
    (seen.take(), host.exit_code.get())
}

#[test]
fn the_runner_is_restarted_once_and_after_its_reports() {
    let (reports, exit_code) = restart_runner(None);

    let [report] = &reports[..] else { panic!("{reports:?}") };
    assert_eq!(report["Configurations"][0]["RestartDue"], true);
    assert_eq!((&report["Status"], exit_code), (&"Failed".into(), Some(ExitCode::RestartDue)));
}

#[test]
fn a_runner_that_refuses_to_restart_is_an_error() {
    assert_eq!(restart_runner(Some("Access denied")).1, Some(ExitCode::Failure));
}
