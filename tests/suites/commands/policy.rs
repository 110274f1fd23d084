//! Forbidden edits to the team layer of the example estate, against every command.

use pipeline_test_support::Sandbox;
use serde_json::json;

const TEAM: &str = "Roles/Web.yml";

/// Each is appended to the team's file, which ends in its list of resources, and names what would
/// allow it. Code that ran would create the file `ran`.
const EDITS: &[(&str, &str)] = &[
    ("  - { name: x, type: Root/Shell, properties: {} }", "'Root/Shell' to 'Resources'"),
    (
        "  - { name: Port2, type: Builtin/Line, properties: {}, preExecutionScript: ni $env:RAN }",
        "ExecutionScripts",
    ),
    ("  - { name: Resolver, postExecutionScript: ni $env:RAN }", "ExecutionScripts"),
    ("  - { name: Resolver, target: { action: Process } }", "'Process' to 'Targets'"),
    ("  - { name: Resolver, target: { sudo: true } }", "Sudo"),
    (
        "  - { name: Resolver, target: { powershellPath: /tmp/x } }",
        "'powershellPath' to 'TargetOptions'",
    ),
    ("  - { name: Resolver, target: { options: { ProxyCommand: x } } }", "'options.ProxyCommand'"),
    ("  - { name: Resolver, target: { somethingNew: x } }", "'somethingNew' to 'TargetOptions'"),
    ("  - { name: Resolver, resourceCredential: { action: Static } }", "'Static' to 'Credentials'"),
    ("  - { name: Resolver, properties: { Content: '$(ni $env:RAN)' } }", "DatumScriptBlocks"),
    (
        "  - { name: Resolver, properties: { Content: '$([IO.StreamWriter] $env:RAN)' } }",
        "DatumScriptBlocks",
    ),
    ("  - { name: Resolver, preCondition: '[IO.StreamWriter] $env:RAN' }", "DatumScriptBlocks"),
    ("  - { name: Resolver, properties: { Content: $env:RAN } }", "'RAN' to 'Environment'"),
    (
        "  - { name: Resolver, properties: { Content: $callersToken } }",
        "'callersToken' to 'Environment'",
    ),
    ("  - { name: Resolver, properties: { Content: \"$(secret 'RAN')\" } }", "'RAN' to 'Secrets'"),
    ("  - { name: Resolver, properties: { Content: '[ENC=AAAA]' } }", "EncryptedValues"),
    (
        "  - { name: Blog, type: Composite/Website, properties: { Folder: '$(ni $env:RAN)' } }",
        "DatumScriptBlocks",
    ),
    (
        "  - { name: Blog, type: Composite/Website, properties: { Folder: b }, overrides: { Root: { target: { sudo: true } } } }",
        "Sudo",
    ),
    ("parameters: { LogLevel: { defaultValue: '$(ni $env:RAN)' } }", "DatumScriptBlocks"),
    ("variables: { A: '[x={ ni $env:RAN }=]' }", "DatumScriptBlocks"),
    ("variables: { A: \"\\x5bx={ ni $env:RAN }=]\" }", "DatumScriptBlocks"),
    (
        "  - &root { name: Resolver, description: &key { sudo: true } }\n  - { name: No telnet, target: { <<: *key } }",
        "Sudo",
    ),
    (
        "  - { name: Resolver, properties: { Content: \"$(fileText 'Datum.yml')\" } }",
        "'Datum.yml' to 'Files'",
    ),
    ("  - { name: Web server, properties: { Run: touch ran } }", "DatumScriptBlocks"),
    ("  - { name: Resolver, properties: { Validate: touch ran } }", "DatumScriptBlocks"),
    ("defaultTarget: { action: Local }", "DefaultTarget"),
];

