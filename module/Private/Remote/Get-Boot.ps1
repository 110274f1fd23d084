# Returns text that differs from one boot of this machine to the next. Windows PowerShell has no $IsWindows.
if ($IsMacOS) { return & 'sysctl' -n kern.bootsessionuuid }
if ([Environment]::OSVersion.Platform -ne 'Win32NT') {
    # A resource may have changed PATH.
    $cat = Get-Command -Name cat, /bin/cat -CommandType Application -ErrorAction Ignore | Select-Object -First 1
    return & $cat /proc/sys/kernel/random/boot_id
}

# The time of the boot moves whenever the clock is set. A volatile key lasts until the next full shutdown.
$name = 'SOFTWARE\dsc-pipelinerunner-boot'
$key = [Microsoft.Win32.Registry]::LocalMachine.OpenSubKey($name)
if (-not $key) {
    try { $key = [Microsoft.Win32.Registry]::LocalMachine.CreateSubKey($name, 'ReadWriteSubTree', 'Volatile') }
    # Only an administrator can make it.
    catch { return (Get-CimInstance -ClassName Win32_OperatingSystem).LastBootUpTime.ToFileTimeUtc() }
    $key.SetValue('Id', "$([guid]::NewGuid())")
}
try { $key.GetValue('Id') } finally { $key.Dispose() }
