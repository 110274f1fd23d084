//! The script module's own example. Its resources' module stays off `PSModulePath`, since that signs in to a cloud.

use pipeline_test_support::Sandbox;
use serde_json::json;

use crate::compiling;

/// Copies the example to `example/`, and makes the changes that its user would have to.
const PREPARE: &str = r#"
$shipped = Get-ChildItem $env:SCRIPT_MODULES/Dsc.PipelineRunner -Recurse -Directory -Filter 'Example Configuration'
Copy-Item $shipped.FullName example -Recurse
Get-ChildItem example -Recurse -File | ForEach-Object {
    (Get-Content $_ -Raw) -replace '(?m)^PipelineRunnerSettings:', "`$0`n  AllowExecutionScripts: true" `
        -replace 'resources: \{\}', 'resources: []' | Set-Content $_
}"#;

#[test]
fn the_script_modules_example_compiles_passes_the_check_and_completes_a_dry_run() {
    let Some(modules) = compiling::script_modules() else { return };
    let mut sandbox = Sandbox::new();
    sandbox.set_env("SCRIPT_MODULES", modules);

    let output = sandbox.json(&format!(
        r#"{PREPARE}
        Build-DatumConfiguration tmp example -WarningVariable warnings
        $findings = Test-DscRunnerConfiguration example | Where-Object Code -ne ResourceTypeNotFound
        $run = Invoke-DscRunner -ConfigurationSourcePath example -Mode DryRun -EngineAction {{}}
        @{{
            Warnings = @($warnings)
            Findings = @($findings | ForEach-Object {{ "$($_.Severity) $(Split-Path $_.File -Leaf):$($_.Line)" }} | Sort-Object -Unique)
            Run = $run.PassCount, $run.SkipCount, $run.FailCount
        }}"#
    ));

    // The finding is true: that condition reads `$ProjectWorkBoardsStatus`, which no layer defines.
    let expected = json!({
        "Warnings": [],
        "Findings": ["Warning ProjectGroups.yml:24"],
        "Run": [10, 2, 0],
    });
    assert_eq!(output, expected);
}
