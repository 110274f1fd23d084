using Dsc.PipelineRunner.Interop;

namespace Dsc.PipelineRunner.Hosting;

/// <summary>Writes Rust's records to the cmdlet's streams.</summary>
internal sealed class Streams(PSCmdlet cmdlet, Preferences preferences, ScriptRunner scripts)
{
    private const string Source = "Dsc.PipelineRunner";
    private static readonly string[] Tags = [Source];

    private readonly List<object?> _output = [];
    private readonly Queue<ErrorRecord> _heldErrors = [];
    private ErrorRecord? _failure;

    public bool WritesOutputAtOnce { get; set; }

    public bool WantsVerbose => preferences.Verbose is not (ActionPreference.SilentlyContinue or ActionPreference.Ignore);

    public bool WantsProgress => preferences.Progress == ActionPreference.Continue && !Console.IsOutputRedirected
        && Environment.GetEnvironmentVariable("CI") is null;

    public void Write(Operation operation, object?[] request)
    {
        switch (operation)
        {
            case Operation.WriteInformation: cmdlet.WriteInformation(request[0], Tags); break;
            case Operation.WriteVerbose: cmdlet.WriteVerbose((string?)request[0]); break;
            case Operation.WriteWarning: cmdlet.WriteWarning((string?)request[0]); break;
            case Operation.WriteError: WriteError(ToErrorRecord(request)); break;
            case Operation.WriteProgress: WriteProgress((int)request[0]!, (string)request[1]!, (string)request[2]!, (int)request[3]!); break;
            case Operation.WriteRelayed: Relay(request[0], (string?)request[1]); break;
            case Operation.WriteOutput when WritesOutputAtOnce: cmdlet.WriteObject(request[0]); break;
            case Operation.WriteOutput: _output.Add(request[0]); break;
            case Operation.Throw: _failure = request[3] as ErrorRecord ?? ToErrorRecord(request); break;
            default: throw new InvalidDataException($"Unknown operation {operation}.");
        }
    }

    /// <summary>A script's redacted errors wait until it has returned: before that, they would obey its preference and its redirection.</summary>
    public void WriteHeldErrors()
    {
        while (_heldErrors.TryDequeue(out ErrorRecord? error))
        {
            WriteError(error);
        }
    }

    /// <summary>Output waits for the end, so that the next command in the pipeline runs under the caller's own preferences.</summary>
    public void Finish()
    {
        _output.ForEach(cmdlet.WriteObject);
        if (_failure is not null)
        {
            // ThrowTerminatingError would end one statement only, and the script would go on to exit 0.
            throw new RuntimeException(_failure.Exception.Message, _failure.Exception, _failure) { WasThrownFromThrowStatement = true };
        }
    }

    private static ErrorRecord ToErrorRecord(object?[] request)
    {
        Diagnostic diagnostic = (Diagnostic)request[0]!;
        Exception? cause = request[3] as Exception;
        Exception exception = cause?.Message == diagnostic.Message ? cause
            : diagnostic.Code == "ConfigurationFileNotFound" ? new FileNotFoundException(diagnostic.Message, diagnostic.File)
            : new RuntimeException(diagnostic.Message, cause);
        object target = request[4] is object[] { Length: > 0 } parts ? parts : diagnostic;
        return new ErrorRecord(exception, diagnostic.Code, Enum.Parse<ErrorCategory>((string)request[1]!), target)
        {
            ErrorDetails = request[2] is string advice ? new ErrorDetails(diagnostic.Message) { RecommendedAction = advice } : null,
        };
    }

    // With a redacted text, nothing else of the record that could hold a secret is passed on.
    private void Relay(object? written, string? text)
    {
        switch (written)
        {
            case InformationRecord information when text is null: cmdlet.WriteInformation(information); break;
            case InformationRecord information: cmdlet.WriteInformation(text, [.. information.Tags]); break;
            case WarningRecord warning: cmdlet.WriteWarning(text ?? warning.Message); break;
            case InformationalRecord detail: cmdlet.WriteVerbose(text ?? detail.Message); break;
            case ErrorRecord error when text is null: WriteError(error); break;
            case ErrorRecord error when error.FullyQualifiedErrorId.StartsWith("NativeCommandError", StringComparison.Ordinal):
                cmdlet.WriteInformation(text, []);
                break;
            case ErrorRecord error:
                Diagnostic target = new() { Severity = "Error", Code = error.FullyQualifiedErrorId.Split(',')[0], Message = text };
                _heldErrors.Enqueue(new ErrorRecord(new RuntimeException(text), target.Code, error.CategoryInfo.Category, target));
                break;
        }
    }

    private void WriteError(ErrorRecord record)
    {
        if (preferences.Error == ActionPreference.Stop)
        {
            // WriteError would end the command, even if its exception were caught.
            scripts.WriteErrorAndContinue(record);
        }
        else
        {
            cmdlet.WriteError(record);
        }
    }

    // The cmdlet's own WriteProgress would obey the preference that silences the resources.
    private void WriteProgress(int level, string activity, string status, int percent) => cmdlet.Host.UI.WriteProgress(
        sourceId: 0,
        new ProgressRecord(level + 1, activity, status)
        {
            ParentActivityId = level > 0 ? level : -1,
            PercentComplete = percent,
            RecordType = percent < 100 ? ProgressRecordType.Processing : ProgressRecordType.Completed,
        });
}
