# Installs the Debian packages whose programs are missing, where that takes no password.
[CmdletBinding()]
param(
    # For each package, a program that it holds.
    [Parameter(Mandatory)]
    [hashtable] $Program
)

$missing = $Program.Keys.Where({ -not (Get-Command $Program[$_] -CommandType Application -ErrorAction Ignore) })
if (-not $missing -or -not (Get-Command apt-get -ErrorAction Ignore) -or -not [Environment]::IsPrivilegedProcess) {
    return
}

Write-Information "Installing $missing" -InformationAction Continue
try {
    $null = apt-get update -qq
    $null = env DEBIAN_FRONTEND=noninteractive apt-get install --yes -qq --no-install-recommends --option DPkg::Lock::Timeout=300 @missing
}
catch {
    Write-Warning "Could not install ${missing}: $_"
}
