using System.Collections;
using Dsc.PipelineRunner.Interop;

namespace Dsc.PipelineRunner.Hosting;

/// <summary>What the shim and its driver scripts pass each other. It is not for use in other scripts.</summary>
public sealed class ScriptCall
{
    internal const string LeftEarly = "The script called exit, break or continue, which would have ended the run. Use return or throw.";

    private readonly Preferences _preferences;
    private readonly Action<string, WireMap> _runCommand;
    private readonly List<object?> _relayedOutput = [];

    internal ScriptCall(Preferences preferences, Action<string, WireMap> runCommand) =>
        (_preferences, _runCommand) = (preferences, runCommand);

    internal TranscriptPause Transcripts { get; } = new();

    public object? Command { get; private set; }

    public object?[]? Positional { get; private set; }

    public IDictionary? Named { get; private set; }

    public bool RedactStreams { get; private set; }

    /// <summary>Null until the command has returned.</summary>
    public object?[]? Output { get; set; }

    public ErrorRecord? Failure { get; set; }

    /// <summary>Gives the scope above an inline action the preferences that it would not inherit.</summary>
    public void PrepareScope(SessionState session)
    {
        foreach (PSVariable setting in _preferences.OfActions)
        {
            session.PSVariable.Set(setting.Name, setting.Value);
        }
    }

    /// <summary>Takes one item of the merged streams: keeps output, and has Rust redact and write the rest.</summary>
    public void Relay(PSObject? item)
    {
        if (item?.BaseObject is ErrorRecord or InformationalRecord or InformationRecord)
        {
            Transcripts.End();
            _runCommand("Write-Redacted", Describe(item.BaseObject));
            Transcripts.Begin();
        }
        else
        {
            _relayedOutput.Add(item);
        }
    }

    internal void Prepare(object command, object?[] positional, IDictionary named, bool redactStreams)
    {
        (Command, Positional, Named, RedactStreams) = (command, positional, named, redactStreams);
        (Output, Failure) = (null, null);
        _relayedOutput.Clear();
    }

    internal object?[] TakeOutput() =>
        Failure is not null ? throw new ScriptFailure(Failure.Exception.Message, Failure.Exception)
        : Output is null ? throw new ScriptFailure(LeftEarly)
        : RedactStreams ? [.. _relayedOutput] : Output;

    private static WireMap Describe(object record) => record switch
    {
        ErrorRecord error => [("Stream", "Error"), ("Text", $"{error}"), ("Id", error.FullyQualifiedErrorId), ("Category", $"{error.CategoryInfo.Category}")],
        InformationRecord information => [("Stream", "Information"), ("Text", $"{information}"), ("Tags", new WireList(information.Tags))],
        _ => [("Stream", record is WarningRecord ? "Warning" : "Verbose"), ("Text", $"{record}")],
    };
}
