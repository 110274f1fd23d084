using System.Collections;

namespace Dsc.PipelineRunner.Commands;

[Cmdlet(VerbsLifecycle.Register, "DscRunnerSchedule", SupportsShouldProcess = true)]
[OutputType(typeof(RunnerSchedule))]
public sealed class RegisterDscRunnerScheduleCommand : SettingCmdlet
{
    private const int MinutesInAMonth = 31 * 24 * 60;

    [Parameter(Position = 0, Mandatory = true)]
    public string? ConfigurationSourcePath { get; set; }

    [Parameter, ValidateNotNullOrWhiteSpace]
    public string? ConfigurationRevision { get; set; }

    [Parameter, ValidateNotNullOrWhiteSpace]
    public string? Node { get; set; }

    [Parameter, ValidateSet("Test", "Set")]
    public string? Mode { get; set; }

    [Parameter, ValidateNotNullOrWhiteSpace]
    public string? Name { get; set; }

    [Parameter, ValidateRange(1, MinutesInAMonth)]
    public int IntervalMinutes { get; set; }

    [Parameter, ValidateRange(0, MinutesInAMonth)]
    public int RandomDelayMinutes { get; set; }

    [Parameter, ValidateRange(1, MinutesInAMonth)]
    public int TimeLimitMinutes { get; set; }

    [Parameter, ValidateRange(2, 100_000)]
    public int KeepReports { get; set; }

    [Parameter, ValidateNotNull]
    public object? Token { get; set; }

    [Parameter, ValidateNotNullOrWhiteSpace]
    public string? KeyFilePath { get; set; }

    [Parameter, ValidateNotNullOrWhiteSpace]
    public string? KnownHostsPath { get; set; }

    [Parameter]
    public string[]? SecretKeyPath { get; set; }

    [Parameter]
    public Hashtable? Environment { get; set; }

    [Parameter, Completes(Completion.Engine)]
    public string? Engine { get; set; }

    [Parameter]
    public Hashtable? RunnerSettings { get; set; }

    [Parameter, ValidateNotNullOrEmpty]
    public string[]? Tag { get; set; }

    [Parameter, ValidateNotNullOrEmpty]
    public string[]? SkipTag { get; set; }

    [Parameter, ValidateNotNullOrWhiteSpace]
    public string? PolicyPath { get; set; }

    [Parameter]
    public SwitchParameter RequirePolicy { get; set; }

    [Parameter, ExistingDirectory]
    public string[]? ActionPath { get; set; }

    [Parameter, ValidateRange(0, 604_800)]
    public int LockTimeoutSeconds { get; set; }
}

[Cmdlet(VerbsCommon.Get, "DscRunnerSchedule")]
[OutputType(typeof(RunnerSchedule))]
public sealed class GetDscRunnerScheduleCommand : RunnerCmdlet
{
    [Parameter(Position = 0), ValidateNotNullOrWhiteSpace]
    public string? Name { get; set; }
}

[Cmdlet(VerbsLifecycle.Unregister, "DscRunnerSchedule", SupportsShouldProcess = true)]
public sealed class UnregisterDscRunnerScheduleCommand : SettingCmdlet
{
    [Parameter(Position = 0), ValidateNotNullOrWhiteSpace]
    public string? Name { get; set; }
}

/// <summary>Not exported: Private/Start-ScheduledRun.ps1 calls it.</summary>
[Cmdlet(VerbsLifecycle.Invoke, "RunnerSchedule")]
public sealed class InvokeRunnerScheduleCommand : RunnerCmdlet
{
    [Parameter(Position = 0, Mandatory = true)]
    public string? Folder { get; set; }

    [Parameter]
    public SwitchParameter FailOnError { get; set; }
}
