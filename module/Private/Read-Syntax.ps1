# Describes code without running it: six values for each node of its syntax tree that matters,
# outermost first. They are the node's kind, its text, its name, its literal argument or member,
# its offset, and its positions in the nodes around it (see native/expression/src/read.rs).
using namespace System.Management.Automation.Language

param([string] $Code)

function Test-Assigned([Ast] $Node) {
    while ($Node.Parent -is [AttributedExpressionAst] -or $Node.Parent -is [ArrayLiteralAst]) {
        $Node = $Node.Parent
    }
    $parent = $Node.Parent
    ($parent -is [AssignmentStatementAst] -and $parent.Left -eq $Node) -or
    ($parent -is [ForEachStatementAst] -and $parent.Variable -eq $Node) -or
    ($parent -is [ParameterAst] -and $parent.Name -eq $Node) -or
    ($parent -is [UnaryExpressionAst] -and $parent.TokenKind -match 'PlusPlus|MinusMinus')
}

# The path and the further values, if it is a call of template that gives any.
function Get-TemplateArgument([CommandAst] $Command) {
    if ($Command.GetCommandName() -ne 'template') { return }
    $named, $unnamed, $parameter = @{}, @(), $null
    foreach ($element in $Command.CommandElements | Select-Object -Skip 1) {
        if ($element -is [CommandParameterAst]) { $parameter, $element = $element.ParameterName[0], $element.Argument }
        if (-not $element) { continue }
        if ($parameter) { $named["$parameter"], $parameter = $element, $null } else { $unnamed += $element }
    }
    $path = $named.P ?? $unnamed[0]
    $values = $named.V ?? $unnamed[$named.P ? 0 : 1]
    if ($path -and $values) { $path, $values }
}

# One to a line, if it is a table whose keys are all constants.
function Get-LiteralKey([Ast] $Node) {
    if ($Node -isnot [HashtableAst]) { return }
    $keys = @($Node.KeyValuePairs.ForEach({ $_.Item1 }))
    if (-not $keys.Where({ $_ -isnot [StringConstantExpressionAst] -or $_.Value -match '[\r\n]' })) { $keys.Value -join "`n" }
}

function Get-LiteralArgument([CommandAst] $Command) {
    $arguments = @($Command.CommandElements.Where({ $_ -isnot [CommandParameterAst] }))
    $argument = @(Get-TemplateArgument $Command)[0] ?? ($arguments.Count -eq 2 ? $arguments[1] : $null)
    while ($argument -is [ParenExpressionAst] -and $argument.Pipeline -is [PipelineAst]) {
        $argument = $argument.Pipeline.GetPureExpression()
    }
    if ($argument -is [ConstantExpressionAst]) { [string] $argument.Value }
}

function Get-LiteralMember([Ast] $Node) {
    $parent = $Node.Parent
    $key = $parent -is [IndexExpressionAst] ? $parent.Index : $parent -isnot [InvokeMemberExpressionAst] ? $parent.Member : $null
    if ($key -is [StringConstantExpressionAst]) { $key.Value }
}

function Get-OperandPosition([BinaryExpressionAst] $Operation, [Ast] $Node) {
    switch -Regex ($Operation.Operator) {
        '^QuestionQuestion$' { return $Node -eq $Operation.Left ? 'fallback' : 'branch' }
        '^(And|Or|Xor)$' { return 'logic' }
        '^[IC](eq|ne)$' { if ('null' -in $Operation.Left.VariablePath.UserPath, $Operation.Right.VariablePath.UserPath) { return 'test' } }
        '^([IC](eq|ne|ge|gt|le|lt|(not)?(like|match|contains|in))|Is|IsNot)$' { return 'comparison' }
    }
    'operand'
}

