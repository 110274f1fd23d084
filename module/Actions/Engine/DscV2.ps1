<#
.SYNOPSIS
    Runs one method of a resource through Invoke-DscResource.

.PARAMETER Context
    Method, ModuleName, Name, Property, Session for a remote target, and ModuleVersion when it is pinned.

.PARAMETER OnTarget
    Says that this script has been sent to the target. So it stands alone, and suits Windows PowerShell 5.1.
#>
param([hashtable] $Context = @{}, [bool] $OnTarget)

$type = "$($Context.ModuleName)/$($Context.Name)"
$session = $Context.Session

# The runner sends the script itself. This serves an engine that wraps it.
if ($session.PSSession) {
    $there = $Context.Clone()
    $there.Remove('Session')
    return Invoke-Command -Session $session.PSSession -FilePath $PSCommandPath -ArgumentList $there, $true -ErrorAction Stop
}

$parameters = @{
    Name        = $Context.Name
    ModuleName  = $Context.ModuleName
    Method      = $Context.Method
    Property    = $Context.Property
    ErrorAction = 'Stop'
}
if ($Context.ModuleVersion) {
    $parameters.ModuleName = @{ ModuleName = $Context.ModuleName; RequiredVersion = $Context.ModuleVersion }
}

function Write-Unavailable([string] $Cause) {
    $message = "Invoke-DscResource is missing or cannot load, so [$type] cannot run. " +
    "Install PSDesiredStateConfiguration, or use the 'Direct' engine, which needs only PowerShell. Cause: $Cause"
    throw [Management.Automation.CommandNotFoundException]::new($message)
}

function Invoke-Method {
    $command = Get-Command -Name Invoke-DscResource -ErrorAction Ignore
    if (-not $command) {
        Write-Unavailable 'no installed module provides the command.'
    }
    if ($session.CimSession) {
        if (-not $command.Parameters.ContainsKey('CimSession')) {
            throw "[Actions/Engine/DscV2] A remote target was resolved for [$type] with a CimSession but no " +
            "PSSession, and this host's Invoke-DscResource has no -CimSession parameter to use it with. " +
            'Use a Target action that also opens a PSSession, such as WinRM.'
        }
        $parameters.CimSession = $session.CimSession
    }
    elseif ($session.IsRemote) {
        throw "A remote target was resolved for [$type] with no PSSession or CimSession."
    }
    Invoke-DscResource @parameters
}

# Windows PowerShell turns properties into CIM values, which have no list of objects.
function ConvertTo-TypedArray([Collections.IList] $Items) {
    $types = @($Items | Where-Object { $null -ne $_ } | ForEach-Object { $_.GetType() } | Select-Object -Unique)
    $element = if (-not $types) { [string] }
    elseif ($types.Count -eq 1) { $types[0] }
    elseif (-not $types.Where({ $_ -notin [int], [long] })) { [long] }
    elseif (-not $types.Where({ -not $_.IsValueType -and $_ -ne [string] })) { [string] }
    else { [object] }
    , [Management.Automation.LanguagePrimitives]::ConvertTo($Items, $element.MakeArrayType())
}

if ($OnTarget) {
    Import-Module -Name PSDesiredStateConfiguration -ErrorAction SilentlyContinue -Verbose:$false
    foreach ($key in @($Context.Property.psbase.Keys)) {
        $value = $Context.Property[$key]
        if ($value -is [object[]] -or $value -is [Collections.ArrayList]) { $Context.Property[$key] = ConvertTo-TypedArray $value }
    }
}

Write-Verbose "[Actions/Engine/DscV2] Invoke-DscResource '$($Context.Method)' for [$type]."
try {
    $raw = Invoke-Method
}
catch {
    # Outside Windows the command needs the library libmi, which PowerShell does not ship.
    if ($_.Exception.Message -match "'libmi'|'Invoke-DscResource' (is not recognized|command was found)") {
        Write-Unavailable ($_.Exception.Message -split '(?<=\.)\s')[0]
    }
    throw
}

@{
    InDesiredState = $raw.InDesiredState
    RebootRequired = $raw.RebootRequired
    Message        = $raw.Message
    Raw            = $raw
}
