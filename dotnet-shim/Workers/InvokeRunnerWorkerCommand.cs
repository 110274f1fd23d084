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
            object? value = (parameter.Value as PSObject)?.BaseObject ?? parameter.Value;

            // Remoting makes an ArrayList of a list, and a runspace of this process gets the array itself.
            parameters.Add(((string)parameter.Key, value is IList items ? new WireList(items.Cast<object?>()) : InlineAction.FromPortable(value) ?? value));
        }

        return parameters;
    }
}
