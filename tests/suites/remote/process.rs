//! The Process target.

use serde_json::json;

use crate::estate::{apply, deed, sandbox, with};

#[test]
fn resources_share_a_child_that_has_the_runners_environment_and_location() {
    let mut sandbox = sandbox();
    sandbox.set_env("SITE", "Oslo");
    let target = json!({ "action": "Process" });
    let mut list = deed(&sandbox, "list", &target, "$this.Anything.Inner.GetType().Name");
    list["properties"]["Anything"] = json!({ "Inner": ["a", "b"] });
    let resources = [
        deed(&sandbox, "here", &json!(null), "$PID"),
        deed(&sandbox, "first", &target, "$PID"),
        deed(&sandbox, "second", &target, "$PID; $env:SITE; Test-Path node.json"),
        list,
    ];

    apply(&sandbox, &resources, "").assert_outcomes(&["Changed"; 4]);

    assert_ne!(sandbox.read("first"), sandbox.read("here"));
    assert_eq!(sandbox.read("second"), format!("{} Oslo True", sandbox.read("first")));
    assert_eq!(sandbox.read("list"), "Object[]");
}

#[test]
fn a_child_that_dies_costs_one_resource() {
    let sandbox = sandbox();
    let target = json!({ "action": "Process" });
    let dies = deed(&sandbox, "dies", &target, "[Environment]::Exit(3)");

    let applied = apply(&sandbox, &[dies, deed(&sandbox, "next", &target, "")], "");

    applied.assert_outcomes(&["Interrupted", "Changed"]);
    applied.assert_message(0, "ended with exit code 3");
}

#[test]
fn it_never_stands_in_for_another_computer_or_restarts_this_one() {
    let sandbox = sandbox();
    let on = |name, keys, script| {
        deed(&sandbox, name, &with(json!({ "action": "Process" }), &keys), script)
    };
    let elsewhere = on("elsewhere", json!({ "computerName": "web01" }), "");
    let absent = on("absent", json!({ "powershellPath": "no-such-pwsh" }), "");
    // With no restart command in reach, a mistake here cannot restart the machine.
    let reboots = on("reboots", json!({}), "$env:PATH = ''; $global:DSCMachineStatus = 1");

    let applied = apply(&sandbox, &[absent, reboots], "");
    sandbox.write("node.json", json!({ "resources": [elsewhere] }).to_string());
    let refused =
        sandbox.json("try { Start-DscRunner node.json -Mode Set -Engine Direct } catch { \"$_\" }");

    applied.assert_message(0, "The program 'no-such-pwsh' was not found.");
    applied.assert_message(1, "the local host cannot safely restart itself");
    assert_eq!(
        refused,
        "The Process target cannot be used. It runs on this computer, not on 'web01'."
    );
    assert!(!sandbox.path("elsewhere").exists());
}

#[test]
fn dsc_v2_gets_typed_arrays_there() {
    let sandbox = sandbox();
    sandbox.write(
        "Modules/PSDesiredStateConfiguration/PSDesiredStateConfiguration.psm1",
        "function Invoke-DscResource {
            [CmdletBinding()] param($Name, $ModuleName, $Method, $Property)
            $types = $Property.Keys | Sort-Object | ForEach-Object { \"$_ $($Property[$_].GetType().Name)\" }
            @{ InDesiredState = $false; Message = $types -join ', ' }
        }",
    );
    let properties = json!({ "Codes": [0, 1641], "Members": ["a", "b"], "Mixed": ["a", 1], "None": [], "One": ["a"] });
    let resource = json!({ "type": "Acme/Group", "name": "a", "properties": properties, "target": { "action": "Process" } });
    sandbox.write("node.json", json!({ "resources": [resource] }).to_string());

    let message = sandbox.json("(Start-DscRunner node.json -Engine DscV2).Results[0].ErrorMessage");

    assert_eq!(
        message,
        "Codes Int32[], Members String[], Mixed String[], None String[], One String[]"
    );
}

/// A WinRM endpoint limits what one command may be sent.
#[test]
fn a_session_that_has_been_sent_much_goes_on_in_another_command() {
    let sandbox = sandbox();
    let script = "$runspace = [runspace]::DefaultRunspace
        $running = $runspace.GetType().GetProperty('RunningPipelines', [Reflection.BindingFlags] 'Instance, NonPublic')
        $PID; $running.GetValue($runspace)[0].InstanceId";
    let mut resources =
        ["a", "b", "c"].map(|name| deed(&sandbox, name, &json!({ "action": "Process" }), script));
    resources[1]["properties"]["Anything"] = "$('x' * 5MB)".into();

    apply(&sandbox, &resources, "").assert_outcomes(&["Changed"; 3]);

    let [a, b, c] = ["a", "b", "c"].map(|name| sandbox.read(name));
    assert!(a == b && b != c && b.split(' ').next() == c.split(' ').next(), "{a}, {b}, {c}");
}
