using System.Collections;

namespace Dsc.PipelineRunner.Commands;

[Cmdlet(VerbsLifecycle.Start, "DscRunner", SupportsShouldProcess = true)]
[OutputType(typeof(FileResult))]
public sealed class StartDscRunnerCommand : SettingCmdlet
{
    [Parameter(Position = 0)]
    public string? FilePath { get; set; }

    [Parameter(Position = 1), ValidateSet("Test", "Set", "DryRun")]
    public string? Mode { get; set; }

    [Parameter(Position = 2)]
    public string? ReportPath { get; set; }

    [Parameter(Position = 3), Completes(Completion.Engine)]
    public string? Engine { get; set; }

    [Parameter(Position = 4)]
    public string? EngineVersion { get; set; }

    [Parameter(Position = 5)]
    public ScriptBlock? EngineAction { get; set; }

    [Parameter(Position = 6)]
    public ScriptBlock? ReportAction { get; set; }

    [Parameter(Position = 7)]
    public Hashtable? RunnerSettings { get; set; }

    [Parameter(Position = 8)]
    public string? NodeName { get; set; }

    [Parameter, ExistingDirectory]
    public string[]? ActionPath { get; set; }

    [Parameter]
    public Hashtable? Policy { get; set; }

    [Parameter]
    public SwitchParameter PolicyBypassed { get; set; }

    [Parameter, ValidateNotNullOrEmpty]
    public string[]? Tag { get; set; }

    [Parameter, ValidateNotNullOrEmpty]
    public string[]? SkipTag { get; set; }

    [Parameter]
    public string[]? SecretKeyPath { get; set; }

    [Parameter, ValidateRange(0, 604_800)]
    public int LockTimeoutSeconds { get; set; }
}
