<#
.SYNOPSIS
    Runs one method of a resource through Invoke-DscResource.

.PARAMETER Context
    Method, ModuleName, Name, Property, and Session for a remote target.
#>
param([hashtable] $Context = @{})

$type = "$($Context.ModuleName)/$($Context.Name)"
$session = $Context.Session
$parameters = @{
    Name        = $Context.Name
    ModuleName  = $Context.ModuleName
    Method      = $Context.Method
    Property    = $Context.Property
    ErrorAction = 'Stop'
}

function Write-Unavailable([string] $Cause) {
    throw "[Actions/Engine/DscV2] Invoke-DscResource is missing or cannot load, so [$type] cannot run. " +
    "Install PSDesiredStateConfiguration, or use the 'Direct' engine, which needs only PowerShell. Cause: $Cause"
}

function Invoke-Here {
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
        throw "[Actions/Engine/DscV2] A remote target was resolved for [$type] with no PSSession or CimSession."
    }
    Invoke-DscResource @parameters
}

function Invoke-There {
    Invoke-Command -Session $session.PSSession -ArgumentList $parameters -ErrorAction Stop -ScriptBlock {
        param([hashtable] $Parameters)
        Import-Module -Name PSDesiredStateConfiguration -ErrorAction SilentlyContinue -Verbose:$false
        # Messages travel as data: remoting would write them straight to the console, past redaction.
        Invoke-DscResource @Parameters 3>&1 4>&1 6>&1 | ForEach-Object {
            $kind = $_.GetType().Name
            if ($kind -match '^(Warning|Verbose|Information)Record$') { @{ RelayedRecord = $kind; Text = "$_" } } else { $_ }
        }
    } | ForEach-Object {
        $item = $_
        switch ($item.RelayedRecord) {
            'WarningRecord' { Write-Warning $item.Text }
            'VerboseRecord' { Write-Verbose $item.Text }
            'InformationRecord' { Write-Information $item.Text }
            default { $item }
        }
    }
}

Write-Verbose "[Actions/Engine/DscV2] Invoke-DscResource '$($Context.Method)' for [$type]."
try {
    $raw = if ($session.PSSession) { Invoke-There } else { Invoke-Here }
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
