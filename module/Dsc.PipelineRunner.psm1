# This module's scope is where a configuration's variables are published and its code runs.
# An undefined variable must read as null there, whatever the caller has chosen.
Set-StrictMode -Off

# Nor may the caller's separator change how a list becomes text.
$OFS = $null

# The function language, for PowerShell code. PowerShell binds the arguments and Rust does the rest.
# The parentheses around each call unroll a list. native/expression/src/native/binding.rs mirrors
# these signatures.
# They name type accelerators only, hence psobject: for any other name, the import would search every assembly.

function variables { [CmdletBinding()] param([string] $Name) (Invoke-RunnerFunction variables @($Name)) }
function parameters { [CmdletBinding()] param([string] $Name) (Invoke-RunnerFunction parameters @($Name)) }
function reference { [CmdletBinding()] param([string] $Name) (Invoke-RunnerFunction reference @($Name)) }
function secret { [CmdletBinding()] param([string] $Name) (Invoke-RunnerFunction secret @($Name)) }
function using { [CmdletBinding()] param([string] $Name) (Invoke-RunnerFunction using @($Name)) }
function fileText { [CmdletBinding()] param([string] $Path) (Invoke-RunnerFunction fileText @($Path)) }

function template {
    [CmdletBinding()] param([string] $Path, [psobject] $Values)
    (Invoke-RunnerFunction template ($PSBoundParameters.ContainsKey('Values') ? @($Path, $Values) : @($Path)))
}

# Takes the place of variables where its result must be defined.
function Get-RequiredVariable { [CmdletBinding()] param([string] $Name) (Invoke-RunnerFunction require @($Name)) }

# Put around the operands that PowerShell would misread: see native/expression/src/operands.rs.
function Assert-Boolean([string] $Use, [psobject] $Value) {
    if ($Value -is ($Use -eq 'BesideNo' ? [bool] : [string])) { (Invoke-RunnerFunction $Use @($Value)) } else { , $Value }
}

function ConvertTo-RunnerText([string] $Use, [psobject] $Value) {
    if ($Value -is [string]) { $Value } else { (Invoke-RunnerFunction $Use (, $Value)) }
}

function ConvertTo-RunnerArray([psobject] $Value) {
    if ($Value -is [Dsc.PipelineRunner.Interop.SharedList]) { , $Value.ToArray() }
    # Binding has wrapped an array, and -f would take it for one value.
    elseif ($Value -is [array]) { , $Value.psobject.BaseObject }
    else { , $Value }
}

function ConvertTo-RunnerList([psobject] $Value) {
    $hasKeys = $Value -is [array] -and ($Value[0] -is [Collections.IDictionary] -or $Value[0] -is [Management.Automation.PSCustomObject])
    if ($hasKeys) { , [Collections.ArrayList] $Value } else { , $Value }
}

function Protect-List([psobject] $Value) {
    $items = @($Value)
    # Around a key that is not there, @( ) makes a list of one null.
    $isList = $Value -is [Collections.ICollection] -and $Value -isnot [Collections.IDictionary] -and ($items.Count -ne 1 -or $null -ne $items[0])
    if ($isList) { , $items } else { $Value }
}

function Resolve-Version([string] $Use, [psobject] $Value) {
    if ($Value -is [Collections.IList]) { , @(foreach ($item in $Value) { Resolve-Version $Use $item }) }
    elseif ($null -eq $Value -and $Use -eq 'SameVersion') { $null }
    else { (Invoke-RunnerFunction $Use @("$Value")) }
}

function nodeName { [CmdletBinding()] param() (Invoke-RunnerFunction nodeName @()) }
function nodes { [CmdletBinding()] param() (Invoke-RunnerFunction nodes @()) }
function configurationFile { [CmdletBinding()] param() (Invoke-RunnerFunction configurationFile @()) }
function result { [CmdletBinding()] param() (Invoke-RunnerFunction result @()) }
function stopProcessing { [CmdletBinding()] param() (Invoke-RunnerFunction stopProcessing @()) }

function equals { [CmdletBinding()] param([string] $Left, [string] $Right) (Invoke-RunnerFunction equals $Left, $Right) }
function not { [CmdletBinding()] param([bool] $Statement) (Invoke-RunnerFunction not @($Statement)) }

function empty { [CmdletBinding()] param([psobject] $Value) (Invoke-RunnerFunction empty (, $Value)) }
function toLower { [CmdletBinding()] param([psobject] $Value) (Invoke-RunnerFunction toLower (, $Value)) }
function toUpper { [CmdletBinding()] param([psobject] $Value) (Invoke-RunnerFunction toUpper (, $Value)) }
function int { [CmdletBinding()] param([psobject] $Value) (Invoke-RunnerFunction int (, $Value)) }
function float { [CmdletBinding()] param([psobject] $Value) (Invoke-RunnerFunction float (, $Value)) }

function sub { [CmdletBinding()] param([psobject] $Left, [psobject] $Right) (Invoke-RunnerFunction sub $Left, $Right) }
function div { [CmdletBinding()] param([psobject] $Left, [psobject] $Right) (Invoke-RunnerFunction div $Left, $Right) }
function mod { [CmdletBinding()] param([psobject] $Left, [psobject] $Right) (Invoke-RunnerFunction mod $Left, $Right) }

function concat { param([Parameter(ValueFromRemainingArguments)] [psobject[]] $Value = @()) (Invoke-RunnerFunction concat (, $Value)) }
function coalesce { param([Parameter(ValueFromRemainingArguments)] [psobject[]] $Value = @()) (Invoke-RunnerFunction coalesce (, $Value)) }
function min { param([Parameter(ValueFromRemainingArguments)] [psobject[]] $Value = @()) (Invoke-RunnerFunction min (, $Value)) }
function max { param([Parameter(ValueFromRemainingArguments)] [psobject[]] $Value = @()) (Invoke-RunnerFunction max (, $Value)) }

function add {
    param([psobject] $Left = @(), [psobject] $Right = @(), [Parameter(ValueFromRemainingArguments)] [psobject[]] $More = @())
    (Invoke-RunnerFunction add $Left, $Right, $More)
}

function mul {
    param([psobject] $Left = @(), [psobject] $Right = @(), [Parameter(ValueFromRemainingArguments)] [psobject[]] $More = @())
    (Invoke-RunnerFunction mul $Left, $Right, $More)
}

function startsWith {
    [CmdletBinding()] param([psobject] $Value, [psobject] $Prefix, [switch] $CaseSensitive)
    (Invoke-RunnerFunction startsWith $Value, $Prefix, $CaseSensitive.IsPresent)
}

function contains {
    [CmdletBinding()] param([psobject] $Container, [psobject] $Value, [switch] $CaseSensitive)
    (Invoke-RunnerFunction contains $Container, $Value, $CaseSensitive.IsPresent)
}
