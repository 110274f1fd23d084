//! Statuses, result objects, the log's summary and the default view.

use pipeline_model::host::FakeHost;
use pipeline_model::{Number, Value};
use pipeline_report::{FileResult, FileStatus, RunSummary};

use crate::fixtures::*;

fn run(files: Vec<FileResult>) -> RunSummary {
    RunSummary { files, shard: None }
}

fn view(files: Vec<FileResult>) -> String {
    at(&run(files).to_value(), "Display").as_str().unwrap().to_owned()
}

#[test]
fn a_run_has_the_worst_status_of_its_parts() {
    let ended = |status| FileResult { status, ..file("a", vec![passed("A/B/c")]) };
    for (files, status, fails) in [
        (vec![], "Completed", false),
        (vec![ended(FileStatus::Completed)], "Completed", false),
        (vec![file("a", vec![skipped("A/B/c")])], "PartialSuccess", false),
        (vec![ended(FileStatus::StoppedByRequest)], "PartialSuccess", false),
        (vec![ended(FileStatus::StoppedByRequest), mixed("b")], "Failed", true),
        (vec![ended(FileStatus::ReportFailed)], "Failed", true),
        (vec![aborted("a", "No."), mixed("b")], "Aborted", true),
    ] {
        let summary = run(files);
        assert_eq!((summary.status().to_string().as_str(), summary.is_failure()), (status, fails));
    }
}

#[test]
fn a_summary_sums_its_files_and_lists_their_failures() {
    let summary = run(vec![mixed("a"), mixed("b"), mixed("c")]).to_value();
    let counts = ["TotalConfigurations", "TotalResources", "PassCount", "FailCount", "SkipCount"];
    assert_eq!(counts.map(|name| json(at(&summary, name))), ["3", "9", "3", "3", "3"]);
    assert_eq!(json(at(&summary, "DurationSeconds")), "3.702");
    assert_eq!(at(&summary, "FailedResources/2/NodeName").as_str(), Some("c"));
    assert_eq!(json(at(&summary, "FailedResources/2/Differences/0/Actual")), "80");
}

#[test]
fn rsop_and_the_bypass_are_fields_only_when_they_apply() {
    assert!(keys(&mixed("a").to_value()).ends_with("ErrorMessage FailedResources Results"));
    let dry = FileResult { rsop: Some(yaml("{ Order: 1 }")), policy_bypassed: true, ..mixed("a") };
    assert!(keys(&dry.to_value()).ends_with("Results Rsop PolicyBypassed"));
}

#[test]
fn the_log_ends_with_the_totals_and_the_failures() {
    let host = FakeHost::new();
    let mut web = mixed("web");
    web.results.push(failed("Acme/User/App", "Denied."));
    web.log_summary(&host);
    let expected = [
        "DSC Configuration Report: web.yml",
        "Run Status: Completed",
        "Results Summary:",
        "[web] Acme/File/Motd - Result: [OK]",
        "[web] Acme/Site/Shop - Result: [FAIL]",
        "[web] Acme/Task/Backup - Result: [SKIP]",
        "[web] Acme/User/App - Result: [FAIL]",
        "Total Tasks Executed: 4",
        "Tasks Passed:  1",
        "Tasks Failed:  2",
        "Tasks Skipped: 1",
        "Total Tasks: 4",
        "Failed Resources:",
        "  Acme/Site/Shop [web.yml] - Port: desired 443, actual 80",
        "  Acme/User/App [web.yml] - Denied.",
    ];
    assert_eq!(host.lines("info"), expected);

    file("db", vec![passed("A/B/c")]).log_summary(&host);
    assert_eq!(host.lines("info").last().unwrap(), "Total Tasks: 1");
}

#[test]
fn the_view_names_node_resource_and_property() {
    let broken = file("db", vec![failed("Acme/User/App", "Denied.")]);
    let expected = "\
Aborted: 3 of 4 nodes need attention
1 passed, 2 failed, 1 skipped in 4.936 s

db
  FAIL   Acme/User/App
         Denied.

mail
  ERROR  AbortedByException
         A cycle.

web
  DRIFT  Acme/Site/Shop
         Port: desired 443, actual 80";
    let files = vec![file("app", vec![]), broken, aborted("mail", "A cycle."), mixed("web")];
    assert_eq!(view(files), expected);
}

#[test]
fn the_view_stays_short_narrow_and_inert() {
    let commands = (0..80).map(|width| format!("{} ::error::x ##vso[y]\n::z", "a".repeat(width)));
    let results = commands.map(|message| failed("Acme/File/Motd", &message)).collect();
    let text = view(vec![file("::node", results)]);
    for line in text.lines() {
        assert!(
            line.len() < 80 && !line.trim().starts_with("::") && !line.contains("##vso["),
            "{line}"
        );
    }
    assert!(text.ends_with("... and 30 more: see FailedResources and Configurations."));
}

#[test]
fn a_result_crosses_to_another_process_unchanged() {
    let numbers = [Number::Long(5), Number::Double(f64::INFINITY), Number::Double(0.1 + 0.2)];
    let values = yaml("[1, 1.10, 99999999999999999999, '1', true, null, { Größe: [a] }]");
    let mut sent = mixed("web");
    sent.results.push(drifted("A/B/c", "Values", values.clone(), Value::from_iter(numbers)));
    sent.results[0].state = Some(Value::Null);
    sent.rsop = Some(values);

    let received: FileResult =
        serde_json::from_str(&serde_json::to_string(&sent).unwrap()).unwrap();

    assert_eq!(received, sent);
    assert!(json(received.rsop.as_ref().unwrap()).starts_with("[1,1.10,"));
}
