//! The Target actions, with stand-ins for the commands that would connect.

use serde_json::{Value, json};

use crate::estate::{assert_contains, column, login, resource, sandbox, write_node};

/// Runs one resource per target, and returns the `Results` and the stand-ins' `Calls`.
fn run(targets: &[Value], arguments: &str) -> Value {
    let sandbox = sandbox();
    let with_target =
        |(index, target): (usize, _)| resource(&index.to_string(), &json!({ "target": target }));
    write_node(&sandbox, &targets.iter().enumerate().map(with_target).collect::<Vec<_>>());
    sandbox.json(&format!(
        "$ErrorActionPreference = 'Stop'
        ./Remoting.ps1
        $results = (Start-DscRunner node.json {arguments} 2>$null).Results
        @{{ Results = $results; Calls = $global:Calls; Sessions = @($global:Tested.Session) }}"
    ))
}

#[test]
fn winrm_opens_both_sessions_once_and_closes_them() {
    let full = json!({ "computerName": "web01", "configurationName": "PowerShell.7", "credential": login() });
    let targets = [full.clone(), json!({ "computerName": "web02" }), full];

    let output = run(&targets, "-Engine Echo -RunnerSettings @{ Target = 'WinRM' }");

    let calls = json!([
        "New-CimSession -ComputerName web01 -Credential app",
        "New-PSSession -ComputerName web01 -ConfigurationName PowerShell.7 -Credential app",
        "New-CimSession -ComputerName web02",
        "New-PSSession -ComputerName web02",
        "Remove-PSSession -Session ps:web01",
        "Remove-CimSession -CimSession cim:web01",
        "Remove-PSSession -Session ps:web02",
        "Remove-CimSession -CimSession cim:web02",
    ]);
    assert_eq!(output["Calls"], calls);
    assert_eq!(column(&output["Results"], "ComputerName"), json!(["web01", "web02", "web01"]));
    let session = json!({ "ComputerName": "web02", "IsRemote": true, "CimSession": "cim:web02", "PSSession": "ps:web02" });
    assert_eq!(output["Sessions"][1], session);
}

#[test]
fn winrm_gives_both_sessions_the_port_https_and_the_way_to_sign_in() {
    let target = json!({ "action": "WinRM", "computerName": "web01", "port": 5987, "useSsl": true, "authentication": "kerberos" });

    let output = run(&[target], "-Engine Echo");

    assert_eq!(
        output["Calls"].as_array().unwrap()[..2],
        [
            "New-CimSession -Authentication Kerberos -ComputerName web01 -Port 5987 -SessionOption ssl:True",
            "New-PSSession -Authentication Kerberos -ComputerName web01 -Port 5987 -UseSSL True",
        ]
    );
}

#[test]
fn winrm_closes_the_first_session_when_the_second_is_refused() {
    let output = run(&[json!({ "action": "WinRM", "computerName": "denied" })], "-Engine Echo");
    assert_contains(&output["Results"][0]["ErrorMessage"], "Access is denied.");
    assert_eq!(output["Calls"][2], "Remove-CimSession -CimSession cim:denied");
}

#[test]
#[cfg(unix)]
fn winrm_says_that_it_needs_windows() {
    let sandbox = sandbox();
    write_node(
        &sandbox,
        &[resource("a", &json!({ "target": { "action": "WinRM", "computerName": "127.0.0.1" } }))],
    );
    let message =
        sandbox.json("(Start-DscRunner node.json -Engine Echo 2>$null).Results[0].ErrorMessage");
    assert_contains(&message, "WinRM needs the New-CimSession command");
}

#[test]
fn winrm_is_given_the_connect_timeout_and_is_not_tried_again_when_it_cannot_connect() {
    let target = json!({ "action": "WinRM", "computerName": "down", "connectTimeoutSeconds": 5 });

    let output = run(&[target.clone(), target], "-Engine Echo");

    let calls = json!([
        "New-CimSession -ComputerName down -OperationTimeoutSec 5",
        "New-PSSession -ComputerName down -SessionOption OpenTimeout=00:00:05",
        "Remove-CimSession -CimSession cim:down",
    ]);
    assert_eq!(output["Calls"], calls);
    assert_eq!(column(&output["Results"], "Outcome"), json!(["Unreachable", "Unreachable"]));
}

