# Calls one method of a resource that Import-Resource has loaded.
# It also runs in sessions, so it stands alone and suits Windows PowerShell 5.1.
[Diagnostics.CodeAnalysis.SuppressMessageAttribute('PSAvoidGlobalVars', '',
    Justification = 'A resource asks for a restart through $global:DSCMachineStatus.')]
param(
    [hashtable] $Store,
    [string] $Key,
    [string] $Method,
    [hashtable] $Property,
    [hashtable] $CimClass,
    [bool] $ShowVerbose
)

$resource = $Store[$Key]
$name = $null
try {
    if ($resource -is [type]) {
        $instance = [Activator]::CreateInstance($resource)
        foreach ($name in $Property.psbase.Keys) { $instance.$name = $Property[$name] }
        $call = { $instance.$Method() }
    }
    else {
        $toCim = {
            process {
                $cim = [ciminstance]::new($CimClass[$name].Name, 'root/Microsoft/Windows/DesiredStateConfiguration')
                foreach ($member in $_.GetEnumerator()) {
                    if ($null -eq $member.Value) { continue }
                    $type = $CimClass[$name].MemberTypes[$member.Key] -as [type]
                    if (-not $type -or $type -eq [pscredential]) { throw "its member [$($member.Key)] is itself an instance, which is not supported." }
                    $content = [Management.Automation.LanguagePrimitives]::ConvertTo($member.Value, $type)
                    $cim.CimInstanceProperties.Add(
                        [Microsoft.Management.Infrastructure.CimProperty]::Create($member.Key, $content, 'Property'))
                }
                $cim
            }
        }
        foreach ($name in $CimClass.psbase.Keys) {
            $instances = @($Property[$name] | & $toCim)
            $Property[$name] = if ($instances.Count -eq 1) { $instances[0] } else { , $instances }
        }
        $call = { & $resource.ExportedCommands["$Method-TargetResource"] @Property }
    }
}
catch {
    return @{ Refused = $name; Failure = $_.Exception.Message }
}

# Code in another module takes its preferences from the global scope.
$saved = $global:VerbosePreference, $global:WarningPreference, $global:ProgressPreference, $global:ErrorActionPreference
try {
    $global:VerbosePreference = if ($ShowVerbose) { 'Continue' } else { 'SilentlyContinue' }
    $global:WarningPreference = $WarningPreference
    $global:ProgressPreference = 'SilentlyContinue'
    # The errors of a method that returns a value cannot be redirected, and would go straight to the console.
    $global:ErrorActionPreference = $ErrorActionPreference = if ($resource -is [type] -and $Method -ne 'Set') { 'Stop' } else { 'Continue' }
    $global:DSCMachineStatus = $null
    $written = @(& $call 2>&1)
    $rebootRequired = $global:DSCMachineStatus -eq 1
}
finally {
    $global:VerbosePreference, $global:WarningPreference, $global:ProgressPreference, $global:ErrorActionPreference = $saved
    $global:DSCMachineStatus = $null
}

# A function returns whatever its commands wrote, and its result last.
$result = $null
foreach ($item in $written) {
    if ($item -isnot [Management.Automation.ErrorRecord]) { $result = $item }
    # A program's standard error is no failure in itself.
    elseif ($item.FullyQualifiedErrorId -like 'NativeCommandError*') { Write-Verbose "$item" -Verbose:$ShowVerbose }
    else { return @{ Failure = "$item" } }
}
@{ Result = $result; RebootRequired = [bool] $rebootRequired }