# What a node's parent does with it. Nothing, if it passes its value on.
function Get-Position([Ast] $Node) {
    $parent = $Node.Parent
    $kind = $parent.GetType().Name
    if ($kind -match '^(ArrayExpression|ArrayLiteral|CommandExpression|NamedBlock|ParenExpression|Pipeline|ScriptBlock|StatementBlock|SubExpression)Ast$') { return }
    if ($Node -is [StatementBlockAst] -or $Node -is [ScriptBlockAst]) {
        return $parent -is [ForEachStatementAst] -or ($parent -is [ScriptBlockExpressionAst] -and (Test-LoopBody $parent)) ? 'loop' : 'branch'
    }
    if ($kind -match '^((If|While|DoWhile|DoUntil|For)Statement|UsingExpression)Ast$') { return 'test' }
    switch ($kind) {
        SwitchStatementAst { return 'comparison' }
        TernaryExpressionAst { return $Node -eq $parent.Condition ? 'test' : 'branch' }
        BinaryExpressionAst { return Get-OperandPosition $parent $Node }
        UnaryExpressionAst { if ($parent.TokenKind -in 'Not', 'Exclaim') { return 'logic' } }
        ConvertExpressionAst { if ($parent.StaticType -eq [bool]) { return 'logic' } }
        MemberExpressionAst { if ($Node -eq $parent.Expression) { return } }
        IndexExpressionAst { if ($Node -eq $parent.Target) { return } }
        InvokeMemberExpressionAst { if ($parent.Static) { return ":$($parent.Expression)::$($parent.Member)" -replace '\s' } }
        CommandAst { return ":$($parent.GetCommandName())" -replace '\s' }
    }
    'operand'
}

# Nodes share their ancestors, and a position that repeats adds nothing, so a long chain stays cheap.
$known = [Collections.Generic.Dictionary[Ast, string]]::new()
function Get-PositionList([Ast] $Node) {
    $unknown = [Collections.Generic.Stack[Ast]]::new()
    for (; $Node.Parent -and -not $known.ContainsKey($Node); $Node = $Node.Parent) { $unknown.Push($Node) }
    $list = [string] $known[$Node]
    foreach ($inner in $unknown) {
        $position = Get-Position $inner
        if ($position -and -not $list.EndsWith(" $position")) { $list += " $position" }
        $known[$inner] = $list
    }
    $list
}

function Get-BareExpression([Ast] $Node) {
    if ($Node -is [ParenExpressionAst]) { Get-BareExpression $Node.Pipeline }
    elseif ($Node -is [PipelineAst]) { Get-BareExpression $Node.GetPureExpression() }
    elseif ($Node -is [SubExpressionAst] -and $Node.SubExpression.Statements.Count -eq 1) { Get-BareExpression $Node.SubExpression.Statements[0] }
    else { $Node }
}

function Test-VersionFact([Ast] $Node) {
    $Node = Get-BareExpression $Node
    $facts = $Node -is [IndexExpressionAst] ? $Node.Target : $Node.Expression
    $facts.VariablePath.UserPath -in 'Facts', 'script:Facts' -and (Get-LiteralMember $facts) -eq 'Version'
}

function Test-Flag([Ast] $Node) { (Get-BareExpression $Node).VariablePath.UserPath -in 'true', 'false' }

# A List has a ForEach of its own, which gives each item as an argument, and drops the output.
function Test-ArrayLoop([Ast] $Node) {
    $Node -is [InvokeMemberExpressionAst] -and -not $Node.Static -and $Node.Member.Value -eq 'ForEach' -and $Node.Arguments -and
    ($Node.Arguments.Count -gt 1 -or $Node.Arguments[0].Extent.Text -notmatch '^\$|^\{\s*param\b|\$args\b')
}

function Test-ShadowedKey([Ast] $Node) {
    $Node.GetType() -eq [MemberExpressionAst] -and -not $Node.Static -and $Node.Member.Value -in 'Address', 'Rank' -and -not (Test-Assigned $Node)
}

# Pairs of a use and an operand (see native/expression/src/operands.rs).
function Get-Operand([Ast] $Node) {
    if ($Node -is [IfStatementAst]) { foreach ($clause in $Node.Clauses) { 'Truth', $clause.Item1 } }
    elseif ($Node -is [TernaryExpressionAst]) { 'Truth', $Node.Condition }
    elseif (Test-ArrayLoop $Node) { 'Array', $Node.Expression }
    elseif (Test-ShadowedKey $Node) { 'Items', $Node.Expression }
    elseif ($Node -isnot [BinaryExpressionAst]) { if ((Get-Position $Node.Child) -eq 'logic') { 'Truth', $Node.Child } }
    elseif ($Node.Operator -eq 'Join') { 'Text', $Node.Left }
    elseif ($Node.Operator -eq 'Format') { if ($Node.Right -isnot [ArrayLiteralAst]) { 'Array', $Node.Right } }
    elseif ($Node.Operator -in 'Is', 'IsNot') { if ($Node.Right.Extent.Text -match '^\[(System\.)?(array|object\[\])\]$') { 'Array', $Node.Left } }
    elseif ($Node.Operator -in 'And', 'Or', 'Xor') { 'Truth', $Node.Left, 'Truth', $Node.Right }
    elseif ($Node.Operator -notmatch '^[IC](eq|ne|(not)?(contains|in)|(?<ordered>[gl][et]))$') { return }
    elseif ((Test-VersionFact $Node.Left) -or (Test-VersionFact $Node.Right)) {
        foreach ($side in $Node.Left, $Node.Right) {
            ($Matches.ordered ? 'OrderedVersion' : 'SameVersion'), $side
            foreach ($numeral in $side.FindAll({ Test-Numeral $args[0] $side }, $false)) { 'Numeral', $numeral }
        }
    }
    elseif ($Node.Operator -notin 'Ieq', 'Ine', 'Ceq', 'Cne') { return }
    elseif (Test-Flag $Node.Left) { 'Truth', $Node.Right }
    elseif (Test-Flag $Node.Right) { 'Flag', $Node.Left }
    elseif ($Node.Right -is [StringConstantExpressionAst]) { 'BesideNo', $Node.Left }
}

