<#
.SYNOPSIS
Runs a hierarchy's code, or a handler's action, from the repository's folder. Any error ends it.
#>
param(
    # Source text or a command.
    [Parameter(Mandatory)] [AllowEmptyString()] [object] $Code,
    [Parameter(Mandatory)] [hashtable] $Parameters,
    [Parameter(Mandatory)] [hashtable] $Variables,
    [Parameter(Mandatory)] [Dsc.PipelineRunner.Hosting.PushedLocation] $Location
)

$ErrorActionPreference = 'Stop'

# The code sees the variables that it is given, and none of this script's.
$private:command = $Code -is [string] ? [scriptblock]::Create($Code) : $Code
foreach ($private:name in $PSBoundParameters.Keys) {
    $ExecutionContext.SessionState.PSVariable.Get($name).Options = 'Private'
}
foreach ($name in $Variables.Keys) {
    $ExecutionContext.SessionState.PSVariable.Set($name, $Variables[$name])
}

# DscWorkshop's layers name themselves with it. This one gives on every system what datum's does on Windows.
function Get-DatumSourceFile([string] $Path) {
    $relative = [IO.Path]::GetRelativePath($PWD.ProviderPath, $Path)
    [IO.Path]::ChangeExtension($relative, [NullString]::Value).Replace('/', '\')
}

if (-not $Location.IsCurrent) { Set-Location -LiteralPath $Location.Path }

# A hierarchy compiles to the same bytes on every machine.
$private:culture = [cultureinfo]::CurrentCulture
try {
    [cultureinfo]::CurrentCulture = [cultureinfo]::InvariantCulture
    & $command @Parameters
}
catch [System.Management.Automation.CommandNotFoundException] {
    # The script module had these loaded, so a hierarchy could call them without saying so.
    $module = switch -Regex ($_.Exception.CommandName) {
        '^\w+-Datum\w*$|^Resolve-(Node|Dsc)Property$|^Lookup$|^Get-(FileProviderData|MergeStrategyFromPath|Relative\w*FileName)$' { 'datum' }
        '^\w+-InvokeCommand(Action|Filter)$' { 'Datum.InvokeCommand' }
        '^Convert(From|To)-Yaml$' { 'powershell-yaml' }
    }
    if (-not $module) { throw }
    throw "'$($_.Exception.CommandName)' is a command of the module '$module'. Install that module, and import it before the compile."
}
finally {
    [cultureinfo]::CurrentCulture = $culture
}
