//! `timeoutSeconds` on PowerShell resources of this machine.

use pipeline_test_support::Sandbox;
use serde_json::{Value as Json, json};

use super::{
    SET, assert_keeps_the_password, assert_says, class, resource, run, sandbox, with,
    with_credential, write_classes, write_file, write_script,
};

/// Long enough for an import on a busy machine.
const SECONDS: u32 = 3;

fn bounded(name: &str, type_name: &str) -> Json {
    with(resource(name, type_name, json!({ "Name": name })), "timeoutSeconds", SECONDS)
}

#[test]
#[ignore = "slow: waits for real timeouts"]
fn a_resource_that_hangs_is_stopped_and_the_run_goes_on() {
    let sandbox = sandbox();
    let test = "if ($this.Name -eq 'spins') { while ($true) { try { } catch { } } }; return $false";
    let set = "if ($this.Name -eq 'blocks') { [Threading.Thread]::Sleep(600000) }; Add-Content set $this.Name";
    write_classes(&sandbox, "Modules/Slow", &class("Item", "", test, set));
    let sleeps = "function Test-TargetResource($Name) { $false }
        function Set-TargetResource($Name) { Write-Warning 'dozing'; Start-Sleep 600; Add-Content set $Name }";
    write_script(&sandbox, "Modules/Slow", "Note", ("", ""), sleeps);
    write_script(&sandbox, "Modules/Slow", "Import", ("", ""), "Start-Sleep 600");
    let moody = |mood: &str| {
        with(resource(mood, "Acme/Moody", json!({ "Mood": mood })), "timeoutSeconds", 600)
    };
    write_file(
        &sandbox,
        "node",
        &[
            bounded("spins", "Slow/Item"),
            bounded("blocks", "Slow/Item"),
            bounded("sleeps", "Slow/Note"),
            bounded("imports", "Slow/Import"),
            bounded("prompt", "Slow/Item"),
            moody("Talk"),
            moody("Throw"),
            with_credential(moody("Leak")),
        ],
    );

    let report = run(
        &sandbox,
        &format!("$report = {SET}; $report.Left = \"$global:VerbosePreference\"; $report"),
    );

    for name in ["spins", "blocks", "sleeps", "imports"] {
        assert_says(
            &report,
            &format!("/Results/{name}"),
            "did not finish within 3 seconds and was stopped.",
        );
    }
    assert_eq!(sandbox.read("set").trim(), "prompt");
    assert_says(&report, "/Results/Throw", "FAIL out of sorts");
    assert_says(&report, "/Verbose", "thinking");
    assert_says(&report, "/Log", "musing");
    assert_says(&report, "/Warnings", "dozing");
    assert_says(&report, "/Warnings", "I know [REDACTED]");
    assert_keeps_the_password(&report);
    assert_eq!(report["Left"], "SilentlyContinue");
}

#[test]
fn invoke_dsc_resource_is_stopped_too() {
    let sandbox = Sandbox::new();
    write_file(&sandbox, "node", &[bounded("hangs", "Slow/Item"), bounded("prompt", "Slow/Item")]);

    let report = run(
        &sandbox,
        "function global:Get-DscResource { throw 'not here' }
         function global:Invoke-DscResource([hashtable] $Property) {
             if ($Property.Name -eq 'hangs') { Start-Sleep 600 }
             @{ InDesiredState = $true }
         }
         Invoke-File node @{ Engine = 'DscV2' }",
    );

    assert_says(&report, "/Results/hangs", "did not finish within 3 seconds and was stopped.");
    assert_eq!(report["Results"]["prompt"], "OK");
}
