//! The cmdlets' objects, streams and views.

use std::process::Stdio;
use std::time::Duration;

use pipeline_test_support::Sandbox;
use serde_json::json;

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy("tests/cases/datum/17-knockout-lists/input", "my [estate]");
    sandbox.write("out/.keep", "");
    sandbox
}

#[test]
fn paths_are_powershells_and_objects_stand_for_what_they_name() {
    let result = sandbox().json(
        r#"
        Set-Location -LiteralPath 'my [estate]'
        $failure = { param($Command) try { & $Command } catch { $_.FullyQualifiedErrorId.Split(',')[0] } }
        $settings = [pscustomobject]@{ ConfigurationVersion = [version]'0.5'; PipelineRunnerVersion = '1.0' }
        [ordered]@{
            Valid = @(Test-DatumConfiguration .; Test-DatumConfiguration (Get-Item -LiteralPath .); Test-DatumConfiguration @{ __Definition = @{ PipelineRunnerSettings = $settings } })
            Invalid = & $failure { Test-DatumConfiguration ([pscustomobject]@{ __Definition = @{} }) }
            Outside = & $failure { Build-DatumConfiguration ../out . }
            Log = "$(Resolve-DscDatumProject ([pscustomobject]@{ Name = 'beta' }) @{ Role = 'x' } -ConfigurationPath . -OutputPath ../out 6>&1)"
            One = @((Get-ChildItem ../out).Name)
            Output = @(Build-DatumConfiguration ../out . -AllowedRoot ..)
            All = (Get-ChildItem ../out).Name
        }"#,
    );
    let expected = json!({
        "Valid": [], "Invalid": "MissingRunnerSettings", "Outside": "OutputOutsideRoot",
        "Log": "Processing node: beta", "One": ["beta.yml"], "Output": [], "All": ["alpha.yml", "beta.yml"],
    });
    assert_eq!(result, expected);
}

#[test]
fn a_trace_is_a_typed_object_that_reads_at_a_glance() {
    let result = sandbox().json(
        "$trace = Trace-DscRunnerValue -ConfigurationPath 'my [estate]' -Node alpha -Path variables/Features
        $item = Trace-DscRunnerValue 'my [estate]' beta resources/printer/properties/Model
        @{
            Type = $trace.GetType().FullName
            Value = $trace.Value
            Lines = $trace.Layers.Line
            View = ($trace, $item | Out-String -Width 80 -Stream).TrimEnd()
        }",
    );
    assert_eq!(result["Type"], "Dsc.PipelineRunner.ValueTrace");
    assert_eq!(result["Value"], json!(["ftp", "metrics", "ssh", "ntp"]));
    assert_eq!(result["Lines"], json!([2, 2, 2]));
    let view: Vec<_> =
        result["View"].as_array().unwrap().iter().map(|line| line.as_str().unwrap()).collect();
    assert_eq!(view.join("\n").trim(), include_str!("trace-view.txt").trim());
}

#[test]
fn a_kill_leaves_only_whole_files() {
    let sandbox = sandbox();
    let resources: Vec<_> =
        (0..300).map(|index| format!("- {{name: r{index}, type: A/B}}")).collect();
    sandbox.write("my [estate]/Layers/Common.yml", format!("resources:\n{}", resources.join("\n")));
    for node in 0..40 {
        sandbox.write(
            &format!("my [estate]/Projects/Prod/n{node}.yml"),
            "variables: {Round: '[x={ $env:ROUND }=]'}",
        );
    }
    let script = "Import-Module Dsc.PipelineRunner
        while ($true) {
            $env:ROUND = ++$round
            Build-DatumConfiguration out 'my [estate]' out
            Set-Content built ''
        }";
    let mut child =
        sandbox.pwsh().args(["-Command", script]).stdout(Stdio::null()).spawn().unwrap();
    while !sandbox.path("built").exists() {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(20));
    }
    let is_whole = |file| {
        std::fs::read_to_string(file).is_ok_and(|text| text.ends_with("r299\n    type: A/B\n"))
    };

    // What a reader sees at any moment is what a kill at that moment would leave.
    let look = |_| {
        std::thread::sleep(Duration::from_micros(500));
        is_whole(sandbox.path("out/n0.yml"))
    };
    let mut seen: Vec<_> = (0..2_000).map(look).collect();
    child.kill().unwrap();
    child.wait().unwrap();

    seen.extend((0..40).map(|node| is_whole(sandbox.path(&format!("out/n{node}.yml")))));
    assert!(!seen.contains(&false));
}
