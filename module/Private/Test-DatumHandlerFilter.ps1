<#
.SYNOPSIS
Whether a Datum handler's filter claims a text. Filters take their input from the pipeline.
#>
param(
    [Parameter(Mandatory)] [System.Management.Automation.CommandInfo] $Filter,
    [Parameter(Mandatory)] [AllowEmptyString()] [string] $Text
)

[bool]($Text | & $Filter)
