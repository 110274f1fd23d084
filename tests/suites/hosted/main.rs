//! The boundary between Rust and .NET, with both sides running in the test process.

mod powershell;

use pipeline_test_support::{Sandbox, repository};
use serde_json::{Value, json};

/// Answers with the property `Text` as the message of a drift.
const ECHO: &str =
    "{ @{ InDesiredState = $false; Message = $args[0].Property.Text; Raw = $args[0] } }";

fn run_with_text(text: &str, script: &str) -> Value {
    let sandbox = Sandbox::new();
    let resource = json!({ "type": "T/A", "name": "a", "properties": { "Text": "$Text" } });
    sandbox.write(
        "node.json",
        json!({ "variables": { "Text": text }, "resources": [resource] }).to_string(),
    );
    let prelude = format!(
        "function Get-Echo {{ (Start-DscRunner node.json -EngineAction {ECHO} @args).Results.ErrorMessage }}"
    );
    powershell::run(&sandbox, &format!("{prelude}\n{script}"))
}

#[test]
fn powershell_runs_in_this_process() {
    assert_eq!(run_with_text("hello", "$PID; Get-Echo"), json!([std::process::id(), "hello"]));
}

#[test]
fn a_panic_is_an_error_and_spoils_nothing_else() {
    // Rust panics at the name of a command that it does not have.
    let script = r#"$shim = [Dsc.PipelineRunner.FileResult].Assembly.Location
        $type = Add-Type -PassThru -CompilerOptions /nowarn:1701 -ReferencedAssemblies $shim, System.Management.Automation -TypeDefinition '
            [System.Management.Automation.Cmdlet("Invoke", "Panic")]
            public class Panic : Dsc.PipelineRunner.Commands.RunnerCmdlet {}'
        $command = [Management.Automation.CmdletInfo]::new('Invoke-Panic', $type)
        try { & (Get-Module Dsc.PipelineRunner) { & $args[0] } $command }
        catch { $_.FullyQualifiedErrorId; $_.Exception.Message }
        Get-Echo"#;
    let message = "Internal error: the shim sent the unknown command Invoke-Panic";
    assert_eq!(run_with_text("alive", script), json!(["InternalError", message, "alive"]));
}

#[test]
fn what_a_callback_throws_fails_one_resource_or_reaches_the_caller_as_itself() {
    let script = "$fail = { throw [IO.InvalidDataException]::new('from the callback') }
        (Start-DscRunner node.json -EngineAction $fail 2>$null).Results.ErrorMessage
        try { Invoke-DscRunner -ConfigurationFile node.json -ConnectAction $fail } catch [IO.InvalidDataException] { 'caught by type' }
        Get-Echo";
    assert_eq!(
        run_with_text("alive", script),
        json!(["from the callback", "caught by type", "alive"])
    );
}

#[test]
fn text_crosses_unchanged_in_both_directions() {
    let text = "Größe-Øst 東京 😀 e\u{301} İı";
    assert_eq!(run_with_text(text, "Get-Echo"), json!([text]));

    let unpaired = r#"(Start-DscRunner node.json -EngineAction { throw "a$([char] 0xD800)b" } 2>$null).Results.ErrorMessage"#;
    assert_eq!(run_with_text("", unpaired), json!(["a\u{fffd}b"]));
}

#[test]
fn the_module_can_be_imported_again() {
    let script = "Get-Echo
        Import-Module $Module -Force; Get-Echo
        Remove-Module Dsc.PipelineRunner; Import-Module $Module -Prefix Our
        (Start-OurDscRunner node.json -EngineAction { @{ InDesiredState = $true } }).PassCount";
    assert_eq!(run_with_text("same", script), json!(["same", "same", 1]));
}

#[test]
fn two_runspaces_run_at_once_and_share_nothing() {
    let sandbox = Sandbox::new();
    for (node, script) in [("left", "Stop-TaskProcessing"), ("right", "$null")] {
        let first =
            json!({ "type": "T/A", "name": "a", "properties": {}, "preExecutionScript": script });
        let second = json!({ "type": "T/A", "name": "b", "properties": { "Text": "$(nodeName) $((reference 'a').Side)" } });
        sandbox.write(&format!("{node}.json"), json!({ "resources": [first, second] }).to_string());
    }
    let script = r#"$barrier = [Threading.Barrier]::new(2)
        $folder = $PWD.Path
        'left', 'right' | ForEach-Object -Parallel {
            Import-Module $using:Module
            $side, $meeting = $_, $using:barrier
            $result = Start-DscRunner "$using:folder/$side.json" -RunnerSettings @{ AllowExecutionScripts = $true } -EngineAction {
                if (-not $args[0].Property.Text) { $null = $meeting.SignalAndWait(60000) }
                @{ InDesiredState = $false; Message = $args[0].Property.Text; Raw = @{ Side = $side } }
            }
            "$side $($result.Status) $($result.Results[1].Status) $($meeting.CurrentPhaseNumber) $($result.Results[1].ErrorMessage)"
        } 6>$null | Sort-Object"#;
    assert_eq!(
        powershell::run(&sandbox, script),
        json!([
            "left StoppedByRequest SKIP 2 Resource skipped due to 'Stop-TaskProcessing' cmdlet.",
            "right Completed FAIL 2 right right"
        ])
    );
}

#[test]
fn memory_is_flat_over_a_thousand_runs() {
    // A run holds this text several times on each side, so a leak would add up to tens of megabytes.
    let script = "function Measure-Memory([int] $Runs) {
            foreach ($run in 1..$Runs) { $null = Get-Echo -InformationAction Ignore }
            [GC]::Collect(2, 'Aggressive', $true, $true)
            [GC]::GetTotalMemory($true), [Environment]::WorkingSet
        }
        $before = Measure-Memory 200
        $after = Measure-Memory 1000
        $after[0] - $before[0]; $after[1] - $before[1]";
    let growth = run_with_text(&"x".repeat(30_000), script);
    let megabytes = |index: usize| growth[index].as_i64().unwrap() >> 20;
    assert!(megabytes(0) < 5 && megabytes(1) < 25, "managed and whole growth in bytes: {growth}");
}

#[test]
fn the_shims_enums_are_the_headers() {
    let script = "foreach ($name in 'Status', 'Operation', 'Tag', 'ContentsKind', 'ScriptKind') {
        $type = [Dsc.PipelineRunner.FileResult].Assembly.GetType(\"Dsc.PipelineRunner.Interop.$name\")
        [enum]::GetNames($type).ForEach({ \"${name}_$_\" })
    }";
    let header =
        std::fs::read_to_string(repository().join("native/ffi/include/dsc_pipeline_runner.h"))
            .unwrap();
    let variants =
        header.lines().filter_map(|line| line.trim().strip_prefix("Runner")?.strip_suffix(','));
    assert_eq!(
        run_with_text("", script),
        variants.filter(|name| !name.contains(' ')).collect::<Value>()
    );
}

#[test]
fn a_powershell_that_keeps_its_transcripts_elsewhere_is_refused_by_name() {
    // A runspace in another process, which is never opened, has no such member.
    let script = r"$internals = [Dsc.PipelineRunner.FileResult].Assembly.GetType('Dsc.PipelineRunner.Hosting.Internals')
        $other = [runspacefactory]::CreateRunspace([Management.Automation.Runspaces.NamedPipeConnectionInfo]::new($PID))
        try { $internals.GetMethod('Transcripts').Invoke($null, @($other)) } catch { $_.Exception.GetBaseException().Message }";
    let message = run_with_text("", script).to_string();
    assert!(message.contains("TranscriptionData, without which"), "{message}");
}
