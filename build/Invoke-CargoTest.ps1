# Runs cargo test, shows its output as it comes, and returns a row for each suite.
[CmdletBinding()]
param(
    [Parameter(Mandatory)]
    [string] $Platform,

    [string[]] $ArgumentList
)

function ConvertTo-Row([string] $Name, [int] $Passed, [int] $Failed, [object[]] $Skips = @()) {
    [pscustomobject] @{ Platform = $Platform; Name = $Name; Passed = $Passed; Failed = $Failed; Skips = $Skips }
}

# A program that ends without a result has failed, whatever its exit code.
function Read-Program([string] $Output) {
    $name = $Output.Split("`n")[0] -replace '^.*[\\/ ](\w+)(-[0-9a-f]{16}(\.exe)?\))?$', '$1'
    $results = [regex]::Matches($Output, 'test result: \w+\. (\d+) passed; (\d+) failed')
    $results.ForEach({ ConvertTo-Row -Name $name -Passed $_.Groups[1].Value -Failed $_.Groups[2].Value })
    if (-not $results.Count) {
        ConvertTo-Row -Name $name -Failed 1
    }
}

$PSNativeCommandUseErrorActionPreference = $false
$ErrorActionPreference = 'Continue'
$log = $env:PIPELINERUNNER_TEST_SKIP_LOG = (New-Item "output/skipped-$Platform.tsv" -Force).FullName
$arguments = @('test', '--locked', '--no-fail-fast', '--color', 'never') + @($ArgumentList).Where({ $_ })
# PowerShell merges two streams out of order, which would put one program's result under the next one's name.
& { if ($IsWindows) { cargo @arguments 2>&1 } else { sh -c 'exec cargo "$@" 2>&1' sh @arguments } } |
    ForEach-Object ToString | Tee-Object -Variable lines | Out-Host
$succeeded = $LASTEXITCODE -eq 0

$programs = @($lines -join "`n" -split '(?m)^ +(?:Running|Doc-tests)(?= )' | Select-Object -Skip 1 | ForEach-Object { Read-Program $_ })
$skips = @(Import-Csv -LiteralPath $log -Delimiter "`t" -Header Suite, Test, Reason | Sort-Object Suite, Test -Unique)
foreach ($suite in $programs | Where-Object { $_.Passed + $_.Failed } | Group-Object Name) {
    # cargo counts a test that skipped itself as passed.
    $own = @($skips | Where-Object Suite -EQ $suite.Name)
    $passed, $failed = ($suite.Group | Measure-Object Passed, Failed -Sum).Sum
    ConvertTo-Row -Name $suite.Name -Passed ($passed - $own.Count) -Failed $failed -Skips $own
}
if (-not $programs.Where({ $_.Failed }) -and -not ($succeeded -and $programs.Where({ $_.Passed }))) {
    ConvertTo-Row -Name cargo -Failed 1
}
