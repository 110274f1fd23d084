# Runs the formatters and linters. The C# analyzers have already run, as part of the build.
[CmdletBinding()]
param()

cargo fmt --all --check
cargo clippy --workspace --all-targets --locked --quiet '--' --deny warnings
dotnet format dotnet-shim --verify-no-changes --no-restore

if (-not (Get-Module PSScriptAnalyzer -ListAvailable)) {
    return Add-Content -LiteralPath $env:PIPELINERUNNER_TEST_SKIP_LOG "style`tPSScriptAnalyzer`tthe module is not installed"
}
# The module is analysed as built, because its manifest names a generated file.
$findings = 'build.ps1', 'bench', 'build', 'examples', 'output/Dsc.PipelineRunner', 'tests' |
    ForEach-Object { Invoke-ScriptAnalyzer -Path $_ -Recurse -Settings ./PSScriptAnalyzerSettings.psd1 }
if ($findings) {
    throw "PSScriptAnalyzer found:`n$($findings | Format-Table ScriptPath, Line, RuleName, Message -Wrap | Out-String)"
}
