BeforeAll {
    . "$PSScriptRoot/Common.ps1"
    # Its policy allows no inline engine.
    $estate = (Copy-Item (Get-EstatePath) (Join-Path $TestDrive estate) -Recurse -Exclude Policy.yml -PassThru)[0].FullName
    $drifting = { @{ InDesiredState = $false; Message = 'It differs in many ways. ' * 8; Raw = @{ Line = 'old' } } }
    $run = Invoke-DscRunner -ConfigurationSourcePath $estate -ReportPath $TestDrive -EngineAction $drifting
    $misspelt = Save-Configuration 'resources: [{ name: A, type: M/R, properties: {}, dependOn: M/R/B }]'
}

Describe 'Default views' {
    It 'show <Kind> within 80 columns' -ForEach @(
        @{ Kind = 'a run'; Value = { $run }; Shows = 'Failed', 'web02', 'Builtin/Line/Port' }
        @{ Kind = 'file results'; Value = { $run.Configurations }; Shows = 'db01', 'Drifted' }
        @{ Kind = 'resource results'; Value = { $run.FailedResources }; Shows = 'web01', 'Drifted', 'Port' }
        @{ Kind = 'differences'; Value = { $run.FailedResources.Differences }; Shows = 'Line', '8443', 'old' }
        @{ Kind = 'a plan'; Value = { Get-DscRunnerPlan $estate web01 }; Shows = 'web01', 'Web server' }
        @{
            Kind = 'a trace'; Value = { Trace-DscRunnerValue $estate web02 resources/Port/properties/Line }
            Shows = '8443', 'Web.yml'
        }
        @{
            Kind = 'problems'; Value = { Test-DscRunnerConfiguration $misspelt -RunnerSettings @{ Engine = 'DscV3' } }
            Shows = 'dependOn', 'dependsOn'
        }
    ) {
        $objects = & $Value
        $lines = ($objects | Out-String -Width 80 -Stream) -replace '\e\[[\d;]*m'

        Get-FormatData @($objects)[0].PSTypeNames[0] | Should -Not -BeNullOrEmpty
        $lines | Where-Object Length -GT 80 | Should -BeNullOrEmpty
        foreach ($text in $Shows) {
            "$lines" | Should -BeLike "*$text*"
        }
    }
}
