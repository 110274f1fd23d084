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
            case Operation.WriteInformation: WriteInformation(request); break;
            case Operation.WriteVerbose: WriteVerbose((string)request[0]!); break;
            case Operation.WriteWarning: WriteWarning((string)request[0]!); break;
            case Operation.WriteError: WriteError(ToErrorRecord(request)); break;
            case Operation.WriteProgress: WriteProgress((int)request[0]!, (string)request[1]!, (string)request[2]!, (int)request[3]!); break;
            case Operation.WriteRelayed: Relay(request[1] is string text ? Reworded(request[0], text) : request[0]); break;
            case Operation.WriteScriptError: Hold((string)request[0]!, (string)request[1]!, (string)request[2]!); break;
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

    // Any other part of the record could hold what its text did.
    private static object Reworded(object? record, string text) => record switch
    {
        InformationRecord information => Tagged(new InformationRecord(text, information.Source), information.Tags),
        WarningRecord => new WarningRecord(text),
        ErrorRecord error => Redacted(text, error.FullyQualifiedErrorId, error.CategoryInfo.Category),
        _ => new VerboseRecord(text),
    };

    private static InformationRecord Tagged(InformationRecord record, List<string> tags)
    {
        record.Tags.AddRange(tags);
        return record;
    }

    private static ErrorRecord Redacted(string message, string code, ErrorCategory category) =>
        new(new RuntimeException(message), code, category, new Diagnostic { Severity = "Error", Code = code, Message = message });

    private void Relay(object? record)
    {
        switch (record)
        {
            case InformationRecord information: cmdlet.WriteInformation(information); break;
            case WarningRecord warning: WriteWarning(warning.Message); break;
            case InformationalRecord detail: WriteVerbose(detail.Message); break;
            case ErrorRecord error: WriteError(error); break;
        }
    }

    private void Hold(string message, string code, string category) => _heldErrors.Enqueue(Redacted(message, code, Enum.Parse<ErrorCategory>(category)));

    private void WriteInformation(object?[] request) =>
        cmdlet.WriteInformation(request[0], request is [_, object[] tags] ? [.. tags.Cast<string>()] : Tags);

    private void WriteVerbose(string message)
    {
        if (preferences.CmdletWouldPrompt)
        {
            scripts.WriteWith("Write-Verbose $what -Verbose:$how", message, WantsVerbose);
        }
        else
        {
            cmdlet.WriteVerbose(message);
        }
    }

    public void WriteWarning(string message)
    {
        if (preferences.CmdletWouldPrompt)
        {
            scripts.WriteWith("Write-Warning $what -WarningAction $how", message, preferences.Warning);
        }
        else
        {
            cmdlet.WriteWarning(message);
        }
    }

    private void WriteError(ErrorRecord record)
    {
        if (Preferences.Interrupts(preferences.Error))
        {
            // WriteError would end the command, even if its exception were caught.
            scripts.WriteWith("Write-Error -ErrorRecord $what -ErrorAction Continue", record);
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
