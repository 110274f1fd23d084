# Applies two estates to bare hosts. Returns the nodes whose calls differ, and those that the comparison names.
param([string] $Before, [string] $After)

function Get-Call([string] $Estate) {
    $calls = @{}
    foreach ($node in (Get-ChildItem "$Estate/Projects/Live").BaseName) {
        Remove-Item hosts, .state -Recurse -Force -ErrorAction Ignore
        $null = Invoke-DscRunner -ConfigurationSourcePath $Estate -Node $node -Mode Set -ActionPath Team -SecretKeyPath key.txt 2>$null 3>$null 6>$null
        # A built-in resource notes no calls, so what it has written stands for them.
        $files = Get-ChildItem hosts -Recurse -File | Where-Object FullName -Match 'calls$|[\\/]site-'
        $calls[$node] = @($files | ForEach-Object { $_.Name; Get-Content $_ }) -join "`n"
    }
    $calls
}

$old, $new = (Get-Call $Before), (Get-Call $After)
$changes = @(Compare-DscRunnerConfiguration $Before $After)
@{
    differing = @(@($old.Keys) + $new.Keys | Sort-Object -Unique | Where-Object { $old[$_] -cne $new[$_] })
    named     = @($changes.ForEach({ $_.NodeName; $_.RemovedNodeName }) | Sort-Object -Unique)
}
