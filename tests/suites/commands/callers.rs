//! The habits and surroundings of the scripts that call us.

use pipeline_test_support::{Outcome, Sandbox};
use serde_json::{Value, json};

use crate::estate;

const RESOURCES: &str = "resources:
  - { type: T/A, name: fine, properties: {}, preExecutionScript: 'Write-Warning warned; Write-Information told' }
  - { type: T/Throw, name: broken, properties: {} }";

const RUN: &str = "Invoke-DscRunner -ConfigurationSourcePath estate -EngineAction { if ($args[0].Name -eq 'Throw') { throw 'no' }; @{ InDesiredState = $true } }";

/// `tests/pester/Callers.Tests.ps1` makes the same calls from a Pester test.
#[test]
fn every_cmdlet_has_one_outcome_for_every_caller_and_leaves_its_preferences() {
    let sandbox = Sandbox::new();
    sandbox.copy("tests/fixtures/callers", ".");
    let expected: Value = serde_json::from_str(&sandbox.read("outcomes.json")).unwrap();

    let matrix = sandbox.json("./Invoke-Matrix.ps1");

    let previews: Value = serde_json::from_str(&sandbox.read("previews.json")).unwrap();
    let mut wrong = Vec::new();
    for (caller, outcomes) in matrix.as_object().unwrap() {
        for (cmdlet, outcome) in expected.as_object().unwrap() {
            let preview = previews.get(cmdlet).filter(|_| caller.contains("WhatIf"));
            if outcomes[cmdlet] != *preview.unwrap_or(outcome) {
                wrong.push(format!("{cmdlet} from {caller}: {}", outcomes[cmdlet]));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert_eq!(matrix.as_object().unwrap().len(), 34);
}

/// `pwsh -File` runs a script in the global scope, so its common parameters reach every module.
#[test]
fn an_advanced_script_under_pwsh_file_keeps_its_preferences_to_itself() {
    let sandbox = Sandbox::new();
    sandbox.copy("tests/fixtures/callers", ".");
    let script = sandbox.write(
        "deploy.ps1",
        r#"[CmdletBinding(SupportsShouldProcess)] param()
        $run = Invoke-DscRunner -ConfigurationSourcePath estate -Mode Set -ActionPath team -WhatIf:$false
        "$($run.PassCount) $WhatIfPreference $WarningPreference $ErrorActionPreference $InformationPreference""#,
    );
    let common = ["-WhatIf", "-WarningAction", "Stop", "-ErrorAction", "Stop"];
    let outcome = Outcome::of(sandbox.pwsh().arg("-File").arg(script).args(common));
    assert!(outcome.stdout.ends_with("\n1 True Stop Stop SilentlyContinue\n"), "{outcome:?}");
    assert_eq!(sandbox.read("note.txt").trim(), "a b");
}

#[test]
fn a_command_that_reads_the_log_runs_under_the_callers_preferences() {
    let seen = estate(&["a"], RESOURCES).json(&format!(
        r#"$global:ErrorActionPreference, $global:ProgressPreference = 'Stop', 'Continue'
        function Deploy {{ {RUN} 2>$null }}
        Deploy 6>&1 | Where-Object Tags -Contains Dsc.PipelineRunner |
            ForEach-Object {{ "$global:ErrorActionPreference $global:ProgressPreference" }} | Sort-Object -Unique"#
    ));
    assert_eq!(seen, "Stop Continue");
}

#[test]
fn debug_shows_a_warning_without_a_prompt() {
    let sandbox =
        estate(&["a"], "resources: [{ type: T/A, name: a, properties: {}, condition: $true }]");
    let outcome =
        sandbox.run(&format!("({RUN} -Debug -WarningVariable seen).Status + $seen.Count"));
    assert!(outcome.stdout.contains("WARNING: [Start-DscRunner] Resource"), "{outcome:?}");
    assert!(outcome.stdout.ends_with("Completed1\n") && outcome.stderr.is_empty(), "{outcome:?}");
}

#[test]
fn runs_in_one_process_never_read_each_others_environment() {
    let sandbox = Sandbox::new();
    for site in ["left", "right"] {
        let resource = json!({ "type": "T/A", "name": "a", "properties": { "Seen": "$env:Site" } });
        sandbox.write(
            &format!("{site}.json"),
            json!({ "variables": { "Site": site }, "resources": [resource] }).to_string(),
        );
    }
    // Whichever run is first stays in its engine until the other waits, or is in its own.
    let seen = sandbox.json(
        r#"$both = [Threading.CountdownEvent]::new(2)
        'left', 'right' | ForEach-Object -Parallel {
            $both = $using:both
            $engine = {
                if (-not $both.IsSet) { $null = $both.Signal(), $both.Wait() }
                @{ InDesiredState = $false; Message = "$($args[0].Property.Seen) $env:Site" }
            }
            Start-DscRunner "$_.json" -EngineAction $engine 6>&1 | ForEach-Object {
                if ("$_" -like 'Waiting for another run*') { $null = $both.Signal() }
                $_.Results.ErrorMessage
            }
        } | Where-Object { $_ } | Sort-Object"#,
    );
    assert_eq!(seen, json!(["left left", "right right"]));
}

#[test]
fn the_log_shows_by_default_and_obeys_the_common_parameters() {
    let sandbox = estate(&["a"], RESOURCES);
    let shown = sandbox.run(&format!("$null = {RUN}"));
    for line in ["Mode: Test", "told", "WARNING: warned", "Run summary: Failed"] {
        assert!(shown.stdout.contains(line), "{shown:?}");
    }
    assert!(shown.stderr.contains("'Test' method failed"), "{shown:?}");

    let silence = "-InformationAction SilentlyContinue -WarningAction SilentlyContinue -ErrorAction SilentlyContinue";
    let silent = sandbox.run(&format!(
        "$null = {RUN} {silence} -InformationVariable log -WarningVariable warnings -ErrorVariable errors
         \"$($log.MessageData -contains 'told') $($log[0].Tags) $warnings $($errors.Count) $InformationPreference $ProgressPreference\""
    ));
    assert_eq!(
        (&*silent.stdout, &*silent.stderr),
        ("True Dsc.PipelineRunner warned 1 SilentlyContinue Continue\n", "")
    );
}

#[test]
fn strict_mode_culture_and_awkward_paths_change_nothing() {
    let sandbox = estate(
        &["Idle"],
        "variables: { TITLE: Istanbul, Ratio: 1.50 }
resources:
  - type: T/ITEM
    name: FIRST
    properties: { Text: \"$title $Ratio $(toLower $Title) $(div (float '1.5') 2) $($Ratio.Absent)$([math]::Round($Ratio, 1))\" }
    preCondition: contains $Title 'ISTAN'
    postExecutionScript: $Undefined.Length
  - { type: T/Item, name: second, properties: { Text: x }, dependsOn: t/item/first }",
    );
    sandbox.copy(sandbox.path("estate"), "my [old] estate/é $x");
    let outcome = sandbox.json(
        r"Set-StrictMode -Version Latest
        $ErrorActionPreference = 'Stop'
        Set-Location -LiteralPath 'my [old] estate'
        $null = New-Item -ItemType Directory '[out] put'
        foreach ($culture in 'tr-TR', 'de-DE') { foreach ($limit in 1, 2) {
            [cultureinfo]::CurrentCulture = $culture
            $run = Invoke-DscRunner -ConfigurationSourcePath 'é $x' -CacheDirectory '[out] put' -ReportPath '[out] put' -Node IDLE -ThrottleLimit $limit 6>$null `
                -EngineAction { @{ InDesiredState = $false; Message = $args[0].Property.Text } }
            $run.FailedResources.ErrorMessage -join '|'
        } }
        (Get-ChildItem -LiteralPath '[out] put' -Name | Sort-Object) -join ' '",
    );
    let text = "Istanbul 1.50 istanbul 0.75 1.5|x";
    assert_eq!(
        outcome,
        json!([text, text, text, text, "Idle.csv Idle.report.json Idle.yml report.json"])
    );
}

#[test]
fn progress_is_drawn_on_a_terminal_only() {
    let mut sandbox = estate(&["web01"], RESOURCES);
    sandbox.set_env("TERM", "xterm");
    let script = format!("$env:CI = $args[0]; $null = {RUN} 2>$null 3>$null 6>$null");
    let file = sandbox
        .write("run.ps1", script.replace("@{ InDes", "Start-Sleep -Milliseconds 300; @{ InDes"));
    assert_eq!(sandbox.run(&script).stdout, "");

    if !cfg!(target_os = "linux") {
        return pipeline_test_support::skip("a terminal is opened with util-linux's script");
    }
    let on_terminal = |ci: &str| {
        let pwsh =
            format!("stty cols 100 rows 30; pwsh -NoProfile -File '{}' {ci}", file.display());
        let terminal = format!("script -qec \"{pwsh}\" /dev/null");
        sandbox.run_bare(&terminal).stdout
    };
    assert!(on_terminal("").contains("Nodes ["));
    assert!(!on_terminal("true").contains("Nodes ["));
}

#[test]
fn an_inline_block_behaves_the_same_whether_or_not_its_records_are_collected() {
    let names = ["Talk", "Throw", "Divide", "Stop", "Exit", "Break", "Missing", "Several"];
    let resources =
        names.map(|name| json!({ "type": format!("T/{name}"), "name": name, "properties": {} }));
    let sandbox = estate(&["a"], &json!({ "resources": resources }).to_string());
    let runs = sandbox.json(
        r#"$engine = {
            param([hashtable] $Context)
            $item = "$_ $ErrorActionPreference"
            $ErrorActionPreference = if ($Context.Name -eq 'Divide') { 'Continue' } else { 'Stop' }
            if ($Context.Name -eq 'Break') { break }
            switch ($Context.Name) {
                Talk { Write-Warning "warned $local $($PSBoundParameters.Count) $item"; Write-Error failed -ErrorAction Continue; Write-Information told; Write-Verbose detail; $local = 'changed' }
                Throw { throw [IO.InvalidDataException]::new('thrown') }
                Divide { 1 / 0 }
                Stop { Get-Item /absent -ErrorAction Stop }
                Exit { exit 3 }
                Missing { Get-Nothing }
                Several { $null; , @(1, 2); 'stray' }
            }
            @{ InDesiredState = $true }
        }
        function Invoke-Wrapped { [CmdletBinding()] param() Invoke-DscRunner -ConfigurationSourcePath estate -CacheDirectory reports -EngineAction $engine }
        $local = 'as it was'
        foreach ($collect in @{}, @{ WarningVariable = 'warnings' }) {
            $Error.Clear()
            $written = 'piped' | ForEach-Object { Invoke-Wrapped @collect -Verbose *>&1 }
            @{ Lines = $written.ForEach({ "$($_.GetType().Name) $_" -replace '\d+ms|[\d.]+ s\b' }); Errors = $Error.ForEach({ "$_" }) }
        }
        $warnings.Message"#,
    );
    assert_eq!(runs[0], runs[1]);
    assert!(
        runs[0].to_string().contains("FAIL T/Divide/Divide () - Attempted to divide by zero."),
        "{runs}"
    );
    assert_eq!(runs[2], "warned as it was 1 piped Stop");
}

/// `tests/pester/Notifications.Tests.ps1` has the real drive.
#[test]
fn a_variable_that_is_named_like_pesters_drive_costs_no_notification() {
    let mut sandbox = estate(
        &["a"],
        "resources:
  - { type: T/File, name: file, properties: {}, notify: T/Service/service }
  - { type: T/Service, name: service, properties: {}, refreshOnly: true }",
    );
    sandbox.set_env("PIPELINERUNNER_STATE_DIRECTORY", "");
    for name in ["HOME", "LOCALAPPDATA"] {
        sandbox.set_env(name, sandbox.root().to_owned());
    }
    let outcomes = sandbox.json(
        "$global:TestDrive = (New-Item drive -ItemType Directory).FullName
        $null = Invoke-DscRunner -ConfigurationSourcePath estate -Mode Set 2>$null -EngineAction {
            if ($args[0].Name -eq 'Service' -and $args[0].Method -eq 'Set') { throw 'no' }
            @{ InDesiredState = $false }
        }
        Remove-Item drive -Recurse
        (Invoke-DscRunner -ConfigurationSourcePath estate -Mode Set -EngineAction { @{ InDesiredState = $true } }).Configurations.Results.Outcome",
    );
    assert_eq!(outcomes, json!(["Unchanged", "Changed"]));
}

#[test]
fn a_run_that_throws_fails_the_process_even_where_the_script_goes_on() {
    let sandbox =
        estate(&["a"], "resources: [{ type: T/A, name: a, properties: {}, dependsOn: T/A/a }]");
    let run = format!("{RUN} -FailOnError\n");
    let silenced = sandbox.run(&format!("$ErrorActionPreference = 'SilentlyContinue'\n{run}'on'"));
    assert_eq!(silenced.exit_code, Some(1), "{silenced:?}");

    let script = std::fs::File::open(sandbox.write("piped.ps1", run + "'on'\n")).unwrap();
    let piped = Outcome::of(sandbox.pwsh().args(["-Command", "-"]).stdin(script));
    assert_eq!(piped.exit_code, Some(1), "{piped:?}");
}
