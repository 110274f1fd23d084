# Where a mock or a team's wrapper has taken the place of New-PSSession, the SSH target connects through
# that: a test that mocks it must never dial a host. Returns nothing when the command is PowerShell's own.
param([hashtable] $Context)

$command = $ExecutionContext.InvokeCommand.GetCommand('New-PSSession', 'All')
if ($command.ImplementingType -eq [Microsoft.PowerShell.Commands.NewPSSessionCommand]) { return }

$options = @{ ServerAliveInterval = 15 }
foreach ($option in ($Context.Options ?? @{}).GetEnumerator()) { $options[$option.Key] = $option.Value }
$arguments = @{
    HostName          = $Context.ComputerName
    SSHTransport      = $true
    Options           = $options
    ConnectingTimeout = 1000 * ($Context.ConnectTimeoutSeconds ?? 60)
}
foreach ($key in 'Port', 'UserName', 'KeyFilePath', 'Subsystem') {
    if ($Context[$key]) { $arguments[$key] = $Context[$key] }
}
$session = New-PSSession @arguments -ErrorAction Stop

if ($session.Runspace -is [runspace] -and ($Context.Sudo -or $Context.PowerShellPath)) {
    $session.Runspace.Dispose()
    throw "New-PSSession has been replaced in this session, and cannot be given 'sudo' or 'powershellPath'."
}
@{ ComputerName = $Context.ComputerName; IsRemote = $true; CimSession = $null; PSSession = $session }
