//! Statuses, result objects, the log's summary and the default view.

use pipeline_ledger::{FileResult, FileStatus, ResourceResult, RunSummary};
use pipeline_model::host::FakeHost;
use pipeline_model::{Number, Value};
use pipeline_report::{file_object, log_file_summary, summary_object, table_cell};

use crate::fixtures::*;

fn object_of(files: Vec<FileResult>) -> Value {
    summary_object(&FakeHost::new(), &finished(files)).unwrap()
}

fn view(files: Vec<FileResult>) -> String {
    at(&object_of(files), "Display").as_str().unwrap().to_owned()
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
        let summary = finished(files);
        assert_eq!(
            (summary.status().to_string().as_str(), summary.status().is_failure()),
            (status, fails)
        );
    }
}

#[test]
fn a_summary_sums_its_files_and_lists_their_failures() {
    let summary = object_of(vec![mixed("a"), mixed("b"), mixed("c")]);
    let counts = ["TotalConfigurations", "TotalResources", "PassCount", "FailCount", "SkipCount"];
    assert_eq!(counts.map(|name| json(at(&summary, name))), ["3", "9", "3", "3", "3"]);
    assert_eq!(json(at(&summary, "DurationSeconds")), "3.702");
    assert_eq!(at(&summary, "FailedResources/2/NodeName").as_str(), Some("c"));
    assert_eq!(json(at(&summary, "FailedResources/2/Differences/0/Actual")), "80");
}

#[test]
fn rsop_and_the_bypass_are_fields_only_when_they_apply() {
    assert!(
        keys(&file_object(&mixed("a")))
            .ends_with("StartedAt Commit Fingerprint FailedResources Results")
    );
    let dry = FileResult { rsop: Some(yaml("{ Order: 1 }")), policy_bypassed: true, ..mixed("a") };
    assert!(keys(&file_object(&dry)).ends_with("Results Rsop PolicyBypassed"));
}

#[test]
fn the_log_ends_with_the_totals_and_the_failures() {
    let host = FakeHost::new();
    let mut web = mixed("web");
    web.results.push(failed("Acme/User/App", "Denied."));
    log_file_summary(&host, &web);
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
        "Node web has failed: 1 resource failed, 1 drifted, 1 skipped, 1 passed.",
    ];
    assert_eq!(host.lines("info"), expected);

    log_file_summary(&host, &file("db", vec![passed("A/B/c")]));
    let ending = ["Total Tasks: 1", "Node db needed no change: 1 resource passed."];
    assert!(host.lines("info").ends_with(&ending.map(String::from)));
}

#[test]
fn the_view_names_node_resource_and_property() {
    let broken = file("db", vec![failed("Acme/User/App", "Denied.")]);
    let expected = "\
Aborted: 3 of 4 nodes need attention
1 resource failed, 1 drifted, 1 skipped, 1 passed in 4.936 s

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
fn the_view_says_why_a_run_ended_what_it_left_out_and_what_it_changed() {
    let restart = ResourceResult { reboot_required: true, ..changed("Acme/Site/Shop") };
    let files = vec![file("db", vec![unreachable("A/B/c"); 3]), file("web", vec![restart])];
    let mut summary = RunSummary { files, ..unfinished(&["mail", "www"]) };
    (summary.heading.is_partial, summary.heading.filter) = (true, Some("-Tag web".into()));
    let expected = "\
Aborted: 3 of 4 nodes need attention
3 resources unreachable, 1 changed in 2.468 s
Cut short.
Partial run: -Tag web
2 nodes not run: mail, www
1 node needs a restart: web

db
  FAIL   A/B/c (Unreachable)
         No route.
         ... and 2 more with the same error

web
  SET    Acme/Site/Shop
         Port: desired 443, was 80";
    let object = summary_object(&FakeHost::new(), &summary).unwrap();
    assert_eq!(at(&object, "Display").as_str(), Some(expected));
    assert_eq!(json(at(&object, "NotRun")), r#"["mail","www"]"#);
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
fn a_table_cell_gives_no_ci_command_wherever_it_wraps() {
    assert_eq!(table_cell("::a ::b\n##[c] fe80::1"), r"\::a \::b #\#[c] fe80::1");
}

#[test]
fn a_result_crosses_to_another_process_unchanged() {
    let numbers = [Number::Long(5), Number::Double(f64::INFINITY), Number::Double(0.1 + 0.2)];
    let values = yaml("[1, 1.10, 99999999999999999999, '1', true, null, { Größe: [a] }]");
    let sent = drifted("A/B/c", "Values", values, Value::from_iter(numbers));

    let received: ResourceResult =
        serde_json::from_str(&serde_json::to_string(&sent).unwrap()).unwrap();

    assert_eq!(received, sent);
    assert!(json(&received.differences[0].desired).starts_with("[1,1.10,"));
}
