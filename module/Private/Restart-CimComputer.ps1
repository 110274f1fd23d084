# Tells the target to restart, and returns the reason if it refuses.
param([psobject] $CimSession)

$forcedRestart = @{ MethodName = 'Win32Shutdown'; Arguments = @{ Flags = 6 } }
try {
    $system = Get-CimInstance -CimSession $CimSession -ClassName Win32_OperatingSystem -ErrorAction Stop
    $result = Invoke-CimMethod -CimSession $CimSession -InputObject $system @forcedRestart -ErrorAction Stop
}
catch {
    return $_.Exception.Message
}
if ($result.ReturnValue) { "Win32Shutdown returned $($result.ReturnValue)." }
