# Reads, locks or changes a node's state on this machine. native/remote/src/state describes it, and keeps
# the runner's own alike.
param([hashtable] $Store, [string] $Directory, [string] $Action, [string] $Node, [string[]] $Names, [string[]] $Texts)

$isUnix = [Environment]::OSVersion.Platform -ne 'Win32NT'
$named = if ($Directory) { $Directory } else { $env:PIPELINERUNNER_STATE_DIRECTORY }
$shared, $private = if ($named) { , [IO.Path]::GetFullPath($named) * 2 }
elseif ($isUnix) { '/var/tmp', [IO.Path]::Combine($HOME, '.dsc-pipelinerunner') }
else {
    [Environment]::GetFolderPath('CommonApplicationData')
    [IO.Path]::Combine([Environment]::GetFolderPath('LocalApplicationData'), 'dsc-pipelinerunner')
}
$locks = [IO.Path]::Combine($shared, 'dsc-pipelinerunner-locks')

function Test-Trusted([string] $Folder) {
    if (-not $isUnix) { return $true }
    # Get-Item would have to load its module first.
    $status = $ExecutionContext.InvokeProvider.Item.Get($Folder, $true, $true)[0].UnixStat
    $own = [Environment]::UserName
    $isOwn = $status.GetUserName() -ceq $own -or ($own -ceq 'root' -and "$($status.UserId)" -eq $env:SUDO_UID)
    $isOwn -and $status.ItemType -eq 'Directory' -and -not ($status.Mode -band [Convert]::ToInt32('022', 8))
}

# On Linux, systemd deletes old files from /var/tmp unless they have the sticky bit.
function Grant-Access([string] $Path, [string] $Mode = $(if ($IsLinux) { '1644' } else { '644' })) {
    if (-not $isUnix) { return }
    if ([Environment]::Version.Major -ge 7) { [IO.File]::SetUnixFileMode($Path, [Convert]::ToInt32($Mode, 8)) }
    else { & /bin/chmod $Mode $Path }
}

function Initialize-Folder([string] $Folder, [string] $Mode) {
    if ([IO.Directory]::Exists($Folder)) {
        if ([IO.File]::GetAttributes($Folder) -band 'ReparsePoint') { throw "'$Folder' is not a folder" }
    }
    elseif ($isUnix) {
        $refusal = & /bin/mkdir -p -m $Mode $Folder 2>&1
        if ($LASTEXITCODE) { throw "$refusal" }
    }
    else { $null = [IO.Directory]::CreateDirectory($Folder) }
}

# Returns nothing when others are in the way. Only a new file is opened for writing: any account may have made it.
function Open-Lock([string] $Ending, [IO.FileShare] $Share) {
    $path = [IO.Path]::Combine($locks, "$Node.$Ending")
    try {
        if (-not [IO.File]::Exists($path)) {
            [IO.File]::Open($path, 'CreateNew', 'Write', 'ReadWrite').Dispose()
            Grant-Access $path
        }
        [IO.File]::Open($path, 'Open', 'Read', $Share)
    }
    catch { if (-not [IO.File]::Exists($path)) { throw } }
}

function Test-Free {
    $probe = Open-Lock lock None
    if ($probe) { $probe.Dispose() }
    [bool] $probe
}

function Lock-Node {
    Initialize-Folder $locks 1777
    $gate = Open-Lock gate None
    if (-not $gate) { return }
    try {
        if (-not (Test-Free)) { return }
        $Store.NodeLock = Open-Lock lock Read
        # .NET goes on in silence where it cannot lock a file.
        if (Test-Free) { throw 'files cannot be locked there' }
    }
    finally { $gate.Dispose() }
}

function Read-Folder([string] $Folder, [bool] $IsTrusted) {
    foreach ($path in [IO.Directory]::GetFiles($Folder, '*.json')) {
        $file = [IO.FileInfo]::new($path)
        try {
            if (-not $file.Exists -or $file.Attributes -band 'ReparsePoint' -or $file.Length -gt 1MB) { continue }
            $text = ''
            # A pipe has no length, and reading it might never end.
            if ($file.Length) {
                $reader = [IO.StreamReader]::new([IO.File]::Open($path, 'Open', 'Read', 'ReadWrite, Delete'))
                try { $text = $reader.ReadToEnd() } finally { $reader.Dispose() }
            }
            @{ Path = $path; Text = $text; IsTrusted = $IsTrusted }
        }
        # Another run may remove a file at any moment.
        catch { if ([IO.File]::Exists($path)) { throw } }
    }
}

function Read-State {
    $accounts = if ([IO.Directory]::Exists($shared)) { [IO.Directory]::GetDirectories($shared, 'dsc-pipelinerunner.*') }
    foreach ($account in $accounts) {
        $folder = [IO.Path]::Combine($account, $Node)
        if (-not [IO.Directory]::Exists($folder)) { continue }
        $isTrusted = $isUnix -and (Test-Trusted $account) -and (Test-Trusted $folder)
        try { Read-Folder $folder $isTrusted } catch { if ($isTrusted) { throw } }
    }
    foreach ($folder in [IO.Path]::Combine($private, $Node), [IO.Path]::Combine($private, 'notifications')) {
        if ([IO.Directory]::Exists($folder)) { Read-Folder $folder (Test-Trusted $folder) }
    }
}

function Write-State([bool] $IsNotification) {
    $account = if ($IsNotification -and -not $isUnix) { $private } else { [IO.Path]::Combine($shared, "dsc-pipelinerunner.$([Environment]::UserName)") }
    foreach ($folder in $account, [IO.Path]::Combine($account, $Node)) {
        Initialize-Folder $folder 755
        if (-not (Test-Trusted $folder)) { throw "another account can write to '$folder'" }
    }
    for ($index = 0; $index -lt $Names.Length; $index++) {
        $path = [IO.Path]::Combine($folder, $Names[$index])
        $partial = [IO.Path]::Combine($folder, ".partial-$([IO.Path]::GetRandomFileName())")
        $bytes = [Text.Encoding]::UTF8.GetBytes($Texts[$index])
        try {
            $file = [IO.File]::Open($partial, 'CreateNew', 'Write')
            try {
                $file.Write($bytes, 0, $bytes.Length)
                $file.Flush($IsNotification)
            }
            finally { $file.Dispose() }
            Grant-Access $partial
            if ([IO.File]::Exists($path)) { [IO.File]::Replace($partial, $path, [NullString]::Value) } else { [IO.File]::Move($partial, $path) }
        }
        finally { [IO.File]::Delete($partial) }
        $path
    }
}

try {
    switch ($Action) {
        Answer { $true }
        Read { @{ Files = @(Read-State); Now = [long] ([datetime]::UtcNow - [datetime]::new(1970, 1, 1)).TotalMilliseconds } }
        Take { Lock-Node; [bool] $Store.NodeLock }
        Join { $Store.NodeLock = Open-Lock lock Read; [bool] $Store.NodeLock }
        Unlock { if ($Store.NodeLock) { $Store.NodeLock.Dispose(); $Store.NodeLock = $null } }
        WriteStamp { Write-State $false }
        WriteNotification { Write-State $true }
        Remove { foreach ($path in $Names) { if ([IO.File]::Exists($path)) { [IO.File]::Delete($path) } } }
    }
}
catch { throw "The node's state cannot be kept in '$shared': $($_.Exception.GetBaseException().Message.TrimEnd('.'))." }
