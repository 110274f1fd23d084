using System.Collections;
using System.Runtime.InteropServices;
using Dsc.PipelineRunner.Commands;
using Dsc.PipelineRunner.Hosting;
using Dsc.PipelineRunner.Interop;

namespace Dsc.PipelineRunner.Workers;

/// <summary>Not exported: it is all that a <see cref="Worker"/> runs.</summary>
[Cmdlet(VerbsLifecycle.Invoke, "RunnerWorker")]
public sealed class InvokeRunnerWorkerCommand : RunnerCmdlet
{
    [Parameter(Position = 0, Mandatory = true)]
    public PSModuleInfo Module { get; set; } = null!;

    [Parameter(Position = 1, Mandatory = true)]
    public Hashtable Caller { get; set; } = [];

    [Parameter(Position = 2, Mandatory = true)]
    public Hashtable Parameter { get; set; } = [];

    private protected override bool WritesOutputAtOnce => true;

    private protected override bool AnswersSignals => Surroundings.HasEnvironment(Caller);

    private protected override ModuleScope Scope => new(Module);

    protected override void EndProcessing()
    {
        // Ctrl+C on a terminal reaches every worker too. The caller stops them, so that they clean up.
        using PosixSignalRegistration? ignored = AnswersSignals ? PosixSignalRegistration.Create(PosixSignal.SIGINT, signal => signal.Cancel = true) : null;
        Surroundings.Apply(Caller, SessionState);
        base.EndProcessing();
    }

    private protected override WireMap MarshalParameters()
    {
        WireMap parameters = [];
        foreach (DictionaryEntry parameter in Parameter)
        {
            object? value = Unwrap(parameter.Value);
            parameters.Add(((string)parameter.Key, value is IList objects ? new WireList(objects.Cast<object?>().Select(Restore)) : value));
        }

        return parameters;
    }

    private static object? Unwrap(object? value) => (value as PSObject)?.BaseObject ?? value;

    private static object? Restore(object? item) => InlineAction.FromPortable(Unwrap(item)) ?? item;
}
