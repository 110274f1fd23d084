# Calls one method of a resource that Import-Resource has loaded.
# It also runs in sessions, so it stands alone and suits Windows PowerShell 5.1.
[Diagnostics.CodeAnalysis.SuppressMessageAttribute('PSAvoidGlobalVars', '',
    Justification = 'A resource asks for a restart through $global:DSCMachineStatus.')]
param(
    [hashtable] $Store,
    [string] $Key,
    [string] $Method,
    [hashtable] $Property,
    [hashtable] $ElementType,
    [bool] $ShowVerbose
)

function ConvertTo-CimInstance([string] $ClassName, [object] $Value) {
    if ($ClassName -eq 'MSFT_KeyValuePair' -and $Value -is [Collections.IDictionary]) {
        $Value = foreach ($pair in $Value.GetEnumerator()) { @{ Key = $pair.Key; Value = "$($pair.Value)" } }
    }
    foreach ($members in $Value) {
        $instance = [ciminstance]::new($ClassName, 'root/Microsoft/Windows/DesiredStateConfiguration')
        foreach ($member in $members.GetEnumerator()) {
            $content = if ($member.Value -is [array]) { , [string[]] $member.Value } else { $member.Value }
            $instance.CimInstanceProperties.Add(
                [Microsoft.Management.Infrastructure.CimProperty]::Create($member.Key, $content, 'Property'))
        }
        $instance
    }
}

$resource = $Store[$Key]
if ($resource -is [type]) {
    $instance = $resource::new()
    foreach ($name in $Property.psbase.Keys) {
        try { $instance.$name = $Property[$name] }
        catch { return @{ Refused = $name; Failure = $_.Exception.Message } }
    }
    $call = { $instance.$Method() }
}
else {
    $function = $resource.ExportedCommands["$Method-TargetResource"]
    if (-not $function) { return @{ Failure = "'$($resource.Path)' does not export $Method-TargetResource." } }

    $arguments = @{}
    foreach ($name in $Property.psbase.Keys) {
        $parameter = $function.Parameters[$name]
        # Get-TargetResource usually declares the keys alone.
        if (-not $parameter -and $Method -eq 'Get') { continue }
        $arguments[$name] = $Property[$name]
        if ($parameter -and $parameter.ParameterType.Name -like 'CimInstance*') {
            try { $arguments[$name] = ConvertTo-CimInstance $ElementType[$name] $Property[$name] }
            catch { return @{ Refused = $name; Failure = $_.Exception.GetBaseException().Message } }
        }
    }
    # PowerShell would prompt for it.
    foreach ($parameter in $function.Parameters.psbase.Values) {
        $everywhere = $parameter.ParameterSets['__AllParameterSets']
        if ($everywhere -and $everywhere.IsMandatory -and -not $arguments.ContainsKey($parameter.Name)) {
            return @{ Failure = "$function needs the property [$($parameter.Name)]." }
        }
    }
    $call = { & $function @arguments }
}

# Code in another module takes its preferences from the global scope.
$saved = $global:VerbosePreference, $global:WarningPreference, $global:ProgressPreference, $global:ErrorActionPreference
try {
    $global:VerbosePreference = if ($ShowVerbose) { 'Continue' } else { 'SilentlyContinue' }
    $global:WarningPreference = $WarningPreference
    $global:ProgressPreference = 'SilentlyContinue'
    $global:ErrorActionPreference = $ErrorActionPreference = 'Continue'
    $global:DSCMachineStatus = $null
    $written = @(& $call 2>&1)
    $rebootRequired = $global:DSCMachineStatus -eq 1
}
finally {
    $global:VerbosePreference, $global:WarningPreference, $global:ProgressPreference, $global:ErrorActionPreference = $saved
    $global:DSCMachineStatus = $null
}

$output = [Collections.ArrayList]::new()
foreach ($item in $written) {
    if ($item -isnot [Management.Automation.ErrorRecord]) { $null = $output.Add($item) }
    # A program's standard error is no failure in itself.
    elseif ($item.FullyQualifiedErrorId -like 'NativeCommandError*') { Write-Verbose "$item" -Verbose:$ShowVerbose }
    else { return @{ Failure = "$item" } }
}
@{ Output = $output; RebootRequired = [bool] $rebootRequired }
