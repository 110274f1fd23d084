using Dsc.PipelineRunner.Hosting;
using Dsc.PipelineRunner.Interop;

namespace Dsc.PipelineRunner.Commands;

/// <summary>A cmdlet that only declares parameters: Rust gets its name and the ones that were bound.</summary>
public abstract class RunnerCmdlet : PSCmdlet, IDisposable
{
    private readonly CancellationTokenSource _stop = new();
    private volatile Action? _cancel;

    /// <summary>Cancelled when the pipeline is stopped, as by Ctrl+C.</summary>
    internal CancellationToken StopToken => _stop.Token;

    /// <summary>Whether the command logs, runs users' code or writes files, as all but the function language do.</summary>
    private protected virtual bool IsLongRunning => true;

    /// <summary>False for a command that another command of this process stops.</summary>
    private protected virtual bool AnswersSignals => IsLongRunning;

    /// <summary>Whether output keeps its place among the other streams, instead of waiting for the end.</summary>
    private protected virtual bool WritesOutputAtOnce => false;

    private protected virtual ModuleScope Scope => ModuleScope.Of(this);

    private protected virtual object? Marshal(string parameter, object? value) => value switch
    {
        SwitchParameter given => given.IsPresent,
        ScriptBlock block => InlineAction.Capture(block, this),
        object[] items => new WireList(items),
        _ => value,
    };

    private protected virtual WireMap MarshalParameters()
    {
        WireMap parameters = [];
        foreach (string name in MyInvocation.BoundParameters.Keys.Except(CommonParameters))
        {
            parameters.Add((name, Marshal(name, MyInvocation.BoundParameters[name])));
        }

        return parameters;
    }

    protected override void EndProcessing() => Run(MarshalParameters()).Finish();

    protected override void StopProcessing()
    {
        _cancel?.Invoke();
        _stop.Cancel();
    }

    public void Dispose()
    {
        _stop.Dispose();
        GC.SuppressFinalize(this);
    }

    private Streams Run(WireMap parameters)
    {
        Preferences preferences = new(this);
        using Overrides? overrides = IsLongRunning ? preferences.OfCmdlet().Apply() : null;
        using Bridge bridge = new(this, Scope, preferences);
        bridge.Streams.WritesOutputAtOnce = WritesOutputAtOnce;
        _cancel = bridge.Cancel;
        using TerminationGuard? guard = AnswersSignals ? new TerminationGuard(bridge.Cancel, bridge.Streams.WriteWarning) : null;

        // The name under which it was called may carry an import prefix.
        CmdletAttribute declared = (CmdletAttribute)Attribute.GetCustomAttribute(GetType(), typeof(CmdletAttribute))!;
        bridge.Run($"{declared.VerbName}-{declared.NounName}", parameters);
        return bridge.Streams;
    }
}
