# What the check, a dry run and a run that sets each make of an estate.
param([string] $Estate)

function Get-Objection([string] $Mode) {
    try {
        $run = Invoke-DscRunner -ConfigurationSourcePath $Estate -Mode $Mode -ActionPath Team -SecretKeyPath key.txt 2>$null 3>$null 6>$null
        $run.Configurations.ErrorMessage.Where({ $_ })
        $run.Configurations.Results.Where({ $_.Status -eq 'FAIL' }).ErrorMessage
    }
    catch {
        "$_"
    }
}

Remove-Item hosts, .state -Recurse -Force -ErrorAction Ignore
$verdict = @{
    check  = @((Test-DscRunnerConfiguration $Estate -ActionPath Team 6>$null).Where({ $_.Severity -eq 'Error' }).ForEach({ $_.Message }))
    dryRun = @(Get-Objection DryRun).Where({ $_ })
}
$verdict.hasCalled = Test-Path hosts
$verdict.run = @(Get-Objection Set).Where({ $_ })
$verdict
