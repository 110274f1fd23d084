using System.Collections;
using System.Management.Automation.Language;
using System.Text;

namespace Dsc.PipelineRunner.Hosting;

/// <summary>A script block from the caller, with the values that its <c>$using:</c> expressions had at the call.</summary>
internal sealed record InlineAction(ScriptBlock Block, IDictionary UsingValues)
{
    /// <summary>The hidden parameter through which Start-Job and Start-ThreadJob pass those values.</summary>
    public const string UsingParameter = "-%";

    private const string PortableType = "Dsc.PipelineRunner.InlineAction";

    private ScriptBlock? _launcher;

    public static InlineAction Capture(ScriptBlock block, PSCmdlet caller)
    {
        Hashtable values = [];
        foreach (UsingExpressionAst expression in block.Ast.FindAll(ast => ast is UsingExpressionAst, true).Cast<UsingExpressionAst>())
        {
            // A variable that the caller lacks may be the block's own, for an Invoke-Command within it.
            VariablePath path = UsingExpressionAst.ExtractUsingVariable(expression).VariablePath;
            if (path.IsDriveQualified || caller.SessionState.PSVariable.Get(path.UserPath) is not null)
            {
                string text = expression.ToString();
                bool isPlain = expression.SubExpression is VariableExpressionAst;
                values[Convert.ToBase64String(Encoding.Unicode.GetBytes(isPlain ? text.ToLowerInvariant() : text))] =
                    isPlain ? caller.GetVariableValue(path.UserPath) : caller.InvokeCommand.InvokeScript($", ${text["$using:".Length..]}")[0];
            }
        }

        return new InlineAction(block, values);
    }

    /// <summary>The inverse of <see cref="ToPortable"/>. The block belongs to the scope that is current.</summary>
    public static InlineAction? FromPortable(object? value) => value is IDictionary portable && portable[PortableType] is string text
        ? new((ScriptBlock)ScriptBlock.Create($"{{{text}\n}}").Invoke()[0].BaseObject, LanguagePrimitives.ConvertTo<IDictionary>(portable[nameof(UsingValues)]))
        : null;

    /// <summary>A copy of <paramref name="launcher"/> that runs where the block does, so that the block inherits its variables.</summary>
    public ScriptBlock Adopt(ScriptBlock launcher)
    {
        if (_launcher is null)
        {
            ScriptBlock copy = ((ScriptBlockAst)launcher.Ast).GetScriptBlock();
            Internals.BindLike(copy, Block);
            _launcher = copy;
        }

        return _launcher;
    }

    /// <summary>A form that remoting can copy.</summary>
    public Hashtable ToPortable() => new() { [PortableType] = Block.ToString(), [nameof(UsingValues)] = UsingValues };
}
