<#
.SYNOPSIS
Opens a CIM session and a PowerShell session to a Windows computer.

.PARAMETER Context
ComputerName; optionally a Credential, Port, UseSsl, Authentication, ConnectTimeoutSeconds, and the
ConfigurationName of a PowerShell endpoint, such as PowerShell.7.
#>
[OutputType([hashtable])]
param([hashtable] $Context = @{})

$ErrorActionPreference = 'Stop'

if ([string]::IsNullOrWhiteSpace($Context.ComputerName)) {
    throw "[Actions/Target/WinRM] 'ComputerName' is required in the Target context."
}
if ($Context.Sudo -or $Context.PowerShellPath) {
    throw "WinRM has no 'sudo' or 'powershellPath'. Choose the account with 'credential', and the PowerShell with 'configurationName'."
}
if (-not (Get-Command -Name New-CimSession -ErrorAction Ignore)) {
    throw "WinRM needs the New-CimSession command, which PowerShell has on Windows only. Run on a Windows agent, or use the SSH target."
}

$computer = @{ ComputerName = $Context.ComputerName; ErrorAction = 'Stop' }
foreach ($name in 'Credential', 'Port', 'Authentication') {
    if ($Context[$name]) { $computer[$name] = $Context[$name] }
}
$endpoint = $Context.ConfigurationName ? @{ ConfigurationName = $Context.ConfigurationName } : @{}
$cim = @{}
if ($Context.UseSsl) {
    $endpoint.UseSSL = $true
    $cim.SessionOption = New-CimSessionOption -UseSsl
}
if ($Context.ConnectTimeoutSeconds) {
    $cim.OperationTimeoutSec = $Context.ConnectTimeoutSeconds
    $endpoint.SessionOption = @{ OpenTimeout = [timespan]::FromSeconds($Context.ConnectTimeoutSeconds) }
}

$cimSession = New-CimSession @computer @cim
$psSession = $null
try {
    $psSession = New-PSSession @computer @endpoint
}
finally {
    # The runner closes only what it is given.
    if (-not $psSession) { Remove-CimSession -CimSession $cimSession -ErrorAction Ignore }
}

@{ ComputerName = $Context.ComputerName; IsRemote = $true; CimSession = $cimSession; PSSession = $psSession }
