# Sets up what is missing of a cross compiler, the Windows build of PowerShell, and a Wine prefix.
[CmdletBinding()]
param()

. "$PSScriptRoot/Toolchain.ps1"

$compiler = 'x86_64-w64-mingw32-gcc'

function Initialize-Prefix([string] $LastFile) {
    # Without these, Wine offers to download its own .NET and browser.
    Invoke-WithEnvironment @{ WINEDLLOVERRIDES = 'mscoree,mshtml,winemenubuilder.exe=' } { wine wineboot --init | Out-Host }
    wine winecfg -v win10 | Out-Host
    # The share that Windows has for each drive.
    $null = New-Item -ItemType SymbolicLink "$env:WINEPREFIX/dosdevices/unc/localhost/c$" -Target "$env:WINEPREFIX/drive_c" -Force
    & $compiler -shared -O2 -o $LastFile "$PSScriptRoot/bcryptprimitives.c"
}

if (-not $canCrossCompile) {
    throw 'TestWindows needs Linux on x64. On Windows itself, run the task Test.'
}
& "$PSScriptRoot/../Install-DebianPackage.ps1" @{
    wine                         = 'wine'
    wine64                       = 'wine'
    # Without it, one start in some thousands fails, because the heap lies at an address that Windows fixes.
    'wine64-preloader'           = '/usr/lib/wine/wine64-preloader'
    'gcc-mingw-w64-x86-64-win32' = $compiler
}
if (@(Get-Command wine, $compiler -ErrorAction Ignore).Count -lt 2) {
    throw 'Install Wine and MinGW-w64. On Debian: apt-get install wine wine64 wine64-preloader gcc-mingw-w64-x86-64-win32'
}
Install-CrossCompiler $target
if (-not (Test-Path -LiteralPath "$tools/powershell/powershell/pwsh.exe")) {
    Install-CondaPackage -Prefix "$tools/powershell" -Platform win-64 -Package 'powershell=7.5'
}
$library = "$tools/prefix/drive_c/windows/system32/bcryptprimitives.dll"
if (-not (Test-Path -LiteralPath $library)) {
    Invoke-WithWine { Initialize-Prefix $library }
}
