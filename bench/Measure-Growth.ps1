#Requires -Version 7.5

<#
.SYNOPSIS
Multiplies each dimension of a configuration by ten, and returns a row for what that costs.

.PARAMETER Scale
A factor for all sizes, for a slow machine or a debug build.
#>
[CmdletBinding()]
param([double] $Scale = 1, [int] $Runs = 3)

$ErrorActionPreference = 'Stop'
. "$PSScriptRoot/Row.ps1"
Import-Module "$PSScriptRoot/../output/Dsc.PipelineRunner"

function Get-Resource([string] $Name, [string] $Value = 'text', [string] $Keys) {
    "- { type: Bench/Item, name: $Name, properties: { Value: '$Value' }, $Keys }"
}

$engine = { @{ InDesiredState = $args[0].Property.Value -ne 'drifted' } }

# Each makes the files of a repository of that size, and says how many resources pass in a run of it.
# A third value is the run's mode.
$dimensions = [ordered] @{
    'nodes'                       = 200, {
        param([int] $Size)
        $files = @{ 'Layers/1' = , 'resources:' + (1..10 | ForEach-Object { Get-Resource $_ }) }
        2..$Size | ForEach-Object { $files["Projects/Live/node$_"] = 'Role: any' }
        $files, (10 * $Size)
    }
    'resources'                   = 2000, {
        param([int] $Size)
        @{ 'Layers/1' = , 'resources:' + (1..$Size | ForEach-Object { Get-Resource $_ }) }, $Size
    }
    'variables'                   = 5000, {
        param([int] $Size)
        @{ 'Layers/1' = 'resources:', (Get-Resource 1 '$v1'), 'variables:' + (1..$Size | ForEach-Object { "  v${_}: $_" }) }, 1
    }
    'layers'                      = 200, {
        param([int] $Size)
        $files = @{}
        1..$Size | ForEach-Object { $files["Layers/$_"] = "variables: { v${_}: 1 }", 'resources:', (Get-Resource $_) }
        $files, $Size
    }
    'links of one resource'       = 2000, {
        param([int] $Size)
        $last = Get-Resource last -Keys "dependsOn: [$((1..$Size | ForEach-Object { "Bench/Item/$_" }) -join ', ')]"
        @{ 'Layers/1' = 'resources:', $last + (1..$Size | ForEach-Object { Get-Resource $_ }) }, ($Size + 1)
    }
    'handlers'                    = 2000, {
        param([int] $Size)
        @{ 'Layers/1' = , 'resources:' + (1..$Size | ForEach-Object { Get-Resource $_ "[x={ `$Node.Project + $_ }=]" }) }, $Size
    }
    'composite instances'         = 1000, {
        param([int] $Size)
        $chain = 1..$Size | ForEach-Object { "- { type: Composite/Group, name: $_, dependsOn: [$(if ($_ -gt 1) { "Composite/Group/$($_ - 1)" })] }" }
        @{ 'Composites/Group' = 'resources:', (Get-Resource a), (Get-Resource b); 'Layers/1' = , 'resources:' + $chain }, (2 * $Size)
    }
    'members of linked instances' = 1000, {
        param([int] $Size)
        @{
            'Composites/Group' = , 'resources:' + (1..$Size | ForEach-Object { Get-Resource $_ })
            'Layers/1'         = @(
                'resources:', (Get-Resource first drifted)
                '- { type: Composite/Group, name: a, notify: Composite/Group/b }'
                '- { type: Composite/Group, name: b, dependsOn: Composite/Group/a }'
            )
        }, (2 * $Size)
    }
    'notifiers of one resource'   = 1000, {
        param([int] $Size)
        @{ 'Layers/1' = 'resources:', (Get-Resource last) + (1..$Size | ForEach-Object { Get-Resource $_ drifted 'notify: Bench/Item/last' }) }, ($Size + 1), 'Set'
    }
    'members that notify as many' = 1000, {
        param([int] $Size)
        @{
            'Composites/Files'    = , 'resources:' + (1..$Size | ForEach-Object { Get-Resource $_ drifted })
            'Composites/Services' = , 'resources:' + (1..$Size | ForEach-Object { Get-Resource $_ -Keys 'refreshOnly: true' })
            'Layers/1'            = 'resources:', '- { type: Composite/Files, name: a, notify: Composite/Services/b }', '- { type: Composite/Services, name: b }'
        }, (2 * $Size), 'Set'
    }
    'characters of a value'       = 1000000, {
        param([int] $Size)
        @{ 'Layers/1' = 'resources:', (Get-Resource 1 ('x' * $Size)) }, 1
    }
}

function Save-File([IO.FileInfo] $File, [string[]] $Line) {
    $File.Directory.Create()
    [IO.File]::WriteAllLines($File.FullName, $Line)
}

function Save-Repository([string] $Folder, [hashtable] $Files) {
    $layers = @($Files.Keys) -like 'Layers/*' | Sort-Object
    $Files['Projects/Live/node1'] = 'Role: any'
    $Files['Datum'] = @"
ResolutionPrecedence: ['Projects/Live/`$(`$Node.Project)', $($layers -join ', ')]
PipelineRunnerSettings: { ConfigurationVersion: '0.5', PipelineRunnerVersion: '2.0', OnDependencyFailure: Skip }
DatumHandlers: { 'Datum.InvokeCommand::InvokeCommand': { SkipDuringLoad: true } }
lookup_options:
  variables: deep
  resources: { merge_hash: deep, merge_hash_array: DeepTuple, merge_options: { tuple_keys: [name] } }
"@
    foreach ($name in $Files.Keys) { Save-File "$Folder/$name.yml" $Files[$name] }
}

