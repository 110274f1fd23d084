#Requires -Version 7.5

<#
.SYNOPSIS
Times runs over SSH beside Invoke-Command, Ansible and Ansible with Mitogen. docs/performance.md has the method.

.DESCRIPTION
One sshd stands for every host: each has a loopback address and a home folder of its own. So it needs
Linux and sshd. ansible-playbook is found on PATH, Mitogen in Ansible's Python, and nxtools on
PSModulePath. A row whose program is not installed has no figures, and a warning says why.

.PARAMETER Hosts
How many hosts the rows beside Ansible have.

.PARAMETER Files
How many files each of them gets.
#>
[CmdletBinding()]
param([ValidateRange(1, 16)] [int] $Hosts = 8, [ValidateRange(1, 1000)] [int] $Files = 50)

$ErrorActionPreference = 'Stop'
$PSNativeCommandUseErrorActionPreference = $true
. "$PSScriptRoot/Row.ps1"

$sshd = Get-Command /usr/sbin/sshd, sshd -CommandType Application -ErrorAction Ignore | Select-Object -First 1
if (-not ($IsLinux -and $sshd)) { return Write-Warning 'The fleet is not measured: it needs Linux and sshd.' }

$scratch = [IO.Directory]::CreateTempSubdirectory('fleet-bench').FullName
$addresses = 1..16 | ForEach-Object { "127.0.0.$_" }
$probe = [Net.Sockets.TcpListener]::new([ipaddress]::Loopback, 0)
$probe.Start()
$port = $probe.LocalEndpoint.Port
$probe.Dispose()
$sshOptions = @{ UserKnownHostsFile = "$scratch/known-hosts"; IdentitiesOnly = 'yes'; IdentityAgent = 'none' }
$savedEnvironment = [Environment]::GetEnvironmentVariables()

