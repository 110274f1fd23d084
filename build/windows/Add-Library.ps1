# Adds the library and the resource server for win-x64 to the built module, when TestWindows has set up the cross compiler.
[CmdletBinding()]
param(
    [Parameter(Mandatory)]
    [string] $Configuration
)

. "$PSScriptRoot/Toolchain.ps1"

if (Test-CrossCompiler $target) {
    $build = @{ Configuration = $Configuration; Runtime = 'win-x64' }
    Invoke-WithCrossCompiler $target {
        & "$PSScriptRoot/../Build-Library.ps1" @build
        & "$PSScriptRoot/../Build-Server.ps1" @build
    }
}