# Whether it is a dotted number that becomes the value of $Operand, or an item of it. To PowerShell,
# 10.0.20348 is a member of 10.0.
function Test-Numeral([Ast] $Node, [Ast] $Operand) {
    if ($Node -isnot [ExpressionAst] -or $Node.Parent -is [MemberExpressionAst] -or $Node.Extent.Text -notmatch '^\d+(\.\d+)+$') { return $false }
    while ($Node -ne $Operand -and -not (Get-Position $Node)) { $Node = $Node.Parent }
    $Node -eq $Operand
}

# The expressions whose values go into the value or text of $Node. Where-Object may be there to drop a null.
function Get-Ingredient([Ast] $Node) {
    for ($pending = [Collections.Generic.Queue[Ast]]::new([Ast[]] @($Node)); $pending.Count) {
        $next = $pending.Dequeue()
        $inner = switch (${next}?.GetType().Name -replace 'Ast$') {
            ParenExpression { $next.Pipeline }
            { $_ -in 'SubExpression', 'ArrayExpression' } { Get-OnlyStatement $next.SubExpression }
            Pipeline { if (-not ($next.PipelineElements.Extent.Text -match '^(\?|where)')) { $next.PipelineElements[0].Expression } }
            ForEachStatement { $next.Condition }
            ArrayLiteral { $next.Elements }
            Hashtable { $next.KeyValuePairs.Item2 }
            ExpandableStringExpression { $next.NestedExpressions }
            ConvertExpression { if ($next.StaticType -ne [bool]) { $next.Child } }
            BinaryExpression { if ($next.Operator -match 'Format|Join|replace|split') { $next.Left, $next.Right } }
        }
        if ($inner) { foreach ($part in $inner) { $pending.Enqueue($part) } } elseif ($next) { $next }
    }
}

# Its text, with a choice spelt so that our own parser can follow it.
function Get-PlainText([Ast] $Node) {
    $bare = Get-BareExpression $Node
    if ($bare -is [TernaryExpressionAst]) {
        "`$(if ($($bare.Condition)) { $(Get-PlainText $bare.IfTrue) } else { $(Get-PlainText $bare.IfFalse) })"
    }
    elseif ($bare.Operator -eq 'QuestionQuestion') { "(coalesce ($(Get-PlainText $bare.Left)) ($(Get-PlainText $bare.Right)))" }
    else { $Node.Extent.Text }
}

# Whether a list that it gives was stored or written as one, and is not what a filter found. A leading
# comma keeps a list by itself.
function Test-KeptList([Ast] $Node) {
    $Node = Get-BareExpression $Node
    ${Node}?.GetType() -in [MemberExpressionAst], [IndexExpressionAst] -or
    ($Node -is [ArrayExpressionAst] -and $Node.Extent.Text -notmatch '^@\(\s*,') -or
    ($Node -is [ConvertExpressionAst] -and $Node.StaticType.IsArray) -or
    $Node.Operator -in 'Plus', 'QuestionQuestion'
}

function Test-LoopBody([ScriptBlockExpressionAst] $Block) {
    $call = $Block.Parent
    if ($call -isnot [CommandAst]) { return $call.Member.Value -eq 'ForEach' }
    $call.GetCommandName() -in '%', 'foreach', 'ForEach-Object' -and -not ($call.CommandElements.ParameterName -like 'Pa*')
}

# An earlier statement might test for what a later one reads.
function Get-OnlyStatement([Ast] $Block) { if ($Block.Statements.Count -eq 1) { $Block.Statements[0] } }

