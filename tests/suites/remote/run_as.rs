//! `PsDscRunAsCredential`, as far as one account shows it. The suite `hosts` has real ones.

use pipeline_test_support::own_account;
use serde_json::{Value, json};

use crate::estate::{apply, deed, ends, sandbox, server, stand_in};

fn run_as(account: &str, mut resource: Value) -> Value {
    resource["properties"]["PsDscRunAsCredential"] =
        json!({ "UserName": account, "Password": "hunter-22" });
    resource
}

#[test]
fn the_account_has_one_powershell_which_lacks_the_runs_variables_and_ends_with_the_node() {
    let mut sandbox = sandbox();
    sandbox.set_env("PIPELINE_TOKEN", "abc");
    let Some(server) = server(&sandbox) else { return };
    let script = "Write-Warning aloud; Write-Verbose softly; \"$PID $env:PIPELINE_TOKEN\"";
    let resources = [("a", Value::Null), ("b", Value::Null), ("c", server.target())]
        .map(|(name, target)| run_as(&own_account(), deed(&sandbox, name, &target, script)));

    let applied = apply(&sandbox, &resources, "ShipModules = $true");

    applied.assert_outcomes(&["Changed"; 3]);
    let [a, b, c] = ["a", "b", "c"].map(|name| sandbox.read(name));
    assert!(a == b && a != c && a.ends_with(' '), "{a} {b} {c}");
    assert!(ends(&a) && ends(&c));
    assert_eq!(
        ["aloud", "softly", "hunter-22"].map(|it| applied.log.matches(it).count()),
        [3, 3, 0]
    );
}

#[test]
fn nothing_runs_as_the_caller_and_the_other_resources_go_on() {
    let mut sandbox = sandbox();
    // Each would start the program as the caller.
    for name in ["sudo", "runuser"] {
        stand_in(&mut sandbox, name, "while [ \"$1\" != -- ]; do shift; done; shift; exec \"$@\"");
    }
    let file = |name: &str| json!({ "type": "Builtin/File", "name": name, "properties": { "Path": sandbox.path(name) } });
    let mut unset = deed(&sandbox, "e", &Value::Null, "");
    unset["properties"]["PsDscRunAsCredential"] = "$($null)".into();
    let resources = [
        run_as("nobody", deed(&sandbox, "a", &Value::Null, "")),
        run_as("nobody", file("b")),
        run_as("no'; touch c; '", deed(&sandbox, "c", &json!({ "action": "Process" }), "")),
        run_as("no'; touch d; '", file("d")),
        unset,
        deed(&sandbox, "f", &Value::Null, ""),
    ];

    let applied = apply(&sandbox, &resources, "");

    applied.assert_outcomes(&["Error", "Error", "Error", "Error", "Error", "Changed"]);
    for index in 0..2 {
        applied
            .assert_message(index, "Could not run as 'nobody' on [localhost]: It was started as");
        applied.assert_message(index + 2, "There is no account");
    }
    applied.assert_message(4, "Property [PsDscRunAsCredential]");
    assert!(["a", "b", "c", "d", "e"].iter().all(|it| !sandbox.path(it).exists()));
}

#[test]
fn a_call_that_overruns_or_exits_costs_only_the_accounts_powershell() {
    let sandbox = sandbox();
    let process = json!({ "action": "Process" });
    let mut resources = [("a", "Start-Sleep 600"), ("b", "[Environment]::Exit(3)"), ("c", "")]
        .map(|(name, script)| run_as(&own_account(), deed(&sandbox, name, &process, script)));
    resources[0]["timeoutSeconds"] = 10.into();

    let applied = apply(&sandbox, &resources, "");

    applied.assert_outcomes(&["Error", "Interrupted", "Changed"]);
    applied.assert_message(0, "did not finish within 10 seconds");
}

#[test]
fn dsc_runs_in_the_accounts_process_and_is_not_given_the_credential() {
    let mut sandbox = sandbox();
    sandbox.set_env("PIPELINE_TOKEN", "abc");
    let seen = sandbox.path("seen");
    let script = format!(
        r#"echo "[$PIPELINE_TOKEN] $* $(cat)" >>'{}'; echo '{{"inDesiredState":true,"actualState":{{}}}}'"#,
        seen.display()
    );
    stand_in(&mut sandbox, "dsc", &script);
    let resource = json!({ "type": "Acme.Tools/Site", "name": "a", "properties": { "port": 80 } });
    sandbox
        .write("node.json", json!({ "resources": [run_as(&own_account(), resource)] }).to_string());

    assert_eq!(sandbox.json("(Start-DscRunner node.json -Engine DscV3).Results.Status"), "OK");

    let seen = sandbox.read("seen");
    let test = seen.lines().find(|it| it.contains("resource test")).unwrap();
    assert!(test.starts_with("[] ") && test.contains(r#"{"port":80}"#), "{seen}");
}
