# Describes code without running it: four values for each node of its syntax tree that matters,
# outermost first. They are the node's kind, its text, its name and its literal argument.
using namespace System.Management.Automation.Language

param([string] $Code)

function Test-Assigned([Ast] $Node) {
    while ($Node.Parent -is [AttributedExpressionAst] -or $Node.Parent -is [ArrayLiteralAst]) {
        $Node = $Node.Parent
    }
    $parent = $Node.Parent
    ($parent -is [AssignmentStatementAst] -and $parent.Left -eq $Node) -or
    ($parent -is [ForEachStatementAst] -and $parent.Variable -eq $Node) -or
    ($parent -is [ParameterAst] -and $parent.Name -eq $Node)
}

function Get-LiteralArgument([CommandAst] $Command) {
    $arguments = @($Command.CommandElements.Where({ $_ -isnot [CommandParameterAst] }))
    if ($arguments.Count -ne 2) { return }
    $argument = $arguments[1]
    while ($argument -is [ParenExpressionAst] -and $argument.Pipeline -is [PipelineAst]) {
        $argument = $argument.Pipeline.GetPureExpression()
    }
    if ($argument -is [ConstantExpressionAst]) { [string] $argument.Value }
}

$errors = $null
$tree = [Parser]::ParseInput($Code, [ref] $null, [ref] $errors)
if ($errors) {
    return 'error', $errors[0].Message, $null, $null
}

foreach ($node in $tree.FindAll({ $true }, $true)) {
    $kind, $name, $argument =
    if ($node -is [VariableExpressionAst]) { ((Test-Assigned $node) ? 'write' : 'read'), $node.VariablePath.UserPath }
    elseif ($node -is [CommandAst]) { 'command', $node.GetCommandName(), (Get-LiteralArgument $node) }
    elseif ($node -is [InvokeMemberExpressionAst]) { 'method call', ($node.Static ? "$($node.Expression)::$($node.Member)" : $null) }
    elseif ($node -is [AssignmentStatementAst]) { 'variable assignment' }
    elseif ($node -is [UnaryExpressionAst] -and $node.TokenKind -match 'PlusPlus|MinusMinus') { 'variable assignment' }
    elseif ($node -is [FileRedirectionAst]) { 'file redirection' }
    elseif ($node -is [ExitStatementAst] -or $node -is [BreakStatementAst] -or $node -is [ContinueStatementAst]) { 'jump' }
    elseif ($node -is [FunctionDefinitionAst] -or $node -is [TypeDefinitionAst] -or $node -is [UsingStatementAst]) { 'declaration' }
    elseif ($node -is [ChainableAst] -and $node.Background) { 'background job' }

    if ($kind) { $kind, $node.Extent.Text, $name, $argument }
}
