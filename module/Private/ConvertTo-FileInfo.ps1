<#
.SYNOPSIS
The object that a hierarchy's code sees as $File.
#>
param(
    [Parameter(Mandatory)] [string] $Path
)

[System.IO.FileInfo]::new($Path)
