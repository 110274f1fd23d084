//! What crosses the connection.

use std::fs;

use pipeline_protocol::Frame;
use pipeline_test_support::{Sandbox, optional_program};
use serde_json::{Value, json};
use test_servers::SshServer;

use super::{built_in, command, file};
use crate::estate::{apply, sandbox, server, stand_in, with};

/// An `ssh` that keeps what the last run has sent, and a server that has the program already.
fn tapped() -> Option<(Sandbox, SshServer)> {
    let mut sandbox = sandbox();
    let (server, ssh) = server(&sandbox).zip(optional_program("ssh"))?;
    let ssh = format!("'{}' \"$@\"", ssh.display());
    stand_in(&mut sandbox, "ssh", &format!("[ $1 != -G ] || exec {ssh}\ntee sent | {ssh}"));
    apply(&sandbox, &[file(&sandbox, "warm", &server.target(), "")], "")
        .assert_outcomes(&["Changed"]);
    Some((sandbox, server))
}

/// How many calls of resources were sent, and the content of each file.
fn sent(sandbox: &Sandbox) -> (usize, Vec<String>) {
    let bytes = fs::read(sandbox.path("sent")).unwrap();
    // No byte of the script is a null, and the second of the first frame is.
    let mut frames = &bytes[bytes.iter().position(|it| *it == 0).unwrap() - 1..];
    let (mut calls, mut files) = (0, Vec::new());
    while !frames.is_empty() {
        match Frame::read_from(&mut frames).unwrap() {
            Frame::Message(json) => calls += usize::from(json.starts_with(br#"{"Call""#)),
            Frame::Content(bytes) => files.push(String::from_utf8(bytes).unwrap()),
            _ => {}
        }
    }
    (calls, files)
}

fn copy(sandbox: &Sandbox, kind: &str, source: &str, target: &Value) -> Value {
    let path = sandbox.path(&format!("{source}.copy"));
    built_in(kind, source, target, &json!({ "Path": path, "Source": source }))
}

#[test]
fn a_resource_costs_one_round_trip_and_a_change_one_more_with_only_the_files_that_differ() {
    let Some((sandbox, server)) = tapped() else { return };
    for name in ["site/a", "site/deep/b", "site/deep/c", "site/z", "one"] {
        sandbox.write(name, name);
    }
    let target = server.target();
    let checked = json!({ "retries": 1, "postCondition": "$true" });
    let resources = [
        copy(&sandbox, "Directory", "site", &target),
        with(copy(&sandbox, "File", "one", &target), &checked),
    ];
    let run = |outcomes: [&str; 2]| {
        apply(&sandbox, &resources, "").assert_outcomes(&outcomes);
        let (calls, files) = sent(&sandbox);
        (calls, files.join(" "))
    };

    assert_eq!(run(["Changed"; 2]), (4, "site/a site/deep/b site/deep/c site/z one".into()));
    assert_eq!(run(["Unchanged"; 2]), (2, String::new()));
    sandbox.write("site.copy/z", "site/Z");
    fs::remove_dir_all(sandbox.path("site.copy/deep")).unwrap();
    assert_eq!(run(["Changed", "Unchanged"]), (3, "site/deep/b site/deep/c site/z".into()));

    assert_eq!(sandbox.read("site.copy/z"), "site/z");
    assert_eq!((server.connections(), server.sessions().len()), (4, 0));
}

#[test]
fn a_test_shows_the_lines_that_differ_and_sends_no_file() {
    let Some((sandbox, server)) = tapped() else { return };
    sandbox.write("motd", "same\nnew\n");
    sandbox.write("motd.copy", "same\nold\n");
    fs::set_permissions(sandbox.root(), std::os::unix::fs::PermissionsExt::from_mode(0o755))
        .unwrap();
    let resources = [copy(&sandbox, "File", "motd", &server.target())];
    sandbox.write("node.json", json!({ "resources": resources }).to_string());

    // Under the default engine, which cannot work over SSH.
    let diff = sandbox.json("(Start-DscRunner node.json).Results[0].Differences[0].Diff -join ' '");

    assert!(diff.as_str().is_some_and(|it| it.contains("-old") && it.contains("+new")), "{diff}");
    assert_eq!(sent(&sandbox), (1, Vec::new()));
}

#[test]
fn a_file_that_changes_between_test_and_set_is_asked_for() {
    let Some((sandbox, server)) = tapped() else { return };
    for name in ["site/a", "site/b", "site/c"] {
        sandbox.write(name, name);
    }
    sandbox.write("site.copy/b", "site/b");
    let meddler = command(&sandbox, "x", &server.target(), "mv site.copy/b x; cp site/a site.copy");
    let resources = [
        with(meddler, &json!({ "stage": "BeforeChange" })),
        copy(&sandbox, "Directory", "site", &server.target()),
    ];

    apply(&sandbox, &resources, "").assert_outcomes(&["Changed"; 2]);

    let copied = ["a", "b", "c"].map(|name| sandbox.read(&format!("site.copy/{name}")));
    assert_eq!(copied, ["site/a", "site/b", "site/c"]);
}

#[test]
fn a_source_that_changes_on_the_runner_leaves_the_old_file() {
    let Some((sandbox, server)) = tapped() else { return };
    sandbox.write("one", "new");
    sandbox.write("one.copy", "old");
    let meddler = command(&sandbox, "x", &server.target(), "printf bad >one; touch x");
    let resources = [
        with(meddler, &json!({ "stage": "BeforeChange" })),
        copy(&sandbox, "File", "one", &server.target()),
        file(&sandbox, "next", &server.target(), ""),
    ];

    let applied = apply(&sandbox, &resources, "");

    applied.assert_outcomes(&["Changed", "Error", "Changed"]);
    applied.assert_message(1, "has changed since it was compiled");
    assert_eq!((&*sandbox.read("one.copy"), server.connections()), ("old", 2));
}

#[test]
fn a_secret_is_on_no_command_line_and_in_no_other_file() {
    let mut sandbox = sandbox();
    let Some(server) = server(&sandbox) else { return };
    sandbox.set_env("TOKEN", "tiger-lily-7");
    let mut spy =
        command(&sandbox, "seen", &server.target(), "ps -e -ww -o args >seen; echo $T; false");
    spy["properties"]["Environment"] = json!({ "T": "$(secret 'TOKEN')" });
    let resources = [file(&sandbox, "kept", &server.target(), "$(secret 'TOKEN')"), spy];

    let applied = apply(&sandbox, &resources, "");

    applied.assert_outcomes(&["Changed", "Error"]);
    assert!(sandbox.read("seen").contains(" serve ") && !applied.log.contains("tiger-lily"));
    let holds_it = |path: &std::path::PathBuf| {
        fs::read(path).is_ok_and(|it| String::from_utf8_lossy(&it).contains("tiger-lily"))
    };
    let files = walkdir::WalkDir::new(sandbox.root()).into_iter().flatten();
    let files = files.filter(|it| it.file_type().is_file()).map(walkdir::DirEntry::into_path);
    assert_eq!(files.filter(holds_it).collect::<Vec<_>>(), [sandbox.path("kept")]);
}
