using System.Collections;

namespace Dsc.PipelineRunner.Commands;

[Cmdlet(VerbsLifecycle.Invoke, "DscPipelineRunner", DefaultParameterSetName = "ManagedIdentity", SupportsShouldProcess = true)]
[OutputType(typeof(RunSummary))]
public sealed class InvokeDscPipelineRunnerCommand : SettingCmdlet
{
    [Parameter(Mandatory = true)]
    public string? AzureDevopsOrganizationName { get; set; }

    [Parameter(Mandatory = true), ExistingDirectory]
    public string? ExportConfigDir { get; set; }

    [Parameter(Mandatory = true)]
    public string? ConfigurationSourcePath { get; set; }

    [Parameter]
    public string? ConfigurationRevision { get; set; }

    [Parameter]
    public object? JITToken { get; set; }

    [Parameter, ValidateSet("Test", "Set", "DryRun")]
    public string? Mode { get; set; }

    [Parameter, ValidateSet("ManagedIdentity", "PAT")]
    public string? AuthenticationType { get; set; }

    [Parameter(Mandatory = true, ParameterSetName = "PAT")]
    public string? PATToken { get; set; }

    [Parameter]
    public string? ReportPath { get; set; }

    [Parameter]
    public SwitchParameter FailOnError { get; set; }

    [Parameter]
    public SwitchParameter DetailedExitCode { get; set; }

    [Parameter]
    public SwitchParameter KeepTemporaryDirectory { get; set; }

    [Parameter]
    public string? PolicyPath { get; set; }

    [Parameter]
    public SwitchParameter RequirePolicy { get; set; }

    [Parameter]
    public Hashtable? RunnerSettings { get; set; }

    [Parameter, ExistingDirectory]
    public string[]? ActionPath { get; set; }

    [Parameter]
    public string[]? SecretKeyPath { get; set; }

    [Parameter, ValidateRange(0, 604_800)]
    public int LockTimeoutSeconds { get; set; }
}
