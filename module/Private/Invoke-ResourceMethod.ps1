# Calls one method of a resource that Import-Resource has loaded, or has the Local Configuration Manager call it.
# It also runs in sessions, so it stands alone and suits Windows PowerShell 5.1.
[Diagnostics.CodeAnalysis.SuppressMessageAttribute('PSAvoidGlobalVars', '',
    Justification = 'A resource asks for a restart through $global:DSCMachineStatus.')]
param(
    [hashtable] $Store,
    [string] $Key,
    [string] $Method,
    [hashtable] $Property,
    # The properties that are CIM instances, as powershell/cim.rs describes them.
    [hashtable] $CimProperty = @{},
    # The Name and ModuleName for Windows PowerShell's Invoke-DscResource.
    [hashtable] $ByLcm,
    [bool] $ShowVerbose,
    # For a Get that was sent before its Test had answered.
    [bool] $OnlyAfterVerdict
)

if ($OnlyAfterVerdict -and -not $Store['has verdict']) { return }
$Store['has verdict'] = $false

$resource = if (-not $ByLcm) { $Store[$Key] }
$name = $null
try {
    if ($resource -is [type]) {
        $instance = [Activator]::CreateInstance($resource)
        # A property named Keys would hide .Keys, and .psbase is slow.
        foreach ($name in $Property.get_Keys()) { $instance.$name = $Property[$name] }
        $call = { $instance.Set() }
    }
    else {
        function ConvertTo-Cim([object] $Described) {
            $value = $Described.Value
            if ($Described.ClassName) {
                $instances = @(foreach ($members in $value) {
                        if ($members -is [ciminstance]) { $members; continue }
                        $cim = [ciminstance]::new($Described.ClassName, 'root/Microsoft/Windows/DesiredStateConfiguration')
                        foreach ($member in $members.Members) {
                            $content = ConvertTo-Cim $member
                            $isUnix = [Environment]::OSVersion.Platform -ne 'Win32NT'
                            # Outside Windows, freeing an instance before the nested ones that were read from it crashes the process.
                            if ($isUnix -and $content -is [ciminstance[]]) { [GC]::SuppressFinalize($cim) }
                            # Outside Windows, CIM refuses an empty array and loses a single instance.
                            $isLost = $isUnix -and ($content -is [ciminstance] -or ($content -is [array] -and -not $content.Length))
                            $cim.CimInstanceProperties.Add([Microsoft.Management.Infrastructure.CimProperty]::Create(
                                    $member.Name, $(if ($isLost) { $null } else { , $content }), [Microsoft.Management.Infrastructure.CimType] $member.CimType, 'Property'))
                            if ($isLost) { Add-Member -InputObject $cim -NotePropertyName $member.Name -NotePropertyValue $content -Force }
                        }
                        $cim
                    })
                $value = if ($Described.IsArray) { , $instances } else { $instances[0] }
            }
            elseif ($value -is [securestring]) { $value = [Net.NetworkCredential]::new('', $value).Password }
            , [Management.Automation.LanguagePrimitives]::ConvertTo($value, [type] $Described.Type)
        }
        foreach ($name in $CimProperty.get_Keys()) { $Property[$name] = ConvertTo-Cim $CimProperty[$name] }
        $call = { & $resource.ExportedCommands["$Method-TargetResource"] @Property }
        if ($ByLcm) {
            $call = {
                $answer = Invoke-DscResource @ByLcm -Method $Method -Property $Property -ErrorAction Stop
                if ($Method -eq 'Get') { $answer }
                elseif ($Method -eq 'Test') { $answer.InDesiredState }
                elseif ($answer.RebootRequired) { $global:DSCMachineStatus = 1 }
            }
        }
    }
}
catch {
    return @{ Refused = $name; Failure = $_.Exception.Message }
}

# Code in another module takes its preferences from the global scope.
$saved = $global:VerbosePreference, $global:WarningPreference, $global:ProgressPreference, $global:ErrorActionPreference
$thrown = [ref] $null
try {
    $global:VerbosePreference = if ($ShowVerbose) { 'Continue' } else { 'SilentlyContinue' }
    $global:WarningPreference = $WarningPreference
    $global:ProgressPreference = 'SilentlyContinue'
    $global:ErrorActionPreference = $ErrorActionPreference = 'Continue'
    $global:DSCMachineStatus = $null
    if ($resource -is [type] -and $Method -ne 'Set') {
        # A method that returns a value writes its errors past any redirection, to the pipeline that it runs in.
        # One that is kept, and calls a function, costs a tenth of a new one that runs a script.
        $pipeline = $Store['pipeline']
        if (-not $pipeline) {
            $pipeline = $Store['pipeline'] = [powershell]::Create([Management.Automation.RunspaceMode]::CurrentRunspace)
            function Invoke-Method { try { $instance.$Method() *>&1 } catch { $thrown.Value = $_ } }
            $null = $pipeline.AddCommand($ExecutionContext.InvokeCommand.GetCommand('Invoke-Method', 'Function'))
        }
        $written = $pipeline.Invoke()
        if ($pipeline.Streams.Error.Count) { $written = @($written) + $pipeline.Streams.Error.ReadAll() }
    }
    else { $written = @(& $call 2>&1) }
    $rebootRequired = $global:DSCMachineStatus -eq 1
}
finally {
    $global:VerbosePreference, $global:WarningPreference, $global:ProgressPreference, $global:ErrorActionPreference = $saved
    $global:DSCMachineStatus = $null
}

# A function returns whatever its commands wrote, and its result last.
$result = $failure = $null
$booleans = 0
foreach ($item in $written) {
    if ($item -is [Management.Automation.ErrorRecord]) {
        # A program's standard error is no failure in itself.
        if ($item.FullyQualifiedErrorId -like 'NativeCommandError*') { Write-Verbose "$item" -Verbose:$ShowVerbose }
        elseif ($null -eq $failure) { $failure = "$item" }
    }
    elseif ($item -is [Management.Automation.WarningRecord]) { Write-Warning $item.Message }
    elseif ($item -is [Management.Automation.InformationalRecord]) { Write-Verbose $item.Message -Verbose }
    elseif ($item -is [Management.Automation.InformationRecord]) { Write-Information $item.MessageData -Tags @($item.Tags -notlike 'PS*') }
    else {
        $result = $item
        if ($item -is [bool]) { $booleans++ }
    }
}
if ($thrown.Value) { throw $thrown.Value }
if ($null -ne $failure) { return @{ Failure = $failure } }
$Store['has verdict'] = $booleans -eq 1 -and $result -is [bool]
@{ Result = $result; Booleans = $booleans; RebootRequired = [bool] $rebootRequired }
