//! Choosing reporters, calling them, and what their failure does.

use std::fs;

use pipeline_ledger::{FileResult, FileStatus};
use pipeline_model::actions::stem;
use pipeline_model::host::{FakeHost, Script};
use pipeline_model::{Diagnostic, Value};

use crate::fixtures::*;

/// Reports `file` to the scripts `Good` and `Bad` and an inline block. The host logs each call as
/// a warning, and outputs its context.
fn call_reporters(settings: &str, file: FileResult) -> (FakeHost, FileResult) {
    let folder = Folder::new();
    fs::create_dir_all(folder.join("Actions/Report")).unwrap();
    for name in ["Good", "Bad"] {
        fs::write(folder.join(&format!("Actions/Report/{name}.ps1")), "").unwrap();
    }
    let host = FakeHost::answering(|host, call| {
        let (name, context) = match call.script {
            Script::File(path) => (stem(path), call.named.get("Context").unwrap()),
            _ => ("inline", &call.positional[0]),
        };
        let sequence = at(context, "Document").as_map().unwrap().get("Sequence");
        host.warn(&format!("{name}{}", sequence.map(json).unwrap_or_default()));
        host.output(context.clone());
        if name == "Bad" { Err(FakeHost::thrown("Boom.")) } else { Ok(vec![Value::Null]) }
    });
    let file = report(&reporting(settings, Some(folder.path()), true).unwrap(), &host, file);
    (host, file)
}

#[test]
fn reporters_are_called_in_order_and_one_that_fails_stops_no_other() {
    let (host, web) = call_reporters(
        "{ Reporters: [Bad, File, Lost, Good, good], Good: { Team: web } }",
        mixed("web"),
    );

    assert_eq!(host.lines("warning"), ["Bad", "Good", "inline"]);
    assert_eq!(web, mixed("web"));
    let errors = host.lines("error");
    assert_eq!(errors[0], "[Start-DscRunner] Reporter 'Bad' failed for 'web.yml': Boom.");
    assert!(
        errors[1].contains(
            "'Lost' failed for 'web.yml': [Invoke-Action] Action 'Lost' for hook 'Report'"
        )
    );
    let context = &host.output.borrow()[1];
    assert_eq!(keys(context), "Document Settings NodeName ReportPath");
    assert_eq!(json(at(context, "Settings")), r#"{"Team":"web"}"#);
    assert_eq!(at(context, "Document/Results/1/InstanceName").as_str(), Some("Shop"));
}

#[test]
fn a_streaming_reporter_that_fails_gets_only_the_final_document() {
    let (host, _) = call_reporters("{ Reporters: [Bad, Good, JUnit], Stream: true }", mixed("web"));
    let calls = "Bad1 Good1 inline1 Good2 inline2 Good3 inline3 Bad Good inline";
    assert_eq!(host.lines("warning").join(" "), calls);
    let event = &host.output.borrow()[1];
    assert_eq!(at(event, "Event").as_str(), Some("Resource"));
    assert_eq!(keys(at(event, "Document")), "SchemaVersion Sequence TotalResources Result");

    let (host, _) =
        call_reporters("{ Reporters: [Bad, Good], Good: { Stream: true } }", mixed("web"));
    assert_eq!(host.lines("warning").join(" "), "Good1 Good2 Good3 Bad Good inline");
}

#[test]
fn on_error_fail_fails_a_completed_file_only() {
    let settings = "{ Reporters: [Bad], OnError: Fail }";
    let (_, web) = call_reporters(settings, mixed("web"));
    assert_eq!((web.status, web.results), (FileStatus::ReportFailed, mixed("web").results));
    assert!(web.error_message.unwrap().ends_with("Reporter 'Bad' failed for 'web.yml': Boom."));

    assert_eq!(call_reporters(settings, aborted("web", "No.")).1, aborted("web", "No."));
}

#[test]
fn a_reporter_needs_a_directory_that_exists() {
    let nowhere = "There is no directory to write the report to.";
    for (name, path, cause) in [
        ("JUnit", "", nowhere),
        ("Summary", "", nowhere),
        ("Html", "", nowhere),
        ("JUnit", "no/such", "The report directory does not exist."),
    ] {
        let settings =
            format!("{{ Reporters: [{name}], OnError: Fail, {name}: {{ Path: '{path}' }} }}");
        let web =
            report(&reporting(&settings, None, false).unwrap(), &FakeHost::new(), mixed("web"));
        assert!(web.error_message.unwrap().ends_with(&format!("[Actions/Report/{name}] {cause}")));
    }
}

#[test]
fn reporters_with_no_directory_write_nothing_and_do_not_fail() {
    let (host, reporting) =
        (FakeHost::new(), reporting("Reporters: [Html, JUnit, Summary]", None, false).unwrap());
    let files = ["a", "b"].map(|node| report(&reporting, &host, mixed(node))).into();
    reporting.finish_run(&host, &finished(files)).unwrap();
    assert_eq!(host.lines("error"), [""; 0]);
}

#[test]
fn a_bad_setting_is_refused_and_a_near_miss_warned_of() {
    for (settings, problem) in [
        ("State: All", ".State is 'All'; expected None, Drift or Full."),
        ("OnError: Stop", ".OnError is 'Stop'; expected Warn or Fail."),
        ("Stream: sometimes", ".Stream is 'sometimes'; expected true or false."),
        ("Reporters: [{ JUnit: {} }]", ".Reporters is a List; expected a list of names."),
        ("{ Reporters: [JUnit], JUnit: out }", ".JUnit is 'out'; expected a mapping."),
        ("[JUnit]", " is a List; expected a mapping."),
    ] {
        let error = reporting(settings, None, false).unwrap_err();
        let is_script_modules = settings.starts_with("State") || settings.starts_with("OnError");
        let name = if is_script_modules { "[Start-DscRunner] " } else { "" };
        assert_eq!(error.message, format!("{name}PipelineRunnerSettings.Report{problem}"));
    }
    let settings = "{ Reporter: x, Reporters: [Webhook], Webhook: { Url: y }, Team: z }";
    let warnings = reporting(settings, None, false).unwrap().warnings();
    let help = warnings.iter().map(|warning: &Diagnostic| warning.help.as_deref().unwrap());
    assert_eq!(help.collect::<Vec<_>>(), ["Did you mean 'Reporters'?", "Did you mean 'Uri'?"]);
}
