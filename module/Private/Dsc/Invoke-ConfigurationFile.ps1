<#
.SYNOPSIS
Runs one configuration of a file that Read-ConfigurationFile.ps1 has parsed, and returns what it declares.

.DESCRIPTION
The file's code runs in a module of its own, and sees nothing of this script. The commands that it is
given there are bound to this module, so they see the functions and variables of the call in hand.
#>
using namespace System.Management.Automation
using namespace System.Management.Automation.Language

param(
    [Parameter(Mandatory)] [psobject] $File,
    # Those whose calls in the file count.
    [Parameter(Mandatory)] [string[]] $Wanted,
    # The one to run if the file calls none of them.
    [string] $Otherwise,
    # For the configuration. They replace those of a call in the file itself.
    [Parameter(Mandatory)] [hashtable] $Given,
    # For the file's own param block.
    [Parameter(Mandatory)] [hashtable] $GivenToFile,
    [hashtable] $GivenData,
    # For a composite: $Node and its like, as properties.
    [psobject] $Surroundings,
    # The commands that do nothing, and the user name of a credential that nobody was asked for.
    [Parameter(Mandatory)] [string[]] $NeverRun,
    [Parameter(Mandatory)] [string] $Unanswered,
    # In a comparison: the checkout that git is to describe, whichever revision is expanded.
    [string] $SteadyFolder
)

function Initialize-Scope {
    $File.Scope = [psmoduleinfo]::new($true)
    $functions = @{
        'Dsc\Node'                = { param([object] $KeywordData, [string[]] $Name, [scriptblock] $Value, [string] $SourceMetadata) Enter-Node $Name $Value }
        'Import-DscResource'      = {}
        'Get-DscSplattedResource' = ${function:Get-SplattedResource}
    }
    foreach ($header in $File.Headers.Keys) {
        $functions["Dsc\$header"] = {
            param([object] $KeywordData, [string] $Name, [scriptblock] $Value, [string] $SourceMetadata)
            Register-Configuration $File.Headers[($SourceMetadata -split '::')[-1]] $Name $Value
        }
    }
    foreach ($keyword in $File.Keywords.psbase.Keys) {
        $functions["Dsc\$keyword"] ??= {
            param([object] $KeywordData, [string] $Name, [hashtable] $Value, [string] $SourceMetadata)
            $path, $line, $null, $keyword = $SourceMetadata -split '::'
            Add-Declaration $keyword $Name $Value ($path ? $line : 0)
        }
    }
    $aliases = @{ x = 'Get-DscSplattedResource' }
    $replacements = Get-Replacement
    foreach ($command in $replacements.Keys) {
        # An alias also wins over a function that the file imports later.
        $functions["Instead of $command"] = $replacements[$command]
        $aliases[$command] = "Instead of $command"
    }
    . $File.Scope {
        $ErrorActionPreference = 'Stop'
        $PSNativeCommandUseErrorActionPreference = $false
        $PSDefaultParameterValues = $args[2] ? @{ 'Get-Date:Date' = [datetime] '2000-01-01' } : @{}
        $args[0].GetEnumerator().ForEach({ Set-Item -LiteralPath "function:script:$($_.Key)" -Value $_.Value })
        $args[1].GetEnumerator().ForEach({ Set-Alias -Name $_.Key -Value $_.Value -Scope Script -Force })
    } $functions $aliases $SteadyFolder
}

