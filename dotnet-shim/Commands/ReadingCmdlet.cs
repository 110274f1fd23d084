using System.Collections;

namespace Dsc.PipelineRunner.Commands;

/// <summary>How to read a configuration, for the check, the plan and the comparison.</summary>
public abstract class ReadingCmdlet : RunnerCmdlet
{
    [Parameter]
    public string? PolicyPath { get; set; }

    [Parameter]
    public SwitchParameter RequirePolicy { get; set; }

    [Parameter]
    public Hashtable? RunnerSettings { get; set; }

    [Parameter, ValidateNotNull]
    public object? ConfigurationData { get; set; }

    [Parameter, ValidateNotNull]
    public Hashtable? ConfigurationParameter { get; set; }

    [Parameter, ValidateNotNullOrWhiteSpace]
    public string? ConfigurationName { get; set; }
}
