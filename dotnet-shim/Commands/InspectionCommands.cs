using System.Collections;

namespace Dsc.PipelineRunner.Commands;

// The commands that read a configuration and call no resource.

public abstract class InspectionCmdlet : ReadingCmdlet
{
    [Parameter(Position = 0, Mandatory = true)]
    public string? Path { get; set; }

    [Parameter(Position = 1), SupportsWildcards, ValidateNotNullOrEmpty, Completes(Completion.Node)]
    public string[]? Node { get; set; }

    [Parameter, ValidateNotNull]
    public Hashtable? NodeProperty { get; set; }

    [Parameter, SupportsWildcards, Completes(Completion.Node)]
    public string[]? ExcludeNode { get; set; }

    [Parameter, ExistingDirectory]
    public string[]? ActionPath { get; set; }
}

[Cmdlet(VerbsDiagnostic.Test, "DscRunnerConfiguration")]
[OutputType(typeof(Diagnostic))]
public sealed class TestDscRunnerConfigurationCommand : InspectionCmdlet
{
    [Parameter]
    public SwitchParameter FailOnError { get; set; }
}

[Cmdlet(VerbsCommon.Get, "DscRunnerPlan")]
[OutputType(typeof(PlanStep), typeof(string))]
public sealed class GetDscRunnerPlanCommand : InspectionCmdlet
{
    [Parameter, ValidateSet("Object", "Mermaid")]
    public string? As { get; set; }

    [Parameter, SupportsWildcards, ValidateNotNullOrEmpty, Completes(Completion.Node)]
    public string[]? Canary { get; set; }

    [Parameter, ValidateNotNullOrEmpty]
    public string[]? Batch { get; set; }

    [Parameter, ValidateNotNullOrWhiteSpace]
    public string? BatchBy { get; set; }

    [Parameter, ValidateNotNullOrEmpty]
    public string[]? Tag { get; set; }

    [Parameter, ValidateNotNullOrEmpty]
    public string[]? SkipTag { get; set; }
}
