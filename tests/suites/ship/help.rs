//! The help, as `Get-Help` gives it.

use std::fs;

use age::secrecy::ExposeSecret;
use pipeline_test_support::{Sandbox, repository};
use serde_json::Value;

use crate::copy_examples;

fn strings(list: &Value) -> Vec<&str> {
    let mut items: Vec<_> = list.as_array().unwrap().iter().filter_map(Value::as_str).collect();
    items.sort_unstable();
    items
}

#[test]
fn every_cmdlet_and_parameter_is_described() {
    let cmdlets = Sandbox::new().json(
        r"foreach ($cmdlet in Get-Command -Module Dsc.PipelineRunner) {
            $help = Get-Help $cmdlet.Name -Full
            @{
                Name = $cmdlet.Name
                Texts = @($help.details.description.Text, $help.description.Text) | ForEach-Object { -join $_ }
                Examples = @($help.examples.example.code).Where({ $_ }).Count
                Declared = @($cmdlet.Parameters.Keys | Where-Object { $_ -notin [Management.Automation.Cmdlet]::CommonParameters })
                Described = @($help.parameters.parameter | Where-Object { $_.description.Text } | ForEach-Object name)
            }
        }",
    );
    let cmdlets = cmdlets.as_array().unwrap();
    let pages = repository().join("docs/commands");
    let index = fs::read_to_string(pages.join("README.md")).unwrap();
    assert_eq!(cmdlets.len() + 1, fs::read_dir(&pages).unwrap().count(), "one page each");

    for cmdlet in cmdlets {
        let name = cmdlet["Name"].as_str().unwrap();
        let declared = strings(&cmdlet["Declared"]);
        assert_eq!(
            strings(&cmdlet["Texts"]).iter().filter(|it| !it.is_empty()).count(),
            2,
            "{name}"
        );
        assert_ne!(cmdlet["Examples"], 0, "{name} has no example");
        assert_eq!(strings(&cmdlet["Described"]), declared, "{name}");
        assert!(index.contains(&format!("({name}.md)")), "the index lacks {name}");

        let page = fs::read_to_string(pages.join(format!("{name}.md"))).unwrap();
        let mut headings: Vec<_> = page.lines().filter_map(|it| it.strip_prefix("### -")).collect();
        headings.sort_unstable();
        assert_eq!(headings, declared, "the page of {name}");
    }
}

#[test]
fn the_help_shows_syntax_and_the_about_topic_in_any_culture() {
    let shown = Sandbox::new().json(
        "[cultureinfo]::CurrentUICulture = 'de-DE'
         (Get-Help Build-DatumConfiguration).syntax | Out-String -Width 200
         (Get-Help Start-DscRunner).syntax | Out-String -Width 400
         Get-Help about_Dsc.PipelineRunner | Out-String",
    );
    let expected = [
        "[-OutputPath] <String> [-ConfigurationPath] <String> [[-AllowedRoot] <String>]",
        "[[-Mode] {Test | Set | DryRun}]",
        "SHORT DESCRIPTION",
    ];
    for (index, expected) in expected.into_iter().enumerate() {
        assert!(shown[index].as_str().unwrap().contains(expected), "{}", shown[index]);
    }
}

#[test]
fn every_example_works() {
    let mut sandbox = Sandbox::new();
    copy_examples(&sandbox, "examples");
    sandbox.write(
        "Modules/AzureDevOpsDsc.Common/AzureDevOpsDsc.Common.psm1",
        "function New-AzDoAuthenticationProvider([string] $OrganizationName, [switch] $useManagedIdentity) { }",
    );
    #[expect(deprecated, reason = "X25519 keys are what age-keygen makes")]
    let key = age::x25519::Identity::generate();
    sandbox.set_env("PIPELINERUNNER_SECRET_KEY", key.to_string().expose_secret());
    sandbox.set_env("OLD_RECIPIENT", key.to_public().to_string());
    let examples = sandbox.json(
        r#"foreach ($cmdlet in Get-Command -Module Dsc.PipelineRunner) {
            foreach ($example in (Get-Help $cmdlet.Name -Full).examples.example) {
                Set-Location (Copy-Item "$PSScriptRoot/examples" "$PSScriptRoot/$(New-Guid)" -Recurse -PassThru)[0]
                if ($cmdlet.Name -eq 'Update-DscRunnerSecret') {
                    Add-Content estate/Baselines/Common.yml "Token: $('hunter2' | Protect-DscRunnerSecret $env:OLD_RECIPIENT)"
                }
                $global:LASTEXITCODE = 0
                $written = try { & ([scriptblock]::Create($example.code)) 2>&1 3>&1 6>&1 } catch { $_ }
                # Only a preview has its log for its result.
                $written = @($written).Where({ $_ -isnot [Management.Automation.InformationRecord] -or $example.code -like '*-WhatIf' })
                $complaints, $output = @($written).Where({
                    $_ -is [Management.Automation.ErrorRecord] -or $_ -is [Management.Automation.WarningRecord]
                }, 'Split')
                @{
                    Title = "$cmdlet, $($example.title)"
                    Complaints = @($complaints | ForEach-Object ToString)
                    Output = ($output | Out-String).Trim()
                    ExitCode = $LASTEXITCODE
                }
            }
        }"#,
    );
    for example in examples.as_array().unwrap() {
        assert!(strings(&example["Complaints"]).is_empty(), "{example:#}");
        assert_eq!(example["ExitCode"], 0, "{example:#}");
        assert_ne!(example["Output"], "", "{example:#}");
    }
}
