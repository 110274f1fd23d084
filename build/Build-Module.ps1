# Assembles the importable module in output/Dsc.PipelineRunner.
[CmdletBinding()]
param(
    [Parameter(Mandatory)]
    [string] $Configuration
)

$module = 'output/Dsc.PipelineRunner'

function Get-OwnRuntime {
    $runtime = [Runtime.InteropServices.RuntimeInformation]
    $system = $IsWindows ? 'win' : $IsMacOS ? 'osx' : $runtime::RuntimeIdentifier -like '*musl*' ? 'linux-musl' : 'linux'
    "$system-$($runtime::ProcessArchitecture)".ToLowerInvariant()
}

function Copy-Shim {
    dotnet build dotnet-shim --configuration Release --verbosity quiet --disable-build-servers
    Copy-Item dotnet-shim/bin/Release/net9.0/Dsc.PipelineRunner.Shim.dll $module
}

# PowerShell pays for each format file at every import, so the views ship as one.
function Join-FormatFile {
    $views = Get-ChildItem module/Formats/*.ps1xml | Sort-Object Name |
        ForEach-Object { ([xml] (Get-Content -LiteralPath $_ -Raw)).Configuration.ViewDefinitions.InnerXml }
    "<Configuration><ViewDefinitions>$views</ViewDefinitions></Configuration>" |
        Set-Content "$module/Dsc.PipelineRunner.Format.ps1xml"
}

if (Test-Path $module) {
    Remove-Item $module -Recurse -Force
}
$null = New-Item -ItemType Directory $module
Get-ChildItem module -Exclude Formats | Copy-Item -Destination $module -Recurse
Copy-Item LICENSE $module
& "$PSScriptRoot/Build-Library.ps1" -Configuration $Configuration -Runtime (Get-OwnRuntime)
& "$PSScriptRoot/Build-Server.ps1" -Configuration $Configuration -Runtime (Get-OwnRuntime)
Copy-Shim
Join-FormatFile
& "$PSScriptRoot/Build-Help.ps1" -Destination $module
