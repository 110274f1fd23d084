#Requires -Version 7.5

<#
.SYNOPSIS
Times the engines beside Invoke-DscResource and dsc, on resources that do almost nothing.

.DESCRIPTION
An engine's time is a whole Start-DscRunner call in Test mode: reading the file, finding the
resource, and a Test and a Get of each instance. Invoke-DscResource and `dsc resource` make the same
Test and Get calls in a plain loop. `dsc config test` only tests, so beside it the engine runs with
`GetPolicy: WhenNeeded` and only tests too. Every contender runs one instance first, so that no time
includes loading PowerShell's own code.

A row whose program is not installed has no figures.

.PARAMETER Count
How many instances each contender runs.
#>
[CmdletBinding()]
param([ValidateRange(1, 10000)] [int] $Count = 100)

$ErrorActionPreference = 'Stop'
$PSNativeCommandUseErrorActionPreference = $true
. "$PSScriptRoot/Row.ps1"
Import-Module "$PSScriptRoot/../output/Dsc.PipelineRunner"

$scratch = [IO.Directory]::CreateTempSubdirectory('engine-bench').FullName
$modulePath = $env:PSModulePath

function Get-Instance([string] $Type, [int] $Total) {
    $property = $Type -eq 'Bench/Item' ? 'Key' : 'output'
    foreach ($number in 1..$Total) {
        [ordered] @{ name = "item$number"; type = $Type; properties = @{ $property = "text $number" } }
    }
}

# $Work gets the instances, and two files that hold them: the runner's and dsc's.
function Measure-Work([string] $Type, [scriptblock] $Work) {
    $times = foreach ($total in 1, $Count) {
        $instances = @(Get-Instance $Type $total)
        @{ resources = $instances } | ConvertTo-Json -Depth 5 | Set-Content "$scratch/node.json"
        ConvertTo-DscV3ConfigurationDocument $instances | ConvertTo-Json -Depth 5 | Set-Content "$scratch/document.json"
        Measure-Command { & $Work $instances "$scratch/node.json" "$scratch/document.json" }
    }
    $times[-1].TotalSeconds
}

function Measure-Engine([string] $Engine, [string] $Type, [string] $GetPolicy = 'Always') {
    $parameters = @{ Mode = 'Test'; Engine = $Engine; RunnerSettings = @{ GetPolicy = $GetPolicy } }
    Measure-Work $Type {
        param([object[]] $Instances, [string] $File)
        $result = Start-DscRunner -FilePath $File @parameters -InformationAction Ignore
        if ($result.PassCount -ne $Instances.Count) { throw "$Engine passed only $($result.PassCount) resource(s)." }
    }
}

function Measure-InvokeDscResource {
    try { $null = Get-DscResource -Name Item -Module Bench }
    catch { return Write-Warning "Invoke-DscResource is not measured: $($_.Exception.Message)" }
    Measure-Work Bench/Item {
        param([object[]] $Instances)
        foreach ($instance in $Instances) {
            foreach ($method in 'Test', 'Get') {
                Invoke-DscResource -ModuleName Bench -Name Item -Method $method -Property $instance.properties
            }
        }
    }
}

function Measure-DscResource([string] $Type) {
    Measure-Work $Type {
        param([object[]] $Instances)
        foreach ($instance in $Instances) {
            $json = ConvertTo-Json $instance.properties -Compress
            foreach ($verb in 'test', 'get') { dsc resource $verb --resource $instance.type --input $json }
        }
    }
}

try {
    $env:PSModulePath = "$PSScriptRoot/Modules", $modulePath -join [IO.Path]::PathSeparator
    Get-Row 'Direct, class resource' (Measure-Engine Direct Bench/Item) 'Invoke-DscResource' (Measure-InvokeDscResource) -TimesAsFast 100

    $echo = 'Microsoft.DSC.Debug/Echo'
    $direct = $testOnly = $dscV3 = $calls = $document = $null
    if (Get-Command dsc -CommandType Application -ErrorAction Ignore) {
        $direct = Measure-Engine Direct $echo
        $testOnly = Measure-Engine Direct $echo WhenNeeded
        $dscV3 = Measure-Engine DscV3 $echo
        $calls = Measure-DscResource $echo
        $document = Measure-Work $echo { dsc config test --file $args[2] }
    }
    Get-Row 'Direct, command resource' $direct 'dsc resource' $calls -TimesAsFast 100
    Get-Row 'Direct, command resource, no Get' $testOnly 'dsc config test' $document -TimesAsFast 3
    Get-Row 'DscV3, command resource' $dscV3 'dsc resource' $calls -TimesAsFast 10
}
finally {
    $env:PSModulePath = $modulePath
    Remove-Item -LiteralPath $scratch -Recurse -Force
}
