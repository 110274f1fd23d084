# Reads, writes or removes the record of one pending notification. A record is whole, and on the disk,
# before the change that it announces begins.
param([string] $Action, [string] $Name, [string] $Text)

$isUnix = [Environment]::OSVersion.Platform -ne 'Win32NT'
$state = if ($env:PIPELINERUNNER_STATE_DIRECTORY) { $env:PIPELINERUNNER_STATE_DIRECTORY }
elseif ($isUnix) { [IO.Path]::Combine($HOME, '.dsc-pipelinerunner') }
else { [IO.Path]::Combine([Environment]::GetFolderPath('LocalApplicationData'), 'dsc-pipelinerunner') }
$folder = [IO.Path]::Combine([IO.Path]::GetFullPath($state), 'notifications')
$path = [IO.Path]::Combine($folder, $Name)

$exists = [IO.File]::Exists($path)
if ($Action -ne 'Write' -and -not $exists) { return }

if ($isUnix) {
    if (-not [IO.Directory]::Exists($folder)) {
        $refusal = & /bin/mkdir -p -m 700 ([IO.Path]::GetDirectoryName($folder)) $folder 2>&1
        if ($LASTEXITCODE) { throw "Notifications cannot be kept in '$folder': $refusal" }
    }
    $status = (Get-Item -LiteralPath $folder -Force).UnixStat
    if ($status.GetUserName() -cne [Environment]::UserName -or $status.Mode -band [Convert]::ToInt32('022', 8)) {
        throw "Notifications cannot be kept in '$folder': another account can write there."
    }
}
else {
    $null = [IO.Directory]::CreateDirectory($folder)
}

if ($Action -eq 'Read') { return [IO.File]::ReadAllText($path) }
if ($Action -eq 'Remove') { return [IO.File]::Delete($path) }

$partial = [IO.Path]::Combine($folder, ".partial-$([IO.Path]::GetRandomFileName())")
$bytes = [Text.Encoding]::UTF8.GetBytes($Text)
try {
    $file = [IO.File]::Open($partial, 'CreateNew', 'Write')
    try {
        $file.Write($bytes, 0, $bytes.Length)
        $file.Flush($true)
    }
    finally {
        $file.Dispose()
    }
    if ($exists) { [IO.File]::Replace($partial, $path, [NullString]::Value) } else { [IO.File]::Move($partial, $path) }
}
catch {
    $refusal = $_.Exception.GetBaseException().Message
    if ([IO.File]::Exists($partial)) { [IO.File]::Delete($partial) }
    throw "Notifications cannot be kept in '$folder': $refusal"
}
