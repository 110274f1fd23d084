using Dsc.PipelineRunner.Interop;

namespace Dsc.PipelineRunner.Commands;

[Cmdlet(VerbsSecurity.Protect, "DscRunnerSecret")]
[OutputType(typeof(string))]
public sealed class ProtectDscRunnerSecretCommand : RunnerCmdlet
{
    private readonly List<object?> _secrets = [];

    [Parameter(Mandatory = true, ValueFromPipeline = true)]
    public object? InputObject { get; set; }

    [Parameter(Position = 0), ValidateNotNullOrEmpty]
    public string[]? Recipient { get; set; }

    [Parameter]
    public string? Path { get; set; }

    protected override void ProcessRecord() => _secrets.Add(InputObject);

    private protected override object? Marshal(string parameter, object? value) =>
        parameter == nameof(InputObject) ? new WireList(_secrets) : base.Marshal(parameter, value);
}

[Cmdlet(VerbsData.Update, "DscRunnerSecret", SupportsShouldProcess = true)]
[OutputType(typeof(string))]
public sealed class UpdateDscRunnerSecretCommand : SettingCmdlet
{
    [Parameter(Position = 0, Mandatory = true)]
    public string? Path { get; set; }

    [Parameter, ValidateNotNullOrEmpty]
    public string[]? Recipient { get; set; }

    [Parameter]
    public string[]? SecretKeyPath { get; set; }
}