# The least processor time of a compile and run.
function Measure-Size([string] $Folder, [int] $Size, [scriptblock] $Make) {
    $files, $expected, $mode = & $Make $Size
    Save-Repository $Folder $files
    $times = foreach ($run in 1..$Runs) {
        [GC]::Collect()
        $start = [Environment]::CpuUsage.TotalTime
        $result = Invoke-DscRunner -ConfigurationSourcePath $Folder -Mode ($mode ?? 'Test') -EngineAction $engine -InformationAction SilentlyContinue -WarningAction SilentlyContinue
        ([Environment]::CpuUsage.TotalTime - $start).TotalSeconds
        if ($result.PassCount -ne $expected) { throw "$Folder did $($result.PassCount) of $expected." }
    }
    ($times | Measure-Object -Minimum).Minimum
}

# The least wall time of compiling 2,000 nodes, each of which has this value in one of its ten resources.
function Measure-Listing([string] $Folder, [string] $Value) {
    $files = @{ 'Layers/1' = 'variables: { Port: 80 }', 'resources:', (Get-Resource pool $Value) + (2..10 | ForEach-Object { Get-Resource $_ }) }
    2..(2000 * $Scale) | ForEach-Object { $files["Projects/Live/node$_"] = 'Role: any', "variables: { Address: host$_ }" }
    Save-Repository $Folder $files
    Set-Content "$Folder/pool.j2" '{% for node in Nodes %}{{ node.Name }}:{{ node.Variables.Port }} {% endfor %}'
    $times = foreach ($run in 1..$Runs) {
        $output = [IO.Directory]::CreateDirectory("$Folder-$run").FullName
        (Measure-Command { Build-DatumConfiguration -ConfigurationPath $Folder -OutputPath $output }).TotalSeconds
        if ((Test-Path "$output/*.list") -ne ($Value -ne 'text')) { throw "$Folder listed its nodes, or did not." }
    }
    ($times | Measure-Object -Minimum).Minimum
}

# The least processor time of a dry run of a repository like DscWorkshop: ten composites of three resources a node.
function Measure-Workshop([string] $Folder, [int] $Nodes) {
    $names, $module = (1..10 | ForEach-Object { "Group$_" }), 'output/RequiredModules/Groups'
    $files = @{
        'source/Datum.yml'     = "ResolutionPrecedence: ['AllNodes/`$(`$Node.Environment)/`$(`$Node.Name)', Roles/Web]", 'default_lookup_options: deep',
        "DatumHandlers: { 'Datum.InvokeCommand::InvokeCommand': { SkipDuringLoad: true } }"
        'source/Roles/Web.yml' = , "Configurations: [$($names -join ', ')]" + ($names | ForEach-Object { "${_}: { Items: [a, b, c] }" })
        "$module/Groups.psd1"  = "@{ ModuleVersion = '1.0' }"
    }
    1..$Nodes | ForEach-Object { $files["source/AllNodes/Prod/web$_.yml"] = "Group1: { Owner: '[x={ Get-DatumSourceFile -Path `$File }=]' }" }
    foreach ($name in $names) {
        $files["$module/DSCResources/$name/$name.schema.psm1"] = "Write-Information parsed; Configuration $name {", 'param([string[]] $Items, [string] $Owner)',
        'foreach ($item in $Items) { x Registry $item @{ Key = "$InstanceName/$item"; ValueName = $Node.Name; ValueData = $Owner } } }'
    }
    $files.GetEnumerator() | ForEach-Object { Save-File "$Folder/$($_.Key)" $_.Value }
    $times = foreach ($run in 1..$Runs) {
        [GC]::Collect()
        $start = [Environment]::CpuUsage.TotalTime
        $result = Invoke-DscRunner -ConfigurationSourcePath $Folder -Mode DryRun -InformationAction SilentlyContinue -InformationVariable told
        ([Environment]::CpuUsage.TotalTime - $start).TotalSeconds
        if ($result.PassCount -ne 30 * $Nodes -or @($told -like 'parsed').Count -ne $names.Count) { throw "$Folder missed a resource, or parsed a composite twice." }
    }
    ($times | Measure-Object -Minimum).Minimum
}

$scratch = [IO.Directory]::CreateTempSubdirectory('growth').FullName
$callersState, $env:PIPELINERUNNER_STATE_DIRECTORY = $env:PIPELINERUNNER_STATE_DIRECTORY, "$scratch/state"
try {
    foreach ($name in $dimensions.Keys) {
        $size, $make = [int] ($dimensions[$name][0] * $Scale), $dimensions[$name][1]
        # The large one goes first, so that the small one does not pay for warming up.
        $large, $small = (10 * $size), $size | ForEach-Object { Measure-Size "$scratch/$name $_" $_ $make }
        Get-Row ('{0:n0} {1}' -f (10 * $size), $name) $large ('{0:n0}' -f $size) $small -AtMost 12
    }
    $nodes = [int] (100 * $Scale)
    $large, $small = (10 * $nodes), $nodes | ForEach-Object { Measure-Workshop "$scratch/workshop $_" $_ }
    Get-Row ('{0:n0} nodes under AllNodes' -f (10 * $nodes)) $large $nodes $small -AtMost 12
    $plain = Measure-Listing "$scratch/plain" text
    Get-Row 'Compile nodes that list all in a template' (Measure-Listing "$scratch/template" '$(template pool.j2)') 'Without' $plain -AtMost 3
    Get-Row 'The same in an expression' (Measure-Listing "$scratch/code" '$((nodes | Where-Object Role -eq any).Name)') 'Without' $plain -AtMost 3
}
finally {
    $env:PIPELINERUNNER_STATE_DIRECTORY = $callersState
    Remove-Item -LiteralPath $scratch -Recurse -Force
}