function Get-Replacement {
    $replacements = @{
        'Read-Host'     = { throw 'Read-Host asks a question, and a pipeline has nobody to answer it. Make the value a parameter.' }
        'Import-Module' = $File.Scope.NewBoundScriptBlock({
                # What these two modules would bring is supplied here.
                if ($MyInvocation.ExpectingInput) { $input | Microsoft.PowerShell.Core\Import-Module @args }
                elseif (-not ($args -match '^(PSDesiredStateConfiguration|DscBuildHelpers)$')) { Microsoft.PowerShell.Core\Import-Module @args }
            })
    }
    foreach ($command in $NeverRun) {
        $replacements[$command] = $replacements["PSDesiredStateConfiguration\$command"] = { $skipped.Add($MyInvocation.InvocationName) }
    }
    if ($ExecutionContext.InvokeCommand.GetCommand('Get-Credential', 'Alias, Function, Cmdlet').CommandType -eq 'Cmdlet') {
        $replacements['Get-Credential'] = { $args.Where({ $_ -is [pscredential] })[0] ?? [pscredential]::new($Unanswered, [Net.NetworkCredential]::new('', $Unanswered).SecurePassword) }
    }
    if ($SteadyFolder) {
        $replacements['New-Guid'] = { [guid]::new(++$run.Draws, 0, 0, [byte[]]::new(8)) }
        $replacements['Get-Random'] = { $MyInvocation.ExpectingInput ? ($input | Microsoft.PowerShell.Utility\Get-Random @args) : $args ? (Microsoft.PowerShell.Utility\Get-Random @args) : ++$run.Draws }
        $replacements['git'] = { & (Get-Command git -CommandType Application -TotalCount 1) -C $SteadyFolder @args }
    }
    $replacements
}

# Like Microsoft's, the configuration becomes a function with five more parameters.
# Its name may be computed, so it is known here by how that is written.
function Register-Configuration([string] $Name, [string] $FunctionName, [scriptblock] $Body) {
    $File.Bodies[$Name] = $Body
    $parameters = [ordered] @{}
    foreach ($common in 'InstanceName', 'DependsOn', 'PsDscRunAsCredential', 'OutputPath', 'ConfigurationData') { $parameters[$common] = "`$$common" }
    foreach ($own in $Body.Ast.ParamBlock.Parameters) {
        $attributes = $own.Attributes.Where({ $_.TypeName.Name -match '^(Alias|switch|.*SwitchParameter)$' }).Extent.Text
        $parameters[$own.Name.VariablePath.UserPath] = "$attributes $($own.Name.Extent.Text)"
    }
    $quoted = [CodeGeneration]::EscapeSingleQuotedStringContent($Name)
    $call = [scriptblock]::Create("[CmdletBinding()] param($($parameters.psbase.Values -join ', ')) & `${dsc call} '$quoted' `$PSBoundParameters")
    $File.Scope.SessionState.PSVariable.Set('script:dsc call', ${function:Receive-Call})
    & $File.Scope { Set-Item -LiteralPath "function:script:$($args[0])" -Value $args[1] } $FunctionName $File.Scope.NewBoundScriptBlock($call)
}

function Receive-Call([string] $Name, [Collections.IDictionary] $Bound) {
    $arguments = [hashtable]::new($Bound, [StringComparer]::OrdinalIgnoreCase)
    $data, $instance = $arguments.ConfigurationData, $arguments.InstanceName
    foreach ($other in @('ConfigurationData', 'OutputPath') + [Cmdlet]::CommonParameters) { $arguments.Remove($other) }
    if ($running) {
        $arguments.Remove('InstanceName')
        Add-Declaration $Name ($instance ?? $Name) $arguments 0
    }
    elseif ($Name -in $Wanted -and -not $Surroundings) {
        # The script may catch the error, and half a configuration must not be taken for the whole.
        try { Invoke-Wanted $Name $arguments ($GivenData ?? $data) }
        catch { $run.Failure ??= Get-Failure $_; throw }
    }
}

function Invoke-Wanted([string] $Name, [hashtable] $Arguments, [object] $Data) {
    foreach ($entry in $Given.GetEnumerator()) { $Arguments[$entry.Key] = $entry.Value }
    $declarations, $variables, $nodeData = [Collections.Generic.List[hashtable]]::new(), @{}, @{}
    if ($Surroundings) {
        foreach ($property in $Surroundings.psobject.Properties) { $variables[$property.Name] = $property.Value }
        if ($Surroundings.NodeName) { $nodeData[$Surroundings.NodeName] = $Surroundings.Node }
        $calls.Add(@{ Declarations = $declarations })
    }
    else {
        $variables.ConfigurationData = Complete-ConfigurationData ($Data ?? @{ AllNodes = @() })
        $variables.AllNodes = $variables.ConfigurationData.AllNodes
        $Surroundings = [pscustomobject] $variables
        $calls.Add(@{ Configuration = $Name; Declarations = $declarations; Inputs = @($Arguments, $variables.ConfigurationData) })
    }
    if (-not $Surroundings.NodeName) { foreach ($node in $variables.AllNodes) { $nodeData["$($node.NodeName)"] = $node } }
    Invoke-Body $Name $Arguments $variables
}

