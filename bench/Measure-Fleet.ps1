#Requires -Version 7.5

<#
.SYNOPSIS
Times runs over SSH beside bare ssh, Ansible, Ansible with Mitogen, and pyinfra. docs/performance.md has the method.

.DESCRIPTION
It needs Linux and sshd. ansible-playbook and pyinfra are found on PATH, and Mitogen in Ansible's Python.
A row whose program is not installed has no figures.

.PARAMETER Part
Which rows to measure. Nginx needs what the test hosts of docs/testing.md need.

.PARAMETER Hosts
How many hosts the parts Files and Delay have.

.PARAMETER Files
How many files each host gets.
#>
[CmdletBinding()]
param(
    [ValidateSet('Files', 'Delay', 'Nginx', 'Scale', 'Session')] [string[]] $Part = ('Files', 'Delay', 'Nginx', 'Scale', 'Session'),
    [ValidateRange(1, 16)] [int] $Hosts = 8,
    [ValidateRange(1, 1000)] [int] $Files = 50
)

$ErrorActionPreference = 'Stop'
$PSNativeCommandUseErrorActionPreference = $true

$sshd = Get-Command /usr/sbin/sshd, sshd -CommandType Application -ErrorAction Ignore | Select-Object -First 1
if (-not ($IsLinux -and $sshd)) { return Write-Warning 'The fleet is not measured: it needs Linux and sshd.' }

$scratch = [IO.Directory]::CreateTempSubdirectory('fleet-bench').FullName
. "$PSScriptRoot/Row.ps1"
. "$PSScriptRoot/fleet/Hosts.ps1"
. "$PSScriptRoot/fleet/Contenders.ps1"

$runs = 'first apply', 'no change'

function Get-Median([double[]] $Sample) {
    if ($Sample) { @($Sample | Sort-Object)[[math]::Floor($Sample.Count / 2)] }
}

# $Apply is told whether to expect changes, and returns its seconds.
function Measure-Convergence([hashtable] $Route, [scriptblock] $Apply, [switch] $AlwaysWrites) {
    Clear-Fleet $Route
    $first = & $Apply $true
    if (-not $first) { return @{} }
    $written = Assert-Fleet $Route
    $second = & $Apply $false
    if ((Assert-Fleet $Route) -ne $written -and -not $AlwaysWrites) { throw "A second run of { $Apply } wrote a file." }
    @{ 'first apply' = $first; 'no change' = $second }
}

# The two that take seconds run by turns.
function Measure-BesideSsh([hashtable] $Route, [int] $Rounds) {
    $pairs = foreach ($round in 1..$Rounds) {
        @{
            Ours = Measure-Convergence $Route { Measure-Runner $Route $args[0] }
            Bare = Measure-Convergence $Route { Measure-BareSsh $Route } -AlwaysWrites
        }
    }
    $medians = @{ Ours = @{}; Bare = @{} }
    foreach ($run in $runs) { 'Ours', 'Bare' | ForEach-Object { $medians.$_.$run = Get-Median $pairs.$_.$run } }
    $medians
}

function Measure-File {
    $route = Get-Route $Hosts $port
    $near = Measure-BesideSsh $route 7
    $mitogen = Measure-Convergence $route { Measure-Ansible $route $args[0] -Mitogen }
    $ansible = Measure-Convergence $route { Measure-Ansible $route $args[0] }
    $pyinfra = Measure-Convergence $route { Measure-Pyinfra $route }
    $inPowerShell = Measure-Convergence $route { Measure-Runner $route $args[0] -InPowerShell }
    foreach ($run in $runs) {
        $work = "$Hosts hosts by $Files files, $run"
        Get-Row $work $near.Ours[$run] 'Bare ssh' $near.Bare[$run] -AtMost 2
        Get-Row $work $near.Ours[$run] 'Ansible, Mitogen' $mitogen[$run] -TimesAsFast 10
        Get-Row $work $near.Ours[$run] 'Ansible, pipelining' $ansible[$run] -TimesAsFast 1
        Get-Row $work $near.Ours[$run] 'pyinfra' $pyinfra[$run] -TimesAsFast 1
        Get-Row "$work, a PowerShell resource" $inPowerShell[$run] 'Ansible, Mitogen' $mitogen[$run] -TimesAsFast 2
    }
}

