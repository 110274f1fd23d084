using System.Collections;

namespace Dsc.PipelineRunner.Commands;

[Cmdlet(VerbsLifecycle.Build, "DatumConfiguration")]
public sealed class BuildDatumConfigurationCommand : RunnerCmdlet
{
    [Parameter(Position = 0, Mandatory = true), ExistingDirectory]
    public string? OutputPath { get; set; }

    [Parameter(Position = 1, Mandatory = true), ExistingDirectory]
    public string? ConfigurationPath { get; set; }

    [Parameter(Position = 2)]
    public string? AllowedRoot { get; set; }

    [Parameter]
    public string? PolicyPath { get; set; }

    [Parameter]
    public SwitchParameter RequirePolicy { get; set; }

    [Parameter]
    public Hashtable? RunnerSettings { get; set; }

    [Parameter]
    public SwitchParameter SourceIsRemote { get; set; }
}

[Cmdlet(VerbsDiagnostic.Test, "DatumConfiguration")]
public sealed class TestDatumConfigurationCommand : RunnerCmdlet
{
    [Parameter(Position = 0, Mandatory = true)]
    public object? Datum { get; set; }

    [Parameter]
    public Hashtable? RunnerSettings { get; set; }
}

[Cmdlet(VerbsDiagnostic.Resolve, "DscDatumProject")]
public sealed class ResolveDscDatumProjectCommand : RunnerCmdlet
{
    [Parameter(Position = 0, Mandatory = true), Completes(Completion.Node)]
    public object? NodeName { get; set; }

    [Parameter(Position = 1)]
    public object? AllNodes { get; set; }

    [Parameter(Mandatory = true), ExistingDirectory]
    public string? ConfigurationPath { get; set; }

    [Parameter(Mandatory = true), ExistingDirectory]
    public string? OutputPath { get; set; }

    [Parameter]
    public string? PolicyPath { get; set; }

    [Parameter]
    public SwitchParameter RequirePolicy { get; set; }

    [Parameter]
    public Hashtable? RunnerSettings { get; set; }
}

[Cmdlet(VerbsDiagnostic.Trace, "DscRunnerValue")]
public sealed class TraceDscRunnerValueCommand : RunnerCmdlet
{
    [Parameter(Position = 0, Mandatory = true), ExistingDirectory]
    public string? ConfigurationPath { get; set; }

    [Parameter(Position = 1, Mandatory = true), Completes(Completion.Node)]
    public string? Node { get; set; }

    [Parameter(Position = 2, Mandatory = true)]
    public string? Path { get; set; }

    [Parameter]
    public string? PolicyPath { get; set; }

    [Parameter]
    public SwitchParameter RequirePolicy { get; set; }

    [Parameter]
    public Hashtable? RunnerSettings { get; set; }
}
