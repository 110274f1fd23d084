//! `Command` with `sh`. `tests/suites/windows` has it with PowerShell.

use std::time::Duration;

use pipeline_model::Failure;
use serde_json::json;

use crate::scratch::Scratch;

#[test]
fn a_guard_holds_back_a_second_set() {
    let scratch = Scratch::new();
    scratch.write("work/.keep", "");
    let run = r#"printf %s "$WORD" >> made"#;
    let command = json!({ "Run": run, "Creates": "made", "Directory": "work", "Environment": { "WORD": "$(exit 1) 'ü'" } });

    scratch.converge("Command", &command);
    scratch.set("Command", &command).unwrap();

    assert_eq!(scratch.read("work/made"), "$(exit 1) 'ü'");
}

#[test]
fn unless_is_asked_before_the_script_and_after_it() {
    let scratch = Scratch::new();
    let command = json!({ "Run": "echo x > made", "Unless": "test -e made" });
    assert_eq!(
        scratch.test("Command", &command),
        [r#"Unless: desired "Exit code 0", actual "Exit code 1"."#]
    );
    scratch.converge("Command", &command);
}

#[test]
fn a_script_ends_at_its_first_failure_and_says_why() {
    let run = "echo begun\r\nsh -c 'echo no disk >&2; exit 4'\necho x > made";
    let scratch = Scratch::new();
    scratch.refuses("Command", &json!({ "Run": run }), "failed with exit code 4: begun\nno disk");
    scratch.refuses(
        "Command",
        &json!({ "Run": "no-such-program\necho x > made" }),
        "no-such-program",
    );
}

#[test]
fn what_a_script_made_before_it_failed_does_not_pass_until_someone_has_seen_to_it() {
    let scratch = Scratch::new();
    let command = json!({ "Run": "mkdir app\ncp archive app", "Creates": "app" });
    scratch.set("Command", &command).unwrap_err();

    let error = scratch.call("Command", &command, |it, context| it.test(context)).unwrap_err();
    assert!(error.message.contains(".dsc-unfinished-app'"), "{error}");
    scratch.write("archive", "whole");
    scratch.refuses("Command", &command, "failed after it had made");

    std::fs::remove_dir(scratch.path("app")).unwrap();
    scratch.converge("Command", &command);
    assert_eq!(scratch.listing(""), ["app/", "app/archive: whole", "archive: whole"]);
}

#[test]
fn a_script_that_overruns_is_unfinished_until_its_mark_is_deleted() {
    let mut scratch = Scratch::new();
    scratch.timeout = Some(Duration::from_secs(2));
    let command = json!({ "Run": "mkdir app\nsleep 600", "Creates": "app" });
    assert!(scratch.set("Command", &command).unwrap_err().is(Failure::TimedOut));
    scratch.refuses("Command", &command, "failed after it had made");

    std::fs::remove_file(scratch.path(".dsc-unfinished-app")).unwrap();

    assert_eq!(scratch.test("Command", &command), [""; 0]);
}

#[test]
fn a_script_that_fails_before_it_makes_anything_leaves_no_mark() {
    Scratch::new().refuses("Command", &json!({ "Run": "exit 3", "Creates": "app" }), "exit code 3");
}

#[test]
fn a_folder_that_is_yet_to_be_made_is_drift() {
    let scratch = Scratch::new();
    let command = json!({ "Run": "exit 0", "Unless": "exit 0", "Directory": "later" });
    assert!(scratch.test("Command", &command)[0].contains("There is no folder"));
    scratch.refuses("Command", &command, "There is no folder");
}

#[test]
fn a_script_that_overruns_is_ended() {
    let mut scratch = Scratch::new();
    scratch.timeout = Some(Duration::from_millis(200));
    let error = scratch.set("Command", &json!({ "Run": "sleep 600" })).unwrap_err();
    assert!(error.is(Failure::TimedOut), "{error}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_script_is_on_no_command_line_and_gets_no_input() {
    let scratch = Scratch::new();
    let run = "cat > input\ncat /proc/$$/cmdline /proc/$$/environ > seen # hunter2";

    scratch.set("Command", &json!({ "Run": run })).unwrap();

    assert_eq!(scratch.read("input"), "");
    assert!(
        scratch.read("seen").starts_with("/bin/sh") && !scratch.read("seen").contains("hunter2")
    );
}
