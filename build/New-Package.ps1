<#
.SYNOPSIS
Packs the built module into a .nupkg that Install-PSResource installs, and returns that file.

.PARAMETER Path
The built module's folder.

.PARAMETER Destination
The folder that receives the package.

.PARAMETER Runtime
Runtimes, such as linux-arm64, without whose native library and resource server there is to be no package.
#>
[CmdletBinding()]
[OutputType([IO.FileInfo])]
param(
    [string] $Path = "$PSScriptRoot/../output/Dsc.PipelineRunner",

    [string] $Destination = "$PSScriptRoot/../output",

    [string[]] $Runtime = @()
)

$ErrorActionPreference = 'Stop'

$module = Convert-Path -LiteralPath $Path
$shipped = @(Get-ChildItem -LiteralPath $module -Recurse -File -Filter *dsc_pipeline_runner.* |
        Where-Object { $_.Directory.Name -eq 'native' } |
        ForEach-Object { $_.Directory.Parent.Name })
if (-not $shipped) {
    throw "'$module' has no native library. Run ./build.ps1 Build first."
}
if ($missing = $Runtime | Where-Object { $_ -notin $shipped }) {
    throw "'$module' has no native library for $($missing -join ', '). Add each to runtimes/<runtime>/native."
}
$served = @(Get-ChildItem -LiteralPath $module -Recurse -File -Filter dsc-resource-server* | ForEach-Object { $_.Directory.Name })
if ($missing = $Runtime | Where-Object { $_ -notin $served }) {
    throw "'$module' has no resource server for $($missing -join ', '). Add each to servers/<runtime>."
}

$folder = New-Item -ItemType Directory $Destination -Force
$package = Compress-PSResource -Path $module -DestinationPath $folder.FullName -PassThru
Write-Information "Packed $($package.Name) for $($shipped -join ', '), with resource servers for $($served -join ', ')." -InformationAction Continue
$package
