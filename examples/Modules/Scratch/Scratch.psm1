# Class-based DSC resources whose every Path lies in one scratch directory:
# $env:SCRATCH_ROOT, or else the folder 'scratch' in the current location.

using namespace System.IO

enum Ensure {
    Present
    Absent
}

function Resolve-ScratchPath([string] $Path) {
    $root = $env:SCRATCH_ROOT ? $env:SCRATCH_ROOT : 'scratch'
    $root = $ExecutionContext.SessionState.Path.GetUnresolvedProviderPathFromPSPath($root)
    $root = [Path]::GetFullPath("$root/")
    $full = [Path]::GetFullPath($Path, $root)
    if (-not $full.StartsWith($root, [StringComparison]::Ordinal)) {
        throw "The path '$Path' leads out of the scratch directory '$root'."
    }
    $full
}

function Read-ScratchFile([string] $Path) {
    $file = Resolve-ScratchPath $Path
    if ([File]::Exists($file)) { [File]::ReadAllLines($file) }
}

function Write-ScratchFile([string] $Path, [string[]] $Line) {
    $file = [FileInfo] (Resolve-ScratchPath $Path)
    $file.Directory.Create()
    [File]::WriteAllLines($file.FullName, $Line)
}

[DscResource()]
class Folder {
    [DscProperty(Key)] [string] $Path
    [DscProperty()] [Ensure] $Ensure = 'Present'

    [Folder] Get() {
        $exists = [Directory]::Exists((Resolve-ScratchPath $this.Path))
        return [Folder] @{ Path = $this.Path; Ensure = $exists ? 'Present' : 'Absent' }
    }

    [bool] Test() {
        return $this.Get().Ensure -eq $this.Ensure
    }

    [void] Set() {
        $folder = [DirectoryInfo] (Resolve-ScratchPath $this.Path)
        if ($this.Ensure -eq 'Present') { $folder.Create() }
        elseif ($folder.Exists) { $folder.Delete($true) }
    }
}

# A whole file.
[DscResource()]
class TextFile {
    [DscProperty(Key)] [string] $Path
    [DscProperty()] [string] $Content = ''
    [DscProperty()] [Ensure] $Ensure = 'Present'

    [TextFile] Get() {
        $exists = [File]::Exists((Resolve-ScratchPath $this.Path))
        $text = @(Read-ScratchFile $this.Path) -join "`n"
        return [TextFile] @{ Path = $this.Path; Content = $text; Ensure = $exists ? 'Present' : 'Absent' }
    }

    [bool] Test() {
        $actual = $this.Get()
        return $actual.Ensure -eq $this.Ensure -and ($this.Ensure -eq 'Absent' -or $actual.Content -ceq $this.Content)
    }

    [void] Set() {
        if ($this.Ensure -eq 'Present') { Write-ScratchFile $this.Path $this.Content }
        elseif ($this.Get().Ensure -eq 'Present') { [File]::Delete((Resolve-ScratchPath $this.Path)) }
    }
}

# One 'name = value' line of a file. The other lines are left alone.
[DscResource()]
class Setting {
    [DscProperty(Key)] [string] $Path
    [DscProperty(Key)] [string] $Name
    [DscProperty(Mandatory)] [string] $Value

    [Setting] Get() {
        $line = @(Read-ScratchFile $this.Path) -match $this.Pattern() | Select-Object -Last 1
        return [Setting] @{ Path = $this.Path; Name = $this.Name; Value = "$line" -replace $this.Pattern() }
    }

    [bool] Test() {
        return $this.Get().Value -ceq $this.Value
    }

    [void] Set() {
        $others = @(Read-ScratchFile $this.Path) -notmatch $this.Pattern()
        Write-ScratchFile $this.Path ($others + "$($this.Name) = $($this.Value)")
    }

    hidden [string] Pattern() {
        return "^$([regex]::Escape($this.Name))\s*=\s*"
    }
}

# Stands in for a daemon: each start adds its arguments to a log, so the last line is what is running.
[DscResource()]
class Service {
    [DscProperty(Key)] [string] $Path
    [DscProperty(Mandatory)] [string] $Arguments

    [Service] Get() {
        return [Service] @{ Path = $this.Path; Arguments = "$(Read-ScratchFile $this.Path | Select-Object -Last 1)" }
    }

    [bool] Test() {
        return $this.Get().Arguments -ceq $this.Arguments
    }

    [void] Set() {
        Write-ScratchFile $this.Path (@(Read-ScratchFile $this.Path) + $this.Arguments)
    }
}
