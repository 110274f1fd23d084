namespace Dsc.PipelineRunner;

/// <summary>One problem in a configuration or a run. It is also the target object of every error record.</summary>
public sealed class Diagnostic
{
    /// <summary>Error or Warning.</summary>
    public string Severity { get; init; } = "";

    /// <summary>Names the kind of problem, and stays the same from release to release.</summary>
    public string Code { get; init; } = "";

    public string Message { get; init; } = "";

    /// <summary>The file in which the mistake was written.</summary>
    public string? File { get; init; }

    public int? Line { get; init; }

    public string? NodeName { get; init; }

    /// <summary>The resource's identity, type/name.</summary>
    public string? Resource { get; init; }

    /// <summary>What to do about it.</summary>
    public string? Help { get; init; }

    public override string ToString() => Resource ?? File ?? Code;
}