# It may be the path of a .psd1 file. The node named * gives its keys to the others.
function Complete-ConfigurationData {
    param([Microsoft.PowerShell.DesiredStateConfiguration.ArgumentToConfigurationDataTransformation()] [hashtable] $Data)

    $nodes = $Data.AllNodes
    if ($null -eq $nodes -or @($nodes).Where({ $_ -isnot [Collections.IDictionary] -or -not $_.NodeName }).Count) {
        throw 'The configuration data must have AllNodes, a list of hashtables that each have a NodeName.'
    }
    $common, $named = @($nodes).Where({ $_.NodeName -eq '*' }, 'Split')
    $seen = [Collections.Generic.HashSet[string]]::new([StringComparer]::OrdinalIgnoreCase)
    foreach ($node in $nodes) {
        if (-not $seen.Add($node.NodeName)) { throw "The configuration data has the node '$($node.NodeName)' twice." }
    }
    $completed = $Data.Clone()
    $completed.AllNodes = @(foreach ($node in $named) {
            $whole = @{}
            foreach ($part in @($common) + $node) { $part.GetEnumerator().ForEach({ $whole[$_.Key] = $_.Value }) }
            $whole
        })
    $completed
}

function Invoke-Body([string] $Name, [hashtable] $Arguments, [hashtable] $Variables) {
    $body, $Arguments = $File.Bodies[$Name], $Arguments.Clone()
    $running = @($running) + $Name
    $declared = $body.Ast.ParamBlock.Parameters.Name.VariablePath.UserPath
    foreach ($common in 'InstanceName', 'DependsOn', 'PsDscRunAsCredential') {
        if ($common -in $declared -or -not $Arguments.ContainsKey($common)) { continue }
        $Variables[$common] = $Arguments[$common]
        $Arguments.Remove($common)
    }
    Assert-Argument "The configuration '$Name'" $body $Arguments
    # For code that builds a resource's block as text.
    [DynamicKeyword]::Push()
    try {
        $File.Keywords.psbase.Values.ForEach({ if ($_.Keyword -ne $Name) { [DynamicKeyword]::AddKeyword($_) } })
        Invoke-InScope $body $Arguments $Variables
    }
    finally {
        [DynamicKeyword]::Pop()
    }
}

# PowerShell would prompt for a missing parameter, and put an unknown one into $args.
function Assert-Argument([string] $Subject, [scriptblock] $Block, [hashtable] $Arguments) {
    ${function:local:Block} = $Block
    $command = $ExecutionContext.InvokeCommand.GetCommand('Block', 'Function')
    $known = @($command.Parameters.psbase.Keys) + $command.Parameters.psbase.Values.Aliases
    foreach ($key in $Arguments.psbase.Keys) {
        if ($key -in $known) { continue }
        $run.Parameter, $run.Parameters = $key, $Block.Ast.ParamBlock.Parameters.Name.VariablePath.UserPath
        throw "$Subject has no parameter '$key'."
    }
    $lacking = foreach ($set in $command.ParameterSets) {
        $set.Parameters.Where({ $_.IsMandatory -and -not (@($_.Name) + $_.Aliases).Where({ $Arguments.ContainsKey($_) }) }).Name -join ', '
    }
    if ($lacking -and '' -notin $lacking) {
        $run.LacksParameter = $true
        throw "$Subject needs a value for $(@($lacking)[0])."
    }
}

function Invoke-InScope([scriptblock] $Block, [hashtable] $Arguments, [hashtable] $Variables) {
    $null = & $File.Scope {
        foreach (${private:dsc variable} in $args[2].GetEnumerator()) {
            $ExecutionContext.SessionState.PSVariable.Set(${dsc variable}.Key, ${dsc variable}.Value)
        }
        $private:dscArguments = $args[1]
        & $args[0] @dscArguments
    } $Block $Arguments $Variables
}

