# The resources of docs/live-changes.md.

function Invoke-Haproxy([string] $Command) {
    $socket = [Net.Sockets.Socket]::new('Unix', 'Stream', 'Unspecified')
    try {
        $socket.Connect([Net.Sockets.UnixDomainSocketEndPoint]::new($env:HAPROXY_SOCKET))
        $null = $socket.Send([Text.Encoding]::ASCII.GetBytes("$Command`n"))
        [IO.StreamReader]::new([Net.Sockets.NetworkStream]::new($socket)).ReadToEnd()
    }
    finally { $socket.Dispose() }
}

function Get-PoolMember([string] $Server) {
    (Invoke-Haproxy 'show stat').TrimStart('#', ' ') | ConvertFrom-Csv | Where-Object svname -EQ $Server
}

[DscResource()]
class Backend {
    [DscProperty(Key)] [string] $Server
    [DscProperty()] [string] $State

    [Backend] Get() { return $this }

    [bool] Test() { return ((Get-PoolMember $this.Server).status -eq 'MAINT') -eq ($this.State -eq 'maint') }

    [void] Set() {
        $null = Invoke-Haproxy "set server web/$($this.Server) state $($this.State)"
        while ($this.State -eq 'maint' -and (Get-PoolMember $this.Server).scur -ne '0') { Start-Sleep -Milliseconds 10 }
    }
}

[DscResource()]
class File {
    [DscProperty(Key)] [string] $Path
    [DscProperty()] [string] $Content

    [File] Get() { return $this }

    [bool] Test() { return [IO.File]::Exists($this.Path) -and [IO.File]::ReadAllText($this.Path) -eq $this.Content }

    [void] Set() { [IO.File]::WriteAllText($this.Path, $this.Content) }
}

# The server is down for a while, and for as long as its folder has a file 'hold'.
[DscResource()]
class Restart {
    [DscProperty(Key)] [string] $Root

    [Restart] Get() { return $this }

    [bool] Test() { return $true }

    [void] Set() {
        [IO.File]::Delete("$($this.Root)/running")
        do { Start-Sleep -Milliseconds 200 } while ([IO.File]::Exists("$($this.Root)/hold"))
        [IO.File]::Copy("$($this.Root)/site.conf", "$($this.Root)/running")
    }
}

[DscResource()]
class HttpCheck {
    [DscProperty(Key)] [string] $Url

    [HttpCheck] Get() { return $this }

    [bool] Test() { return (Invoke-WebRequest $this.Url -NoProxy -SkipHttpErrorCheck).StatusCode -eq 200 }

    [void] Set() { }
}
