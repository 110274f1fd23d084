# Makes sure that no other account can change the cache of shipped modules, and puts the folders of
# these hashes first on PSModulePath. It returns the cache's path, and the hashes of which it has no whole copy.
param([string[]] $Hashes)

function Assert-Private([string] $Path, [int] $Forbidden) {
    # Get-Item would have to load its module first.
    $status = $ExecutionContext.InvokeProvider.Item.Get($Path, $true, $true)[0].UnixStat
    $owner = $status.GetUserName()
    $problem = if ($status.ItemType -ne 'Directory') { 'is not a folder' }
    elseif ($status.UserId -ne 0 -and $owner -cne [Environment]::UserName) { "belongs to the account '$owner'" }
    elseif ($status.Mode -band $Forbidden -and -not ($status.IsSticky -and $Path -ne $cache)) { 'is open to other accounts' }
    if ($problem) { throw "'$Path' $problem, so modules in '$cache' could be swapped." }
}

# The inventory has the length and the path of each file and empty folder, as modules/parcel.rs writes it.
# It is written last, so a file that is newer has been edited.
function Test-Whole([string] $Folder) {
    $inventory = [IO.Path]::Combine($Folder, '.inventory')
    if (-not [IO.File]::Exists($inventory)) { return $false }
    $written = [IO.File]::GetLastWriteTimeUtc($inventory)
    $fields = [IO.File]::ReadAllText($inventory).Split([char] 0)
    for ($index = 1; $index -lt $fields.Length; $index += 2) {
        $path = [IO.Path]::Combine($Folder, $fields[$index])
        $file = [IO.FileInfo]::new($path)
        $isThere = if ($path.EndsWith('/')) { [IO.Directory]::Exists($path) }
        else { $file.Exists -and $file.Length -eq $fields[$index - 1] -and $file.LastWriteTimeUtc -le $written }
        if (-not $isThere) { return $false }
    }
    $fields.Length -gt 1
}

# Notes what is in use, and removes what has long not been, as native/server/src/cache.rs does.
function Clear-Cache {
    foreach ($item in [IO.DirectoryInfo]::new($cache).GetFileSystemInfos()) {
        $pattern = if ($item -is [IO.DirectoryInfo]) { '^[0-9a-f]{32}$' } else { '^server-' }
        try {
            if ($item.Name -in $Hashes) { $item.LastWriteTimeUtc = [datetime]::UtcNow }
            elseif ($item.Name -cmatch $pattern -and $item.LastWriteTimeUtc -lt [datetime]::UtcNow.AddDays(-14)) {
                if ($item -is [IO.DirectoryInfo]) { $item.Delete($true) } else { $item.Delete() }
            }
        }
        catch { Write-Debug "'$($item.FullName)' stays as it is." }
    }
}

if ([Environment]::OSVersion.Platform -eq 'Win32NT') {
    $cache = [IO.Path]::Combine([Environment]::GetFolderPath('LocalApplicationData'), 'dsc-pipelinerunner')
    $null = [IO.Directory]::CreateDirectory($cache)
}
else {
    $advice = 'Shipped modules are kept there. Give the account a home folder that it can write to, or install the modules on the target.'

    # The current directory is read back with its links resolved.
    $previous = [Environment]::CurrentDirectory
    try { [Environment]::CurrentDirectory = $HOME }
    catch { throw "The account '$([Environment]::UserName)' has no home folder that it can enter ('$HOME'). $advice" }
    $realHome = [Environment]::CurrentDirectory
    [Environment]::CurrentDirectory = $previous

    $othersWrite, $othersUse = [Convert]::ToInt32('022', 8), [Convert]::ToInt32('077', 8)
    $cache = [IO.Path]::Combine($realHome, '.dsc-pipelinerunner')
    for ($folder = $realHome; $folder; $folder = [IO.Path]::GetDirectoryName($folder)) { Assert-Private $folder $othersWrite }
    if (-not [IO.Directory]::Exists($cache)) {
        $refusal = & /bin/mkdir -p -m 700 $cache 2>&1
        if ($LASTEXITCODE) { throw "The account cannot write to its home folder: $refusal. $advice" }
    }
    Assert-Private $cache $othersUse
}

Clear-Cache
$folders = @(foreach ($hash in $Hashes) { [IO.Path]::Combine($cache, $hash) })
$others = "$env:PSModulePath".Split([IO.Path]::PathSeparator).Where({ $_ -notin $folders })
$env:PSModulePath = ($folders + $others) -join [IO.Path]::PathSeparator
@{
    Cache   = $cache
    Missing = @($Hashes.Where({ -not (Test-Whole ([IO.Path]::Combine($cache, $_))) }))
}
