//! The manual's page on rollouts, over a real sshd.

use std::fs;

use pipeline_test_support::{Sandbox, repository};
use serde_json::{Value, json};
use test_servers::SshServer;

use crate::estate::{apply, deed, records, sandbox, server, with};

/// The page's first commands: those before its remark on the failed batch, and those after.
fn commands() -> (String, String) {
    let page = fs::read_to_string(repository().join("docs/rollouts.md")).unwrap();
    let block = page.split("```").nth(1).unwrap().strip_prefix("powershell").unwrap();
    let (first, rest) = block.split_once("\n# A batch failed").unwrap();
    let parameters = first.trim().lines().next().unwrap();
    (first.to_owned(), format!("{parameters}\n#{rest}"))
}

/// The status, each node's outcome, and the nodes that did not run.
fn report(sandbox: &Sandbox) -> Value {
    let report: Value = serde_json::from_str(&sandbox.read("reports/report.json")).unwrap();
    let nodes = report["Configurations"].as_array().unwrap().iter();
    let outcomes = nodes.map(|it| (it["NodeName"].as_str().unwrap(), it["Outcome"].clone()));
    json!([report["Status"], outcomes.collect::<Value>(), report["NotRun"]])
}

#[test]
fn the_example_goes_through_a_canary_a_failed_batch_a_fix_and_a_retry() {
    let sandbox = Sandbox::new();
    let Some(server) = SshServer::start(&sandbox) else { return };
    sandbox.copy("examples/estate", "estate");
    // Its policy keeps every resource on the runner.
    fs::remove_file(sandbox.path("estate/Policy.yml")).unwrap();
    sandbox.copy("examples/Modules", "Modules");
    server.set_env("PSModulePath", sandbox.path("Modules"));
    server.set_env("SCRATCH_ROOT", sandbox.path("hosts"));
    let common = sandbox.read("estate/Baselines/Common.yml");
    sandbox.write(
        "estate/Baselines/Common.yml",
        format!("{common}\ndefaultTarget: {}\n", server.target()),
    );
    sandbox.write("estate/Projects/Staging/web03.yml", "Role: Web");
    // With a folder in the place of its log, the web server of web02 cannot start.
    let obstacle = sandbox.path("hosts/web02/run/web.log");
    fs::create_dir_all(&obstacle).unwrap();
    let (roll_out, retry) = commands();

    let outcome = sandbox.run(&roll_out);

    let nodes = json!({ "web01": "Changed", "db01": "Changed", "web02": "Error" });
    assert_eq!(report(&sandbox), json!(["Failed", nodes, ["web03"]]), "{outcome:?}");
    assert!(!sandbox.path("hosts/web03").exists());
    assert_eq!((server.connections(), records(&server.state()).len()), (3, 1));

    fs::remove_dir(obstacle).unwrap();
    let outcome = sandbox.run(&retry);

    let nodes =
        with(nodes, &json!({ "web01": "Unchanged", "web02": "Changed", "web03": "Changed" }));
    assert_eq!(report(&sandbox), json!(["Completed", nodes, []]), "{outcome:?}");
    assert_eq!(sandbox.read("hosts/web02/run/web.log"), "--port 8443\n");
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
