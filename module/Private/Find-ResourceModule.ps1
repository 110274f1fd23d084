# Lists the resources in one version of a module, by default the newest.
# It reads the module's files and runs none of its code.
# It also runs in sessions, so it stands alone and suits Windows PowerShell 5.1.
param([string] $ModuleName, [string] $Version)

function Find-Newest([string] $Name, [string] $OnError) {
    $newest = $null
    foreach ($candidate in Get-Module -ListAvailable -Name $Name -Verbose:$false -ErrorAction $OnError) {
        if (-not $newest -or $candidate.Version -gt $newest.Version) { $newest = $candidate }
    }
    $newest
}

function Read-Syntax([string] $Path) {
    [Management.Automation.Language.Parser]::ParseFile($Path, [ref] $null, [ref] $null)
}

# A manifest may compute its values, within the limits that Import-Module sets.
function Read-Manifest([string] $Path) {
    $manifest = (Read-Syntax $Path).GetScriptBlock()
    $commands = 'Import-LocalizedData', 'ConvertFrom-StringData', 'Write-Host', 'Out-Host', 'Join-Path'
    $variables = 'PSCulture', 'PSUICulture', 'PSEdition', 'PSScriptRoot', 'EnabledExperimentalFeatures', 'true', 'false', 'null'
    $manifest.CheckRestrictedLanguage([string[]] $commands, [string[]] $variables, $true)
    & $manifest
}

