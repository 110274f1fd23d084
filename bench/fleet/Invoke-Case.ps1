# Does one piece of Measure-Fleet.ps1's work in this new process, checks the outcome, and saves its peak memory to $ResultPath.
param(
    [ValidateSet('Run', 'InvokeCommand')] [string] $Case,
    [string] $Path,
    [int] $Expected,
    [int] $ExpectedChanges,
    [int] $ThrottleLimit = 1,
    [string] $ResultPath
)

$ErrorActionPreference = 'Stop'
if ($Case -eq 'Run') {
    Import-Module "$PSScriptRoot/../../output/Dsc.PipelineRunner"
    $run = Invoke-DscRunner -ConfigurationSourcePath $Path -Mode Set -ThrottleLimit $ThrottleLimit
    $done, $changes = $run.PassCount, $run.ChangeCount
}
else {
    $connection = Get-Content -LiteralPath $Path | ConvertFrom-Json -AsHashtable
    $session = New-PSSession @connection
    $done = @(foreach ($number in 1..$Expected) { Invoke-Command -Session $session { $true } }).Count
    Remove-PSSession $session
    $changes = 0
}
if ($done -ne $Expected -or $changes -ne $ExpectedChanges) {
    throw "$Case did $done of $Expected, and changed $changes of $ExpectedChanges."
}
[IO.File]::WriteAllText($ResultPath, [Diagnostics.Process]::GetCurrentProcess().PeakWorkingSet64)
