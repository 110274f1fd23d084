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
    elseif ($Name -in $Wanted -and $run.IsScript) {
        # The script may catch the error, and half a configuration must not be taken for the whole.
        try { Invoke-Wanted $Name $arguments ($GivenData ?? $data) }
        catch { $run.Failure ??= Get-Failure $_; throw }
        # No catch block can keep this from ending the script.
        if ($Wanted.Count -eq 1 -and $Name -in $File.CalledOnce) { break wholeFile }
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
    foreach ($variable in $run.IsScript ? $File.Credentials : @()) {
        $value = $File.Scope.SessionState.PSVariable.GetValue($variable)
        if ($value -is [pscredential] -or $value -is [securestring]) { $null = $credentials.Add($value) }
    }
    # One of the same file sees the variables of the block that uses it, so it runs here and now.
    if ($File.Bodies.ContainsKey($Keyword) -and $Keyword -notin $File.Imported -and $Keyword -notin $running) {
        $declarations = $declaration.Members = [Collections.Generic.List[hashtable]]::new()
        Invoke-Body $Keyword $Values @{ InstanceName = $Name }
    }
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
$File.Parts ??= 'Scope', 'Values' | ForEach-Object { [Parser]::ParseFile("$PSScriptRoot/$_.ps1", [ref] $null, [ref] $null).GetScriptBlock() }
foreach ($part in $File.Parts) { . $part }

$calls, $skipped = [Collections.Generic.List[hashtable]]::new(), [Collections.Generic.List[string]]::new()
$run, $running, $credentials = @{ Draws = 0; IsScript = -not $Surroundings }, @(), [Collections.Generic.HashSet[object]]::new()
$culture = [cultureinfo]::CurrentCulture
try {
    # A configuration gives the same resources on every machine.
    [cultureinfo]::CurrentCulture = [cultureinfo]::InvariantCulture
    if (-not $File.HasRun) {
        Initialize-Scope
        $script = $File.Scope.NewBoundScriptBlock($File.Syntax.GetScriptBlock())
        Assert-Argument 'The script' $script $GivenToFile
        :wholeFile do { $null = . $File.Scope $script @GivenToFile } while ($false)
        $File.HasRun = $true
    }
    if ($Otherwise -and -not $calls.Count) {
        if (-not $File.Bodies.ContainsKey($Otherwise)) { throw "The file has run without defining the configuration '$Otherwise'." }
        Invoke-Wanted $Otherwise @{} $GivenData
    }
    $texts = @{}
    if ($run.IsScript) { (& $File.Scope { Get-Variable -Scope Script }).Where({ $_.Value -is [string] }).ForEach({ $texts[$_.Name] = $_.Value }) }
    @{ Failure = $run.Failure; Calls = $calls; Skipped = $skipped; Variables = $texts; Credentials = @($credentials) }
}
catch {
    @{ Failure = $run.Failure ?? (Get-Failure $_) }
}
finally {
    [cultureinfo]::CurrentCulture = $culture
}
