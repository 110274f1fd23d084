# Describes a resource as Get-DscResource sees it, or names the others in its module.
param([string] $ModuleName, [string] $Name, [string] $Version)

$module = $Version ? @{ ModuleName = $ModuleName; RequiredVersion = $Version } : $ModuleName

try {
    # An unknown name is a non-terminating error; a command that cannot work at all throws.
    $found = @(Get-DscResource -Name $Name -Module $module -ErrorAction SilentlyContinue -WarningAction SilentlyContinue)
}
catch {
    return @{ Unavailable = ($_.Exception.Message -split '(?<=\.)\s')[0] }
}

if ($found) {
    $properties = foreach ($property in $found[0].Properties) {
        # A mock may describe it with a hashtable, which has Values of its own.
        $property = [pscustomobject] $property
        @{
            Name        = $property.Name
            ElementType = $property.PropertyType -eq '[bool]' ? 'Boolean' : ''
            IsMandatory = [bool] $property.IsMandatory
            Values      = @($property.Values)
        }
    }
    return @{ Properties = @($properties) }
}

try { @{ Others = @((Get-DscResource -Module $module -ErrorAction SilentlyContinue -WarningAction SilentlyContinue).Name) } }
catch { Write-Verbose "No other resource name can be suggested: $_" }