#[test]
fn ssh_dials_no_host_where_new_pssession_is_mocked() {
    let target = json!({
        "action": "SSH", "computerName": "web01.invalid", "port": 2222, "userName": "ops", "keyFilePath": "key",
        "options": { "Compression": true, "serverAliveInterval": 5 }, "sudo": true,
    });

    let output = run(&[target], "-EngineAction { @{ InDesiredState = $true } }");

    let opened = "New-PSSession -ConnectingTimeout 60000 -HostName web01.invalid -KeyFilePath key \
        -Options Compression=yes ServerAliveInterval=5 -Port 2222 -SSHTransport True -UserName ops";
    assert_eq!(output["Calls"], json!([opened, "Remove-PSSession -Session ps:web01.invalid"]));
    assert_eq!(output["Results"][0]["Status"], "OK");
}

#[test]
fn ssh_refuses_dsc_v2_before_connecting() {
    let output = run(&[json!({ "action": "SSH", "computerName": "web01" })], "-Engine DscV2");
    let message = "The engine 'DscV2' cannot work over SSH.";
    assert_contains(&output["Results"][0]["ErrorMessage"], message);
    assert_eq!(output["Calls"], json!([]));
}

#[test]
fn a_target_that_could_be_misread_is_refused_before_connecting() {
    let cases = [
        (
            json!({ "action": "WinRM" }),
            "[Actions/Target/WinRM] 'ComputerName' is required in the Target context.",
        ),
        (json!({}), "[Actions/Target/SSH] 'ComputerName' is required in the Target context."),
        (
            json!({ "action": "WinRM", "computerName": "web01", "sudo": true }),
            "does not honour the key 'sudo'",
        ),
        (json!({ "computerName": "-v" }), "is not a valid host name"),
        (json!({ "computerName": "ops@-v" }), "is not a valid host name"),
        (json!({ "computerName": "web01 -v" }), "is not a valid host name"),
    ];

    let output = run(
        &cases.clone().map(|(target, _)| target),
        "-Engine Echo -RunnerSettings @{ Target = 'SSH' }",
    );

    for (index, (_, expected)) in cases.iter().enumerate() {
        assert_contains(&output["Results"][index]["ErrorMessage"], expected);
    }
    assert_eq!(output["Calls"], json!([]));
}

#[test]
fn a_custom_targets_result_reaches_the_engine() {
    let output = run(&[json!({ "action": "Container", "computerName": "db" })], "-Engine Echo");
    let context = json!({ "ComputerName": "db", "ConfigurationName": "", "Engine": "Echo", "Credential": null });
    assert_eq!(output["Sessions"][0]["Opened"], context);
    assert_eq!(output["Results"][0]["ComputerName"], "db.local");
}

#[test]
fn a_remote_target_without_a_session_is_not_applied_here() {
    let sandbox = sandbox();
    sandbox.write("Team/Actions/Target/Bare.ps1", "@{ ComputerName = 'db'; IsRemote = $true }");
    write_node(&sandbox, &[resource("a", &json!({ "target": { "action": "Bare" } }))]);
    for engine in ["DscV3", "Direct"] {
        let run = format!(
            "(Start-DscRunner node.json -Engine {engine} -Mode Set 2>$null).Results[0].ErrorMessage"
        );
        assert_contains(&sandbox.json(&run), "with no PSSession");
    }
}

#[test]
fn a_target_with_only_a_cim_session_restarts_through_it() {
    let sandbox = sandbox();
    sandbox.write(
        "Team/Actions/Target/Cim.ps1",
        "@{ ComputerName = 'db'; IsRemote = $true; CimSession = 'stand-in' }",
    );
    write_node(&sandbox, &[resource("a", &json!({ "target": { "action": "Cim" } }))]);

    let output = sandbox.json(
        r"$ErrorActionPreference = 'Stop'
        ./Remoting.ps1
        $global:Boot = [datetime] '2026-01-01'
        function global:Get-CimInstance { [pscustomobject] @{ LastBootUpTime = $global:Boot } }
        function global:Invoke-CimMethod([string] $MethodName, [hashtable] $Arguments) {
            Add-Call Invoke-CimMethod $PSBoundParameters
            $global:Boot = $global:Boot.AddDays(1)
            @{ ReturnValue = 0 }
        }
        (Start-DscRunner node.json -Mode Set -EngineAction { @{ InDesiredState = $false; RebootRequired = $true } }).Results[0].Status
        $global:Calls",
    );

    let closed = "Remove-CimSession -CimSession stand-in";
    assert_eq!(
        output,
        json!([
            "OK",
            "Invoke-CimMethod -Arguments Flags=6 -MethodName Win32Shutdown",
            closed,
            closed
        ])
    );
}
