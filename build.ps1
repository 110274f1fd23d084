#Requires -Version 7.5

<#
.SYNOPSIS
Builds, tests, demonstrates, measures or packages Dsc.PipelineRunner.

.PARAMETER Task
Build leaves the module in output/Dsc.PipelineRunner. Every other task builds first, and several may be named.
Quick runs the crates' tests and the scenarios. Test adds the linters and most suites. TestWindows runs on Linux, under Wine.

.PARAMETER Configuration
Debug compiles the Rust code much sooner, and runs it slower. It is the default for Quick, and for Test without -Full.

.PARAMETER Full
For Test: the slow suites and tests too.

.PARAMETER ScriptModulePath
For Bench: a folder that holds the script module and the modules that it needs.

.PARAMETER FailOnUnlistedSkip
For Test and TestWindows: a skipped test is a failure unless tests/allowed-skips.tsv lists it.
#>
[CmdletBinding(PositionalBinding = $false)]
param(
    [Parameter(Position = 0, ValueFromRemainingArguments)]
    [ValidateSet('Build', 'Quick', 'Test', 'TestWindows', 'Demo', 'Bench', 'Package')]
    [string[]] $Task = 'Build',

    [ValidateSet('Release', 'Debug')]
    [string] $Configuration,

    [switch] $Full,

    [string] $ScriptModulePath,

    [switch] $FailOnUnlistedSkip
)

$ErrorActionPreference = 'Stop'
$PSNativeCommandUseErrorActionPreference = $true
if (-not $env:PowerShellHome -and $PSVersionTable.PSVersion -like '7.5.*') {
    $env:PowerShellHome = $PSHOME
}
$env:PIPELINERUNNER_TOOLS ??= Join-Path $PSScriptRoot .tools
$env:DOTNET_CLI_TELEMETRY_OPTOUT = '1'
$env:DOTNET_NOLOGO = '1'
if (-not $Configuration) {
    $Configuration = $Full -or $Task.Where({ $_ -notin 'Quick', 'Test' }) ? 'Release' : 'Debug'
}

Push-Location -LiteralPath $PSScriptRoot
try {
    & ./build/Build-Module.ps1 -Configuration $Configuration
    if ($Full -or 'Package' -in $Task) {
        & ./build/cross/Add-Arm64Server.ps1 -Configuration $Configuration
    }
    $suites = @()
    switch ($Task) {
        'Quick' { $suites += & ./build/Test-Module.ps1 -Extent Quick }
        'Test' { $suites += & ./build/Test-Module.ps1 -Extent ($Full ? 'Full' : 'Usual') }
        'TestWindows' { $suites += & ./build/windows/Test-Windows.ps1 -Configuration $Configuration }
        'Demo' { & ./examples/Invoke-Demo.ps1 }
        'Bench' { & ./bench/Measure-Module.ps1 -ScriptModulePath $ScriptModulePath }
        'Package' {
            & ./build/windows/Add-Library.ps1 -Configuration $Configuration
            & ./build/New-Package.ps1
        }
    }
    if ($Task -match 'Quick|Test') {
        & ./build/Write-TestSummary.ps1 -Suite $suites -FailOnUnlistedSkip:$FailOnUnlistedSkip
        exit $LASTEXITCODE
    }
}
finally {
    Pop-Location
}
