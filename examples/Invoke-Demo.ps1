#Requires -Version 7.5

<#
.SYNOPSIS
Runs the example estate three times: Test finds drift, Set repairs it, and Test finds none.

.PARAMETER Module
The folder of Dsc.PipelineRunner, or its name once it is installed.

.PARAMETER ScratchPath
Receives the nodes' files and the reports. It must be new, empty, or left by an earlier demo.
#>
[CmdletBinding()]
param(
    [string] $Module = "$PSScriptRoot/../output/Dsc.PipelineRunner",

    [string] $ScratchPath = "$PSScriptRoot/../output/demo"
)

$ErrorActionPreference = 'Stop'

$demo = $PSCmdlet.GetUnresolvedProviderPathFromPSPath($ScratchPath)
$nodes = Join-Path $demo scratch
$reports = Join-Path $demo reports

# web01 was set up by hand and has been tampered with. The other nodes are new.
$filesAtStart = @{
    'web01/etc/log-level'     = 'warning'
    'web01/etc/network.conf'  = 'dns = 198.51.100.53 192.0.2.53'
    'web01/etc/telnet.conf'   = "enabled = yes`n"
    'web01/etc/web.conf'      = "workers = 4`nport = 8080`n"
    'web01/srv/shop/old.html' = "<h1>Closed</h1>`n"
}

function Initialize-Scratch {
    $marker = Join-Path $demo .demo
    if (Test-Path -LiteralPath $marker) {
        $nodes, $reports | Where-Object { Test-Path -LiteralPath $_ } |
            ForEach-Object { Remove-Item -LiteralPath $_ -Recurse -Force }
    }
    elseif ((Test-Path -LiteralPath $demo) -and (Get-ChildItem -LiteralPath $demo -Force)) {
        throw "'$demo' holds files that are not the demo's. Give -ScratchPath a new or empty folder."
    }
    $null = New-Item $marker -Force
    foreach ($file in $filesAtStart.GetEnumerator()) {
        $null = New-Item (Join-Path $nodes $file.Key) -Force -Value $file.Value
    }
}

function Get-NodeFileHash {
    $hashes = @{}
    foreach ($file in Get-ChildItem -LiteralPath $nodes -Recurse -File) {
        $hashes[[IO.Path]::GetRelativePath($nodes, $file.FullName)] = (Get-FileHash -LiteralPath $file.FullName).Hash
    }
    $hashes
}

function Compare-NodeFile([hashtable] $Before, [hashtable] $After) {
    foreach ($path in @($Before.Keys) + $After.Keys | Sort-Object -Unique) {
        if (-not $Before[$path]) { "  created  $path" }
        elseif (-not $After[$path]) { "  removed  $path" }
        elseif ($Before[$path] -ne $After[$path]) { "  changed  $path" }
    }
}

function Write-Line([string] $Text) {
    Write-Information $Text -InformationAction Continue
}

# Runs the estate and shows the summary and the files that changed. The full log goes beside the reports.
function Invoke-Estate([string] $Title, [string] $Mode, [string] $ReportName) {
    Write-Line "`n$($PSStyle.Bold)== $Title ==$($PSStyle.Reset)`n"
    $folder = (New-Item -ItemType Directory (Join-Path $reports $ReportName)).FullName
    $before = Get-NodeFileHash

    $summary = Invoke-DscRunner -ConfigurationSourcePath "$PSScriptRoot/estate" -Mode $Mode -ReportPath $folder `
        -InformationAction SilentlyContinue -InformationVariable log

    Set-Content -LiteralPath (Join-Path $folder run.log) -Value $log
    $changes = @(Compare-NodeFile -Before $before -After (Get-NodeFileHash))
    Write-Line ($summary | Out-String).Trim()
    $changes | ForEach-Object { Write-Line $_ }
    [pscustomobject] @{
        Status  = $summary.Status
        Drifted = @($summary.Configurations.Results | Where-Object Drifted).Count
        Failed  = $summary.FailCount
        Changed = $changes.Count
    }
}

function Assert-Outcome([pscustomobject] $Run, [string] $Expected, [bool] $Holds) {
    if (-not $Holds) {
        throw "The demo expected $Expected, but got $Run. The logs are in '$reports'."
    }
}

Import-Module $Module
Initialize-Scratch

# The estate's paths are relative, and begin with 'scratch'.
Push-Location -LiteralPath $demo
$callersState = $env:PIPELINERUNNER_STATE_DIRECTORY
try {
    $env:PIPELINERUNNER_STATE_DIRECTORY = Join-Path $nodes .state

    $run = Invoke-Estate -Title '1 of 3: Test finds drift' -Mode Test -ReportName drift
    Assert-Outcome -Run $run -Expected 'Test to find drift, and to change nothing' `
        -Holds ($run.Drifted -gt 0 -and $run.Failed -eq $run.Drifted -and $run.Changed -eq 0)

    $run = Invoke-Estate -Title '2 of 3: Set repairs it' -Mode Set -ReportName set
    Assert-Outcome -Run $run -Expected 'Set to change files, without a failure' `
        -Holds ($run.Status -eq 'Completed' -and $run.Changed -gt 0)

    $run = Invoke-Estate -Title '3 of 3: Test is clean' -Mode Test -ReportName clean
    Assert-Outcome -Run $run -Expected 'the second Test to be clean' `
        -Holds ($run.Status -eq 'Completed' -and $run.Drifted -eq 0 -and $run.Changed -eq 0)
}
finally {
    $env:PIPELINERUNNER_STATE_DIRECTORY = $callersState
    Pop-Location
}

$page = Get-Item -LiteralPath (Join-Path $reports drift report.html)
Write-Line "`nThe nodes' files:   $nodes"
Write-Line "The drift report:   $($page.FullName)"
