using System.Collections;
using System.Collections.Concurrent;
using System.Management.Automation.Language;
using Dsc.PipelineRunner.Interop;

namespace Dsc.PipelineRunner.Hosting;

/// <summary>What a script threw.</summary>
internal sealed class ScriptFailure(string message, Exception? thrown = null) : Exception(message, thrown);

/// <summary>Runs PowerShell code for Rust, through Private/Invoke-ScriptCall.ps1.</summary>
internal sealed class ScriptRunner(PSCmdlet cmdlet, ModuleScope module, Preferences preferences, Action<string, WireMap> runCommand)
    : IDisposable
{
    private const int MostCachedCommands = 4096;
    private const string CallDriver = "param(${runner driver}, ${runner call}) & ${runner driver} ${runner call}";

    // PowerShell compiles a block once, for every runspace that runs a copy of it.
    private static readonly ConcurrentDictionary<string, ScriptBlock> OwnScripts = new();

    private readonly Dictionary<(ScriptKind, string), object> _commands = [];
    private readonly ErrorHistory _errors = new(cmdlet);
    private Overrides? _overrides;
    private ScriptCall? _call;
    private SteppablePipeline? _pipeline;

    public object Resolve(ScriptKind kind, object script)
    {
        if (script is not string text)
        {
            return script;
        }

        if (!_commands.TryGetValue((kind, text), out object? command))
        {
            if (_commands.Count == MostCachedCommands)
            {
                _commands.Clear();
            }

            _commands[(kind, text)] = command = Load(kind, text);
        }

        return command;
    }

    public object?[] Invoke(object command, object?[] positional, IDictionary named, bool redactStreams)
    {
        ScriptCall call = _call ??= new ScriptCall(preferences, runCommand);
        if (command is InlineAction inline)
        {
            if (inline.UsingValues.Count > 0)
            {
                named[InlineAction.UsingParameter] = inline.UsingValues;
            }

            (command, positional, named) = (inline.Adopt(Private("Invoke-InlineAction")), [call, inline.Block, positional, named], new Hashtable());
        }

        call.Prepare(command, positional, named, redactStreams);
        object? newest = redactStreams ? _errors.Newest : null;
        using Overrides overrides = (_overrides ??= preferences.OfModules()).Apply();
        try
        {
            if (redactStreams)
            {
                call.Transcripts.Begin();

                // Plain invocation keeps the raw records out of the caller's -WarningVariable and its like.
                ScriptBlock.Create(CallDriver).Invoke(Driver, call);
            }
            else
            {
                // A pipeline begun with the cmdlet lets those variables, and redirection, see the script's streams.
                (_pipeline ??= Begin(CallDriver, Driver, call)).Process();
            }
        }
        catch (Exception error)
        {
            Dispose();
            throw error is FlowControlException ? new ScriptFailure(ScriptCall.LeftEarly) : error;
        }
        finally
        {
            if (redactStreams)
            {
                call.Transcripts.End();
                _errors.ForgetSince(newest);
            }
        }

        if (call.Failure is { } failure)
        {
            _errors.Forget(failure);
        }

        return call.TakeOutput();
    }

    /// <summary>Runs one of PowerShell's Write commands as if the cmdlet wrote, but with the preference that <paramref name="command"/> gives.</summary>
    public void WriteWith(string command, params object[] arguments)
    {
        using SteppablePipeline writer = Begin($@"param($what, $how) Microsoft.PowerShell.Utility\{command}", arguments);
        writer.Process();
        writer.End();
    }

    public void Dispose()
    {
        _pipeline?.Dispose();
        _pipeline = null;
    }

    private ScriptBlock Driver => Private("Invoke-ScriptCall");

    private ScriptBlock Private(string name) => (ScriptBlock)Resolve(ScriptKind.Private, name);

    private SteppablePipeline Begin(string command, params object[] arguments)
    {
        SteppablePipeline pipeline = ScriptBlock.Create(command).GetSteppablePipeline(CommandOrigin.Internal, arguments);
        pipeline.Begin(cmdlet);
        return pipeline;
    }

    private object Load(ScriptKind kind, string text) => kind switch
    {
        ScriptKind.File => cmdlet.InvokeCommand.GetCommand(text, CommandTypes.ExternalScript)
            ?? throw new ScriptFailure($"The script '{text}' cannot be loaded."),
        ScriptKind.Source => module.Bind(ToBlock(Parser.ParseInput(text, out _, out ParseError[] errors), errors)),
        _ => module.Bind(OwnScripts.GetOrAdd(
            Path.Join(module.Folder, "Private", $"{text}.ps1"), static path => ToBlock(Parser.ParseFile(path, out _, out ParseError[] errors), errors))),
    };

    private static ScriptBlock ToBlock(ScriptBlockAst syntax, ParseError[] errors) =>
        errors is [var first, ..] ? throw new ScriptFailure(first.Message, new ParseException(errors)) : syntax.GetScriptBlock();
}
