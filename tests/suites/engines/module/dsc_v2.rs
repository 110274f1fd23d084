//! DscV2, with a stand-in for the module that provides `Invoke-DscResource`.

use pipeline_test_support::Sandbox;
use serde_json::json;

use super::{
    PASSWORD, assert_results, assert_says, resource, run, sandbox, with, with_credential,
    write_file,
};

/// Installs the module ahead of any real one. It logs each call to `calls` in the sandbox.
pub(super) fn install_stand_in(sandbox: &Sandbox) {
    let code = format!(
        r#"
function Get-DscResource {{
    [CmdletBinding()] param([string] $Name, [string] $Module)
    if ($Name -ne 'Site') {{ return Write-Error 'not recognized' }}
    @{{ Properties = @{{ Name = 'Port'; IsMandatory = $true }}, @{{ Name = 'Credential' }} }}
}}
function Invoke-DscResource {{
    [CmdletBinding()] param([string] $Name, [string] $ModuleName, [string] $Method, [hashtable] $Property)
    $password = if ($Property.Credential) {{ $Property.Credential.GetNetworkCredential().Password }}
    $where = if ($Host.Name -eq 'ServerRemoteHost') {{ 'there' }} else {{ 'here' }}
    Add-Content -LiteralPath '{}' "$Method $ModuleName/$Name $where $password".Trim()
    if ($password) {{ Write-Warning "I know $password" }}
    if ($Property.Port -eq 13) {{ Write-Error 'unlucky' }}
    switch ($Method) {{
        'Test' {{ [pscustomobject] @{{ InDesiredState = $false }} }}
        'Set' {{ [pscustomobject] @{{ RebootRequired = $false }} }}
        'Get' {{ @{{ Port = $Property.Port }} }}
    }}
}}"#,
        sandbox.path("calls").display()
    );
    sandbox.write("Modules/PSDesiredStateConfiguration/PSDesiredStateConfiguration.psm1", code);
}

#[test]
fn each_method_is_one_call_and_its_errors_terminate() {
    let sandbox = sandbox();
    install_stand_in(&sandbox);
    let unlucky = with(
        resource("unlucky", "Web/Site", json!({ "Port": 13 })),
        "preCondition",
        "(reference 'site').Port -eq 80",
    );
    write_file(
        &sandbox,
        "node",
        &[with_credential(resource("site", "Web/Site", json!({ "Port": 80 }))), unlucky],
    );
    write_file(
        &sandbox,
        "wrong",
        &[resource("a", "Web/Shop", json!({})), resource("b", "Web/Site", json!({}))],
    );

    let reports =
        run(&sandbox, "Invoke-File node @{ Mode = 'Set' }; Invoke-File wrong @{ Mode = 'Set' }");

    assert_results(&reports[0], &json!({ "site": "OK", "unlucky": "FAIL unlucky" }));
    assert_says(&reports[1], "/Thrown", "Tests Failed (2 issue(s))");
    let calls = ["Test", "Set", "Get"].map(|method| format!("{method} Web/Site here {PASSWORD}"));
    assert_eq!(
        sandbox.read("calls").lines().collect::<Vec<_>>(),
        [&calls[0], &calls[1], &calls[2], "Test Web/Site here"]
    );
}

#[test]
fn a_cim_session_alone_needs_a_command_that_takes_one() {
    let sandbox = sandbox();
    install_stand_in(&sandbox);
    sandbox.write(
        "team/Actions/Target/Cim.ps1",
        "param($Context) @{ IsRemote = $true; CimSession = 'cim' }",
    );
    let target = json!({ "action": "Cim", "computerName": "web01" });
    write_file(
        &sandbox,
        "node",
        &[with(resource("site", "Web/Site", json!({})), "target", target)],
    );

    let reports = run(
        &sandbox,
        "Invoke-File node @{ ActionPath = 'team' }
         function global:Invoke-DscResource {
             [CmdletBinding()] param($Name, $ModuleName, $Method, $Property, $CimSession)
             @{ InDesiredState = $false; Message = \"through $CimSession\" }
         }
         Invoke-File node @{ ActionPath = 'team' }",
    );

    assert_says(
        &reports[0],
        "/Results/site",
        "A remote target was resolved for [Web/Site] with a CimSession but no PSSession",
    );
    assert_results(&reports[1], &json!({ "site": "FAIL through cim" }));
}

#[test]
fn a_missing_or_broken_command_points_to_direct() {
    let sandbox = sandbox();
    write_file(&sandbox, "node", &[resource("site", "Web/Site", json!({}))]);

    let reports = run(
        &sandbox,
        "$env:PSModulePath = \"$PSHOME/Modules\"
         Invoke-File node @{}
         function global:Invoke-DscResource { throw \"Unable to load shared library 'libmi' or one of its dependencies.\" }
         Invoke-File node @{}",
    );

    for (report, cause) in [(&reports[0], "no installed module"), (&reports[1], "'libmi'")] {
        for part in ["Invoke-DscResource is missing or cannot load", "'Direct' engine", cause] {
            assert_says(report, "/Results/site", part);
        }
    }
}
