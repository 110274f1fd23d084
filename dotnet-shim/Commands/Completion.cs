using System.Collections;
using System.Management.Automation.Language;

namespace Dsc.PipelineRunner.Commands;

public enum Completion { Source, Connect, Engine, Node }

/// <summary>Tab-completes a parameter with the names that Rust knows for it.</summary>
[AttributeUsage(AttributeTargets.Property)]
public sealed class CompletesAttribute(Completion kind) : ArgumentCompleterFactoryAttribute, IArgumentCompleter
{
    public Completion Kind => kind;

    public override IArgumentCompleter Create() => this;

    public IEnumerable<CompletionResult> CompleteArgument(
        string commandName, string parameterName, string wordToComplete, CommandAst commandAst, IDictionary fakeBoundParameters)
    {
        ScriptBlock ask = ScriptBlock.Create("& (Get-Command $args[0]).Module { Get-RunnerCompletion @args } $args[1] $args[2]");
        string typed = wordToComplete.Trim('\'', '"');
        return ask.Invoke(commandName, kind.ToString(), fakeBoundParameters)
            .Select(name => name.ToString())
            .Where(name => name.StartsWith(typed, StringComparison.OrdinalIgnoreCase))
            .Select(name => new CompletionResult(Quote(name), name, CompletionResultType.ParameterValue, name));
    }

    private static string Quote(string name) =>
        char.IsAsciiLetter(name[0]) && name.All(character => char.IsAsciiLetterOrDigit(character) || "._-".Contains(character))
            ? name
            : $"'{CodeGeneration.EscapeSingleQuotedStringContent(name)}'";
}

/// <summary>Not exported: lists the candidates for <see cref="CompletesAttribute"/>.</summary>
[Cmdlet(VerbsCommon.Get, "RunnerCompletion")]
public sealed class GetRunnerCompletionCommand : RunnerCmdlet
{
    [Parameter(Position = 0, Mandatory = true)]
    public string? Kind { get; set; }

    [Parameter(Position = 1, Mandatory = true)]
    public IDictionary? Bound { get; set; }

    private protected override bool IsLongRunning => false;
}
