//! A node with resources of both kinds, whose two processes on a target share its state.

use serde_json::json;

use super::{command, file};
use crate::estate::{apply, apply_with, deed, records, sandbox, server, start, until, with};

#[test]
fn each_kind_notifies_the_other_also_from_one_run_to_the_next() {
    let sandbox = sandbox();
    let Some(server) = server(&sandbox) else { return };
    let target = server.target();
    let handler = |resource| with(resource, &json!({ "refreshOnly": true }));
    let mut reload = command(&sandbox, "reload", &target, "[ -e ready ]; echo reloaded >>log");
    reload["properties"]["Creates"] = json!(null);
    let resources = [
        with(file(&sandbox, "site", &target, ""), &json!({ "notify": "Fleet/Deed/told" })),
        with(
            handler(deed(&sandbox, "told", &target, "")),
            &json!({ "notify": "Builtin/Command/reload" }),
        ),
        handler(reload),
    ];

    apply(&sandbox, &resources, "").assert_outcomes(&["Changed", "Changed", "Error"]);
    sandbox.write("ready", "");
    apply(&sandbox, &resources, "").assert_outcomes(&["Unchanged", "Unchanged", "Changed"]);
    apply(&sandbox, &resources, "").assert_outcomes(&["Unchanged"; 3]);

    assert_eq!((&*sandbox.read("log"), records(&server.state()).len()), ("reloaded\n", 0));
    assert_eq!((server.connections(), server.sessions().len()), (6, 3));
}

#[test]
fn the_lock_of_a_server_holds_against_another_and_against_powershell() {
    let sandbox = sandbox();
    let Some(server) = server(&sandbox) else { return };
    let target = server.target();
    let holds =
        command(&sandbox, "held", &target, "touch held; until [ -e go ]; do sleep 0.1; done");
    sandbox.write("other/node.json", json!({ "resources": [holds] }).to_string());
    let mut holder = start(&sandbox, "holder", "Start-DscRunner other/node.json -Mode Set");
    until(|| sandbox.path("held").exists());

    let waiters = [file(&sandbox, "a", &target, ""), deed(&sandbox, "b", &target, "")];
    let refused = waiters.map(|it| apply_with(&sandbox, &[it], "-LockTimeoutSeconds 1"));
    sandbox.write("go", "");
    holder.wait().unwrap();

    for applied in refused {
        applied.assert_message(0, "Another run has locked the node on [127.0.0.1]");
    }
    assert!(!sandbox.path("a").exists() && !sandbox.path("b").exists());
}

#[test]
fn its_facts_are_those_that_powershell_gives() {
    let sandbox = sandbox();
    let Some(server) = server(&sandbox) else { return };
    let facts = "$(ConvertTo-Json ([Collections.SortedList] $Facts))";
    let (here, there) = (json!({ "action": "Local" }), server.target());
    let resources = [file(&sandbox, "here", &here, facts), file(&sandbox, "there", &there, facts)];

    apply(&sandbox, &resources, "").assert_outcomes(&["Changed"; 2]);

    assert!(sandbox.read("here").contains("MemoryMB") && server.sessions().is_empty());
    assert_eq!(sandbox.read("there"), sandbox.read("here"));
}

#[test]
fn a_mock_of_new_pssession_keeps_a_built_in_resource_from_dialling() {
    let sandbox = sandbox();
    let Some(server) = server(&sandbox) else { return };
    let resources = [file(&sandbox, "a", &server.target(), "")];
    sandbox.write("node.json", json!({ "resources": resources }).to_string());

    let outcome = sandbox.json(
        "function global:New-PSSession { @{ State = 'Opened' } }
        (Start-DscRunner node.json -Mode Set 2>$null).Results[0].Outcome",
    );

    assert_eq!((outcome, server.connections()), (json!("Error"), 0));
    assert!(!sandbox.path("a").exists());
}
