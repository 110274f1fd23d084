using System.Collections;

namespace Dsc.PipelineRunner.Commands;

[Cmdlet(VerbsLifecycle.Invoke, "DscRunner", DefaultParameterSetName = Datum, SupportsShouldProcess = true)]
[OutputType(typeof(RunSummary))]
public sealed class InvokeDscRunnerCommand : SettingCmdlet
{
    private const string Datum = "Datum";
    private const string PassthroughFile = "PassthroughFile";
    private const string PassthroughDirectory = "PassthroughDirectory";

    [Parameter(Position = 0, ParameterSetName = Datum), Completes(Completion.Source)]
    public string? Source { get; set; }

    [Parameter(Position = 1, ParameterSetName = Datum)]
    public ScriptBlock? SourceAction { get; set; }

    [Parameter(Position = 2, ParameterSetName = Datum)]
    public Hashtable? SourceContext { get; set; }

    [Parameter(Position = 3, ParameterSetName = Datum)]
    public string? ConfigurationSourcePath { get; set; }

    [Parameter(Position = 4, ParameterSetName = Datum)]
    public string? ConfigurationRevision { get; set; }

    [Parameter(Position = 5), Completes(Completion.Connect)]
    public string? Connect { get; set; }

    [Parameter(Position = 6)]
    public ScriptBlock? ConnectAction { get; set; }

    [Parameter(Position = 7)]
    public Hashtable? ConnectContext { get; set; }

    [Parameter(Position = 8, ParameterSetName = Datum), ExistingDirectory]
    public string? CacheDirectory { get; set; }

    [Parameter(Position = 9), ValidateSet("Test", "Set", "DryRun")]
    public string? Mode { get; set; }

    [Parameter(Position = 10)]
    public string? ReportPath { get; set; }

    [Parameter(Position = 11), Completes(Completion.Engine)]
    public string? Engine { get; set; }

    [Parameter(Position = 12)]
    public string? EngineVersion { get; set; }

    [Parameter(Position = 13)]
    public ScriptBlock? EngineAction { get; set; }

    [Parameter]
    public SwitchParameter FailOnError { get; set; }

    [Parameter]
    public SwitchParameter DetailedExitCode { get; set; }

    [Parameter]
    public SwitchParameter KeepTemporaryDirectory { get; set; }

    [Parameter]
    public ScriptBlock? ReportAction { get; set; }

    [Parameter]
    public string? PolicyPath { get; set; }

    [Parameter]
    public SwitchParameter RequirePolicy { get; set; }

    [Parameter]
    public SwitchParameter BypassDatumPolicy { get; set; }

    [Parameter(Mandatory = true, ParameterSetName = PassthroughFile)]
    public string[]? ConfigurationFile { get; set; }

    [Parameter(Mandatory = true, ParameterSetName = PassthroughDirectory)]
    public string? ConfigurationDirectory { get; set; }

    [Parameter]
    public Hashtable? RunnerSettings { get; set; }

    [Parameter(ParameterSetName = PassthroughFile), ValidateNotNull]
    public object? ConfigurationData { get; set; }

    [Parameter(ParameterSetName = PassthroughFile), Parameter(ParameterSetName = PassthroughDirectory), ValidateNotNull]
    public Hashtable? ConfigurationParameter { get; set; }

    [Parameter(ParameterSetName = PassthroughFile), ValidateNotNullOrWhiteSpace]
    public string? ConfigurationName { get; set; }

    [Parameter(ParameterSetName = PassthroughFile), Parameter(ParameterSetName = PassthroughDirectory)]
    public string? NodeName { get; set; }

    [Parameter, ExistingDirectory]
    public string[]? ActionPath { get; set; }

    [Parameter]
    public string[]? SecretKeyPath { get; set; }

    [Parameter, ValidateRange(0, 604_800)]
    public int LockTimeoutSeconds { get; set; }

    [Parameter, SupportsWildcards, ValidateNotNullOrEmpty, Completes(Completion.Node)]
    public string[]? Node { get; set; }

    [Parameter, ValidateNotNull]
    public Hashtable? NodeProperty { get; set; }

    [Parameter, SupportsWildcards, Completes(Completion.Node)]
    public string[]? ExcludeNode { get; set; }

    [Parameter, ValidateNotNullOrWhiteSpace]
    public string? RetryFrom { get; set; }

    [Parameter, SupportsWildcards, ValidateNotNullOrEmpty, Completes(Completion.Node)]
    public string[]? Canary { get; set; }

    [Parameter, ValidateNotNullOrEmpty]
    public string[]? Batch { get; set; }

    [Parameter, ValidateNotNullOrWhiteSpace]
    public string? BatchBy { get; set; }

    [Parameter, ValidateNotNullOrWhiteSpace]
    public string? MaxFailure { get; set; }

    [Parameter, ValidateNotNullOrEmpty]
    public string[]? Tag { get; set; }

    [Parameter, ValidateNotNullOrEmpty]
    public string[]? SkipTag { get; set; }

    [Parameter, ValidateNotNullOrEmpty]
    public string? Shard { get; set; }

    [Parameter, ValidateRange(1, 256)]
    public int ThrottleLimit { get; set; } = 1;
}
