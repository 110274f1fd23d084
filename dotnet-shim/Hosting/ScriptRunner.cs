using System.Collections;
using System.Collections.Concurrent;
using System.Management.Automation.Language;
using System.Management.Automation.Runspaces;
using Dsc.PipelineRunner.Interop;

namespace Dsc.PipelineRunner.Hosting;

/// <summary>What a script threw.</summary>
internal sealed class ScriptFailure(string message, Exception? thrown = null) : Exception(message, thrown);

/// <summary>Runs PowerShell code for Rust, through Private/Invoke-ScriptCall.ps1 or Private/Invoke-PlainBlock.ps1.</summary>
internal sealed class ScriptRunner(PSCmdlet cmdlet, ModuleScope module, Preferences preferences, Action<string, WireMap> runCommand)
    : IDisposable
{
    private const int MostCachedCommands = 4096;
    private const string CallDriver = "param(${runner driver}, ${runner call}) & ${runner driver} ${runner call}";

    private static readonly string[] CollectingParameters = ["ErrorVariable", "InformationVariable", "WarningVariable"];

    // PowerShell compiles a block once, for every runspace that runs a copy of it.
    private static readonly ConcurrentDictionary<string, ScriptBlock> OwnScripts = new();

    private readonly Dictionary<(ScriptKind, string), object> _commands = [];
    private readonly Dictionary<ScriptBlock, SteppablePipeline> _plainPipelines = [];
    private readonly ErrorHistory _errors = new(cmdlet);
    private bool? _isCollected;
    private bool _isRunning;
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
        bool skipsPipeline = command is InlineAction { IsPlain: true } && !redactStreams && !(_isCollected ??= IsCollected());
        ScriptCall call = _call ??= new ScriptCall(preferences, runCommand);
        if (command is InlineAction inline)
        {
            call.Inline = inline;
            if (inline.UsingValues.Count > 0)
            {
                named[InlineAction.UsingParameter] = inline.UsingValues;
            }

            (command, positional, named) = skipsPipeline
                ? (inline.Block, positional, named)
                : (inline.Adopt(Private("Invoke-InlineAction")), [call, inline.Block, positional, named], new Hashtable());
        }

        call.Prepare(command, positional, named, redactStreams);
        object? newest = redactStreams ? _errors.Newest : null;
        try
        {
            _isRunning = true;
            (_overrides ??= preferences.OfModules()).Apply();
            if (redactStreams)
            {
                call.Transcripts.Begin();

                // Plain invocation keeps the raw records out of the caller's -WarningVariable and its like.
                ScriptBlock.Create(CallDriver).Invoke(Driver, call);
            }
            else if (skipsPipeline)
            {
                PlainPipeline(call.Inline!).Process();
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
            _isRunning = false;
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

    /// <summary>
    /// Gives the caller its preferences back. Changing them costs a third of a quick call, so they stay as scripts
    /// need them until the caller's own code could run.
    /// </summary>
    public void RestorePreferences()
    {
        if (!_isRunning)
        {
            _overrides?.Dispose();
        }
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
        foreach (SteppablePipeline pipeline in _plainPipelines.Values)
        {
            pipeline.Dispose();
        }

        _plainPipelines.Clear();
    }

    private ScriptBlock Driver => Private("Invoke-ScriptCall");

    private ScriptBlock Private(string name) => (ScriptBlock)Resolve(ScriptKind.Private, name);

    // Its scope holds the block's preferences from one call to the next.
    private SteppablePipeline PlainPipeline(InlineAction action) => _plainPipelines.GetValueOrDefault(action.Block)
        ?? (_plainPipelines[action.Block] = Begin(CallDriver, action.Adopt(Private("Invoke-PlainBlock")), _call!));

    // Whether this command, or any that called it, gathers a stream in a variable.
    private bool IsCollected() => Runspace.DefaultRunspace.Debugger.GetCallStack().Select(frame => frame.InvocationInfo).Append(cmdlet.MyInvocation)
        .Any(call => call is not null && CollectingParameters.Any(call.BoundParameters.ContainsKey));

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
