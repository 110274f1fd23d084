# Adds pieces of a module's files to a folder of this session's own. With the last of them, that folder
# takes the hash for its name, so a module is in the cache whole or not at all.
param([string] $Cache, [string] $Hash, [string] $Session, [hashtable[]] $Pieces, [bool] $IsFirst, [bool] $IsLast)

function Save-Piece([hashtable] $Piece) {
    $path = [IO.Path]::Combine($partial, $Piece.Path)
    $null = [IO.Directory]::CreateDirectory([IO.Path]::GetDirectoryName($path))
    if ($path.EndsWith('/')) { return }
    $packed = [IO.MemoryStream]::new([Convert]::FromBase64String($Piece.Content))
    # A new file that exists is one whose name differs from another's only in case.
    $file = [IO.File]::Open($path, $(if ($Piece.IsNew) { 'CreateNew' } else { 'Append' }), 'Write')
    try {
        [IO.Compression.DeflateStream]::new($packed, [IO.Compression.CompressionMode]::Decompress).CopyTo($file)
        $file.Flush($true)
    }
    finally {
        $file.Dispose()
    }
    if ($Piece.IsExecutable -and [Environment]::OSVersion.Platform -ne 'Win32NT') { & /bin/chmod u+x $path }
}

function Test-SameContent([IO.FileInfo] $Left, [IO.FileInfo] $Right) {
    $Left.Length -eq $Right.Length -and
    [Linq.Enumerable]::SequenceEqual([IO.File]::ReadAllBytes($Left.FullName), [IO.File]::ReadAllBytes($Right.FullName))
}

# Another run may be using that copy, so only what is wrong with it is touched.
function Repair-Copy {
    foreach ($item in [IO.DirectoryInfo]::new($partial).GetFileSystemInfos('*', 'AllDirectories')) {
        $there = [IO.FileInfo]::new($final + $item.FullName.Substring($partial.Length))
        if ($item -is [IO.DirectoryInfo]) { $null = [IO.Directory]::CreateDirectory($there.FullName); continue }
        if ($there.Exists -and (Test-SameContent $item $there)) { continue }
        $null = [IO.Directory]::CreateDirectory($there.DirectoryName)
        if ($there.Exists) { [IO.File]::Replace($item.FullName, $there.FullName, [NullString]::Value); continue }
        try { [IO.File]::Move($item.FullName, $there.FullName) }
        catch { if (-not [IO.File]::Exists($there.FullName)) { throw } }
    }
    [IO.File]::SetLastWriteTimeUtc([IO.Path]::Combine($final, '.inventory'), [datetime]::UtcNow)
}

$final = [IO.Path]::Combine($Cache, $Hash)
$partial = [IO.Path]::Combine($Cache, "$Session.partial")

if ($IsFirst) {
    # What a broken connection has left behind.
    foreach ($folder in [IO.DirectoryInfo]::new($Cache).GetDirectories('*.partial')) {
        if ($folder.FullName -eq $partial) { $folder.Delete($true) }
        elseif ($folder.LastWriteTimeUtc -lt [datetime]::UtcNow.AddDays(-1)) {
            Remove-Item -LiteralPath $folder.FullName -Recurse -Force -ErrorAction Ignore
        }
    }
}

foreach ($piece in $Pieces) {
    try { Save-Piece $piece }
    catch { throw "'$($piece.Path)' cannot be written to '$Cache': $($_.Exception.GetBaseException().Message)" }
}

if ($IsLast) {
    try {
        [IO.Directory]::Move($partial, $final)
    }
    catch {
        # Another run has put the same content there first, or an earlier copy is damaged.
        if (-not [IO.Directory]::Exists($final)) { throw }
        Repair-Copy
        [IO.Directory]::Delete($partial, $true)
    }
}
