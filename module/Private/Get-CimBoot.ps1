# Returns text that differs from one boot of the target to the next.
param([psobject] $CimSession)

(Get-CimInstance -CimSession $CimSession -ClassName Win32_OperatingSystem -ErrorAction Stop).LastBootUpTime.ToFileTimeUtc()
