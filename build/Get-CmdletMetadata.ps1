# Describes the cmdlets in an assembly as plain data. Run it as a job: an assembly cannot be unloaded.
[CmdletBinding()]
param(
    [Parameter(Mandatory)]
    [string] $AssemblyPath
)

$ErrorActionPreference = 'Stop'

function ConvertTo-ParameterDescription([Management.Automation.CommandParameterInfo] $Parameter) {
    @{
        Name      = $Parameter.Name
        Type      = $Parameter.ParameterType.Name
        Position  = $Parameter.Position -ge 0 ? "$($Parameter.Position)" : 'named'
        Required  = $Parameter.IsMandatory
        Wildcards = [bool] $Parameter.Attributes.Where({ $_ -is [SupportsWildcards] })
        Values    = @($Parameter.Attributes.Where({ $_ -is [ValidateSet] }).ForEach({ $_.ValidValues }))
    }
}

$cmdlets = @{}
foreach ($type in [Reflection.Assembly]::LoadFrom($AssemblyPath).GetExportedTypes()) {
    foreach ($declared in $type.GetCustomAttributes([Management.Automation.CmdletAttribute], $false)) {
        $cmdlet = [Management.Automation.CmdletInfo]::new("$($declared.VerbName)-$($declared.NounName)", $type)
        $sets = foreach ($set in $cmdlet.ParameterSets) {
            $own = $set.Parameters | Where-Object Name -NotIn ([Management.Automation.Cmdlet]::CommonParameters)
            @{ Parameters = @($own | ForEach-Object { ConvertTo-ParameterDescription $_ }) }
        }
        $cmdlets[$cmdlet.Name] = @{ Sets = @($sets); OutputTypes = @($cmdlet.OutputType | ForEach-Object Name) }
    }
}
ConvertTo-Json $cmdlets -Depth 8
