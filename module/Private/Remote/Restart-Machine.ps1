# Restarts the machine at the far end of a session, and returns the reason if it refuses.
# The shutdown program says with its exit code whether the account may do that.
$ErrorActionPreference = 'Continue'
$shutdown = Get-Command -Name shutdown -CommandType Application -TotalCount 1 -ErrorAction Ignore
if (-not $shutdown) { return "'shutdown' is not on the session's PATH." }

$arguments = if ([Environment]::OSVersion.Platform -eq 'Win32NT') { '/r', '/f', '/t', '0' } else { '-r', 'now' }
$output = & $shutdown @arguments 2>&1
if ($LASTEXITCODE) { "'shutdown $arguments' ended with exit code ${LASTEXITCODE}: $output" }