function Enter-Node([string[]] $Name, [scriptblock] $Body) {
    $outer = $Surroundings
    if ($outer.NodeName -and $Name -and $outer.NodeName -notin $Name) { throw "A Node block within the node '$($outer.NodeName)' cannot name another." }
    $selected = @(foreach ($each in $Name) { $nodeData["$each"] ?? @{ NodeName = $each } })
    foreach ($each in $Name.Where({ -not $outer.NodeName -or $_ -eq $outer.NodeName })) {
        if (-not "$each".Trim()) { throw 'A Node block has an empty name.' }
        $own = @{ Node = $nodeData[$each] ?? @{ NodeName = $each }; NodeName = $each; SelectedNodes = $selected }
        $Surroundings = [pscustomobject] ($own + @{ ConfigurationData = $outer.ConfigurationData; AllNodes = $outer.AllNodes })
        Invoke-InScope $Body @{} $own
    }
}

function Get-SplattedResource {
    param([Parameter(Mandatory)] [string] $ResourceName, [string] $ExecutionName, [hashtable] $Properties, [switch] $NoInvoke)

    $splat = @{ Add = ${function:Add-Declaration}; Keys = @($Properties.psbase.Keys); Line = $MyInvocation.ScriptLineNumber }
    $declare = {
        param([hashtable] $Parameters)
        $values = @{}
        $Parameters = @{} + $Parameters
        foreach ($key in $splat.Keys) { if ($null -ne $key) { $values[$key] = $Parameters[$key] } }
        & $splat.Add $ResourceName $ExecutionName $values $splat.Line -IsSplatted
    }.GetNewClosure()
    if ($NoInvoke) { $declare } else { & $declare $Properties }
}

function Add-Declaration([string] $Keyword, [string] $Name, [hashtable] $Values, [int] $Line, [switch] $IsSplatted) {
    $syntax = $File.Keywords[$Keyword]
    $isEmbedded = $syntax ? $syntax.NameMode -eq 'NoName' -and $Keyword -ne 'LocalConfigurationManager' : $IsSplatted -and -not $Name
    if ($isEmbedded) { return Copy-Value $Values }

    $declaration = @{
        Keyword       = $Keyword
        Name          = $Name
        Values        = Copy-Value $Values
        Line          = $Line
        IsSplatted    = $IsSplatted.IsPresent
        Node          = $Surroundings.NodeName
        Surroundings  = $Surroundings
        Configuration = $running[-1]
    }
    $declarations.Add($declaration)
    # One of the same file sees the variables of the block that uses it, so it runs here and now.
    if ($File.Bodies.ContainsKey($Keyword) -and $Keyword -notin $File.Imported -and $Keyword -notin $running) {
        $declarations = $declaration.Members = [Collections.Generic.List[hashtable]]::new()
        Invoke-Body $Keyword $Values @{ InstanceName = $Name }
    }
}

# The code that follows a declaration may change what it was given.
function Copy-Value([object] $Value, [int] $Depth) {
    if ($Depth -gt 50) { throw 'A value is nested more than 50 levels deep, or holds itself.' }
    if ($Value -is [Collections.IDictionary]) {
        $copy = $Value -is [Collections.Specialized.IOrderedDictionary] ? [ordered] @{} : @{}
        foreach ($entry in $Value.GetEnumerator()) {
            $copy.Add($entry.Key, ($entry.Value -is [string] -or $entry.Value -is [ValueType] ? $entry.Value : (Copy-Value $entry.Value ($Depth + 1))))
        }
        return $copy
    }
    if ($Value -is [Collections.IList]) { return , @(foreach ($item in $Value) { , ($item -is [string] ? $item : (Copy-Value $item ($Depth + 1))) }) }
    if ($Value -is [scriptblock]) { return Resolve-Using $Value }
    , $Value
}

