<#
.SYNOPSIS
Parses a file of Configuration blocks without PSDesiredStateConfiguration, and outlines it.

.DESCRIPTION
PowerShell's own parser needs that module as soon as it meets the word `configuration`. So the word is
replaced by a dynamic keyword, within whose block the resources are dynamic keywords too. Each of those
becomes a call of `Dsc\<keyword>`, which Invoke-ConfigurationFile.ps1 supplies.
#>
using namespace System.Management.Automation.Language

param(
    [Parameter(Mandatory)] [AllowEmptyString()] [string] $Text,
    [Parameter(Mandatory)] [string] $Path,
    # Each with a Name, its Properties, and IsNameless for an embedded instance.
    [Parameter(Mandatory)] [AllowEmptyCollection()] [hashtable[]] $Keyword,
    # Whether a module is missing, so that its keywords can only be told by how they are used.
    [Parameter(Mandatory)] [bool] $MayLackKeywords
)

function Get-Keyword([string] $Name, [DynamicKeywordNameMode] $NameMode, [DynamicKeywordBodyMode] $BodyMode = 'Hashtable') {
    [DynamicKeyword] @{ Keyword = $Name; ImplementingModule = 'Dsc'; NameMode = $NameMode; BodyMode = $BodyMode }
}

function Add-Property([DynamicKeyword] $To, [string[]] $Name) {
    foreach ($each in $Name) { $To.Properties[$each] = [DynamicKeywordProperty] @{ Name = $each } }
}

function Find-Syntax([Ast] $Within, [type] $Kind) {
    $Within.FindAll({ $args[0] -is $Kind }, $true)
}

function Get-Ancestor([Ast] $Of) {
    for ($outer = $Of.Parent; $outer; $outer = $outer.Parent) { $outer }
}

function Test-Configuration([Ast] $Syntax) {
    $Syntax -is [DynamicKeywordStatementAst] -and $headers.Contains($Syntax.CommandElements[0].Value)
}

# Outside a configuration the keywords are ordinary words, such as a script's own function Log.
function Read-Source([string] $Source) {
    $nesting = @{ Depth = 0 }
    [DynamicKeyword]::Push()
    try {
        foreach ($standIn in $headers.Keys) {
            $header = Get-Keyword $standIn NameRequired ScriptBlock
            $header.PreParse = { if (-not $nesting.Depth++) { $keywords.psbase.Values.ForEach({ [DynamicKeyword]::AddKeyword($_) }) } }
            $header.PostParse = { if (-not --$nesting.Depth) { $keywords.psbase.Keys.ForEach({ [DynamicKeyword]::RemoveKeyword($_) }) } }
            [DynamicKeyword]::AddKeyword($header)
        }
        $tokens = $errors = $null
        @{ Syntax = [Parser]::ParseInput($Source, $Path, [ref] $tokens, [ref] $errors); Tokens = $tokens; Errors = $errors }
    }
    finally {
        [DynamicKeyword]::Pop()
    }
}

# No line moves, so every position is one in the user's file.
function Get-Source {
    $source = $Text
    foreach ($header in $headers.GetEnumerator() | Sort-Object { $_.Value.Index } -Descending) {
        $found = $header.Value
        $source = $source.Remove($found.Index, $found.Length).Insert($found.Index, ($found.Value -replace '\S') + $header.Key)
    }
    $source
}

# A match in a string or a comment is text, and must stay as it is.
function Skip-FalseHeader([Token[]] $Token) {
    $real = $Token.Where({ $_.Kind -eq 'DynamicKeyword' }).Text
    foreach ($standIn in @($headers.Keys).Where({ $_ -notin $real })) {
        $headers.Remove($standIn)
        $true
    }
}

# The parser refuses a property that it was not told of. Whether the resource has it is judged later.
function Add-UsedProperty([Ast] $Syntax) {
    foreach ($block in Find-Syntax $Syntax ([DynamicKeywordStatementAst])) {
        $known = $keywords[$block.CommandElements[0].Value]
        foreach ($key in $block.CommandElements[-1].KeyValuePairs.Item1) {
            if ($key -isnot [StringConstantExpressionAst] -or $known.Properties.ContainsKey($key.Value)) { continue }
            Add-Property $known $key.Value
            $true
        }
    }
}

# `Word name { }` or `Word { }`, where the word is no command.
function Test-BlockShape([Ast] $Syntax) {
    if ($Syntax -isnot [CommandAst] -or $Syntax.GetCommandName() -notmatch '^[a-z]\w*$') { return $false }
    $elements = $Syntax.CommandElements
    $hasBlock = $elements[-1] -is [ScriptBlockExpressionAst]
    $elements.Count - $hasBlock -in 1, 2 -and $elements[1].Extent.Text -notmatch '^[=-]' -and
    ($hasBlock -or $Syntax.Extent.StartScriptPosition.GetFullScript().Substring($Syntax.Extent.EndOffset) -match "^$gap\{")
}

