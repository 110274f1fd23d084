//! The setting Modules, and the runner's copy of a module as the measure of a remote resource.

use pipeline_test_support::Sandbox;
use serde_json::{Value, json};

use crate::estate::{apply, deed, sandbox};

/// Installs a copy of one of the fixture's modules beside it, under another version.
pub(crate) fn add_version(sandbox: &Sandbox, name: &str, version: &str) {
    let folder = format!("Modules/{name}/{version}");
    sandbox.copy(format!("tests/suites/remote/fixtures/Modules/{name}"), &folder);
    let manifest = format!("{folder}/{name}.psd1");
    let text = sandbox
        .read(&manifest)
        .replace("'1.2.0'", "'1.0.0'")
        .replace("'1.0.0'", &format!("'{version}'"));
    sandbox.write(&manifest, text);
}

const OWN_FOLDER: &str = "Split-Path -Leaf $this.GetType().Assembly.GetCustomAttributes($false).ScriptFile.Where({ $_ })[0].Replace('Fleet.psm1', '')";

#[test]
fn a_pinned_version_runs_here_and_on_a_target() {
    let sandbox = sandbox();
    for version in ["1.10", "2.0.0"] {
        add_version(&sandbox, "Fleet", version);
    }
    let on = |name, target| deed(&sandbox, name, &target, OWN_FOLDER);

    apply(&sandbox, &[on("newest", Value::Null)], "").assert_outcomes(&["Changed"]);
    let pinned = [on("here", Value::Null), on("there", json!({ "action": "Process" }))];
    apply(&sandbox, &pinned, "Modules = @{ fleet = '1.10' }").assert_outcomes(&["Changed"; 2]);

    assert_eq!(
        ["newest", "here", "there"].map(|name| sandbox.read(name)),
        ["2.0.0", "1.10", "1.10"]
    );
}

#[test]
fn a_missing_version_never_gives_way_to_another() {
    let sandbox = sandbox();
    let there = apply(
        &sandbox,
        &[deed(&sandbox, "a", &json!({ "action": "Process" }), "")],
        "Modules = @{ Fleet = '3.0.0' }",
    );
    sandbox.write(
        "node.json",
        json!({ "resources": [deed(&sandbox, "a", &Value::Null, "")] }).to_string(),
    );

    let here = sandbox.json(
        r#"foreach ($case in ('Direct', '3.0.0'), ('Direct', 'latest'), ('DscV3', '1.2.0')) {
            try { (Start-DscRunner node.json -Mode Set -Engine $case[0] -RunnerSettings @{ Modules = @{ Fleet = $case[1] } } 2>$null).Results[0].ErrorMessage }
            catch { "$_ $($_.ErrorDetails.RecommendedAction)" }
        }"#,
    );

    there.assert_message(0, "Module [Fleet] is pinned to version 3.0.0, but [localhost] has 1.2.0");
    let expected = [
        "pinned to version 3.0.0, but the runner has 1.2.0",
        "Modules.Fleet is 'latest'; expected a version",
        "dsc chooses the version",
    ];
    for (index, part) in expected.into_iter().enumerate() {
        assert!(here[index].as_str().unwrap().contains(part), "{here:#}");
    }
    assert!(!sandbox.path("a").exists());
}

#[test]
fn dsc_v2_and_the_users_own_engines_are_told_the_version() {
    let sandbox = sandbox();
    sandbox.write(
        "node.json",
        json!({ "resources": [deed(&sandbox, "a", &Value::Null, "")] }).to_string(),
    );

    let seen = sandbox.json(
        r#"function global:Get-DscResource($Name, $Module) { if ($Module.RequiredVersion -eq '1.2.0') { @{ Properties = @{ Name = 'Path' } } } }
        function global:Invoke-DscResource($ModuleName) { @{ InDesiredState = $false; Message = "$($ModuleName.ModuleName) $($ModuleName.RequiredVersion)" } }
        $pinned = @{ FilePath = 'node.json'; RunnerSettings = @{ Modules = @{ Fleet = '1.2.0' } } }
        (Start-DscRunner @pinned).Results[0].ErrorMessage
        (Start-DscRunner @pinned -EngineAction { @{ InDesiredState = $false; Message = $args[0].ModuleVersion } }).Results[0].ErrorMessage"#,
    );

    assert_eq!(seen, json!(["Fleet 1.2.0", "1.2.0"]));
}