function Measure-Delay {
    $route = Get-Route $Hosts (Get-FreePort)
    $proxy, $null = Open-Helper python3 ("$PSScriptRoot/fleet/delay.py", $route.Port, $port, '0.05' + $route.Addresses)
    try {
        $far = Measure-BesideSsh $route 3
        $mitogen = Measure-Convergence $route { Measure-Ansible $route $args[0] -Mitogen }
        $pyinfra = Measure-Convergence $route { Measure-Pyinfra $route }
    }
    finally { $proxy.Kill() }
    foreach ($run in $runs) {
        $work = "$Hosts hosts by $Files files, 50 ms away, $run"
        Get-Row $work $far.Ours[$run] 'Bare ssh' $far.Bare[$run]
        Get-Row $work $far.Ours[$run] 'Ansible, Mitogen' $mitogen[$run] -TimesAsFast 5
        Get-Row $work $far.Ours[$run] 'pyinfra' $pyinfra[$run] -TimesAsFast 1
    }
}

function Measure-Nginx {
    $arguments = 'run', '--quiet', '--manifest-path', "$PSScriptRoot/../tests/suites/servers/Cargo.toml", $scratch, 'web01', 'web02', 'web03'
    $keeper, $greeting = Open-Helper cargo $arguments
    try {
        if (-not $greeting) { return Write-Warning 'The nginx estate is not measured: no test host could be started.' }
        $network, $hostKey = $greeting.Split(' ', 2)
        Add-Content "$scratch/known-hosts" "* $hostKey"
        $route = @{ Addresses = (1..3).ForEach({ "192.0.2.$_" }); Port = 22; Key = "$scratch/fleet-key"; Prefix = 'nsenter', '--net', '--target', $network }
        $estate = Get-Estate $route -Target @{ userName = 'deploy'; sudo = $true }
        Copy-Item "$PSScriptRoot/fleet/nginx/*" $estate -Recurse -Force
        openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -subj /CN=localhost -keyout "$scratch/shop.key" -out "$estate/files/shop.crt" 2>$null
        $route.Prefix += 'env', "SHOP_TLS_KEY=$(Get-Content "$scratch/shop.key" -Raw)"
        $case = @{ Case = 'Run'; Path = $estate; Expected = 24; ThrottleLimit = 3 }
        $null = Measure-Case $route ($case + @{ ExpectedChanges = 21 })
        $pairs = foreach ($round in 1..3) {
            @{ Ours = Measure-Case $route $case; Theirs = Measure-Playbook $route -Playbook "$estate/playbook.yml" -Recap 'ok=8\s+changed=0\s' -Mitogen }
        }
        Get-Row 'The nginx estate on 3 test hosts, no change' (Get-Median $pairs.Ours) 'Ansible, Mitogen' (Get-Median $pairs.Theirs) -TimesAsFast 5
    }
    finally {
        $keeper.StandardInput.Close()
        $keeper.WaitForExit()
    }
}

function Measure-Scale {
    $peaks = [Collections.Generic.List[double]]::new()
    $few, $many = foreach ($route in (Get-Route 20 $port), (Get-Route 200 $port)) {
        Measure-Convergence $route {
            Measure-Runner $route $args[0]
            $peaks.Add((Get-Content "$scratch/peak"))
        }
    }
    foreach ($run in $runs) { Get-Row "200 hosts by $Files files, $run" $many[$run] '20 hosts' $few[$run] -AtMost 10 }
    Get-Row 'Peak memory for 200 hosts, 64 at once, in GB' (($peaks | Measure-Object -Maximum).Maximum / 1e9) '0.4 GB' 0.4 -AtMost 1
}

function Measure-Session {
    $route = Get-Route 1 $port
    Clear-Fleet $route
    ConvertTo-Json @{ HostName = $route.Addresses[0]; Port = $port; KeyFilePath = $route.Key; Options = $sshOptions } | Set-Content "$scratch/connection.json"
    $estate = Get-Estate $route -Setting @{ Engine = 'Direct'; ShipModules = $true } -Resources {
        (1..200).ForEach({ @{ name = "item$_"; type = 'Bench/Item'; properties = @{ Key = "$_" } } })
    }
    $pairs = foreach ($round in 1..11) {
        @{
            Ours = Measure-Case $route @{ Case = 'Run'; Path = $estate; Expected = 200 }
            Bare = Measure-Case $route @{ Case = 'InvokeCommand'; Path = "$scratch/connection.json"; Expected = 200 }
        }
    }
    Get-Row '200 PowerShell resources on one host' (Get-Median $pairs.Ours) '200 bare Invoke-Command' (Get-Median $pairs.Bare) -AtMost 1
}

$server, $modulePath, $port = $null, $env:PSModulePath, (Get-FreePort)
try {
    $env:PSModulePath = "$PSScriptRoot/Modules", $modulePath -join [IO.Path]::PathSeparator
    $server = Open-Server $sshd.Path $port
    foreach ($name in $Part) {
        Write-Information "Measuring the fleet: $name" -InformationAction Continue
        & "Measure-$($name -replace 's$')"
    }
}
finally {
    if ($server) { $server.Kill() }
    $env:PSModulePath = $modulePath
    Remove-Item -LiteralPath $scratch -Recurse -Force
}
