# Runs one scenario in its folder, and returns all that could be observed.
[CmdletBinding()]
param(
    [Parameter(Mandatory)]
    [hashtable] $Scenario,

    [Parameter(Mandatory)]
    [string] $Folder
)

function Format-Typed([object] $Value) {
    if ($null -eq $Value) { return 'null' }
    $text = switch ($true) {
        { $Value -is [pscredential] } { "$($Value.UserName):$($Value.GetNetworkCredential().Password)" }
        { $Value -is [Collections.ICollection] } { ConvertTo-Json -InputObject $Value -Compress -Depth 9 }
        default { "$Value" }
    }
    "$($Value.GetType().Name) $text".TrimEnd()
}

function Format-Failure([Management.Automation.ErrorRecord] $Record) {
    $problem = @($Record.TargetObject)[0]
    $place = if ($problem.File) { "$(Split-Path -Leaf $problem.File):$($problem.Line)".TrimEnd(':') } else { '' }
    ($Record.FullyQualifiedErrorId.Split(',')[0], $place, $Record.Exception.Message, $problem.Help).Where({ $_ }) -join ' '
}

function Get-Surrounding {
    (Get-ChildItem env:).ForEach({ "$($_.Name)=$($_.Value)" })
    Get-ChildItem ([IO.Path]::GetTempPath()) -Filter 'dsc-*' -Name
    & (Get-Module Dsc.PipelineRunner) { Get-Variable -Scope Script | Where-Object { $null -ne $_.Value } | ForEach-Object Name }
    "$InformationPreference $ProgressPreference"
}

$seen = @{ calls = [Collections.Generic.List[string]]::new(); properties = @{}; throws = @() }
$engine = {
    param([hashtable] $Context)

    $call = "$($Context.Method) $($Context.Name)"
    $seen.calls.Add($call)
    if ($Context.Method -eq 'Test') {
        $typed = $seen.properties[$Context.Name] = @{}
        $Context.Property.GetEnumerator().ForEach({ $typed[$_.Key] = Format-Typed $_.Value })
    }
    Set-Variable drift @{ InDesiredState = $false; Message = 'drifted' }
    Set-Variable reboot @{ RebootRequired = $true }
    & ([scriptblock]::Create($Scenario.engine[$call] ?? '@{ InDesiredState = $true; Raw = $Context.Property }'))
}
Set-Variable start @{
    FilePath       = 'node.yml'
    Mode           = $Scenario.mode ?? 'Test'
    ReportPath     = 'reports'
    RunnerSettings = $Scenario.settings
    EngineAction   = $engine
}

$env:PIPELINERUNNER_STATE_DIRECTORY = Join-Path $Folder .state
$before = Get-Surrounding
$environment = @{}
$Scenario.env.Keys.ForEach({ $environment[$_] = [Environment]::GetEnvironmentVariable($_) })
$Scenario.env.GetEnumerator().ForEach({ Set-Item "env:$($_.Key)" $_.Value })
Push-Location -LiteralPath $Folder
$written = [Collections.Generic.List[object]]::new()
try {
    & ([scriptblock]::Create($Scenario.run ?? 'Start-DscRunner @start')) *>&1 | ForEach-Object { $written.Add($_) }
}
catch {
    $seen.throws = @(Format-Failure $_)
}
Pop-Location
$environment.GetEnumerator().ForEach({ Set-Item "env:$($_.Key)" $_.Value })

$results = $written.Where({ $_ -is [Dsc.PipelineRunner.FileResult] -or $_ -is [Dsc.PipelineRunner.RunSummary] })
$records = $results.ForEach({ $_.Configurations ?? $_ }).ForEach({ $_.Results })
$lists = @{
    calls     = $seen.calls
    throws    = $seen.throws
    status    = $results.Status
    records   = $records.ForEach({ "$($_.Status) $($_.InstanceName): $($_.ErrorMessage)" -replace ': $' })
    output    = $written.Where({ $_ -is [string] -or $_ -is [ValueType] })
    log       = $written.Where({ $_ -is [Management.Automation.InformationRecord] })
    warnings  = $written.Where({ $_ -is [Management.Automation.WarningRecord] })
    errors    = $written.Where({ $_ -is [Management.Automation.ErrorRecord] }).ForEach({ Format-Failure $_ })
    leftovers = (Compare-Object $before (Get-Surrounding)).InputObject
}
$observed = @{
    properties = $seen.properties
    everything = ($written.ForEach({ "$_" }), $seen.throws, (ConvertTo-Json @($results) -Depth 12),
        (Get-ChildItem -LiteralPath "$Folder/reports" -File | Get-Content)).ForEach({ $_ }) -join "`n"
}
foreach ($key in $lists.Keys) {
    $observed[$key] = @(foreach ($item in $lists[$key]) { "$item".Replace($Folder, '<dir>') })
}
$observed
