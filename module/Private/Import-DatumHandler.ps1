<#
.SYNOPSIS
Finds the two commands of the Datum handler 'Module::Name'.
#>
param(
    [Parameter(Mandatory)] [string] $Module,
    [Parameter(Mandatory)] [string] $Name
)

$ErrorActionPreference = 'Stop'

$loaded = (Get-Module -Name $Module) ?? (Import-Module -Name $Module -PassThru -Verbose:$false) |
    Where-Object Name -EQ $Module |
    Select-Object -First 1

$filter, $action = foreach ($command in "Test-${Name}Filter", "Invoke-${Name}Action") {
    $loaded.ExportedCommands[$command] ?? $(throw "The module '$Module' does not export $command.")
}

@{ Filter = $filter; Action = $action; Parameters = @($action.Parameters.Keys) }
