# Lints and builds for Windows, runs the suites under Wine, and returns a row for each.
[CmdletBinding()]
param(
    [Parameter(Mandatory)]
    [string] $Configuration
)

. "$PSScriptRoot/Toolchain.ps1"

$suites = '--workspace', '--lib', '--test', 'resources', '--test', 'scenarios', '--test', 'windows'

& "$PSScriptRoot/Install-Toolchain.ps1"
& "$PSScriptRoot/Add-Library.ps1" -Configuration $Configuration
Invoke-WithCrossCompiler $target {
    cargo clippy --workspace --all-targets --locked --quiet '--' --deny warnings
    Invoke-WithWine {
        & "$PSScriptRoot/../Invoke-CargoTest.ps1" -Platform wine -ArgumentList (@('--config', "target.$target.runner=['$PSScriptRoot/run-in-wine.sh']") + $suites)
    }
}
