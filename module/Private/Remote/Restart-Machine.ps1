# Restarts the machine that it runs on, and returns the reason if that refuses.
# The shutdown program says with its exit code whether the account may do that.
param([bool] $InAMinute)

$ErrorActionPreference = 'Continue'
$PSNativeCommandUseErrorActionPreference = $false
$shutdown = Get-Command -Name shutdown -CommandType Application -TotalCount 1 -ErrorAction Ignore
if (-not $shutdown) { return "'shutdown' is not on the session's PATH." }

$seconds, $time = if ($InAMinute) { '60', '+1' } else { '0', 'now' }
$arguments = if ([Environment]::OSVersion.Platform -eq 'Win32NT') { '/r', '/f', '/t', $seconds } else { '-r', $time }
$output = & $shutdown @arguments 2>&1
$alreadyScheduled = 1190
if ($LASTEXITCODE -and $LASTEXITCODE -ne $alreadyScheduled) { "'shutdown $arguments' ended with exit code ${LASTEXITCODE}: $output" }
