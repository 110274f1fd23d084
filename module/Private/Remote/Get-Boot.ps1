# Returns text that differs from one boot of this machine to the next. Windows PowerShell has no $IsWindows.
if ([Environment]::OSVersion.Platform -eq 'Win32NT') {
    (Get-CimInstance -ClassName Win32_OperatingSystem).LastBootUpTime.ToFileTimeUtc()
}
elseif ($IsMacOS) {
    & 'sysctl' -n kern.bootsessionuuid
}
else {
    & 'cat' /proc/sys/kernel/random/boot_id
}
