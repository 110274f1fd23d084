# Runs the formatters and linters, and returns a row for one that is skipped. The build has run the C# analyzers.
[CmdletBinding()]
param(
    [Parameter(Mandatory)]
    [string] $Platform
)

cargo fmt --all --check | Out-Host
cargo clippy --workspace --all-targets --locked --quiet '--' --deny warnings
dotnet format dotnet-shim --verify-no-changes --no-restore | Out-Host

if (-not (Get-Module PSScriptAnalyzer -ListAvailable)) {
    $skip = [pscustomobject] @{ Test = 'PSScriptAnalyzer'; Reason = 'the module PSScriptAnalyzer is not installed' }
    return [pscustomobject] @{ Platform = $Platform; Name = 'style'; Passed = 0; Failed = 0; Skips = @($skip) }
}
# The module is analysed as built, because its manifest names a generated file.
$findings = 'build.ps1', 'bench', 'build', 'examples', 'output/Dsc.PipelineRunner', 'tests' |
    ForEach-Object { Invoke-ScriptAnalyzer -Path $_ -Recurse -Settings ./PSScriptAnalyzerSettings.psd1 } |
    # Configurations call using(). An attribute that suppressed this would slow every import.
    Where-Object { -not ($_.RuleName -eq 'PSAvoidReservedWordsAsFunctionNames' -and $_.ScriptName -eq 'Dsc.PipelineRunner.psm1') }
if ($findings) {
    throw "PSScriptAnalyzer found:`n$($findings | Format-Table ScriptPath, Line, RuleName, Message -Wrap | Out-String)"
}
