#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::time::Duration;

use pipeline_model::host::{Cancellation, FakeHost};
use pipeline_model::{Host, Result};
use pipeline_process::{Command, Output, find_program};

fn host() -> FakeHost {
    FakeHost::new().with_environment("PATH", "/usr/bin:/bin")
}

fn shell(script: &str) -> Command {
    Command::new(&host(), Path::new("/bin/sh")).args(["-c", script])
}

fn run(command: &Command) -> Result<Output> {
    command.run(&Cancellation::default())
}

/// Whether the lock on `file` comes free, which it does when every process that shares it has ended.
#[cfg(target_os = "linux")]
fn comes_free(file: &Path) -> bool {
    let file = fs::File::open(file).unwrap();
    (0..500).any(|_| {
        std::thread::sleep(Duration::from_millis(10));
        file.try_lock().is_ok()
    })
}

#[test]
fn returns_both_streams_and_the_exit_code() {
    let output = run(&shell("cat; echo größe >&2; exit 3").stdin("in")).unwrap();
    assert_eq!(
        output,
        Output { exit_code: Some(3), stdout: "in".into(), stderr: "größe\n".into() }
    );
}

#[test]
fn a_signal_leaves_no_exit_code() {
    assert_eq!(run(&shell("kill -9 $$")).unwrap().exit_code, None);
}

#[test]
fn the_child_gets_the_hosts_environment_and_not_the_processes() {
    let host = host().with_environment("A", "host").with_environment("C", "unwanted");
    let command = Command::new(&host, Path::new("/bin/sh"))
        .args(["-c", r#"echo "$A $B [$C$CARGO_MANIFEST_DIR] $(pwd)""#])
        .env("B", "own")
        .env_remove("C")
        .current_dir("/");
    assert_eq!(run(&command).unwrap().stdout, "host own [] /\n");
}

#[test]
fn large_input_and_output_on_both_pipes_do_not_deadlock() {
    let script = "head -c 3000000 /dev/zero >&2; cat; head -c 1000000 /dev/zero >&2";
    let output = run(&shell(script).stdin(vec![b'x'; 5_000_000])).unwrap();
    assert_eq!((output.stdout.len(), output.stderr.len()), (5_000_000, 4_000_000));
}

#[test]
fn a_child_may_leave_its_input_unread() {
    assert!(run(&shell("exit 0").stdin(vec![b'x'; 1_000_000])).unwrap().succeeded());
}

#[test]
fn a_grandchild_that_keeps_the_pipes_open_is_neither_waited_for_nor_ended() {
    let command = shell("sleep 600 & echo $!").timeout(Some(Duration::from_mins(1)));
    let grandchild = run(&command).unwrap().stdout;
    assert!(run(&shell(&format!("kill {grandchild}"))).unwrap().succeeded());
}

#[test]
fn a_timeout_applies_to_a_child_that_has_closed_its_pipes() {
    let command = shell("exec sleep 600 >&- 2>&-").timeout(Some(Duration::from_millis(100)));
    let message = run(&command).unwrap_err().to_string();
    assert_eq!(message, "'/bin/sh' did not finish within 0.1 seconds and was ended.");
}

#[test]
#[cfg(target_os = "linux")]
fn cancelling_ends_orphans_and_descendants_in_other_groups() {
    let directory = tempfile::tempdir().unwrap();
    let script = "exec 9>lock; flock 9; (sleep 600 &); setsid sh -c ': >ready; sleep 600' & wait";
    let command = shell(script).current_dir(&directory);
    let cancellation = Cancellation::default();
    let error = std::thread::scope(|scope| {
        let running = scope.spawn(|| command.run(&cancellation));
        while !directory.path().join("ready").exists() && !running.is_finished() {
            std::thread::sleep(Duration::from_millis(5));
        }
        cancellation.cancel();
        running.join().unwrap().unwrap_err()
    });
    assert!(error.is_cancellation());
    assert!(comes_free(&directory.path().join("lock")));
}

#[test]
fn a_child_that_is_stopped_for_prompting_is_ended() {
    assert_eq!(run(&shell("kill -TTIN $$")).unwrap_err().code, "ProcessPrompted");
}

#[test]
fn endless_output_is_refused() {
    assert_eq!(run(&shell("cat /dev/zero")).unwrap_err().code, "ProcessOutputTooLarge");
}

#[test]
fn a_missing_program_is_named() {
    let host = host();
    let error = Command::new(&host, Path::new("/no/such")).run(host.cancellation()).unwrap_err();
    assert!(error.message.starts_with("'/no/such' could not be started: "), "{error}");
}

#[test]
fn only_an_executable_on_the_hosts_path_is_found() {
    let directory = tempfile::tempdir().unwrap();
    for (name, mode) in [("tool", 0o755), ("notes", 0o644)] {
        fs::write(directory.path().join(name), "").unwrap();
        fs::set_permissions(directory.path().join(name), fs::Permissions::from_mode(mode)).unwrap();
    }
    let host = FakeHost::new().with_environment("PATH", directory.path().to_str().unwrap());
    let found = ["tool", "notes", "sh"].map(|name| find_program(&host, name));
    assert_eq!(found, [Some(directory.path().join("tool")), None, None]);
}
