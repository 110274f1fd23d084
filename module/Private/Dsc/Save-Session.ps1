# Returns a block that puts back the environment, and the global variables that a script's text names.
param([Parameter(Mandatory)] [AllowEmptyString()] [string] $Text)

$environment = [Environment]::GetEnvironmentVariables()
$globals = @{}
foreach ($found in [regex]::Matches($Text, '(?<=\$\{?global:)\w+', 'IgnoreCase')) {
    $variable = Get-Variable -Name $found.Value -Scope Global -ErrorAction Ignore
    if ($variable.Options -notmatch 'ReadOnly|Constant') { $globals[$found.Value] = $variable ? @{ Value = $variable.Value } : $null }
}

{
    $now = [Environment]::GetEnvironmentVariables()
    foreach ($name in @($now.Keys) + $environment.Keys) {
        if ($now[$name] -cne $environment[$name]) { [Environment]::SetEnvironmentVariable($name, $environment[$name] ?? [NullString]::Value) }
    }
    foreach ($entry in $globals.GetEnumerator()) {
        if ($entry.Value) { Set-Variable -Name $entry.Key -Value $entry.Value.Value -Scope Global -WhatIf:$false -Confirm:$false }
        else { Remove-Variable -Name $entry.Key -Scope Global -ErrorAction Ignore -WhatIf:$false -Confirm:$false }
    }
}.GetNewClosure()
