//! The manual's page on rollouts, over a real sshd.

use std::fs;

use pipeline_test_support::{Sandbox, manual};
use serde_json::{Value, json};
use test_servers::SshServer;

use crate::estate::{apply, deed, records, sandbox, server, with};

/// The page's first commands: those before its remark on the failed batch, and those after.
fn commands() -> (String, String) {
    let block = manual::examples("rollouts.md", "powershell").remove(0);
    let (first, rest) = block.split_once("\n# If a batch fails").unwrap();
    let parameters = first.trim().lines().next().unwrap();
    (format!("Set-Location estate\n{first}"), format!("Set-Location estate\n{parameters}\n#{rest}"))
}

/// The status, each node's outcome, and the nodes that did not run.
fn report(sandbox: &Sandbox) -> Value {
    let report: Value = serde_json::from_str(&sandbox.read("estate/reports/report.json")).unwrap();
    let nodes = report["Configurations"].as_array().unwrap().iter();
    let outcomes = nodes.map(|it| (it["NodeName"].as_str().unwrap(), it["Outcome"].clone()));
    json!([report["Status"], outcomes.collect::<Value>(), report["NotRun"]])
}

/// Four nodes behind `server`, each with a setting that notifies a restart.
fn write_estate(sandbox: &Sandbox, server: &SshServer) {
    let definition = "ResolutionPrecedence: [Baselines/Common]
PipelineRunnerSettings: { ConfigurationVersion: '0.6', PipelineRunnerVersion: '2.0', Engine: Direct }";
    sandbox.write("estate/Datum.yml", definition);
    let step = |name: &str| {
        let path = sandbox.path(&format!("$(nodeName)-{name}"));
        json!({ "type": "Fleet/Deed", "name": name, "properties": { "Path": path } })
    };
    let setting = with(step("setting"), &json!({ "notify": "Fleet/Deed/restart" }));
    let common =
        json!({ "defaultTarget": server.target(), "resources": [setting, step("restart")] });
    sandbox.write("estate/Baselines/Common.yml", common.to_string());
    for (node, role) in [("db01", "Db"), ("web01", "Web"), ("web02", "Web"), ("web03", "Web")] {
        sandbox.write(&format!("estate/Projects/Live/{node}.yml"), format!("Role: {role}"));
    }
}

#[test]
fn the_example_goes_through_a_canary_a_failed_batch_a_fix_and_a_retry() {
    let sandbox = sandbox();
    let Some(server) = server(&sandbox) else { return };
    write_estate(&sandbox, &server);
    let obstacle = sandbox.write("web02-restart.ps1", "throw 'It does not start.'");
    let (roll_out, retry) = commands();

    let outcome = sandbox.run(&roll_out);

    let nodes = json!({ "web01": "Changed", "db01": "Changed", "web02": "Error" });
    assert_eq!(report(&sandbox), json!(["Failed", nodes, ["web03"]]), "{outcome:?}");
    assert!(!sandbox.path("web03-setting").exists());
    assert_eq!((server.connections(), records(&server.state()).len()), (3, 1));

    fs::remove_file(obstacle).unwrap();
    let outcome = sandbox.run(&retry);

    let nodes =
        with(nodes, &json!({ "web01": "Unchanged", "web02": "Changed", "web03": "Changed" }));
    assert_eq!(report(&sandbox), json!(["Completed", nodes, []]), "{outcome:?}");
    assert!(sandbox.path("web02-restart").is_file());
    assert_eq!((server.connections(), records(&server.state()).len()), (6, 0));
}

#[test]
fn an_unreachable_target_is_not_retried() {
    let sandbox = sandbox();
    let Some(server) = server(&sandbox) else { return };
    let mut target = server.target();
    target["options"]["UserKnownHostsFile"] = json!(sandbox.path("no-known-hosts"));
    let retries = json!({ "retries": 3, "retryDelaySeconds": 0 });

    let applied = apply(&sandbox, &[with(deed(&sandbox, "a", &target, ""), &retries)], "");

    applied.assert_outcomes(&["Unreachable"]);
    assert_eq!((server.connections(), &applied.records[0]["Attempts"]), (1, &json!(0)));
}

#[test]
fn a_session_that_ends_in_test_is_opened_again_for_the_retry() {
    let sandbox = sandbox();
    let Some(server) = server(&sandbox) else { return };
    let module = sandbox.read("Modules/Fleet/Fleet.psm1").replace(
        "Test() {",
        "Test() { if (New-Item \"$($this.Path).once\" -ErrorAction Ignore) { Stop-Process $global:PID };",
    );
    sandbox.write("Modules/Fleet/Fleet.psm1", module);
    let retries = json!({ "retries": 1, "retryDelaySeconds": 0 });

    let applied = apply(&sandbox, &[with(deed(&sandbox, "a", &server.target(), ""), &retries)], "");

    applied.assert_outcomes(&["Changed"]);
    assert_eq!((server.connections(), &applied.records[0]["Attempts"]), (2, &json!(2)));
}