function Add-UsedKeyword([Ast] $Syntax) {
    $commands = @((Find-Syntax $Syntax ([FunctionDefinitionAst])).Name) + (Get-Alias).Name
    foreach ($command in (Find-Syntax $Syntax ([CommandAst])).Where({ Test-BlockShape $_ })) {
        $name, $ancestors = $command.GetCommandName(), @(Get-Ancestor $command)
        $isNamed = $command.CommandElements.Count -gt 1 -and $command.CommandElements[1] -isnot [ScriptBlockExpressionAst]
        # What looks like a script block may be the properties of a keyword that is yet to be found.
        $isInValue = $ancestors.Where({ (Test-BlockShape $_) -or $_ -is [HashtableAst] -or $_.Expression -is [ScriptBlockExpressionAst] -and $_.Parent.Parent -isnot [HashtableAst] })
        if ($keywords.ContainsKey($name) -or $name -in $commands -or ($isNamed -and $isInValue) -or -not $ancestors.Where({ Test-Configuration $_ })) { continue }
        $keywords[$name] = Get-Keyword $name ($isNamed ? 'NameRequired' : 'NoName')
        $true
    }
}

function Read-Import([CommandAst] $Command) {
    function Import-DscResource([string[]] $Name, [Alias('Module')] [object[]] $ModuleName, [string] $ModuleVersion) {
        $line = $Command.Extent.StartLineNumber
        if (-not $ModuleName) { return @{ Resources = $Name; Line = $line } }
        foreach ($module in $ModuleName) {
            if ($module -isnot [hashtable]) { $module = @{ ModuleName = $module; ModuleVersion = $ModuleVersion } }
            @{ Module = "$($module.ModuleName)"; Version = "$($module.RequiredVersion ?? $module.ModuleVersion)"; Line = $line }
        }
    }
    & ([scriptblock]::Create($Command.Extent.Text))
}

function Get-Parameter([ScriptBlockAst] $Of) {
    $compared = (Find-Syntax $Of ([MemberExpressionAst])).Where({
            ($_.Parent.Operator -match '^[IC](eq|ne|(not)?(like|match|in|contains))$' -and $_.Parent.Extent.Text -notmatch '\$null') -or
            $_.Parent.Member.Value -in 'Equals', 'StartsWith', 'EndsWith' -or $_.Parent.Parent.Parent -is [SwitchStatementAst]
        }).Expression.VariablePath.UserPath
    foreach ($parameter in $Of.ParamBlock.Parameters) {
        $name = $parameter.Name.VariablePath.UserPath
        @{ Name = $name; IsCredential = $parameter.StaticType -eq [pscredential]; IsCompared = $name -in $compared }
    }
}

function Find-Call([string] $Name) {
    $commands.Where({ $_.GetCommandName() -eq $Name -and -not (Get-Ancestor $_).Where({ Test-Configuration $_ }) })
}

# The calls, with those of the functions in which they stand.
function Expand-Call([Ast[]] $Call) {
    $found = [Collections.Generic.List[Ast]]::new($Call)
    for ($index = 0; $index -lt $found.Count; $index++) {
        $function = (Get-Ancestor $found[$index]).Where({ $_ -is [FunctionDefinitionAst] }, 'First')
        foreach ($outer in $function.ForEach({ Find-Call $_.Name })) { if ($outer -notin $found) { $found.Add($outer) } }
    }
    $found
}

function Test-CalledOnce([string] $Name) {
    $chain = @(Expand-Call @(Find-Call $Name))
    $ancestors = $chain.ForEach({ Get-Ancestor $_ })
    $chain.Count -eq 1 + $ancestors.Where({ $_ -is [FunctionDefinitionAst] }).Count -and
    -not $ancestors.Where({ $_ -is [LabeledStatementAst] -or $_ -is [ScriptBlockExpressionAst] })
}

# What follows the last call hands the MOF files to the Local Configuration Manager, or tidies up.
function Get-Ending([ScriptBlockAst] $Syntax, [Ast[]] $Definition, [Ast[]] $Call) {
    if (-not $Call) { return }
    $last = ($Definition + (Expand-Call $Call)).Extent.EndOffset | Sort-Object -Bottom 1
    $Syntax.EndBlock.Statements.Where({ $Syntax.EndBlock.Unnamed -and $_.Extent.StartOffset -ge $last }, 'First')
}

Set-StrictMode -Off
$gap = '(?:\s|<#(?s:.*?)#>|#.*\n)*'
$pattern = '(?<Meta>\[\s*DscLocalConfigurationManager\s*\(\s*\)\s*\]\s*)?(?<![^\s;{}\]])configuration(?=[ \t]+[''"]?(?<Name>[^\s{''"#]+)[''"]?' + $gap + '\{)'

