<#
.SYNOPSIS
Runs a hierarchy's code, or a handler's action, from the repository's folder. Any error ends it.
#>
param(
    # Source text or a command.
    [Parameter(Mandatory)] [AllowEmptyString()] [object] $Code,
    [Parameter(Mandatory)] [hashtable] $Parameters,
    [Parameter(Mandatory)] [hashtable] $Variables,
    [Parameter(Mandatory)] [string] $Location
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

# A hierarchy compiles to the same bytes on every machine.
$private:culture = [cultureinfo]::CurrentCulture
Push-Location -LiteralPath $Location -StackName Datum
try {
    [cultureinfo]::CurrentCulture = [cultureinfo]::InvariantCulture
    & $command @Parameters
}
finally {
    [cultureinfo]::CurrentCulture = $culture
    Pop-Location -StackName Datum
}