#[test]
fn the_check_and_a_dry_run_hold_remote_resources_to_the_runners_copy() {
    let sandbox = sandbox();
    sandbox.write(
        "estate/Datum.yml",
        "ResolutionPrecedence: ['Projects\\$($Node.ProjectPresence)\\$($Node.Project)']\n\
         PipelineRunnerSettings: { ConfigurationVersion: 0.5, PipelineRunnerVersion: 1.0.0, Engine: Direct }\n",
    );
    sandbox.write(
        "estate/Projects/Prod/web01.yml",
        "defaultTarget: { action: SSH, computerName: never-dialled.invalid }\n\
         resources:\n\
         - { type: Fleet/Deed, name: slip, properties: { Path: a, Anythink: b } }\n\
         - { type: OnlyThere/Thing, name: unknown, properties: { Any: a } }\n",
    );

    let found = sandbox.json(
        r#"(Test-DscRunnerConfiguration estate -ErrorAction Ignore).Message -join '|'
        try { (Invoke-DscRunner -ConfigurationSourcePath estate -Mode DryRun).Results.ErrorMessage -join '|' }
        catch { "$_ $($_.ErrorDetails.RecommendedAction)" }"#,
    );

    for text in found.as_array().unwrap().iter().map(|text| text.as_str().unwrap()) {
        assert!(
            text.contains("Property [Anythink] does not exist") && !text.contains("OnlyThere"),
            "{text}"
        );
    }
}

#[test]
fn a_pin_holds_for_a_module_that_another_requires() {
    let sandbox = sandbox();
    for version in ["1.1.0", "1.5.0", "2.0.0"] {
        add_version(&sandbox, "FleetText", version);
    }
    let under = |pin: &str| {
        let on = |place, target| deed(&sandbox, &format!("{place}-{pin}"), &target, "");
        let resources = [on("here", Value::Null), on("there", json!({ "action": "Process" }))];
        apply(&sandbox, &resources, &format!("Modules = @{{ FleetText = '{pin}' }}"))
    };

    under("1.1.0").assert_outcomes(&["Changed"; 2]);
    let (absent, unfit) = (under("1.2.0"), under("2.0.0"));

    for (index, place) in ["here", "there"].into_iter().enumerate() {
        assert!(sandbox.read(&format!("{place}-1.1.0")).starts_with("text 1.1.0"));
        absent.assert_message(index, "pinned to version 1.2.0. That version is not installed.");
        unfit.assert_message(index, "pinned to version 2.0.0, but version 1.5.0 is loaded");
    }
}

#[test]
fn a_pin_that_names_no_module_does_not_pass_in_silence() {
    let sandbox = sandbox();
    let there = deed(&sandbox, "a", &json!({ "action": "Process" }), "");
    sandbox.write("estate/Projects/Prod/web01.json", json!({ "resources": [there] }).to_string());
    sandbox.write("Modules/Fleets/Fleets.psd1", "@{ ModuleVersion = '1.0' }");
    sandbox.write(
        "estate/Datum.yml",
        "ResolutionPrecedence: ['Projects\\$($Node.ProjectPresence)\\$($Node.Project)']\n\
         PipelineRunnerSettings:\n  ConfigurationVersion: 0.5\n  PipelineRunnerVersion: 1.0.0\n  \
         Engine: Direct\n  Modules: { Armada: 1.2.0, FleetText: 1.0.0 }\n",
    );

    let said = sandbox.json(
        r#"foreach ($name in 'Flet', 'Fleet/Deed', 'Fleets') {
            try { (Start-DscRunner estate/Projects/Prod/web01.json -Mode Set -Engine Direct -RunnerSettings @{ Modules = @{ $name = '1.0' } }).Results.Outcome }
            catch { "$_ $($_.ErrorDetails.RecommendedAction)" }
        }
        (Test-DscRunnerConfiguration estate).Message -join '|'"#,
    );

    let said = |index: usize| said[index].as_str().unwrap();
    assert!(
        said(0).contains("pins [Flet]") && said(0).contains("Did you mean 'Fleet'?"),
        "{}",
        said(0)
    );
    assert!(said(1).contains("'Fleet/Deed', which is no module's name"), "{}", said(1));
    assert_eq!(said(2), "Changed");
    assert_eq!(
        said(3),
        "PipelineRunnerSettings.Modules pins [Armada], which no checked resource uses and is not installed here"
    );
}