$keywords = @{ Node = Get-Keyword Node NameRequired ScriptBlock }
foreach ($given in $Keyword) {
    $keywords[$given.Name] = Get-Keyword $given.Name ($given.IsNameless ? 'NoName' : 'NameRequired')
    Add-Property $keywords[$given.Name] $given.Properties
}
$imported = @($keywords.psbase.Keys)

$headers = [ordered] @{}
foreach ($found in [regex]::Matches($Text, $pattern, 'IgnoreCase')) {
    $headers["PipelineRunnerConfiguration$($headers.Count)"] = $found
    # One configuration can use another of the same file as a resource.
    $keywords[$found.Groups['Name'].Value] ??= Get-Keyword $found.Groups['Name'].Value NameRequired
}

do {
    $source = Get-Source
    $parsed = Read-Source $source
    $hasLearnt = (Skip-FalseHeader $parsed.Tokens) -or (Add-UsedProperty $parsed.Syntax) -or ($MayLackKeywords -and (Add-UsedKeyword $parsed.Syntax))
} while ($hasLearnt)

$blocks = @(Find-Syntax $parsed.Syntax ([DynamicKeywordStatementAst]))
$commands = @(Find-Syntax $parsed.Syntax ([CommandAst]))
$definitions = $blocks.Where({ (Test-Configuration $_) -and -not (Get-Ancestor $_).Where({ $_ -is [HashtableAst] }) })
$calls = @()
$configurations = foreach ($definition in $definitions) {
    $header = $headers[$definition.CommandElements[0].Value]
    $name, $body = $header.Groups['Name'].Value, $definition.CommandElements[-1].ScriptBlock
    $ownCalls = @(Find-Call $name)
    $calls += $ownCalls
    @{
        Name       = $name
        Line       = $definition.Extent.StartLineNumber
        IsMeta     = $header.Groups['Meta'].Success
        IsCalled   = [bool] $ownCalls
        IsUsed     = $name -notin $imported -and $blocks.Where({ $_.CommandElements[0].Value -eq $name -and $definition -notin (Get-Ancestor $_) })
        Parameters = @(Get-Parameter $body)
        Imports    = @((Find-Syntax $body ([CommandAst])).Where({ $_.GetCommandName() -eq 'Import-DscResource' }).ForEach({ Read-Import $_ }))
    }
}

$propertyLines = @{}
foreach ($block in $blocks) {
    $lines = $propertyLines["$($block.Extent.StartLineNumber)"] ??= @{}
    foreach ($key in $block.CommandElements[-1].KeyValuePairs.Item1) { $lines["$($key.Value)"] = $key.Extent.StartLineNumber }
}

$names = @{}
foreach ($standIn in $headers.Keys) { $names[$standIn] = $headers[$standIn].Groups['Name'].Value }

# Those with a sensitive name are secrets, wherever the script then puts them.
$constants = @(
    foreach ($assignment in Find-Syntax $parsed.Syntax ([AssignmentStatementAst])) { , ($assignment.Left.Extent.Text, $assignment.Right.Expression) }
    foreach ($parameter in Find-Syntax $parsed.Syntax ([ParameterAst])) { , ($parameter.Name.Extent.Text, $parameter.DefaultValue) }
    foreach ($pair in (Find-Syntax $parsed.Syntax ([HashtableAst])).KeyValuePairs) { , ($pair.Item1.Extent.Text, $pair.Item2.PipelineElements.Expression) }
).Where({ $_[1] -is [StringConstantExpressionAst] }).ForEach({ @{ ($_[0] -replace '^.*[$.:]|\W') = $_[1].Value } })

$ending = Get-Ending $parsed.Syntax $definitions $calls
$kept = $ending -and -not $parsed.Errors ? (Read-Source $source.Substring(0, $ending.Extent.StartOffset)) : $parsed
$outline = @{
    Configurations = @($configurations)
    Parameters     = @(Get-Parameter $parsed.Syntax)
    Constants      = @($constants)
    PropertyLines  = $propertyLines
    Errors         = @($kept.Errors.ForEach({ @{ Message = $_.Message; Line = $_.Extent.StartLineNumber } }))
}
# As an object it stays in PowerShell, for Invoke-ConfigurationFile.ps1.
$outline.File = [pscustomobject] @{
    Path        = $Path
    Syntax      = $kept.Syntax
    Headers     = $names
    CalledOnce  = @($names.psbase.Values).Where({ Test-CalledOnce $_ })
    # The variables from which its code may take a password.
    Credentials = @($Text -match 'GetNetworkCredential|SecureString' ? (Find-Syntax $parsed.Syntax ([VariableExpressionAst])).VariablePath.UserPath : @()) | Sort-Object -Unique
    Keywords    = $keywords
    Imported    = $imported
    Scope       = $null
    Parts       = $null
    HasRun      = $false
    Bodies      = @{}
}
$outline
