//! The files about a whole run, at each moment at which it may end.

use std::fs;

use pipeline_ledger::{Conclusion, FileStatus, RunSummary};
use pipeline_model::host::FakeHost;
use pipeline_report::{begin_run, is_report_name, prepare_folder};

use crate::fixtures::*;

const ALL: &str = "{ Reporters: [Html, JUnit, Summary], State: Full, OnError: Fail }";

fn after_a_green_run(nodes: &[&str]) -> Folder {
    let (folder, host) = (Folder::new(), FakeHost::new());
    let reporting = folder.reporting(ALL);
    let files = nodes.iter().map(|it| report(&reporting, &host, file(it, vec![passed("A/B/c")])));
    reporting.finish_run(&host, &finished(files.collect())).unwrap();
    folder
}

fn status(folder: &Folder) -> String {
    at(&yaml(&folder.read("report.json")), "Status").as_str().unwrap().to_owned()
}

#[test]
fn a_run_that_is_killed_leaves_nothing_green_of_its_nodes() {
    let folder = after_a_green_run(&["db", "web"]);

    begin_run(folder.path(), &unfinished(&[])).unwrap();
    assert_eq!(status(&folder), "Aborted");
    assert!(!folder.join("report.html").exists());

    folder.reporting(ALL).begin_nodes(&FakeHost::new(), &unfinished(&["web"])).unwrap();
    let mut names = folder.names();
    assert_eq!(names.extract_if(.., |name| name.starts_with("db.")).count(), 5);
    assert_eq!(names, ["report.html", "report.json", "report.run.junit.xml"]);
    assert!(
        folder
            .read("report.run.junit.xml")
            .contains(r#"<error message="Cut short.">Cut short.</error>"#)
    );
}

#[test]
fn what_did_not_run_is_a_junit_error_until_a_run_ends_well() {
    let (folder, host) = (Folder::new(), FakeHost::new());
    let reporting = folder.reporting(ALL);
    let junit =
        || folder.names().into_iter().filter(|it| it.contains(".junit.")).collect::<Vec<_>>();

    reporting.finish_run(&host, &unfinished(&[])).unwrap();
    assert_eq!(junit(), ["report.run.junit.xml"]);
    reporting.finish_run(&host, &finished(vec![])).unwrap();
    assert_eq!(junit(), [""; 0]);

    reporting.finish_run(&host, &unfinished(&["web"])).unwrap();
    assert_eq!(junit(), ["web.junit.xml"]);
    let error = r#"<error message="The node was not run. Cut short.">The node was not run. Cut short.</error>"#;
    assert!(folder.read("web.junit.xml").contains(error));
}

#[test]
fn a_run_file_that_cannot_be_written_leaves_the_other_not_green() {
    for (blocked, other) in [("report.html", "report.json"), ("report.json", "report.html")] {
        let folder = after_a_green_run(&[]);
        fs::remove_file(folder.join(blocked)).unwrap();
        fs::create_dir(folder.join(blocked)).unwrap();
        let (reporting, host) = (folder.reporting(ALL), FakeHost::new());

        reporting.finish_run(&host, &finished(vec![])).unwrap_err();
        assert!(!folder.join(other).exists());

        let failed =
            RunSummary { conclusion: Conclusion::Failed("Full.".into()), ..finished(vec![]) };
        reporting.finish_run(&host, &failed).unwrap_err();
        assert!(folder.join(other).exists());
    }
}

#[test]
fn a_reporter_s_failure_reaches_the_files_that_came_before_it() {
    let folder = Folder::new();
    let reporting = folder.reporting("{ Reporters: [JUnit, Lost], OnError: Fail }");
    let web = report(&reporting, &FakeHost::new(), file("web", vec![passed("A/B/c")]));
    assert_eq!(web.status, FileStatus::ReportFailed);
    assert!(folder.read("web.report.json").contains("ReportFailed"));
    assert!(folder.read("web.junit.xml").contains(r#"errors="1""#));
}

#[test]
fn the_last_resort_reports_from_another_thread() {
    let folder = Folder::new();
    let last_resort = folder.reporting(ALL).last_resort(&FakeHost::new(), true);
    let summary = RunSummary { files: vec![aborted("db", "Stuck.")], ..unfinished(&["web"]) };

    std::thread::spawn(move || last_resort.write(&summary)).join().unwrap();

    let expected = "db.csv db.junit.xml db.report.json report.html report.json web.junit.xml";
    assert_eq!(folder.names().join(" "), expected);
    assert_eq!(status(&folder), "Aborted");
}

#[test]
fn every_file_that_a_run_writes_is_known_by_name() {
    let nodes = ["Web".into()];
    for name in after_a_green_run(&["web"]).names() {
        assert!(is_report_name(&name, &nodes), "{name}");
    }
    for name in ["web.json", "db.csv", "webcsv", "csv", "é.report.json"] {
        assert!(!is_report_name(name, &nodes), "{name}");
    }
}

#[test]
fn the_folder_is_created_or_refused() {
    let folder = after_a_green_run(&[]);
    prepare_folder(&folder.join("a/b")).unwrap();
    assert!(folder.join("a/b").is_dir());
    assert_eq!(prepare_folder(&folder.join("report.json")).unwrap_err().code, "ReportNotWritten");
}