# As in a MOF, each $using: variable is assigned on a line before the script.
function Resolve-Using([scriptblock] $Block) {
    $uses = @($Block.Ast.FindAll({ $args[0] -is [UsingExpressionAst] }, $true))
    $text, $assignments = "$Block", [Collections.Generic.SortedDictionary[string, string]]::new([StringComparer]::OrdinalIgnoreCase)
    $start = $Block.Ast.Extent.StartOffset + $Block.Ast.Extent.Text.IndexOf($text, [StringComparison]::Ordinal)
    foreach ($use in $uses | Sort-Object { $_.Extent.StartOffset } -Descending) {
        $name = [UsingExpressionAst]::ExtractUsingVariable($use).VariablePath.UserPath
        $text = $text.Remove($text.IndexOf('using:', $use.Extent.StartOffset - $start, [StringComparison]::OrdinalIgnoreCase), 'using:'.Length)
        $value = $File.Scope.SessionState.PSVariable.GetValue($name)
        if ($null -eq $value) { continue }
        $assignments[$name] = ($name -match '^\w+$' ? "`$$name" : "`${$name}") + " $(ConvertTo-Assignment $name $value)`n"
    }
    $text = (-join $assignments.Values) + ($text -replace 'PipelineRunnerConfiguration\d+', 'configuration')
    $text -ceq "$Block" ? $Block : $text
}

function ConvertTo-Assignment([string] $Name, [object] $Value) {
    if ($Value -is [string]) { return "='$([CodeGeneration]::EscapeSingleQuotedStringContent($Value))'" }
    if ($Value -is [pscredential] -or $Value -is [securestring]) {
        throw "`$using:$Name would put a password into the text of a script. Give the resource a Credential instead."
    }
    # Outside Windows a secure string is serialised in clear, so those within the value are left out.
    $xml = [PSSerializer]::Serialize($Value) -replace '<SS( N="[^"]*")?>[^<]*</SS>', '<Nil$1 />'
    "= [System.Management.Automation.PSSerializer]::Deserialize('$([CodeGeneration]::EscapeSingleQuotedStringContent($xml))')"
}

function Get-Failure([ErrorRecord] $Record) {
    $trace = $Record.ScriptStackTrace
    while ($Record.Exception -is [MethodInvocationException] -and $Record.Exception.InnerException -is [IContainsErrorRecord]) {
        $Record = $Record.Exception.InnerException.ErrorRecord
        $trace = $Record.ScriptStackTrace + "`n" + $trace
    }
    $line = [regex]::Match($trace, [regex]::Escape($File.Path) + '\D+(\d+)').Groups[1].Value
    @{
        Message        = $Record.Exception.Message
        Line           = [int] $line
        Command        = $Record.CategoryInfo.Reason -match 'CommandNotFound' ? $Record.TargetObject : $null
        Parameter      = $run.Parameter ?? (-not $line -and $Record.Exception -is [ParameterBindingException] ? $Record.Exception.ParameterName.Trim() : $null)
        Parameters     = @($run.Parameters)
        LacksParameter = [bool] $run.LacksParameter
    }
}

Set-StrictMode -Off
$calls, $skipped = [Collections.Generic.List[hashtable]]::new(), [Collections.Generic.List[string]]::new()
$run, $running = @{ Draws = 0 }, @()
$culture = [cultureinfo]::CurrentCulture
try {
    # A configuration gives the same resources on every machine.
    [cultureinfo]::CurrentCulture = [cultureinfo]::InvariantCulture
    if (-not $File.HasRun) {
        Initialize-Scope
        $script = $File.Scope.NewBoundScriptBlock($File.Syntax.GetScriptBlock())
        Assert-Argument 'The script' $script $GivenToFile
        $null = . $File.Scope $script @GivenToFile
        $File.HasRun = $true
    }
    if ($Otherwise -and -not $calls.Count) {
        if (-not $File.Bodies.ContainsKey($Otherwise)) { throw "The file has run without defining the configuration '$Otherwise'." }
        Invoke-Wanted $Otherwise @{} $GivenData
    }
    $texts = @{}
    if (-not $Surroundings) { (& $File.Scope { Get-Variable -Scope Script }).Where({ $_.Value -is [string] }).ForEach({ $texts[$_.Name] = $_.Value }) }
    @{ Failure = $run.Failure; Calls = $calls; Skipped = $skipped; Variables = $texts }
}
catch {
    @{ Failure = $run.Failure ?? (Get-Failure $_) }
}
finally {
    [cultureinfo]::CurrentCulture = $culture
}
