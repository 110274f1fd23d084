@{
    RootModule           = 'Dsc.PipelineRunner.psm1'
    NestedModules        = @('Dsc.PipelineRunner.Shim.dll')
    FormatsToProcess     = @('Dsc.PipelineRunner.Format.ps1xml')
    ModuleVersion        = '9.0.0'
    GUID                 = '7584ca11-4a8e-468a-94a4-a490b0f97609'
    Author               = 'The Dsc.PipelineRunner contributors'
    Copyright            = '(c) The Dsc.PipelineRunner contributors. MIT licence.'
    Description          = 'Compiles a Datum hierarchy into one file per node, then tests or applies each DSC resource in order.'
    PowerShellVersion    = '7.5'
    CompatiblePSEditions = @('Core')

    CmdletsToExport      = @(
        'Build-DatumConfiguration'
        'Compare-DscRunnerConfiguration'
        'Compare-DscRunnerResult'
        'ConvertTo-DscV3ConfigurationDocument'
        'Get-DscCapabilityPolicyReport'
        'Get-DscRunnerPlan'
        'Get-DscRunnerSchedule'
        'Invoke-DscPipelineRunner'
        'Invoke-DscRunner'
        'Merge-DscRunnerResult'
        'New-DscRunnerConfiguration'
        'Protect-DscRunnerSecret'
        'Register-DscRunnerSchedule'
        'Resolve-DscDatumProject'
        'Start-DscRunner'
        'Stop-TaskProcessing'
        'Test-DatumConfiguration'
        'Test-DscRunnerConfiguration'
        'Trace-DscRunnerValue'
        'Unregister-DscRunnerSchedule'
        'Update-DscRunnerSecret'
    )
    FunctionsToExport    = @()
    AliasesToExport      = @()
    VariablesToExport    = @()

    PrivateData          = @{
        PSData = @{
            Tags = @('DSC', 'Datum', 'CI', 'Linux', 'MacOS', 'Windows', 'PSEdition_Core')
        }
    }
}