$errors = $null
$tree = [Parser]::ParseInput($Code, [ref] $null, [ref] $errors)
if ($errors) {
    return 'error', $errors[0].Message, $null, $null, $null, $null
}

$statement = Get-OnlyStatement $tree.EndBlock
if ($statement -is [PipelineAst] -and ($node = $statement.GetPureExpression()) -and (Test-KeptList $node)) {
    'operand', $node.Extent.Text, 'Result', $null, $node.Extent.StartOffset, ''
}
foreach ($node in Get-Ingredient $statement) {
    'ingredient', (Get-PlainText $node), $null, $null, $null, $null
}

if ($Code -match '(?<![$\w])nodes\b') { & "$PSScriptRoot/Find-NodeKey.ps1" $tree }

# A script block may become text, or run in another session, unless it is the body of a loop.
$runHere = [Collections.Generic.HashSet[Ast]]::new([Ast[]] @($tree.FindAll({ $true }, $false)))

foreach ($node in $tree.FindAll({ $true }, $true)) {
    if ($node -is [ScriptBlockExpressionAst] -and $runHere.Contains($node) -and (Test-LoopBody $node)) {
        $runHere.UnionWith([Ast[]] @($node.ScriptBlock.FindAll({ $true }, $false)))
    }
    $kind, $name, $argument =
    if ($node -is [VariableExpressionAst]) {
        $isInText = $node.Parent -is [ExpandableStringExpressionAst] -and $node.Parent.Extent.StartOffset -eq 0
        ((Test-Assigned $node) ? 'write' : $isInText ? 'read in text' : 'read'), $node.VariablePath.UserPath, (Get-LiteralMember $node)
    }
    elseif ($node -is [CommandAst]) { 'command', $node.GetCommandName(), (Get-LiteralArgument $node) }
    elseif ($node -is [InvokeMemberExpressionAst]) { 'method call', ($node.Static ? "$($node.Expression)::$($node.Member)" : $null) }
    elseif ($node -is [AssignmentStatementAst]) { 'variable assignment' }
    elseif ($node -is [UnaryExpressionAst] -and $node.TokenKind -match 'PlusPlus|MinusMinus') { 'variable assignment' }
    elseif ($node -is [FileRedirectionAst]) { 'file redirection' }
    elseif ($node -is [ExitStatementAst] -or $node -is [BreakStatementAst] -or $node -is [ContinueStatementAst]) { 'jump' }
    elseif ($node -is [FunctionDefinitionAst] -or $node -is [TypeDefinitionAst] -or $node -is [UsingStatementAst]) { 'declaration' }
    elseif ($node -is [ChainableAst] -and $node.Background) { 'background job' }

    if ($kind) {
        $positions = if ($kind -in 'read', 'command') { Get-PositionList $node }
        $kind, $node.Extent.Text, $name, $argument, $node.Extent.StartOffset, [string] $positions
    }
    if ($node -is [CommandParameterAst]) { 'parameter', $node.ParameterName, $node.Parent.GetCommandName(), $null, $null, $null }
    if ($kind -eq 'command' -and ($given = Get-TemplateArgument $node)) {
        'further', $null, $null, [object] (Get-LiteralKey $given[1]), $null, $null
    }
    if ($node -is [ExpandableStringExpressionAst] -and $node.StringConstantType -ne 'BareWord' -and $runHere.Contains($node)) {
        foreach ($part in $node.NestedExpressions) {
            $end = $part.Extent.EndOffset
            $use = $Code[$end] -eq '[' -and $Code[$end + 1] -match '[\d$-]' ? 'TextBeforeIndex' : 'Text'
            'operand', $part.Extent.Text, $use, $null, $part.Extent.StartOffset, ''
        }
    }
    if ($node -is [IfStatementAst] -or $node -is [TernaryExpressionAst] -or $node -is [BinaryExpressionAst] -or $node.Child -or
        ($node -is [MemberExpressionAst] -and ((Test-ArrayLoop $node) -or (Test-ShadowedKey $node)))) {
        $pairs = @(Get-Operand $node)
        for ($index = 0; $index -lt $pairs.Count; $index += 2) {
            $use, $operand = $pairs[$index, ($index + 1)]
            # The result of another operator is no word, and a long chain of them must stay flat.
            if ($use -like '*Version' -or $use -eq 'Numeral' -or ($operand -isnot [BinaryExpressionAst] -and $runHere.Contains($operand))) {
                'operand', $operand.Extent.Text, $use, $node.Right.Value, $operand.Extent.StartOffset, ''
            }
        }
    }
}
