namespace Dsc.PipelineRunner.Commands;

// The commands that a configuration's own code calls while its file is running.

[Cmdlet(VerbsLifecycle.Stop, "TaskProcessing")]
public sealed class StopTaskProcessingCommand : RunnerCmdlet
{
    private protected override bool IsLongRunning => false;
}

/// <summary>Not exported: each function of the root module calls it.</summary>
[Cmdlet(VerbsLifecycle.Invoke, "RunnerFunction")]
public sealed class InvokeRunnerFunctionCommand : RunnerCmdlet
{
    [Parameter(Position = 0, Mandatory = true)]
    public string? Name { get; set; }

    [Parameter(Position = 1)]
    public object?[]? Arguments { get; set; }

    private protected override bool IsLongRunning => false;
}
