<#
.SYNOPSIS
Opens a PowerShell session over SSH. The server needs a subsystem named powershell.

.PARAMETER Context
ComputerName and Engine; optionally Port, UserName, KeyFilePath and Options, which win over the
SSH configuration of the runner's account. Credential is not used: ssh signs in with a key.
#>
[OutputType([hashtable])]
param([hashtable] $Context = @{})

$ErrorActionPreference = 'Stop'
$prefix = '[Actions/Target/SSH]'

$name = $Context.ComputerName
if ([string]::IsNullOrWhiteSpace($name)) {
    throw "$prefix 'ComputerName' is required in the Target context."
}
if ($Context.Engine -eq 'DscV2' -and -not $Context.EngineIsInline) {
    throw "$prefix SSH remoting requires the DscV3 engine (there is no CIM-over-SSH transport for DscV2/Invoke-DscResource); the resolved engine was 'DscV2'."
}
if ($name -match '(^|@)\[*-|[\s"]') {
    throw "$prefix '$name' is not a valid host name: ssh could take it for an option."
}

# Without keep-alives, a call to a computer that has vanished would wait for ever.
$options = @{ ServerAliveInterval = 15 }
foreach ($option in ($Context.Options ?? @{}).GetEnumerator()) {
    $options[$option.Key] = $option.Value
}

$arguments = @{ HostName = $name; SSHTransport = $true; Options = $options; ConnectingTimeout = 60000 }
foreach ($key in 'Port', 'UserName', 'KeyFilePath') {
    if ($Context[$key]) { $arguments[$key] = $Context[$key] }
}

try {
    $session = New-PSSession @arguments -ErrorAction Stop
}
catch [Management.Automation.Remoting.PSRemotingTransportException], [Management.Automation.Remoting.PSRemotingDataStructureException] {
    # PowerShell leaves ssh's standard error on the console, and knows only that ssh has ended.
    throw "$prefix Could not connect to '$name'. $($_.Exception.Message) ssh wrote the cause to standard error: check the address, the host key, the account's key and the server's 'powershell' subsystem."
}

@{ ComputerName = $name; IsRemote = $true; CimSession = $null; PSSession = $session }