# The file behind an entry of RootModule or NestedModules, or behind a using statement.
function Resolve-Part([string] $Reference, [string] $Folder) {
    $near = [IO.Path]::Combine($Folder, $Reference.Replace('\', '/'))
    $inside = [IO.Path]::Combine($near, [IO.Path]::GetFileName($near))
    foreach ($path in $near, "$near.psd1", "$near.psm1", "$inside.psd1", "$inside.psm1") {
        if ([IO.File]::Exists($path)) { return [IO.Path]::GetFullPath($path) }
    }
    if ([IO.Directory]::Exists($near)) { $Reference = $near }
    (Find-Newest $Reference SilentlyContinue).Path
}

# Adds the classes and enums in a file, and in the files that it brings in, to $Types.
function Add-Definition([string] $Path, [hashtable] $Types, [hashtable] $Seen) {
    if ($Path -notmatch '\.ps(d1|m1|1)$' -or $Seen.ContainsKey($Path)) { return }
    $Seen[$Path] = $true
    if ($Path -like '*.psd1') {
        $manifest = Read-Manifest $Path
        $parts = @($manifest['RootModule'], $manifest['ModuleToProcess']) + $manifest['NestedModules']
    }
    else {
        $syntax = Read-Syntax $Path
        foreach ($statement in $syntax.EndBlock.Statements) {
            if ($statement -is [Management.Automation.Language.TypeDefinitionAst] -and -not $Types.ContainsKey($statement.Name)) {
                $Types[$statement.Name] = $statement
            }
        }
        $parts = foreach ($statement in $syntax.UsingStatements) {
            if ($statement.UsingStatementKind -ne 'Module') { continue }
            if ($statement.Name) { $statement.Name.Value } else { $statement.ModuleSpecification.SafeGetValue() }
        }
    }
    foreach ($part in $parts) {
        if ($part -is [hashtable]) { $part = $part['ModuleName'] }
        if ($part) { Add-Definition (Resolve-Part $part ([IO.Path]::GetDirectoryName($Path))) $Types $Seen }
    }
}

# Describes a type of .NET's own that holds a text, a number, a boolean or a secret, or a list of them.
function Get-PlainType([Management.Automation.Language.ITypeName] $Name, [hashtable] $Types) {
    $plain = $Name.FullName -replace '^(System\.)?Nullable\[(.*)\]$', '$2' -replace '\[\]$'
    $isPlain = $plain -match '^(System\.)?(string|bool(ean)?|s?byte|u?int(16|32|64)?|u?long|double|pscredential|securestring)$'
    $type = if ($isPlain -and -not $Types.ContainsKey($plain)) { $plain -as [type] }
    if ($type) { @{ ElementType = $type.Name; IsArray = $Name.IsArray } } else { @{} }
}

# What a class says of its settable properties. Nothing, when a class that it derives from is out of sight.
function Get-Outline([Management.Automation.Language.TypeDefinitionAst] $Class, [hashtable] $Types) {
    $properties = [ordered] @{}
    $visited = @{}
    while (-not $visited.ContainsKey($Class.Name)) {
        $visited[$Class.Name] = $true
        foreach ($member in $Class.Members) {
            if ($member -isnot [Management.Automation.Language.PropertyMemberAst] -or $properties.Contains($member.Name)) { continue }
            $flags = $values = $null
            foreach ($attribute in $member.Attributes) {
                $kind = $attribute.TypeName.GetReflectionAttributeType()
                if ($kind -eq [Management.Automation.DscPropertyAttribute]) {
                    $flags = @(foreach ($flag in $attribute.NamedArguments) {
                            if ($flag.ExpressionOmitted -or $flag.Argument.Extent.Text -notin '$false', '0') { $flag.ArgumentName }
                        })
                }
                elseif ($kind -eq [ValidateSet]) { $values = $attribute.PositionalArguments.Value }
            }
            if ($null -eq $flags -or 'NotConfigurable' -in $flags) { continue }

            # Of the attributes that an enum can have, only [Flags()] is in use.
            $enum = $Types[$member.PropertyType.TypeName.FullName -replace '^.*\[(?=\w)|[\[\]]']
            if (-not $values -and $enum.IsEnum -and -not $enum.Attributes) { $values = $enum.Members.Name }
            $properties[$member.Name] = (Get-PlainType $member.PropertyType.TypeName $Types) + @{
                Name        = $member.Name
                IsKey       = 'Key' -in $flags
                IsMandatory = 'Key' -in $flags -or 'Mandatory' -in $flags
                Values      = @($values)
            }
        }
        if (-not $Class.BaseTypes) { return , @($properties.psbase.Values) }
        $base = $Types[$Class.BaseTypes[0].TypeName.Name]
        if (-not $base) { return }
        $Class = $base
    }
}

Set-StrictMode -Off
# The parser reports on each module that a using statement names, straight to the console.
$VerbosePreference = $WarningPreference = 'SilentlyContinue'
if ($Version) {
    $installed = @(Get-Module -ListAvailable -Name $ModuleName -Verbose:$false -ErrorAction Stop)
    $module = $installed.Where({ "$($_.Version)" -eq $Version })[0]
    if (-not $module) { return @{ OtherVersions = @(foreach ($other in $installed) { "$($other.Version)" }) } }
}
else {
    $module = Find-Newest $ModuleName Stop
    if (-not $module) { return }
}

# PowerShell's list is incomplete for some manifests, such as one that names all its functions, cmdlets and aliases.
$exports = @($module.ExportedDscResources)
if ($module.Path -like '*.psd1') { $exports += @((Read-Manifest $module.Path)['DscResourcesToExport']).Where({ $_ }) }

$types, $read = @{}, @{}
if ($exports) { Add-Definition $module.Path $types $read }
$classes = foreach ($type in $types.psbase.Values) {
    foreach ($attribute in $type.Attributes) {
        if ($attribute.TypeName.GetReflectionAttributeType() -ne [Management.Automation.DscResourceAttribute]) { continue }
        foreach ($pattern in $exports) {
            if ($type.Name -notlike $pattern) { continue }
            @{ Name = $type.Name; RunAsCredential = $attribute.NamedArguments.Argument.Value; Properties = Get-Outline $type $types }
            break
        }
    }
}

# Authors spell these folders and files in any case, also where the file system minds.
$folders = foreach ($parent in [IO.DirectoryInfo]::new($module.ModuleBase).GetDirectories()) {
    if ($parent.Name -ne 'DscResources') { continue }
    foreach ($folder in $parent.GetDirectories()) {
        $files = @{}
        foreach ($file in $folder.GetFiles()) { $files[$file.Name] = $file.FullName }
        $schema = $files["$($folder.Name).schema.mof"]
        $code = $files["$($folder.Name).psd1"]
        if (-not $code) { $code = $files["$($folder.Name).psm1"] }
        if ($schema) { @{ Name = $folder.Name; Path = $code; SchemaPath = $schema; Schema = [IO.File]::ReadAllText($schema) } }
        elseif ($files["$($folder.Name).schema.psm1"]) { @{ Name = $folder.Name; CompositePath = $files["$($folder.Name).schema.psm1"] } }
    }
}

@{
    Name         = $module.Name
    Version      = "$($module.Version)"
    Path         = $module.Path
    Files        = @($read.psbase.Keys)
    Exports      = $exports
    Classes      = @($classes)
    PlainClasses = @(foreach ($type in $types.psbase.Values) { if ($type.IsClass -and -not $type.Attributes) { $type.Name } })
    Folders      = @($folders)
}
