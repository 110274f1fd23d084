//! The files in the report directory.

use std::fs;

use pipeline_ledger::{FileResult, FileStatus, ResourceResult, RunSummary};
use pipeline_model::Host;
use pipeline_model::host::FakeHost;

use crate::fixtures::*;

const COUNTS: &str = "TotalResources PassCount FailCount SkipCount DurationSeconds";
const VERDICT: &str = "ErrorMessage Outcome ChangeCount NotRun RestartDue";
const COLUMNS: &str = "NodeName ResourceType InstanceName ConfigurationFile Status DurationMs \
                       ErrorMessage Target ComputerName RebootRequired";

fn reported(settings: &str, file: FileResult) -> Folder {
    let (folder, host) = (Folder::new(), FakeHost::new());
    report(&folder.reporting(settings), &host, file);
    assert_eq!(host.lines("error"), [""; 0]);
    folder
}

#[test]
fn a_csv_cell_is_never_a_formula() {
    let results = vec![passed("Acme/File/Größe, \"x\""), failed("@A/B/=1+1", "-2")];
    let expected = format!(
        "\"{}\"\n{}\n{}\n",
        COLUMNS.replace(' ', "\",\""),
        r#""web","Acme/File","Größe, ""x""","web.yml","OK","12",,"Local",,"False""#,
        r#""web","'@A/B","'=1+1","web.yml","FAIL","12","'-2","Local",,"False""#
    );
    assert_eq!(reported("{}", file("web", results)).read("web.csv"), expected);
}

#[test]
fn a_node_s_report_has_the_documented_fields_only() {
    let folder = reported("{}", mixed("web"));
    assert_eq!(folder.names(), ["web.csv", "web.report.json"]);
    let written = yaml(&folder.read("web.report.json"));
    assert_eq!(
        keys(&written),
        format!(
            "ConfigurationFile Status {COUNTS} {VERDICT} Mode StartedAt Commit Fingerprint Results"
        )
    );
    assert_eq!(keys(at(&written, "Results/1")), format!("{COLUMNS} Outcome"));
    assert_eq!(json(at(&written, "DurationSeconds")), "1.234");
}

#[test]
fn the_run_s_report_ends_with_its_version() {
    let (folder, host) = (Folder::new(), FakeHost::new());
    folder.reporting("{}").finish_run(&host, &finished(vec![mixed("web")])).unwrap();
    assert_eq!(folder.names(), ["report.json"]);
    let written = yaml(&folder.read("report.json"));
    let expected = format!(
        "Status TotalConfigurations {COUNTS} ErrorMessage ChangeCount NotRun Mode StartedAt Commit Repository Filter Partial FailedResources Configurations SchemaVersion"
    );
    assert_eq!(keys(&written), expected);
    assert_eq!(
        keys(at(&written, "Configurations/0")),
        keys(&pipeline_report::file_object(&mixed("web")))
    );
    assert_eq!(
        keys(at(&written, "FailedResources/0")),
        format!(
            "{COLUMNS} Drifted SetInvoked Differences Outcome Restarted Attempts AwaitsRestart"
        )
    );
    assert_eq!(
        json(at(&written, "FailedResources/0/Differences")),
        r#"[{"Property":"Port","Desired":443,"Actual":80,"Diff":null}]"#
    );
    pipeline_report::log_run_summary(&host, &finished(vec![mixed("web")]));
    let line = "Run summary: Failed — 1 configuration(s), 1 passed, 1 failed, 1 skipped.";
    assert_eq!(host.lines("info"), [line]);
}

