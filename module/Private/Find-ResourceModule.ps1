# Lists the resources in the newest version of a module, without importing it.
# It also runs in sessions, so it stands alone and suits Windows PowerShell 5.1.
param([string] $ModuleName, [string] $Name)

$module = $null
foreach ($candidate in Get-Module -ListAvailable -Name $ModuleName -Verbose:$false -ErrorAction Stop) {
    if (-not $module -or $candidate.Version -gt $module.Version) { $module = $candidate }
}
if (-not $module) { return }

# PowerShell lists none for a manifest that also names all its functions, cmdlets and aliases.
$classes = @($module.ExportedDscResources)
if (-not $classes -and $module.Path -like '*.psd1') {
    $syntax = [Management.Automation.Language.Parser]::ParseFile($module.Path, [ref] $null, [ref] $null)
    $manifest = $syntax.Find({ $args[0] -is [Management.Automation.Language.HashtableAst] }, $false)
    foreach ($pair in $manifest.KeyValuePairs) {
        if ($pair.Item1.Value -eq 'DscResourcesToExport') { $classes = @($pair.Item2.SafeGetValue()) }
    }
}

# Authors spell these folders and files in any case, also where the file system minds.
$scripts = foreach ($parent in [IO.DirectoryInfo]::new($module.ModuleBase).GetDirectories()) {
    if ($parent.Name -ne 'DscResources') { continue }
    foreach ($folder in $parent.GetDirectories()) {
        $files = @{}
        foreach ($file in $folder.GetFiles()) { $files[$file.Name] = $file.FullName }
        $schema = $files["$($folder.Name).schema.mof"]
        $code = $files["$($folder.Name).psd1"]
        if (-not $code) { $code = $files["$($folder.Name).psm1"] }
        if ($schema -and $code) { @{ Path = $code; Schema = [IO.File]::ReadAllText($schema) } }
    }
}

# A large module has megabytes of schemas. All are needed only to suggest another name.
$likely = @($scripts).Where({ $_ -and $_.Schema.IndexOf($Name, [StringComparison]::OrdinalIgnoreCase) -ge 0 })
@{
    Path    = $module.Path
    Classes = $classes
    Scripts = @(if ($likely) { $likely } else { $scripts })
}
