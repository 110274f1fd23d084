# Runs an estate on hosts as they are in start/, and returns all that the run called, wrote and said.
param([hashtable] $Parameter, [int] $ThrottleLimit)

Remove-Item hosts, reports, starters, .state, sshd*/state/* -Recurse -Force -ErrorAction Ignore
Copy-Item start hosts -Recurse
$global:LASTEXITCODE = 0
$written = try { Invoke-DscRunner @Parameter -ThrottleLimit $ThrottleLimit *>&1 } catch { "Threw: $_" }

$observed = [ordered] @{
    'exit code' = "$LASTEXITCODE"
    log         = $written.ForEach({ "$($_.GetType().Name): $_" }) -join "`n"
}
foreach ($file in Get-ChildItem hosts, reports -Recurse -File | Sort-Object FullName) {
    $observed[(Resolve-Path $file -Relative)] = [IO.File]::ReadAllText($file)
}
@{ observed = $observed; starters = @(Get-Content starters -ErrorAction Ignore).ForEach({ $_ -eq $PID ? 'caller' : 'worker' }) }
