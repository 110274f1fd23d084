# Dot-sourced: one run of each contender. Each returns the seconds of its whole process, or nothing if it is not installed.

function Measure-Program([hashtable] $Route, [string[]] $Command) {
    $program, $arguments = $Route.Prefix + $Command
    try { (Measure-Command { '' | & $program @arguments *> "$scratch/log" }).TotalSeconds }
    catch { throw "$($Command[0]) failed: $(Get-Content "$scratch/log" -Tail 10)" }
}

function Measure-Case([hashtable] $Route, [hashtable] $Case) {
    $arguments = $Case.GetEnumerator().ForEach({ "-$($_.Key)", $_.Value })
    $command = [Environment]::ProcessPath, '-NoProfile', '-File', "$PSScriptRoot/Invoke-Case.ps1", '-ResultPath', "$scratch/peak"
    Measure-Program $Route ($command + $arguments)
}

function Get-SshArgument { $sshOptions.GetEnumerator().ForEach({ "-o $($_.Key)=$($_.Value)" }) -join ' ' }

# Writes a repository with a node for each host of the route. $Resources gets the node's index.
function Get-Estate([hashtable] $Route, [scriptblock] $Resources, [hashtable] $Setting = @{}, [hashtable] $Target = @{}) {
    $folder = "$scratch/estate"
    Remove-Item $folder -Recurse -ErrorAction Ignore
    $null = New-Item "$folder/Projects/Prod" -ItemType Directory
    $settings = @{ ConfigurationVersion = '0.5'; PipelineRunnerVersion = '1.0.0' } + $Setting
    ConvertTo-Json @{ ResolutionPrecedence = @('Projects\$($Node.ProjectPresence)\$($Node.Project)'); PipelineRunnerSettings = $settings } |
        Set-Content "$folder/Datum.yml"
    foreach ($index in 0..($Route.Addresses.Count - 1)) {
        $own = @{
            action = 'SSH'; computerName = $Route.Addresses[$index]; port = $Route.Port; keyFilePath = $Route.Key
            powershellPath = [Environment]::ProcessPath; options = $sshOptions
        }
        $node = @{ defaultTarget = $own + $Target } + ($Resources ? @{ resources = @(& $Resources $index) } : @{})
        ConvertTo-Json $node -Depth 5 | Set-Content "$folder/Projects/Prod/host$index.yml"
    }
    $folder
}

function Measure-Runner([hashtable] $Route, [bool] $Changes, [switch] $InPowerShell) {
    $type, $path, $content = $InPowerShell ? ('BenchFile/File', 'DestinationPath', 'Contents') : ('Builtin/File', 'Path', 'Content')
    $estate = Get-Estate $Route -Setting ($InPowerShell ? @{ Engine = 'Direct'; ShipModules = $true; GetPolicy = 'WhenNeeded' } : @{}) -Resources {
        foreach ($number in 1..$Files) {
            @{ name = "item$number"; type = $type; properties = @{ $path = "$(Get-FileFolder $args[0])/$number"; $content = "text $number"; Mode = '0640' } }
        }
    }
    $count = $Route.Addresses.Count
    Measure-Case $Route @{ Case = 'Run'; Path = $estate; Expected = $count * $Files; ExpectedChanges = $count * $Files * $Changes; ThrottleLimit = [Math]::Min($count, 64) }
}

# The least that any tool must do: each session's shell writes the files, and starts no program.
function Measure-BareSsh([hashtable] $Route) {
    $sessions = foreach ($index in 0..($Route.Addresses.Count - 1)) {
        $script = "umask 137; cd $(Get-FileFolder $index); " + (1..$Files).ForEach({ "printf `"text $_`" >$_;" })
        "ssh -n $(Get-SshArgument) -i $($Route.Key) -p $($Route.Port) $($Route.Addresses[$index]) '$script' &"
    }
    Measure-Program $Route 'sh', '-c', "$sessions wait"
}

function Measure-Playbook([hashtable] $Route, [string] $Playbook, [string] $Recap, [switch] $Mitogen) {
    $program = Get-Command ansible-playbook -CommandType Application -TotalCount 1 -ErrorAction Ignore
    $plugins = if ($program -and $Mitogen) {
        $python = (Get-Content $program.Path -TotalCount 1) -replace '^#!\s*|\s.*'
        & $python -c 'import importlib.util as u; s = u.find_spec("ansible_mitogen"); print(s.submodule_search_locations[0] if s else "")'
    }
    if (-not $program -or ($Mitogen -and -not $plugins)) { return }

    $control = New-Item "$scratch/control" -ItemType Directory -Force
    Set-Content "$scratch/ansible.cfg" @(
        '[defaults]', "forks = $($Route.Addresses.Count)", "remote_port = $($Route.Port)", "private_key_file = $($Route.Key)"
        'interpreter_python = auto_silent', "home = $scratch/ansible"
        if ($Mitogen) { 'strategy = mitogen_linear', "strategy_plugins = $plugins/plugins/strategy" }
        '[ssh_connection]', 'pipelining = true', "control_path_dir = $control", "ssh_common_args = $(Get-SshArgument)"
    )
    $command = 'env', "ANSIBLE_CONFIG=$scratch/ansible.cfg", $program.Path, '-i', "$($Route.Addresses -join ','),", $Playbook
    try { Measure-Program $Route $command }
    finally {
        # Each run makes its own connections, and leaves none behind.
        foreach ($socket in Get-ChildItem $control) { ssh -q -S $socket -O exit unused }
    }
    if (@(Select-String $Recap "$scratch/log").Count -ne $Route.Addresses.Count) {
        throw "Ansible did other work than expected: $(Get-Content "$scratch/log" -Tail 10)"
    }
}

function Measure-Ansible([hashtable] $Route, [bool] $Changes, [switch] $Mitogen) {
    $tasks = foreach ($number in 1..$Files) { @{ copy = @{ dest = "{{ folder }}/$number"; content = "text $number"; mode = '0640' } } }
    $variables = @{ folder = "$(Get-FileFolder 0)" -replace '0$', '{{ groups.all.index(inventory_hostname) }}'; ansible_remote_tmp = "$scratch/remote" }
    ConvertTo-Json @(@{ hosts = 'all'; gather_facts = $false; vars = $variables; tasks = @($tasks) }) -Depth 5 | Set-Content "$scratch/playbook.yml"
    Measure-Playbook $Route -Playbook "$scratch/playbook.yml" -Recap "ok=$Files\s+changed=$($Files * $Changes)\s" -Mitogen:$Mitogen
}

function Measure-Pyinfra([hashtable] $Route) {
    if (-not (Get-Command pyinfra -CommandType Application -ErrorAction Ignore)) { return }
    # Its ssh library knows no wildcard among hosts.
    Set-Content "$scratch/pyinfra-hosts" $Route.Addresses.ForEach({ "[$_]:$($Route.Port) $(Get-Content "$scratch/host-key.pub")" })
    $hosts = foreach ($index in 0..($Route.Addresses.Count - 1)) {
        $data = @{ folder = Get-FileFolder $index; ssh_port = $Route.Port; ssh_key = $Route.Key; ssh_known_hosts_file = "$scratch/pyinfra-hosts" }
        "('$($Route.Addresses[$index])', $(ConvertTo-Json $data -Compress))"
    }
    Set-Content "$scratch/inventory.py" "hosts = [$($hosts -join ', ')]"
    Measure-Program $Route 'env', "FILES=$Files", 'pyinfra', '--yes', '--parallel', $Route.Addresses.Count, "$scratch/inventory.py", "$PSScriptRoot/pyinfra_files.py"
}
