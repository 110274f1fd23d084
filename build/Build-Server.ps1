# Compiles the resource server for one runtime, into the built module.
[CmdletBinding()]
param(
    [Parameter(Mandatory)]
    [string] $Configuration,

    [Parameter(Mandatory)]
    [string] $Runtime
)

# With its C library linked in, it runs on a host that has another, or none.
$flags = '-Ctarget-feature=+crt-static', '-Cstrip=symbols'
$program = cargo rustc --package pipeline-server --profile ($Configuration -eq 'Debug' ? 'dev' : 'server') --message-format json-render-diagnostics '--' @flags |
    ConvertFrom-Json |
    Where-Object { $_.reason -eq 'compiler-artifact' -and $_.target.name -eq 'dsc-resource-server' } |
    ForEach-Object executable

$folder = New-Item -ItemType Directory "output/Dsc.PipelineRunner/servers/$($Runtime -replace '-musl')" -Force
Copy-Item -LiteralPath $program -Destination $folder
