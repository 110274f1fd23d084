//! `Merge-DscRunnerResult`, with objects and with report folders.

use std::fs;
use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};

use pipeline_ledger::{FileResult, Heading, Mode, RunSummary};
use pipeline_model::host::{Contents, ExitCode, FakeHost};
use pipeline_model::{Arguments, Map, Value, map};
use pipeline_report::merge_command;

use crate::fixtures::*;

fn heading(shard: Option<&str>) -> Heading {
    Heading {
        source: None,
        filter_parameters: pipeline_model::Map::new(),
        mode: Some(Mode::Test),
        started_at: Some(UNIX_EPOCH + Duration::from_millis(1_800_000_000_123)),
        commit: Some("c0ffee".into()),
        repository: Some("https://git.example/estate".into()),
        filter: Some("".into()),
        shard: shard.map(|text| text.parse().unwrap()),
        sharded_nodes: shard.map(|_| "5eed".into()),
        pipeline_run: shard.map(|_| "run-41".into()),
        is_partial: true,
    }
}

fn saved(summary: &RunSummary, settings: &str) -> Folder {
    let folder = Folder::new();
    folder.reporting(settings).finish_run(&FakeHost::new(), summary).unwrap();
    folder
}

fn run(shard: Option<&str>, files: Vec<FileResult>, settings: &str) -> Folder {
    saved(&RunSummary { heading: heading(shard), ..finished(files) }, settings)
}

fn status_in(folder: &Folder) -> String {
    at(&yaml(&folder.read("report.json")), "Status").as_str().unwrap().to_owned()
}

fn shard(shard: &str, node: &str) -> Folder {
    run(Some(shard).filter(|text| !text.is_empty()), vec![file(node, vec![passed("A/B/c")])], "{}")
}

fn edited(folder: Folder, from: &str, to: &str) -> Folder {
    let text = folder.read("report.json");
    assert!(text.contains(from));
    fs::write(folder.join("report.json"), text.replacen(from, to, 1)).unwrap();
    folder
}

fn arguments(into: &Folder, name: &str, value: Value) -> Arguments {
    Arguments(map! { name => value, "ReportPath" => into.path().to_str(), "FailOnError" => true })
}

fn paths(folders: &[Folder]) -> Value {
    folders.iter().map(|folder| folder.path().to_str()).collect()
}

#[test]
fn merged_shards_give_the_report_of_the_whole_run() {
    let version = file("b", vec![drifted("A/B/c", "V", yaml("[1.10, { a: 1e300 }]"), "1.1")]);
    let dry =
        FileResult { rsop: Some(yaml("{ Z: 1, A: [] }")), policy_bypassed: true, ..mixed("a") };
    let files = vec![dry, version, aborted("C", "No.")];
    let whole = run(None, files.clone(), "{}");
    let shards = [
        run(Some("2/3"), vec![files[1].clone()], "Reporters: [Html]"),
        run(Some("1/3"), vec![files[0].clone(), files[2].clone()], "{}"),
        run(Some("3/3"), Vec::new(), "{}"),
    ];
    let (merged, host) = (Folder::new(), FakeHost::new());

    merge_command(&host, &arguments(&merged, "Path", paths(&shards))).unwrap();

    assert_eq!(merged.read("report.json"), whole.read("report.json"));
    assert_eq!(merged.names(), ["report.html", "report.json"]);
    assert_eq!(at(&host.output.borrow()[0], "Status").as_str(), Some("Aborted"));
    assert_eq!(at(&host.output.borrow()[0], "Partial").as_bool(), Some(true));
    assert!(host.exit_code.get().is_some());
}

