# Runs checks and suites against the built module, and returns a row for each.
[CmdletBinding()]
param(
    [Parameter(Mandatory)]
    [ValidateSet('Quick', 'Usual', 'Full')]
    [string] $Extent
)

$platform = $IsWindows ? 'windows' : $IsMacOS ? 'macos' : 'linux'
$slowSuites = 'commands', 'hooks', 'hosts', 'remote', 'report'
$selection = switch ($Extent) {
    'Quick' { '--package=pipeline-*', '--package=scenarios-suite', '--tests' }
    'Usual' { '--workspace', '--tests'; $slowSuites.ForEach({ "--exclude=$_-suite" }) }
    'Full' { '--workspace', '--', '--include-ignored' }
}

if ($Extent -ne 'Quick') {
    $packages = @{ 'openssh-server' = '/usr/sbin/sshd'; git = 'git'; 'git-lfs' = 'git-lfs' }
    if ($Extent -eq 'Full') {
        $packages += @{ sudo = 'sudo'; chromium = 'chromium'; haproxy = 'haproxy'; debootstrap = 'debootstrap' }
        $packages += @{ iproute2 = 'ip'; 'busybox-static' = 'busybox'; 'qemu-user-static' = 'qemu-aarch64-static' }
    }
    & "$PSScriptRoot/Install-DebianPackage.ps1" $packages
    & "$PSScriptRoot/Test-Style.ps1" -Platform $platform
}
& "$PSScriptRoot/Invoke-CargoTest.ps1" -Platform $platform -ArgumentList $selection
