# Returns text that differs from one boot of the target to the next.
[Diagnostics.CodeAnalysis.SuppressMessageAttribute('PSUseUsingScopeModifierInNewRunspaces', '',
    Justification = '$IsMacOS is asked of the far side.')]
param([psobject] $PSSession, [psobject] $CimSession)

if ($CimSession) {
    $system = Get-CimInstance -CimSession $CimSession -ClassName Win32_OperatingSystem -ErrorAction Stop
    return $system.LastBootUpTime.ToFileTimeUtc()
}

# The far side may be Windows PowerShell 5.1, which has no $IsWindows.
Invoke-Command -Session $PSSession -ErrorAction Stop -ScriptBlock {
    if ([Environment]::OSVersion.Platform -eq 'Win32NT') {
        (Get-CimInstance -ClassName Win32_OperatingSystem).LastBootUpTime.ToFileTimeUtc()
    }
    elseif ($IsMacOS) {
        & 'sysctl' -n kern.bootsessionuuid
    }
    else {
        & 'cat' /proc/sys/kernel/random/boot_id
    }
}
