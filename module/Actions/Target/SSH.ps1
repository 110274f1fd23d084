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

# PowerShell joins ssh's arguments into one line and splits that again at spaces and quotes.
if ($name -match '(^|@)\[*-|[\s"]') {
    throw "$prefix '$name' is not a valid host name: ssh could take it for an option."
}
if ($Context.UserName -match '[\s"]') {
    throw "$prefix The user name '$($Context.UserName)' holds a space or a quote. Give it as User in the account's SSH configuration."
}
if ($Context.KeyFilePath -match '"') {
    throw "$prefix The key file path '$($Context.KeyFilePath)' holds a quote."
}

# Without keep-alives, a call to a computer that has vanished would wait for ever.
$wanted = @{ ServerAliveInterval = 15 }
foreach ($option in ($Context.Options ?? @{}).GetEnumerator()) {
    $wanted[$option.Key] = $option.Value
}
$options = @{}
foreach ($option in $wanted.GetEnumerator()) {
    if ($option.Key -notmatch '^[A-Za-z0-9]+\z' -or $option.Value -match '["\r\n]') {
        throw "$prefix The option '$($option.Key)' must have a plain name, and a value without quotes or line breaks."
    }
    if ($option.Value -match '\s') {
        # The two halves are joined with '=', so this quotes the whole argument.
        $options['"' + $option.Key] = $option.Value + '"'
    }
    else {
        $options[$option.Key] = $option.Value
    }
}

$arguments = @{ HostName = $name; SSHTransport = $true; Options = $options; ConnectingTimeout = 60000 }
foreach ($key in 'Port', 'UserName', 'KeyFilePath') {
    if ($Context[$key]) { $arguments[$key] = $Context[$key] }
}

@{ ComputerName = $name; IsRemote = $true; CimSession = $null; PSSession = New-PSSession @arguments -ErrorAction Stop }