function Open-Server {
    foreach ($key in 'host-key', 'client-key') { ssh-keygen -q -t ed25519 -N '' -f "$scratch/$key" }
    Set-Content "$scratch/known-hosts" "* $(Get-Content "$scratch/host-key.pub")"
    Set-Content "$scratch/sshd_config" @(
        $addresses.ForEach({ "ListenAddress ${_}:$port" })
        "HostKey $scratch/host-key"
        "AuthorizedKeysFile $scratch/client-key.pub"
        'AuthenticationMethods publickey', 'StrictModes no', 'PermitUserRC no', 'PidFile none', 'MaxStartups 100'
        'Subsystem sftp internal-sftp'
        "Subsystem powershell $([Environment]::ProcessPath) -SSHServerMode -NoLogo -NoProfile"
        foreach ($address in $addresses) {
            $null = New-Item "$scratch/$address" -ItemType Directory
            "Match LocalAddress $address"
            "SetEnv HOME=$scratch/$address POWERSHELL_TELEMETRY_OPTOUT=1 `"DOTNET_ROOT=$env:DOTNET_ROOT`""
        }
    )
    # Debian's sshd, run by root, wants the empty folder that its service would have made.
    $null = New-Item /run/sshd -ItemType Directory -ErrorAction Ignore
    $null = New-Item "$scratch/sshd.log"
    $server = Start-Process $sshd.Path "-D -f $scratch/sshd_config -E $scratch/sshd.log" -PassThru
    while (-not $server.HasExited -and (Select-String 'listening' "$scratch/sshd.log").Count -lt $addresses.Count) {
        Start-Sleep -Milliseconds 50
    }
    if ($server.HasExited) { throw "sshd did not start: $(Get-Content "$scratch/sshd.log")" }
    $server
}

# Takes away the hosts' files and shipped modules.
function Clear-Fleet {
    foreach ($address in $addresses) {
        Get-ChildItem "$scratch/$address" -Force | Remove-Item -Recurse -Force
        $null = New-Item "$scratch/$address/files" -ItemType Directory
    }
}

function Assert-Fleet {
    foreach ($address in $addresses[0..($Hosts - 1)]) {
        foreach ($number in 1..$Files) {
            $file = Get-Item "$scratch/$address/files/$number"
            if ((Get-Content $file) -cne "text $number" -or $file.UnixMode -ne '-rw-r-----') { throw "$file is not as it should be." }
        }
    }
}

function Get-Estate([string] $Type, [int] $Nodes, [int] $Resources, [string] $GetPolicy) {
    $folder = "$scratch/estate"
    Remove-Item $folder -Recurse -ErrorAction Ignore
    $null = New-Item "$folder/Projects/Prod" -ItemType Directory
    $settings = @{ ConfigurationVersion = '0.5'; PipelineRunnerVersion = '1.0.0'; Engine = 'Direct'; ShipModules = $true; GetPolicy = $GetPolicy }
    ConvertTo-Json @{ ResolutionPrecedence = @('Projects\$($Node.ProjectPresence)\$($Node.Project)'); PipelineRunnerSettings = $settings } |
        Set-Content "$folder/Datum.yml"
    $owner = if ($Type -eq 'nxtools/nxFile') { @{ Ensure = 'Present'; Owner = id -un; Group = id -gn } } else { @{} }
    foreach ($index in 1..$Nodes) {
        $address = $addresses[$index - 1]
        $declared = foreach ($number in 1..$Resources) {
            $file = @{ DestinationPath = "$scratch/$address/files/$number"; Contents = "text $number"; Mode = '0640' }
            @{ name = "item$number"; type = $Type; properties = $Type -eq 'Bench/Item' ? @{ Key = "$number" } : $file + $owner }
        }
        $target = @{
            action = 'SSH'; computerName = $address; port = $port; keyFilePath = "$scratch/client-key"
            powershellPath = [Environment]::ProcessPath; options = $sshOptions
        }
        ConvertTo-Json @{ defaultTarget = $target; resources = @($declared) } -Depth 5 | Set-Content "$folder/Projects/Prod/host$index.yml"
    }
    $folder
}

function Measure-Process([hashtable] $Case) {
    $arguments = '-NoProfile', '-File', "$PSScriptRoot/Invoke-FleetCase.ps1", '-ResultPath', "$scratch/result"
    (Measure-Command { & ([Environment]::ProcessPath) @arguments @Case > "$scratch/log" }).TotalSeconds
}

function Get-Median([double[]] $Sample) {
    @($Sample | Sort-Object)[[math]::Floor($Sample.Count / 2)]
}

function Measure-OneHost {
    ConvertTo-Json @{ HostName = $addresses[0]; Port = $port; KeyFilePath = "$scratch/client-key"; Options = $sshOptions } |
        Set-Content "$scratch/connection.json"
    $ours = @{ Case = 'Run'; Path = Get-Estate Bench/Item -Nodes 1 -Resources 200 -GetPolicy Always; Expected = 200 }
    $bare = @{ Case = 'InvokeCommand'; Path = "$scratch/connection.json"; Expected = 200 }
    $pairs = foreach ($round in 1..11) { @{ Ours = Measure-Process $ours; Bare = Measure-Process $bare } }
    Get-Row '200 resources on one host' (Get-Median $pairs.Ours) '200 bare Invoke-Command' (Get-Median $pairs.Bare) -AtMost 1
}

function Measure-Memory {
    $estate = Get-Estate Bench/Item -Nodes 16 -Resources 10 -GetPolicy Always
    $null = Measure-Process @{ Case = 'Run'; Path = $estate; Expected = 160; ThrottleLimit = 16 }
    Get-Row 'Peak memory for 16 hosts at once, in GB' ([double] (Get-Content "$scratch/result") / 1e9) '0.4 GB' 0.4 -AtMost 1
}

# $Apply gets the number of changes to expect, and returns its seconds.
function Measure-Convergence([string] $Name, [scriptblock] $Apply) {
    Write-Information "Measuring $Name on $Hosts hosts" -InformationAction Continue
    Clear-Fleet
    $first = & $Apply ($Hosts * $Files)
    Assert-Fleet
    @{ 'first apply' = $first; 'no change' = & $Apply 0 }
}

function Measure-Runner([string] $Type) {
    if (-not (Get-Module -ListAvailable $Type.Split('/')[0])) {
        Write-Warning "$Type is not measured: its module is not on PSModulePath."
        return @{}
    }
    $estate = Get-Estate $Type -Nodes $Hosts -Resources $Files -GetPolicy WhenNeeded
    Measure-Convergence $Type {
        Measure-Process @{ Case = 'Run'; Path = $estate; Expected = $Hosts * $Files; ExpectedChanges = $args[0]; ThrottleLimit = $Hosts }
    }
}

# No runner and no ssh: a PowerShell for each host, tuned as a target's is, calls the resource itself.
function Measure-NxFileAlone {
    if (-not (Get-Module -ListAvailable nxtools)) { return @{} }
    $estate = Get-Estate nxtools/nxFile -Nodes $Hosts -Resources $Files -GetPolicy WhenNeeded
    Measure-Convergence 'nxFile alone' {
        $arguments = "-NoProfile -File `"$PSScriptRoot/Invoke-NxFile.ps1`" -ExpectedChanges $($args[0] / $Hosts) -NodeFile"
        $clock = [Diagnostics.Stopwatch]::StartNew()
        $processes = foreach ($index in 1..$Hosts) {
            $environment = @{ HOME = "$scratch/$($addresses[$index - 1])"; DOTNET_TieredPGO = '0'; DOTNET_TC_CallCountThreshold = '2000' }
            Start-Process ([Environment]::ProcessPath) "$arguments `"$estate/Projects/Prod/host$index.yml`"" -Environment $environment -PassThru
        }
        $processes.WaitForExit()
        if ($processes.ExitCode -ne 0) { throw 'nxFile alone did other work than expected.' }
        $clock.Elapsed.TotalSeconds
    }
}

function Measure-Ansible([switch] $Mitogen) {
    $name = $Mitogen ? 'Mitogen' : 'Ansible'
    $playbook = Get-Command ansible-playbook -CommandType Application -TotalCount 1 -ErrorAction Ignore
    $python = $playbook ? ((Get-Content $playbook.Path -TotalCount 1) -replace '^#!\s*|\s.*') : $null
    $plugins = if ($playbook -and $Mitogen) {
        & $python -c 'import importlib.util as u; s = u.find_spec("ansible_mitogen"); print(s.submodule_search_locations[0] if s else "")'
    }
    if (-not $playbook -or ($Mitogen -and -not $plugins)) {
        Write-Warning "$name is not measured: put a virtual environment with ansible-core and mitogen on PATH."
        return @{}
    }

    $control = New-Item "$scratch/control" -ItemType Directory -Force
    $options = $sshOptions.GetEnumerator().ForEach({ "-o $($_.Key)=$($_.Value)" })
    $env:ANSIBLE_HOME, $env:ANSIBLE_CONFIG = "$scratch/ansible", "$scratch/ansible.cfg"
    Set-Content $env:ANSIBLE_CONFIG @(
        '[defaults]', "forks = $Hosts", "remote_port = $port", "private_key_file = $scratch/client-key"
        'interpreter_python = auto_silent', "remote_tmp = $scratch/remote"
        if ($Mitogen) { 'strategy = mitogen_linear', "strategy_plugins = $plugins/plugins/strategy" }
        '[ssh_connection]', 'pipelining = true', "control_path_dir = $control", "ssh_common_args = $options"
    )
    $tasks = foreach ($number in 1..$Files) {
        @{ copy = @{ dest = "$scratch/{{ inventory_hostname }}/files/$number"; content = "text $number"; mode = '0640' } }
    }
    ConvertTo-Json @(@{ hosts = 'all'; gather_facts = $false; tasks = @($tasks) }) -Depth 5 | Set-Content "$scratch/playbook.yml"

    Measure-Convergence $name {
        $inventory = ($addresses[0..($Hosts - 1)] -join ',') + ','
        try { $time = Measure-Command { '' | & $playbook -i $inventory "$scratch/playbook.yml" *> "$scratch/log" } }
        finally {
            # Each run makes its own connections, and leaves none behind.
            foreach ($socket in Get-ChildItem $control) { ssh -q -S $socket -O exit unused }
        }
        if (@(Select-String "ok=$Files\s+changed=$($args[0] / $Hosts)\s" "$scratch/log").Count -ne $Hosts) {
            throw "$name did other work than expected: $(Get-Content "$scratch/log" -Tail 10)"
        }
        $time.TotalSeconds
    }
}

$server = $null
try {
    $env:PSModulePath = "$PSScriptRoot/Modules", $env:PSModulePath -join [IO.Path]::PathSeparator
    $server = Open-Server
    Measure-OneHost
    Measure-Memory

    $ours = [ordered] @{ 'a plain resource' = Measure-Runner BenchFile/File; 'nxFile' = Measure-Runner nxtools/nxFile }
    $alone = Measure-NxFileAlone
    $withMitogen, $withPipelining = (Measure-Ansible -Mitogen), (Measure-Ansible)
    foreach ($resource in $ours.Keys) {
        foreach ($run in 'first apply', 'no change') {
            $work = "$Hosts hosts by $Files files, $resource, $run"
            Get-Row $work $ours[$resource][$run] 'Ansible, pipelining' $withPipelining[$run] -TimesAsFast 10
            Get-Row $work $ours[$resource][$run] 'Ansible, Mitogen' $withMitogen[$run] -TimesAsFast 2
        }
    }
    foreach ($run in 'first apply', 'no change') {
        Get-Row "$Hosts hosts by $Files files, nxFile, $run" $ours.nxFile[$run] 'nxFile alone' $alone[$run]
    }
}
finally {
    if ($server) { $server.Kill() }
    foreach ($name in 'PSModulePath', 'ANSIBLE_HOME', 'ANSIBLE_CONFIG') { Set-Item "env:$name" $savedEnvironment[$name] }
    Remove-Item -LiteralPath $scratch -Recurse -Force
}
