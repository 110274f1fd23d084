//! Nodes whose resources are all remote, run at once in the caller's own process.

use serde_json::json;

use crate::estate::{deed, sandbox, server, stand_in, with};

#[test]
fn only_a_node_that_could_observe_the_environment_gets_a_process() {
    let mut sandbox = sandbox();
    // It notes who started it, for the host that its arguments name, and reaches none.
    let ssh = "for a; do case $a in host-*) echo $PPID > $a.pid;; esac; done; exit 255";
    stand_in(&mut sandbox, "ssh", ssh);
    for (node, text) in [
        ("a", "$Site"),
        ("b", "$(toUpper $Site)"),
        ("c", "$env:Site"),
        ("d", "$(Get-Date)"),
        ("e", "$(secret Word)"),
    ] {
        let document = json!({
            "variables": { "Site": node, "Word": "long-enough" },
            "defaultTarget": { "action": "SSH", "computerName": "host-$Site" },
            "resources": [{ "type": "Fleet/Deed", "name": "x", "properties": { "Path": text } }],
        });
        sandbox.write(&format!("nodes/{node}.json"), document.to_string());
    }

    let outcome = sandbox.json(
        "$run = Invoke-DscRunner -ConfigurationDirectory nodes -Engine Direct -ThrottleLimit 5 2>$null 6>$null
         $run.Configurations.Results.Outcome, ('a', 'b', 'c', 'd', 'e').ForEach{ (Get-Content \"host-$_.pid\") -eq $PID }",
    );

    assert_eq!(outcome, json!([vec!["Unreachable"; 5], [true, true, false, false, false]]));
}

#[test]
fn each_has_its_own_variables_and_its_hosts_facts() {
    let sandbox = sandbox();
    let Some(server) = server(&sandbox) else { return };
    for node in ["a", "b", "c"] {
        let resources = ["first", "second"].map(|name| {
            let deed = deed(&sandbox, &format!("{node}-{name}"), &json!(null), "$this.Anything");
            let properties = with(
                deed["properties"].clone(),
                &json!({ "Anything": "$Site on $($Facts.Cores)" }),
            );
            with(
                deed,
                &json!({ "properties": properties, "preCondition": "$Facts.MemoryMB -gt 0" }),
            )
        });
        let document = json!({ "variables": { "Site": node }, "defaultTarget": server.target(), "resources": resources });
        sandbox.write(&format!("nodes/{node}.json"), document.to_string());
    }
    // The far side believes it, so facts that were gathered on the runner would show.
    server.set_env("DOTNET_PROCESSOR_COUNT", "77");

    let outcome = sandbox.json(
        "$run = Invoke-DscRunner -ConfigurationDirectory nodes -Engine Direct -Mode Set -ThrottleLimit 3 -InformationVariable log 6>$null
         $run.Status, $run.ChangeCount, @($log.MessageData -like 'Processing configuration*' -replace '.*/')",
    );

    assert_eq!(outcome, json!(["Completed", 6, ["a.json", "b.json", "c.json"]]));
    for node in ["a", "b", "c"] {
        assert_eq!(sandbox.read(&format!("{node}-second")), format!("{node} on 77"));
    }
    assert_eq!(server.connections(), 3);
}

#[test]
fn each_ships_the_modules_that_one_has_looked_up() {
    let sandbox = sandbox();
    let Some(server) = test_servers::SshServer::start(&sandbox) else { return };
    for node in ["a", "b", "c"] {
        let resources = [deed(&sandbox, node, &server.target(), "")];
        sandbox.write(&format!("nodes/{node}.json"), json!({ "resources": resources }).to_string());
    }

    let outcome = sandbox.json(
        "$run = Invoke-DscRunner -ConfigurationDirectory nodes -Engine Direct -Mode Set -ThrottleLimit 3 -RunnerSettings @{ ShipModules = $true } 6>$null
         $run.Status, $run.ChangeCount",
    );

    assert_eq!(outcome, json!(["Completed", 3]));
}

#[test]
fn a_file_that_cannot_start_throws_its_own_error() {
    let sandbox = sandbox();
    let resource =
        json!({ "type": "Fleet/Deed", "name": "x", "properties": {}, "dependsOn": "A/B/c" });
    let target = json!({ "action": "SSH", "computerName": "never-dialled.invalid" });
    sandbox.write(
        "nodes/a.json",
        json!({ "defaultTarget": target, "resources": [resource] }).to_string(),
    );

    let thrown = sandbox.json(
        "try { Invoke-DscRunner -ConfigurationDirectory nodes -Engine Direct -ThrottleLimit 2 6>$null }
         catch { $_.FullyQualifiedErrorId, $_.TargetObject.NodeName }",
    );

    assert_eq!(thrown, json!(["UnknownDependency", "a"]));
}

#[test]
fn a_parameter_that_is_a_list_reaches_them() {
    let sandbox = sandbox();
    let Some(server) = server(&sandbox) else { return };
    for node in ["a", "b"] {
        let resources = ["safe", "danger"].map(|tag| {
            with(
                deed(&sandbox, &format!("{node}-{tag}"), &json!(null), ""),
                &json!({ "tags": tag }),
            )
        });
        let document = json!({ "defaultTarget": server.target(), "resources": resources });
        sandbox.write(&format!("nodes/{node}.json"), document.to_string());
    }
    let outcomes = sandbox.json(
        "$run = Invoke-DscRunner -ConfigurationDirectory nodes -Engine Direct -Mode Set -SkipTag danger -ThrottleLimit 2 6>$null
        $run.Configurations.Results.Outcome",
    );
    assert_eq!(outcomes, json!(["Changed", "Skipped", "Changed", "Skipped"]));
    assert!(!sandbox.path("a-danger").exists() && !sandbox.path("b-danger").exists());
}

#[test]
fn a_warning_about_the_run_is_shown_once_and_a_map_keeps_its_order() {
    let sandbox = sandbox();
    let Some(server) = server(&sandbox) else { return };
    let map = json!({ "zeta": 1, "Alpha": 2, "60": 3, "beta": 4, "omega": 5 });
    for node in ["a", "b", "c"] {
        let mut deed = deed(&sandbox, node, &server.target(), "$this.Anything.Keys -join ' '");
        deed["properties"]["Anything"] = map.clone();
        sandbox.write(&format!("nodes/{node}.json"), json!({ "resources": [deed] }).to_string());
    }

    let warnings = sandbox.json(
        "$run = @{ ConfigurationDirectory = 'nodes'; ThrottleLimit = 3; InformationAction = 'Ignore' }
         $null = Invoke-DscRunner @run -Engine Direct -Mode Set
         $null = Invoke-DscRunner @run -EngineAction { @{} } -RunnerSettings @{ ShipModules = $true } -WarningVariable warnings
         @($warnings -like '*ShipModules is ignored*').Count",
    );

    assert_eq!(sandbox.read("c"), "zeta Alpha 60 beta omega");
    assert_eq!(warnings, 1);
}
