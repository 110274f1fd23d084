namespace Dsc.PipelineRunner.Commands;

// The commands for starting a configuration and for reviewing a change to it.

[Cmdlet(VerbsCommon.New, "DscRunnerConfiguration", SupportsShouldProcess = true)]
[OutputType(typeof(FileInfo))]
public sealed class NewDscRunnerConfigurationCommand : SettingCmdlet
{
    [Parameter(Position = 0, Mandatory = true)]
    public string? Path { get; set; }

    [Parameter, ValidateSet("GitHubActions", "AzurePipelines")]
    public string? Pipeline { get; set; }
}

[Cmdlet(VerbsData.Compare, "DscRunnerConfiguration")]
[OutputType(typeof(ConfigurationChange), typeof(string))]
public sealed class CompareDscRunnerConfigurationCommand : ReadingCmdlet
{
    [Parameter(Position = 0, Mandatory = true)]
    public string? Before { get; set; }

    [Parameter(Position = 1), ValidateNotNullOrWhiteSpace]
    public string? After { get; set; }

    [Parameter, ValidateNotNullOrWhiteSpace]
    public string? Path { get; set; }

    [Parameter, ValidateSet("Object", "Markdown")]
    public string? As { get; set; }
}
