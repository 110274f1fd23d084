# Compiles the native library for one runtime, into the built module.
[CmdletBinding()]
param(
    [Parameter(Mandatory)]
    [string] $Configuration,

    [Parameter(Mandatory)]
    [string] $Runtime
)

# With the features that the tests turn on, a debug build and the tests share one compile.
$selection = $Configuration -eq 'Debug' ? ('--package=pipeline-*', '--all-features') : ('--package=pipeline-ffi', '--release')
$library = cargo build @selection --message-format json-render-diagnostics |
    ConvertFrom-Json |
    Where-Object { $_.reason -eq 'compiler-artifact' -and $_.target.name -eq 'dsc_pipeline_runner' } |
    ForEach-Object filenames |
    Where-Object { $_ -match '\.(so|dylib|dll)$' }

$folder = New-Item -ItemType Directory "output/Dsc.PipelineRunner/runtimes/$Runtime/native" -Force
Copy-Item -LiteralPath $library -Destination $folder
