# A part of Invoke-ConfigurationFile.ps1: the values of a block, as they are when it is declared.
using namespace System.Management.Automation
using namespace System.Management.Automation.Language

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
