# Loads a resource's class, or a MOF resource's module, into $Store under $Key.
# It describes the settable properties of the class and of the classes within it, or the parameters of
# each of the module's functions.
# It also runs in sessions, so it stands alone and suits Windows PowerShell 5.1.
param([hashtable] $Store, [string] $Key, [string] $Path, [string] $ClassName, [bool] $Reload, [string] $Manifest, [hashtable] $Pins)

# PowerShell meets a requirement with a copy that is loaded, or else with the newest.
function Import-PinnedRequirement([string] $Of, [hashtable] $Seen) {
    $parent = @(Get-Module -ListAvailable -Name $Of -Verbose:$false)[0]
    foreach ($name in $parent.RequiredModules.Name) {
        if (-not $name -or $Seen.ContainsKey($name)) { continue }
        $Seen[$name] = $true
        $pin = $Pins[$name]
        $copy = Get-Module -ListAvailable -Name $name -Verbose:$false |
            Where-Object { -not $pin -or "$($_.Version)" -eq $pin } | Sort-Object -Property Version | Select-Object -Last 1
        if ($copy) { Import-PinnedRequirement $copy.Path $Seen }
        if (-not $pin) { continue }
        if (-not $copy) { throw "Module [$($parent.Name)] requires [$name], which is pinned to version $pin. That version is not installed." }
        Import-Module -Name $copy.Path -Global -DisableNameChecking -Verbose:$false -ErrorAction Stop
    }
}

# No import replaces a class that came through a using statement, a required module, or one that the caller has imported.
function Assert-Current([psmoduleinfo] $Part, [datetime] $Since) {
    $isEdited = $Part.Path -like '*.psm1' -and [IO.File]::GetLastWriteTime($Part.Path) -gt $Since
    if ($isEdited -and $Part.Definition -cne [IO.File]::ReadAllText($Part.Path)) {
        throw "'$($Part.Path)' has been edited since this PowerShell loaded it, so the earlier code would run. Start a new session."
    }
}

# The module, and all that one of its lists of modules leads to.
function Get-Family([psmoduleinfo] $Head, [string] $List) {
    $family = [Collections.Generic.List[psmoduleinfo]] @($Head)
    for ($index = 0; $index -lt $family.Count; $index++) {
        foreach ($member in $family[$index].$List) { if (-not $family.Contains($member)) { $family.Add($member) } }
    }
    $family
}

if ($Manifest) { Import-PinnedRequirement $Manifest @{} }

# A reload picks up edits since the last run, but would take the module from a caller who imported it.
$force = $Reload -and -not (Get-Module -Name ([IO.Path]::GetFileNameWithoutExtension($Path)))

# Importing from a throwaway module keeps the resource's commands out of everyone's scope.
$module = & ([psmoduleinfo]::new($true)) {
    param([string] $Path, [bool] $Force)
    Import-Module -Name $Path -Force:$Force -PassThru -DisableNameChecking -Verbose:$false -ErrorAction Stop
} $Path $force
$module = @($module)[-1]

$parts = @(Get-Family $module NestedModules)
$required = @(Get-Family $module RequiredModules).Where({ $_ -ne $module })

foreach ($other in $required.Where({ $Pins -and $Pins[$_.Name] -and "$($_.Version)" -ne $Pins[$_.Name] })) {
    throw "Module [$($other.Name)] is pinned to version $($Pins[$other.Name]), but version $($other.Version) is loaded. A manifest requires that one, or this session had it before the run."
}
# Windows PowerShell reads a file in another encoding, and no session of it outlives a node.
if ($PSVersionTable.PSEdition -eq 'Core') {
    $started = [Diagnostics.Process]::GetCurrentProcess().StartTime
    foreach ($part in $parts + $required) { Assert-Current $part $started }
}

if (-not $ClassName) {
    $Store[$Key] = $module
    $functions = @{}
    foreach ($method in 'Get', 'Set', 'Test') {
        $function = $module.ExportedCommands["$method-TargetResource"]
        if (-not $function) { continue }
        $functions[$method] = @(foreach ($parameter in $function.Parameters.psbase.Values) {
                $everywhere = $parameter.ParameterSets['__AllParameterSets']
                @{
                    Name        = $parameter.Name
                    ElementType = $parameter.ParameterType.Name.TrimEnd('[]')
                    IsMandatory = [bool] ($everywhere -and $everywhere.IsMandatory)
                }
            })
    }
    return @{ Functions = $functions }
}

$class = $null
foreach ($part in $parts) {
    if ($class -or -not $part.SessionState) { continue }
    $type = & $part { $args[0] -as [type] } $ClassName
    if ($type -and $type.IsDefined([Management.Automation.DscResourceAttribute], $true)) { $class = $type }
}
if (-not $class) { return }
$Store[$Key] = $class

$classes = @{}
$pending = [Collections.Queue]::new(@($class))
while ($pending.Count) {
    $type = $pending.Dequeue()
    if ($classes.ContainsKey($type.Name)) { continue }
    $classes[$type.Name] = @(foreach ($property in $type.GetProperties('Public, Instance')) {
            $declaration = @($property.GetCustomAttributes([Management.Automation.DscPropertyAttribute], $true))
            if ($type -eq $class -and (-not $declaration -or $declaration[0].NotConfigurable)) { continue }

            $element = $property.PropertyType
            $isList = $element.IsArray -or $element.Name -eq 'List`1'
            if ($element.IsArray) { $element = $element.GetElementType() }
            elseif ($isList) { $element = $element.GenericTypeArguments[0] }
            if ([Nullable]::GetUnderlyingType($element)) { $element = [Nullable]::GetUnderlyingType($element) }
            if ($element.IsClass -and $element.Assembly.IsDynamic) { $pending.Enqueue($element) }

            $values = foreach ($set in $property.GetCustomAttributes([ValidateSet], $true)) { $set.ValidValues }
            if (-not $values -and $element.IsEnum -and -not $element.IsDefined([FlagsAttribute], $false)) {
                $values = [enum]::GetNames($element)
            }
            @{
                Name        = $property.Name
                ElementType = $element.Name
                IsArray     = $isList
                IsEnum      = $element.IsEnum
                IsMandatory = [bool] ($declaration -and ($declaration[0].Key -or $declaration[0].Mandatory))
                Values      = @($values)
            }
        })
}
$declaration = @($class.GetCustomAttributes([Management.Automation.DscResourceAttribute], $true))[0]
@{ Classes = $classes; RunAsCredential = "$($declaration.RunAsCredential)" }