/// For each estate: the commands that refused it for a violation, the check's advice, and the calls.
const EVERY_COMMAND: &str = r#"
$global:callersToken = 'hidden'
$env:RAN = "$PWD/ran"
$engine = { Add-Content "$env:RAN.calls" call; @{ InDesiredState = $true; Raw = @{ Path = 1; Ensure = 'Present' } } }
$run = @{ EngineAction = $engine; ConnectAction = { Add-Content "$env:RAN.calls" connect }; InformationAction = 'Ignore' }
$commands = [ordered] @{
    Test     = { Invoke-DscRunner -ConfigurationSourcePath $estate @run }
    Set      = { Invoke-DscRunner -ConfigurationSourcePath $estate -Mode Set @run }
    DryRun   = { Invoke-DscRunner -ConfigurationSourcePath $estate -Mode DryRun @run }
    Parallel = { Invoke-DscRunner -ConfigurationSourcePath $estate -ThrottleLimit 2 @run }
    Shard    = { Invoke-DscRunner -ConfigurationSourcePath $estate -Shard 2/3 @run }
    Pipeline = { Invoke-DscPipelineRunner -AzureDevopsOrganizationName none -ExportConfigDir $output -ConfigurationSourcePath $estate -Mode DryRun -InformationAction Ignore }
    Build    = { Build-DatumConfiguration $output $estate $PWD -InformationAction Ignore }
    Resolve  = { Resolve-DscDatumProject web01 -ConfigurationPath $estate -OutputPath $output -InformationAction Ignore }
    Plan     = { Get-DscRunnerPlan $estate }
    Trace    = { Trace-DscRunnerValue $estate web01 variables/Machine }
}
foreach ($estate in (Get-ChildItem estates | Sort-Object { [int] $_.Name }).FullName) {
    $output = (New-Item "output/$(New-Guid)" -ItemType Directory).FullName
    $passed = foreach ($name in $commands.Keys) {
        try { $null = & $commands[$name]; $name }
        catch { if ($_.TargetObject.Code -ne 'PolicyViolation') { "${name}: $_" } }
    }
    $found = @(Test-DscRunnerConfiguration $estate | Where-Object Code -EQ PolicyViolation)
    @{
        Passed = @($passed)
        Places = @($found.ForEach({ [IO.Path]::GetRelativePath($estate, $_.File).Replace('\', '/') + ":$($_.Line)" }))
        Advice = "$($found.Help)"
        Traces = @((Get-ChildItem $output, ran*).Name | Where-Object { $_ })
    }
}
"#;

/// Returns the number of the first line that `edit` adds.
fn add_estate(sandbox: &Sandbox, number: usize, edit: &str) -> usize {
    let path = |file: &str| format!("estates/{number}/{file}");
    sandbox.copy("examples/estate", &path(""));
    sandbox
        .write(&path("Policy.yml"), sandbox.read(&path("Policy.yml")).replace("[Direct]", "['*']"));
    let original = sandbox.read(&path(TEAM));
    sandbox.write(&path(TEAM), format!("{original}{edit}\n"));
    original.lines().count() + 1
}

#[test]
fn every_command_refuses_each_forbidden_edit_and_makes_no_call() {
    let sandbox = Sandbox::new();
    let numbered = EDITS.iter().enumerate();
    let lines: Vec<_> =
        numbered.map(|(number, (edit, _))| add_estate(&sandbox, number, edit)).collect();
    let outcomes = sandbox.json(EVERY_COMMAND);
    for (number, (edit, remedy)) in EDITS.iter().enumerate() {
        let outcome = &outcomes[number];
        assert_eq!([&outcome["Passed"], &outcome["Traces"]], [&json!([]); 2], "{edit}: {outcome}");
        let place = format!("{TEAM}:{}", lines[number] + edit.lines().count() - 1);
        let places = outcome["Places"].as_array().unwrap();
        assert!(
            places.iter().all(|it| it.as_str().unwrap().starts_with(TEAM)),
            "{edit}: {outcome}"
        );
        assert!(places.contains(&json!(place)) || edit.contains("<<"), "{edit}: {outcome}");
        let advice = outcome["Advice"].as_str().unwrap();
        assert!(advice.contains(remedy) && advice.contains("Policy.yml:"), "{edit}: {outcome}");
    }
}

#[test]
fn every_command_accepts_an_edit_that_is_allowed() {
    let sandbox = Sandbox::new();
    add_estate(&sandbox, 0, "  - { name: Resolver, properties: { Content: '$(toUpper $Fqdn)' } }");
    let outcome = sandbox.json(EVERY_COMMAND);
    let all = "Test Set DryRun Parallel Shard Pipeline Build Resolve Plan Trace".split(' ');
    assert_eq!([&outcome["Passed"], &outcome["Places"]], [&all.collect(), &json!([])], "{outcome}");
    let traces = outcome["Traces"].as_array().unwrap();
    assert!(
        traces.contains(&json!("ran.calls")) && traces.contains(&json!("web01.provenance.json"))
    );
}
