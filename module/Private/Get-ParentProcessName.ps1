# The names of the programs of this process's parent and grandparent. On Linux a process's own name is
# that of its first thread, which Node 24 calls MainThread, so it serves only where the path cannot be read.
$parent = (Microsoft.PowerShell.Management\Get-Process -Id $PID).Parent
foreach ($process in $parent, $parent.Parent) {
    if ($process.Path) { [IO.Path]::GetFileName($process.Path) -replace '\.exe$' } else { "$($process.ProcessName)" }
}
