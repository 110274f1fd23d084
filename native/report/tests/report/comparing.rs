//! `Compare-DscRunnerResult`.

use std::path::Path;

use pipeline_ledger::{FileResult, RunSummary};
use pipeline_model::host::FakeHost;
use pipeline_model::{Arguments, Result, map};
use pipeline_report::compare_command;

use crate::fixtures::*;
use crate::released::released;

const FIELDS: [&str; 5] = ["Change", "NodeName", "InstanceName", "Before", "After"];

fn compare_paths(host: &FakeHost, before: &Path, after: &Path) -> Result<Vec<String>> {
    let arguments = map! { "Before" => before.to_str(), "After" => after.to_str() };
    compare_command(host, &Arguments(arguments))?;
    let changes = host.output.borrow();
    let lines =
        changes.iter().map(|it| FIELDS.map(|name| at(it, name).as_str().unwrap_or("-")).join(" "));
    Ok(lines.collect())
}

fn compare(host: &FakeHost, runs: [RunSummary; 2]) -> Vec<String> {
    let [before, after] = runs.map(|summary| {
        let folder = Folder::new();
        folder.reporting("{}").finish_run(&FakeHost::new(), &summary).unwrap();
        folder
    });
    compare_paths(host, before.path(), &after.join("report.json")).unwrap()
}

#[test]
fn only_news_is_listed_and_the_worst_first() {
    let drift = |identity| drifted(identity, "Port", 443, 80);
    let broken = |identity| failed(identity, "No.");
    let (before, mut after): (Vec<_>, Vec<_>) = [
        (passed("A/B/calm"), passed("A/B/calm")),
        (drift("A/B/known"), drift("A/B/known")),
        (broken("A/B/still"), unreachable("A/B/still")),
        (passed("A/B/set"), changed("A/B/set")),
        (drift("A/B/held"), skipped("A/B/held")),
        (passed("A/B/old"), passed("A/B/new")),
        (drift("A/B/fixed"), changed("A/B/fixed")),
        (changed("A/B/restless"), changed("A/B/restless")),
        (passed("A/B/port"), drift("A/B/port")),
        (drift("A/B/worse"), broken("A/B/worse")),
    ]
    .into_iter()
    .unzip();
    after.push(broken("A/B/added"));
    let before = finished(vec![file("web", before), file("db", vec![passed("A/B/c")])]);
    let host = FakeHost::new();

    let changes = compare(&host, [before, finished(vec![file("WEB", after)])]);

    let expected = [
        "NewlyFailing web worse Drifted Error",
        "NewlyFailing web added - Error",
        "NewlyDrifted web port Unchanged Drifted",
        "ChangedAgain web restless Changed Changed",
        "Recovered web fixed Drifted Changed",
        "Gone web old Unchanged -",
        "Gone db c Unchanged -",
    ];
    assert_eq!(changes, expected);
    let output = host.output.borrow();
    assert_eq!(at(&output[0], "ErrorMessage").as_str(), Some("No."));
    assert_eq!(at(&output[3], "Differences/0/Display").as_str(), Some("Port: desired 443, was 80"));
    assert_eq!(host.lines("warning"), [""; 0]);
}

#[test]
fn what_an_abort_left_out_is_neither_gone_nor_recovered() {
    let whole = || finished(["a", "b", "c"].map(mixed).into());
    let cut = || RunSummary { files: vec![aborted("a", "Lost.")], ..unfinished(&["b"]) };
    let expected = ["a - Drifted Aborted", "b - Drifted NotRun", "c - Drifted NotRun"];
    assert_eq!(
        compare(&FakeHost::new(), [whole(), cut()]),
        expected.map(|it| format!("NewlyFailing {it}"))
    );
    assert_eq!(compare(&FakeHost::new(), [cut(), cut()]), [""; 0]);

    let next =
        finished(vec![FileResult { results: vec![passed("A/B/c")], ..mixed("a") }, mixed("c")]);
    let expected = [
        "NewlyDrifted c Shop NotRun Drifted",
        "Recovered a - Aborted Unchanged",
        "Gone b - NotRun -",
    ];
    assert_eq!(compare(&FakeHost::new(), [cut(), next]), expected);
}

#[test]
fn reports_of_the_first_release_can_be_compared() {
    let host = FakeHost::new();
    let expected = ["NewlyFailing web2 Shop - Error", "Recovered web1 Blog Drifted Changed"];
    assert_eq!(compare_paths(&host, &released("shard-1"), &released("set")).unwrap(), expected);
    assert!(host.lines("warning")[0].contains("differ in their filter or shard"));
}

#[test]
fn a_dry_run_and_a_folder_with_no_report_are_refused() {
    for (after, code) in [("dry-run", "RunsNotComparable"), ("absent", "ReportMissing")] {
        let error =
            compare_paths(&FakeHost::new(), &released("set"), &released(after)).unwrap_err();
        assert_eq!(error.code, code);
    }
}
