//! Starting programs, reading what they write, and ending them.

use std::time::Duration;

use pipeline_model::Result;
use pipeline_model::host::{Cancellation, FakeHost};
use pipeline_process::{Command, Output, find_program};
use pipeline_test_support::{Sandbox, is_wine, skip};
use serde_json::{Value, json};

use crate::{is_held, probe, wait_until};

fn host() -> FakeHost {
    FakeHost::new().with_environment("SystemRoot", &std::env::var("SystemRoot").unwrap())
}

fn probing(arguments: &[&str]) -> Command {
    Command::new(&host(), &probe()).args(arguments)
}

fn run(command: &Command) -> Result<Output> {
    command.run(&Cancellation::default())
}

#[test]
fn large_streams_and_an_hresult_come_back_whole() {
    let text = "größe\n".repeat(400_000);
    let output = run(&probing(&["copy", "-2147024891"]).stdin(text.clone())).unwrap();
    assert_eq!(output.exit_code, Some(0x8007_0005_u32.cast_signed()));
    assert!(output.stdout == text && output.stderr == text);
}

#[test]
fn endless_output_is_refused() {
    assert_eq!(run(&probing(&["flood"])).unwrap_err().code, "ProcessOutputTooLarge");
}

#[test]
fn a_variable_is_replaced_and_removed_in_any_case() {
    let host = host().with_environment("Site", "host");
    let command = Command::new(&host, &probe()).args(["variable", "site"]);
    let commands =
        [command.clone(), command.clone().env("SITE", "own"), command.env_remove("sItE")];
    assert_eq!(commands.map(|command| run(&command).unwrap().stdout), ["host", "own", ""]);
}

#[test]
fn cancelling_ends_a_descendant_whose_parent_has_gone() {
    let sandbox = Sandbox::new();
    let command = probing(&["orphan"]).current_dir(sandbox.root());
    let cancellation = Cancellation::default();
    let error = std::thread::scope(|scope| {
        let running = scope.spawn(|| command.run(&cancellation));
        wait_until("the orphan to start", || sandbox.path("ready").exists());
        assert!(is_held(sandbox.root()));
        cancellation.cancel();
        running.join().unwrap().unwrap_err()
    });
    assert!(error.is_cancellation());
    wait_until("the orphan to end", || !is_held(sandbox.root()));
}

#[test]
fn a_program_that_hangs_times_out() {
    let sandbox = Sandbox::new();
    let command = probing(&["hold"]).current_dir(sandbox.root());
    let error = run(&command.timeout(Some(Duration::from_millis(200)))).unwrap_err();
    assert_eq!(error.code, "ProcessTimedOut");
}

#[test]
fn what_a_program_leaves_running_is_neither_waited_for_nor_ended() {
    let sandbox = Sandbox::new();
    assert!(run(&probing(&["leave"]).current_dir(sandbox.root())).unwrap().succeeded());
    assert!(is_held(sandbox.root()));
    sandbox.write("release", "");
    wait_until("it to end", || !is_held(sandbox.root()));
}

#[test]
fn only_what_windows_can_start_is_found() {
    let sandbox = Sandbox::new();
    // As npm installs a tool: a script for sh beside the one for cmd.
    for file in ["first/tool.js", "first/tool.vbs", "second/tool", "second/Tool.CMD"] {
        sandbox.write(file, "rem");
    }
    let path =
        format!("{};\"{}\"", sandbox.path("first").display(), sandbox.path("second").display());
    let host = FakeHost::new().with_environment("PATH", &path);
    assert_eq!(find_program(&host, "tool"), Some(sandbox.path("second/Tool.CMD")));
}

/// Runs a batch file that hands its arguments to a program, as most do.
fn through_batch_file(text: &str) -> Result<Value> {
    let sandbox = Sandbox::new();
    let batch =
        sandbox.write("my tool.cmd", format!("@\"{}\" arguments %*\r\n", probe().display()));
    let output = run(&Command::new(&host(), &batch).current_dir(sandbox.root()).arg(text))?;
    assert!(output.succeeded(), "{}", output.stderr);
    assert!(!sandbox.path("made").exists());
    Ok(serde_json::from_str::<Value>(&output.stdout).unwrap()["arguments"].take())
}

#[test]
fn the_arguments_of_a_batch_file_stay_text() {
    for text in [
        "a b",
        "",
        "a&echo>made",
        "a|b^c",
        "(a)",
        r"C:\dir\",
        "!SystemRoot!",
        r#"{"a":"b&echo>made"}"#,
    ] {
        assert_eq!(through_batch_file(text).unwrap(), json!([text]));
    }
    assert_eq!(through_batch_file("a\r\necho>made").unwrap_err().code, "ProcessNotStarted");
}

#[test]
fn a_variable_in_the_argument_of_a_batch_file_stays_text() {
    if is_wine() {
        return skip("Wine's cmd expands variables in spite of the escape");
    }
    assert_eq!(through_batch_file("%SystemRoot%").unwrap(), json!(["%SystemRoot%"]));
}

#[test]
fn a_program_that_a_resource_starts_in_a_session_has_no_input() {
    let sandbox = Sandbox::new();
    sandbox.copy("tests/suites/remote/fixtures", "");
    sandbox.write(
        "deed.ps1",
        format!(
            "(Start-Process '{}' copy, 7 -NoNewWindow -Wait -PassThru).ExitCode",
            probe().display()
        ),
    );
    let deed = json!({ "type": "Fleet/Deed", "name": "a", "timeoutSeconds": 120, "properties": { "Path": sandbox.path("deed") } });
    sandbox.write(
        "node.json",
        json!({ "defaultTarget": { "action": "Process" }, "resources": [deed] }).to_string(),
    );

    let record = sandbox.json("(Start-DscRunner node.json -Mode Set -Engine Direct 6>$null).Results | Select-Object Status, ErrorMessage");

    assert_eq!(record["Status"], "OK", "{record}");
    assert_eq!(sandbox.read("deed"), "7");
}
