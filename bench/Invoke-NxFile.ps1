# The least that any runner must do for one host's nxFile resources: import the module, Test each, and Set on drift.
param([string] $NodeFile, [int] $ExpectedChanges)

$ErrorActionPreference = 'Stop'
$type = & (Import-Module nxtools -PassThru -DisableNameChecking) { [nxFile] }
$changes = 0
foreach ($resource in (Get-Content -LiteralPath $NodeFile -Raw | ConvertFrom-Json -AsHashtable).resources) {
    $file = [Management.Automation.LanguagePrimitives]::ConvertTo([hashtable] $resource.properties, $type)
    if (-not $file.Test()) {
        $file.Set()
        $changes++
    }
}
if ($changes -ne $ExpectedChanges) { throw "nxFile changed $changes of $ExpectedChanges." }
