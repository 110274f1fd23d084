# Dot-sourced: where the tools for Windows lie on a Linux machine, and how to use them.

. "$PSScriptRoot/../cross/Compiler.ps1"

$target = 'x86_64-pc-windows-gnu'
$tools = Join-Path $env:PIPELINERUNNER_TOOLS windows

function ConvertTo-WinePath([string] $Path) {
    "Z:$($Path.Replace('/', '\'))"
}

function Invoke-WithWine([scriptblock] $Action) {
    $modules = $env:PSModulePath.Split(':').Where({ $_ -and -not $_.StartsWith($PSHOME) })
    Invoke-WithEnvironment -Action $Action -Variable @{
        WINEPREFIX                     = "$tools/prefix"
        WINEPATH                       = ConvertTo-WinePath "$tools/powershell/powershell"
        WINEDEBUG                      = '-all'
        # A crash ends the process, instead of waiting in a debugger.
        WINEDLLOVERRIDES               = 'winedbg.exe,winemenubuilder.exe=d'
        # Wine spells file names in the locale's encoding.
        LC_ALL                         = 'C.UTF-8'
        PSModulePath                   = $modules.ForEach({ ConvertTo-WinePath $_ }) -join ';'
        PIPELINERUNNER_TEST_DISPOSABLE = 'true'
    }
}
