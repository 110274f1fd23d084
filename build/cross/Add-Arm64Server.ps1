# Adds the resource server for linux-arm64 to a module that was built on Linux x64.
[CmdletBinding()]
param(
    [Parameter(Mandatory)]
    [string] $Configuration
)

. "$PSScriptRoot/Compiler.ps1"

$target, $linker = 'aarch64-unknown-linux-gnu', 'aarch64-linux-gnu-gcc'
if (-not $canCrossCompile) { return }
& "$PSScriptRoot/../Install-DebianPackage.ps1" @{ 'gcc-aarch64-linux-gnu' = $linker; 'libc6-dev-arm64-cross' = $linker }
if (-not (Get-Command $linker -ErrorAction Ignore)) {
    return Write-Warning 'The module has no resource server for linux-arm64. On Debian: apt-get install gcc-aarch64-linux-gnu libc6-dev-arm64-cross'
}
Install-CrossCompiler $target
$build = @{ Configuration = $Configuration; Runtime = 'linux-arm64' }
Invoke-WithEnvironment @{ CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER = $linker } {
    Invoke-WithCrossCompiler $target { & "$PSScriptRoot/../Build-Server.ps1" @build }
}
