<#
.SYNOPSIS
A file as an object, such as the one that a hierarchy's code sees as $File.
#>
param(
    [Parameter(Mandatory)] [string] $Path
)

[System.IO.FileInfo]::new($Path)