#[test]
fn state_is_written_without_late_secrets() {
    let mut web =
        FileResult { rsop: Some(yaml("{ A: 1 }")), policy_bypassed: true, ..mixed("web") };
    web.results[0].state = Some(yaml("{ Actual: [hunter2] }"));
    let folder = Folder::new();

    report(&folder.reporting("State: Full"), &host_knowing("hunter2"), web);

    let written = yaml(&folder.read("web.state.json"));
    let expected = format!(
        "SchemaVersion NodeName ConfigurationFile Mode StartedAt Commit Fingerprint Engine Status {COUNTS} {VERDICT} StateCapture Results PolicyBypassed Rsop"
    );
    assert_eq!(keys(&written), expected);
    assert_eq!(
        keys(at(&written, "Results/0")),
        format!("{COLUMNS} Drifted SetInvoked ForcedByNotify State Outcome")
    );
    assert_eq!(json(at(&written, "Results/0/State")), r#"{"Actual":["[REDACTED]"]}"#);
    assert_eq!(yaml(&folder.read("web.rsop.json")), yaml("{ A: 1 }"));
}

#[test]
fn the_text_of_a_junit_failure_begins_with_the_message() {
    let mut late = drifted("A/B/late", "Port", 443, 80);
    late.error_message = Some("It is stopped.".into());
    late.message_only_names_differences = false;
    let web = file("web", vec![failed("A/B/c", "Denied."), late]);

    let xml = reported("Reporters: junit", web).read("web.junit.xml");

    assert!(xml.contains(r#"type="Error">Denied.</failure>"#), "{xml}");
    assert!(xml.contains(">It is stopped.\nPort: desired 443, actual 80</failure>"), "{xml}");
}

#[test]
fn junit_is_text_whatever_the_names_hold() {
    let mut web =
        FileResult { results: mixed("").results, ..aborted("a&b", "</system-err>\u{1}\u{FFFF}") };
    web.results[0] = passed("Acme/File/\"<x>\u{B}");
    let expected = r#"<?xml version="1.0" encoding="utf-8"?>
<testsuites>
  <testsuite name="a&amp;b" tests="4" failures="1" skipped="1" errors="1" time="1.234">
    <testcase classname="a&amp;b" name="Acme/File/&quot;&lt;x&gt;" time="0.012"/>
    <testcase classname="a&amp;b" name="Acme/Site/Shop" time="0.012">
      <failure message="Port: desired 443, actual 80" type="Drifted">Port: desired 443, actual 80</failure>
    </testcase>
    <testcase classname="a&amp;b" name="Acme/Task/Backup" time="0.012">
      <skipped message="Not today.">Not today.</skipped>
    </testcase>
    <testcase classname="a&amp;b" name="(node)" time="0">
      <error message="&lt;/system-err&gt;">&lt;/system-err&gt;</error>
    </testcase>
    <system-err>&lt;/system-err&gt;</system-err>
  </testsuite>
</testsuites>
"#;
    assert_eq!(reported("Reporters: junit", web).read("a&b.junit.xml"), expected);
}

#[test]
fn markdown_is_text_whatever_the_names_hold() {
    let results = vec![
        passed("A/B/c"),
        failed("A/B/[x](y)|<b>", "a\r\n\t*b* & `c`"),
        mixed("").results.remove(1),
    ];
    let expected = r"### DSC run: web\-1

**AbortedByException** in Test mode, engine Direct.

| Total | Passed | Failed | Skipped | Seconds |
| ---: | ---: | ---: | ---: | ---: |
| 3 | 1 | 2 | 0 | 1.234 |

Run error: \# No\!

| Status | Resource | Drifted | Set ran | Message | Outcome |
| --- | --- | --- | --- | --- | --- |
| FAIL | A/B/\[x\]\(y\)\|&lt;b&gt; |  | no | a \*b\* &amp; \`c\` | Error |
| FAIL | Acme/Site/Shop | yes | no | Port: desired 443, actual 80 | Drifted |

";
    let web = FileResult { results, ..aborted("web-1", "# No!") };
    assert_eq!(reported("Reporters: [Summary]", web).read("web-1.summary.md"), expected);
}

#[test]
fn markdown_is_cut_short() {
    let web = file("web", vec![passed(&format!("A/B/{}", "é".repeat(700) + " end")); 203]);
    let text = reported("{ Reporters: [Summary], Summary: { ListAll: true } }", web)
        .read("web.summary.md");
    let row = format!(
        "| OK | A/B/{}...\\[TRUNCATED\\] end | no | no |  | Unchanged |\n",
        "é".repeat(146)
    );
    assert_eq!(text.matches(&row).count(), 200);
    assert!(text.ends_with("|\n\n3 more not shown.\n\n"));
}

#[test]
fn the_job_summary_is_appended_to_and_needs_no_directory() {
    let folder = Folder::new();
    fs::write(folder.join("job.md"), "Earlier\n").unwrap();
    let host = FakeHost::new()
        .with_environment("GITHUB_STEP_SUMMARY", folder.join("job.md").to_str().unwrap());
    let reporting = reporting("Reporters: [Summary]", None, false).unwrap();
    for node in ["a", "b"] {
        report(&reporting, &host, file(node, Vec::new()));
    }
    let text = folder.read("job.md");
    assert!(
        text.starts_with("Earlier\n### DSC run: a\n") && text.contains("|\n\n### DSC run: b\n"),
        "{text}"
    );
}

#[test]
fn markdown_and_junit_say_what_drifted_changed_and_was_not_reached() {
    let restart = ResourceResult { reboot_required: true, ..changed("A/B/set") };
    let settings = "Reporters: [Summary, JUnit]";
    let folder = reported(settings, file("web", vec![restart, drifted("A/B/c", "Port", 1, 2)]));
    let markdown = folder.read("web.summary.md");
    for part in
        ["**Drifted** in Test mode", "The node needs a restart.", "desired 443, was 80 | Changed |"]
    {
        assert!(markdown.contains(part), "{markdown}");
    }
    assert!(
        folder.read("web.junit.xml").contains("<system-out>Changed. Port: desired 443, was 80<")
    );

    let (results, not_run) = (vec![unreachable("A/B/c")], vec!["A/B/d".into()]);
    let folder = reported(settings, FileResult { results, not_run, ..aborted("web", "Lost.") });
    assert!(folder.read("web.summary.md").contains("1 resource not run: A/B/d"));
    assert!(
        folder.read("web.junit.xml").contains(r#"tests="3" failures="0" skipped="1" errors="2""#)
    );
}

#[test]
fn a_job_summary_stays_within_github_s_limit_and_keeps_what_needs_attention() {
    let folder = Folder::new();
    let host = FakeHost::new()
        .with_environment("GITHUB_STEP_SUMMARY", folder.join("job.md").to_str().unwrap());
    let reporting = reporting("Reporters: [Summary]", None, false).unwrap();
    let routine = vec![skipped(&format!("A/B/{}", "x".repeat(290))); 200];
    let mut files: Vec<_> =
        (0..20).map(|number| file(&format!("ok{number}"), routine.clone())).collect();
    files.push(mixed("last"));
    let files = files.into_iter().map(|file| report(&reporting, &host, file)).collect();
    reporting.finish_run(&host, &RunSummary { files, ..unfinished(&["late"]) }).unwrap();

    let text = folder.read("job.md");
    assert!(text.len() <= 1024 * 1024 && !text.contains("ok19"));
    let ending = text.split_once("### Shortened").unwrap().1;
    let parts =
        ["`report.html`", "last: **Drifted**", "## Aborted: 2 of 22 nodes", "1 node not run: late"];
    assert!(parts.iter().all(|part| ending.contains(part)) && !ending.contains('|'), "{ending}");
}

#[test]
fn a_node_s_name_cannot_leave_the_directory() {
    let folder = reported("Reporters: [JUnit]", file("../..\\web", Vec::new()));
    assert_eq!(folder.names(), ["web.csv", "web.junit.xml", "web.report.json"]);
}

#[test]
fn a_file_that_cannot_be_written_costs_no_other_and_leaves_no_part() {
    let (folder, host) = (Folder::new(), FakeHost::new());
    for blocked in ["web.csv", "report.json"] {
        fs::create_dir(folder.join(blocked)).unwrap();
    }
    let reporting = folder.reporting("Reporters: [Html]");

    let web = report(&reporting, &host, mixed("web"));
    assert_eq!(web.status, FileStatus::ReportFailed);
    let error = reporting.finish_run(&host, &finished(vec![web])).unwrap_err();

    assert_eq!(error.code, "ReportNotWritten");
    let errors = host.lines("error");
    assert_eq!(errors.len(), 1);
    assert!(errors[0].starts_with("[Start-DscRunner] Could not write the report for 'web.yml'. "));
    assert!(folder.read("web.report.json").contains("ReportFailed"));
    assert_eq!(folder.names(), ["report.html", "report.json", "web.csv", "web.report.json"]);
}

#[test]
fn after_ctrl_c_the_files_are_written_and_no_script_runs() {
    let (folder, host) = (Folder::new(), FakeHost::new());
    host.cancellation().cancel();
    let settings = "Reporters: [Webhook, JUnit]";
    report(
        &reporting(settings, Some(folder.path()), true).unwrap(),
        &host,
        aborted("web", "Cancelled."),
    );
    assert_eq!(folder.names(), ["web.csv", "web.junit.xml", "web.report.json"]);
    assert_eq!(host.lines("error"), [""; 0]);
}
