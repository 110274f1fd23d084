# Says for each name whether the pattern matches it. A name with brackets also matches itself.
[CmdletBinding()]
[OutputType([bool])]
param(
    [Parameter(Mandatory)]
    [string] $Pattern,

    [string[]] $Name
)

$isName = $Name -contains $Pattern
foreach ($candidate in $Name) {
    $isName ? $candidate -eq $Pattern : $candidate -like $Pattern
}
