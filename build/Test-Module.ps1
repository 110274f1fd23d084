# Runs every check and suite against the built module, and ends by saying what ran and what was skipped.
[CmdletBinding()]
param()

# Returns a row for each test program, and shows cargo's output as it comes.
function Invoke-Suite {
    $PSNativeCommandUseErrorActionPreference = $false
    $ErrorActionPreference = 'Continue'
    cargo test --workspace --locked --no-fail-fast --color never '--' --include-ignored 2>&1 |
        ForEach-Object ToString | Tee-Object -Variable lines | Out-Host

    $names = @($lines -match '^\s+(Running|Doc-tests) ') -replace '^.*[\\/ ](\w+)(-[0-9a-f]{16}(\.exe)?\))?$', '$1'
    $index = 0
    foreach ($line in $lines) {
        if ($line -match '^test result: \w+\. (\d+) passed; (\d+) failed') {
            [pscustomobject] @{ Name = $names[$index++]; Passed = [int] $Matches[1]; Failed = [int] $Matches[2] }
        }
    }
}

# cargo counts a test that skipped itself as passed.
function Get-Summary([object[]] $Program, [object[]] $Skip) {
    foreach ($suite in $Program | Where-Object { $_.Passed + $_.Failed } | Group-Object Name) {
        $skipped = @($Skip | Where-Object Suite -EQ $suite.Name).Count
        [pscustomobject] @{
            Suite   = $suite.Name
            Passed  = [int] ($suite.Group | Measure-Object Passed -Sum).Sum - $skipped
            Failed  = [int] ($suite.Group | Measure-Object Failed -Sum).Sum
            Skipped = $skipped
        }
    }
}

$env:PIPELINERUNNER_TEST_SKIP_LOG = (New-Item output/skipped.tsv -Force).FullName
& "$PSScriptRoot/Install-TestProgram.ps1"
& "$PSScriptRoot/Test-Style.ps1"
$programs = Invoke-Suite
$succeeded = $LASTEXITCODE -eq 0

$skips = @(Import-Csv output/skipped.tsv -Delimiter "`t" -Header Suite, Test, Reason | Sort-Object Suite, Test -Unique)
$summary = Get-Summary $programs $skips
$passed, $failed = ($summary | Measure-Object Passed, Failed -Sum).Sum
$summary | Format-Table | Out-String -Width 100
$skips.ForEach({ "Skipped $($_.Suite) $($_.Test): $($_.Reason)." })
"$passed passed, $failed failed, $($skips.Count) skipped"
if (-not $succeeded) {
    throw 'The tests failed.'
}
