# Returns $Facts for the computer that it runs on. It must also suit Windows PowerShell 5.1.
[CmdletBinding()]
[OutputType([hashtable])]
param()

$facts = @{
    Cores    = [Environment]::ProcessorCount
    HostName = [Net.Dns]::GetHostName().Split('.')[0]
}
$facts.Architecture = if ($PSVersionTable.PSEdition -eq 'Core') { [string] [Runtime.InteropServices.RuntimeInformation]::OSArchitecture }
else { @{ AMD64 = 'X64'; ARM64 = 'Arm64'; x86 = 'X86' }[$env:PROCESSOR_ARCHITECTURE] }

if ([Environment]::OSVersion.Platform -eq 'Win32NT') {
    $version = Get-ItemProperty -LiteralPath 'HKLM:\SOFTWARE\Microsoft\Windows NT\CurrentVersion'
    $facts.System = 'Windows'
    $facts.Distribution = [string] $version.ProductName
    $facts.Version = [Environment]::OSVersion.Version.ToString(3)
    $memory = if ($PSVersionTable.PSEdition -eq 'Core') { [GC]::GetGCMemoryInfo().TotalAvailableMemoryBytes }
    else { (Get-CimInstance -ClassName Win32_ComputerSystem).TotalPhysicalMemory }
}
elseif (Test-Path -LiteralPath /proc/meminfo) {
    $release = @{ ID = 'linux'; VERSION_ID = '' }
    $file = '/etc/os-release', '/usr/lib/os-release' | Where-Object { Test-Path -LiteralPath $_ } | Select-Object -First 1
    foreach ($line in @(if ($file) { [IO.File]::ReadAllLines($file) })) {
        if ($line -match '^(\w+)=["'']?([^"'']*)') { $release[$Matches[1]] = $Matches[2] }
    }
    $facts.System = 'Linux'
    $facts.Distribution = $release.ID
    $facts.Version = $release.VERSION_ID
    $memory = 1KB * [long] [regex]::Match([IO.File]::ReadAllText('/proc/meminfo'), 'MemTotal:\s*(\d+)').Groups[1].Value
}
else {
    $facts.System = 'macOS'
    $facts.Distribution = 'macos'
    $facts.Version = [string] (& '/usr/bin/sw_vers' -productVersion)
    $memory = [long] (& '/usr/sbin/sysctl' -n hw.memsize)
}
$facts.MemoryMB = [long] [Math]::Floor($memory / 1MB)

$name = [Net.Dns]::GetHostName()
$domain = [Net.NetworkInformation.IPGlobalProperties]::GetIPGlobalProperties().DomainName
$facts.FullName = if ($name.Contains('.') -or $domain -in '', '(none)') { $name } else { "$name.$domain" }
if ($facts.System -ne 'Windows') {
    # As `hostname -f` does.
    try { $facts.FullName = [Net.Dns]::GetHostEntry($name).HostName }
    catch [Net.Sockets.SocketException] { Write-Debug "The name '$name' does not resolve." }
}

$addresses = foreach ($adapter in [Net.NetworkInformation.NetworkInterface]::GetAllNetworkInterfaces()) {
    if ($adapter.NetworkInterfaceType -ne 'Loopback' -and $adapter.OperationalStatus -ne 'Down') {
        $adapter.GetIPProperties().UnicastAddresses | ForEach-Object { $_.Address } | Where-Object { -not $_.IsIPv6LinkLocal }
    }
}

# $Far is an address reserved for documentation, which only a default route leads to.
function Get-Address([ipaddress] $Far) {
    $socket = $source = $null
    try {
        # Connecting a datagram socket chooses a route, and sends nothing.
        $socket = [Net.Sockets.Socket]::new($Far.AddressFamily, 'Dgram', 'Udp')
        $socket.Connect($Far, 9)
        $source = "$($socket.LocalEndPoint.Address)"
    }
    catch [Net.Sockets.SocketException] { Write-Debug "There is no default route towards $Far." }
    finally { if ($socket) { $socket.Dispose() } }
    $all = @($addresses | Where-Object { $_.AddressFamily -eq $Far.AddressFamily } | ForEach-Object { "$_" })
    $all -eq $source
    $all -ne $source
}
$facts.IPv4 = @(Get-Address '203.0.113.254')
$facts.IPv6 = @(Get-Address '2001:db8::fe')
$facts
