# Installs the Debian packages that some tests need, where that takes no password. Elsewhere those tests are skipped.
[CmdletBinding()]
param()

$programs = @{ 'openssh-server' = '/usr/sbin/sshd'; chromium = 'chromium'; git = 'git' }
$missing = $programs.Keys.Where({ -not (Get-Command $programs[$_] -CommandType Application -ErrorAction Ignore) })
if (-not $missing -or -not (Get-Command apt-get -ErrorAction Ignore) -or -not [Environment]::IsPrivilegedProcess) {
    return
}

Write-Information "Installing $missing" -InformationAction Continue
try {
    apt-get update -qq
    $null = env DEBIAN_FRONTEND=noninteractive apt-get install --yes -qq --no-install-recommends @missing
}
catch {
    Write-Warning "Could not install ${missing}: $_"
}
