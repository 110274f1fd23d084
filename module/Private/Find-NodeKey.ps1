# For Read-Syntax.ps1: a row for each key that code may read from what the function nodes gives, with the
# key before it. One that has a default after ??, or that the code itself makes, is left out.
using namespace System.Management.Automation.Language

param([Ast] $Tree)

function Get-Owner([Ast] $Node) { $Node -is [IndexExpressionAst] ? $Node.Target : $Node -is [MemberExpressionAst] ? $Node.Expression : $null }

function Get-Key([Ast] $Node) {
    $key = $Node -is [IndexExpressionAst] ? $Node.Index : $Node -isnot [InvokeMemberExpressionAst] ? $Node.Member : $null
    $key -is [StringConstantExpressionAst] -and -not $Node.Static ? $key.Value : $null
}

function Test-Optional([Ast] $Node) {
    while ((Get-Owner $Node.Parent) -eq $Node) { $Node = $Node.Parent }
    $Node.Parent.Operator -eq 'QuestionQuestion' -and $Node.Parent.Left -eq $Node
}

# The kind of row for a key that is read from code which begins so.
function Get-Kind([Ast] $Start) {
    if ($Start.Extent.Text -match '^(\$?\(|@\(|\s)*nodes\b') { 'node key' }
    elseif ($Start.Extent.Text -match '^(\$?\(|@\(|\s)*\$(?<name>\w+)' -and $Matches.name -in $holders) { 'local key' }
    else { $null }
}

# The words that name a property, as in Where-Object Role -eq web or Sort-Object Rack, Name.
function Get-NamedProperty([CommandAst] $Command) {
    if ($Command.GetCommandName() -notmatch '^(\?|%|(where|foreach|sort|select|group|measure)(-Object)?)$') { return }
    $elements = $Command.CommandElements
    for ($index = 1; $index -lt $elements.Count; $index++) {
        if ($index -gt 1 -and $elements[$index - 1].ParameterName -notmatch '^(Prop|Expand|Member|Not$|Desc|Uniq)') { continue }
        @($elements[$index].Elements ?? $elements[$index]).Where({ $_ -is [StringConstantExpressionAst] -and $_.Value -notmatch '[*?]' }).Value
    }
}

$all = @($Tree.FindAll({ $true }, $true))
$made = foreach ($pair in $all.Where({ $_ -is [HashtableAst] }).KeyValuePairs) {
    $pair.Item1.Value -in 'n', 'l', 'Name', 'Label' ? $pair.Item2.Extent.Text -replace '\W' : $null
    $pair.Item1.Value
}

# The variables that may hold a node, or a list of them.
$holders = [Collections.Generic.List[string]] @('_', 'PSItem')
foreach ($node in $all) {
    if ($node -is [ForEachStatementAst] -and (Get-Kind $node.Condition)) { $holders.Add($node.Variable.VariablePath.UserPath) }
    if ($node -is [AssignmentStatementAst] -and (Get-Kind $node.Right)) { $holders.Add($node.Left.VariablePath.UserPath) }
}

foreach ($node in $all) {
    $start, $names, $parent = $null
    if ($node -is [CommandAst]) { $start, $names = $node.Parent, @(Get-NamedProperty $node) }
    elseif ((Get-Key $node) -and -not (Test-Optional $node)) { $start, $names, $parent = $node, (Get-Key $node), (Get-Key (Get-Owner $node)) }
    $kind = Get-Kind $start
    foreach ($name in @($names).Where({ $kind -and $_ -and $_ -notin $made })) { $kind, $null, $name, $parent, $null, $null }
}