#[test]
fn whole_runs_and_later_minor_versions_can_be_joined() {
    let later = edited(shard("", "b"), r#""1.4""#, r#""1.7", "New": [1]"#);
    let (merged, host) = (Folder::new(), FakeHost::new());
    merge_command(&host, &arguments(&merged, "Path", paths(&[shard("", "a"), later]))).unwrap();
    let line = "Run summary: Completed — 2 configuration(s), 2 passed, 0 failed, 0 skipped.";
    assert_eq!(host.lines("info"), [line]);
    assert_eq!(
        (merged.names(), host.exit_code.get().is_some()),
        (vec!["report.json".into()], false)
    );
}

#[test]
fn anything_but_one_whole_run_is_refused_and_fails_the_step() {
    let broken = |from, to: &str| vec![edited(shard("1/1", "a"), from, to)];
    let foreign = |from, to| vec![shard("1/2", "a"), edited(shard("2/2", "b"), from, to)];
    let deep = format!(r#""Configurations": [{}{},"#, "[".repeat(100_000), "]".repeat(100_000));
    for (folders, code, part) in [
        (
            vec![shard("3/4", "a"), shard("1/4", "b")],
            "ShardMissing",
            "2 of 4 shard(s) missing: 2/4, 4/4.",
        ),
        (foreign("5eed", "f00d"), "ShardMismatch", "differ in their list of nodes"),
        (foreign("run-41", "run-40"), "ShardMismatch", "of different pipeline runs"),
        (vec![shard("1/99999999999", "a")], "ShardMissing", "21/99999999999, ..."),
        (vec![shard("1/2", "a"), shard("1/2", "b")], "ShardRepeated", "Shard 1/2 is repeated"),
        (vec![shard("1/2", "a"), shard("2/3", "b")], "ShardMismatch", "holds shard 2/3."),
        (vec![shard("", "a"), shard("1/1", "b")], "ShardMismatch", "holds a whole run."),
        (vec![shard("1/2", "a"), shard("2/2", "A")], "NodeRepeated", "Node 'A' is repeated"),
        (vec![shard("1/2", "a"), Folder::new()], "ReportMissing", "There is no report.json in"),
        (foreign("c0ffee", "beef"), "ShardMismatch", "differ in their commit"),
        (foreign(r#""c0ffee""#, "null"), "ShardMismatch", "has none."),
        (foreign("estate", "other"), "ShardMismatch", "differ in their repository"),
        (foreign(r#""Filter": """#, r#""Filter": "-Node b""#), "ShardMismatch", "has '-Node b'."),
        (foreign(r#""Test""#, r#""Set""#), "ShardMismatch", "differ in their mode"),
        (vec![], "NoReports", "names no report folder"),
        (broken("\"1.4\"", "\"2.0\""), "InvalidReport", "has version 2.0"),
        (broken("{", ""), "InvalidReport", "is not a run's report"),
        (broken("Completed", "Failed"), "InvalidReport", "has the status Failed"),
        (broken(r#""Configurations": ["#, &deep), "InvalidReport", "nested more than"),
    ] {
        let (merged, host) = (run(None, Vec::new(), "Reporters: [Html]"), FakeHost::new());
        let error = merge_command(&host, &arguments(&merged, "Path", paths(&folders))).unwrap_err();
        assert!(error.code == code && error.message.contains(part), "{error:?}");
        assert_eq!(host.exit_code.get(), Some(ExitCode::Failure));
        assert_eq!(
            (merged.names(), status_in(&merged)),
            (vec!["report.json".into()], "Aborted".into())
        );
    }
}

#[test]
fn a_shard_that_did_not_finish_makes_the_merge_aborted() {
    let unknowing = Heading { commit: None, repository: None, ..heading(Some("2/2")) };
    for not_run in [&["b"][..], &[]] {
        let cut = saved(&RunSummary { heading: unknowing.clone(), ..unfinished(not_run) }, "{}");
        let (merged, host) = (Folder::new(), FakeHost::new());
        merge_command(&host, &arguments(&merged, "Path", paths(&[shard("1/2", "a"), cut])))
            .unwrap();
        let summary = &host.output.borrow()[0];
        assert_eq!(at(summary, "NotRun").items().len(), not_run.len());
        assert_eq!(at(summary, "ErrorMessage").as_str(), Some("Cut short."));
        assert_eq!(
            (status_in(&merged), host.exit_code.get()),
            ("Aborted".into(), Some(ExitCode::Failure))
        );
    }
}

#[test]
fn a_merge_never_writes_over_its_input() {
    let input = shard("1/2", "a");
    let before = input.read("report.json");
    for path in [input.join("."), input.join("report.json")] {
        let arguments = arguments(&input, "Path", path.to_str().into());
        let error = merge_command(&FakeHost::new(), &arguments).unwrap_err();
        assert_eq!((error.code, &input.read("report.json")), ("ReportPathIsInput", &before));
    }
}

#[test]
fn the_report_path_is_created_and_a_file_that_it_refuses_fails_the_merge() {
    let (folder, host) = (Folder::new(), FakeHost::new());
    let merge = |path: &Path| {
        let arguments = map! { "ReportPath" => path.to_str(), "Html" => true };
        merge_command(&host, &Arguments(arguments)).unwrap();
    };
    merge(&folder.join("a/b"));
    assert!(folder.join("a/b/report.html").is_file());

    fs::create_dir(folder.join("report.html")).unwrap();
    merge(folder.path());
    assert_eq!((status_in(&folder), host.lines("error").len()), ("Failed".into(), 1));
}

#[test]
fn a_result_is_never_greener_than_it_says_and_the_exit_code_tells_how() {
    use ExitCode::{Changes, Clean, Failure};
    for (result, status, code) in [
        ("{ Status: Completed, PassCount: 1 }", "Completed", Clean),
        ("{ Status: PartialSuccess }", "PartialSuccess", Clean),
        ("{ PassCount: 1, ChangeCount: 1 }", "Completed", Changes),
        ("{ FailCount: 1, Results: [{ Status: FAIL, Drifted: true }] }", "Failed", Changes),
        (
            "{ FailCount: 1, Results: [{ Status: FAIL, Drifted: true, Outcome: Error }] }",
            "Failed",
            Failure,
        ),
        ("{ Results: [{ Status: FAIL, Outcome: Unchanged }] }", "Failed", Failure),
        ("{ Status: Failed }", "Failed", Failure),
        ("{ Status: Aborted }", "Aborted", Failure),
        ("{ Status: Done }", "Aborted", Failure),
        ("{ Status: [Completed] }", "Aborted", Failure),
        ("{ Status: Completed, NotRun: [A/B/c] }", "Aborted", Failure),
    ] {
        let (merged, host) = (Folder::new(), FakeHost::new());
        let mut arguments = arguments(&merged, "Result", yaml(result));
        arguments.0.insert("DetailedExitCode", true);
        arguments.0.insert("Html", true);
        merge_command(&host, &arguments).unwrap();
        assert_eq!(
            (status_in(&merged), host.exit_code.get()),
            (status.into(), Some(code)),
            "{result}"
        );
        assert!(merged.read("report.html").contains(&format!("<title>{status}:")), "{result}");
    }
}

#[test]
fn any_objects_are_summed_and_returned_as_given() {
    let own = |readable: Map| object(Contents::Properties { readable, unreadable: Vec::new() });
    let first = own(table("{ Team: web, PassCount: '2', DurationSeconds: 0.25 }"));
    let second =
        own(table("{ FailCount: 1, DurationSeconds: 1, FailedResources: [null, { Why: x }] }"));
    let given = vec![first.clone(), Value::Null, second.clone()];
    let (merged, host) = (Folder::new(), FakeHost::new());

    merge_command(&host, &arguments(&merged, "Result", given.into())).unwrap();

    assert_eq!(at(&host.output.borrow()[0], "Configurations").items(), [first, second]);
    let written = yaml(&merged.read("report.json"));
    let fields =
        ["Status", "PassCount", "DurationSeconds", "FailedResources", "Configurations/0/Team"];
    let expected = [r#""Failed""#, "2", "1.25", r#"[{"Why":"x"}]"#, r#""web""#];
    assert_eq!(fields.map(|path| json(at(&written, path))), expected);
    assert!(host.exit_code.get().is_some());
}

#[test]
fn only_the_switch_and_a_failure_together_fail_the_process() {
    for (result, switch, fails) in [
        ("null", true, false),
        ("[{ Status: StoppedByRequest, SkipCount: 1 }]", true, false),
        ("[{ Status: reportfailed }]", true, true),
        ("[{ Status: AbortedByException }]", false, false),
    ] {
        let host = FakeHost::new();
        merge_command(
            &host,
            &Arguments(map! { "Result" => yaml(result), "FailOnError" => switch }),
        )
        .unwrap();
        assert_eq!(host.exit_code.get().is_some(), fails, "{result}");
    }
}

#[test]
fn a_count_that_is_no_number_and_a_page_with_no_place_are_refused() {
    let code =
        |given: &str| merge_command(&FakeHost::new(), &Arguments(table(given))).unwrap_err().code;
    assert_eq!(code("Result: [{ FailCount: many }]"), "InvalidResult");
    assert_eq!(code("Result: [stray output]"), "InvalidResult");
    assert_eq!(code("Html: true"), "NoReportDirectory");
}
