# Dot-sourced: the hosts that the contenders work on, and their files.
# A route says how to reach them: their Addresses, the Port, the Key, and a Prefix for any command.

$loopbacks = 1..16 | ForEach-Object { "127.0.0.$_" }
$sshOptions = @{ UserKnownHostsFile = "$scratch/known-hosts"; IdentitiesOnly = 'yes'; IdentityAgent = 'none' }

function Get-FreePort {
    $probe = [Net.Sockets.TcpListener]::new([ipaddress]::Loopback, 0)
    $probe.Start()
    $probe.LocalEndpoint.Port
    $probe.Dispose()
}

# Returns the process, and its first line.
function Open-Helper([string] $Program, [string[]] $Argument) {
    $start = [Diagnostics.ProcessStartInfo]::new($Program, $Argument)
    $start.RedirectStandardInput = $start.RedirectStandardOutput = $true
    $process = [Diagnostics.Process]::Start($start)
    $process, $process.StandardOutput.ReadLine()
}

# One sshd stands for every host: each address has a home folder of its own.
function Open-Server([string] $Program, [int] $Port) {
    foreach ($key in 'host-key', 'client-key') { ssh-keygen -q -t ed25519 -N '' -f "$scratch/$key" }
    Set-Content "$scratch/known-hosts" "* $(Get-Content "$scratch/host-key.pub")"
    Set-Content "$scratch/sshd_config" @(
        $loopbacks.ForEach({ "ListenAddress ${_}:$Port" })
        "HostKey $scratch/host-key"
        "AuthorizedKeysFile $scratch/client-key.pub"
        'AuthenticationMethods publickey', 'StrictModes no', 'PermitUserRC no', 'PidFile none', 'MaxStartups 200'
        'Subsystem sftp internal-sftp'
        "Subsystem powershell $([Environment]::ProcessPath) -SSHServerMode -NoLogo -NoProfile"
        foreach ($address in $loopbacks) {
            $folder = "$scratch/hosts/$address"
            "Match LocalAddress $address"
            "SetEnv HOME=$folder PIPELINERUNNER_STATE_DIRECTORY=$folder/state POWERSHELL_TELEMETRY_OPTOUT=1 `"DOTNET_ROOT=$env:DOTNET_ROOT`""
        }
    )
    # Debian's sshd, run by root, wants the empty folder that its service would have made.
    $null = New-Item /run/sshd -ItemType Directory -ErrorAction Ignore
    $null = New-Item "$scratch/sshd.log"
    $server = Start-Process $Program "-D -f $scratch/sshd_config -E $scratch/sshd.log" -PassThru
    while (-not $server.HasExited -and (Select-String 'listening' "$scratch/sshd.log").Count -lt $loopbacks.Count) {
        Start-Sleep -Milliseconds 50
    }
    if ($server.HasExited) { throw "sshd did not start: $(Get-Content "$scratch/sshd.log")" }
    $server
}

# Past the sixteenth, hosts share addresses.
function Get-Route([int] $Count, [int] $Port) {
    @{ Addresses = @(0..($Count - 1)).ForEach({ $loopbacks[$_ % $loopbacks.Count] }); Port = $Port; Key = "$scratch/client-key"; Prefix = @('env') }
}

function Get-FileFolder([int] $Index) { "$scratch/hosts/files$Index" }

# Takes away the hosts' files, and all that a contender has sent them.
function Clear-Fleet([hashtable] $Route) {
    Remove-Item "$scratch/hosts" -Recurse -Force -ErrorAction Ignore
    $folders = $loopbacks.ForEach({ "$scratch/hosts/$_" }) + (0..($Route.Addresses.Count - 1)).ForEach({ Get-FileFolder $_ })
    $null = New-Item $folders -ItemType Directory
}

# Fails unless every file is as it should be. Returns when the last was written.
function Assert-Fleet([hashtable] $Route) {
    $written = foreach ($index in 0..($Route.Addresses.Count - 1)) {
        foreach ($number in 1..$Files) {
            $file = [IO.FileInfo] "$(Get-FileFolder $index)/$number"
            if ([IO.File]::ReadAllText($file) -cne "text $number" -or $file.UnixFileMode -ne 'UserRead, UserWrite, GroupRead') {
                throw "$file is not as it should be."
            }
            $file.LastWriteTimeUtc
        }
    }
    ($written | Measure-Object -Maximum).Maximum
}
