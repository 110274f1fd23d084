namespace Dsc.PipelineRunner;

/// <summary>What one layer offered for a traced path, and what became of it.</summary>
public sealed class ValueTraceLayer
{
    /// <summary>The precedence entry, as it expanded for the node.</summary>
    public string Layer { get; init; } = "";

    /// <summary>Won, Merged, Overridden, KnockedOut, KnocksOut, Separate, Expanded, NotSet or NoLayer.</summary>
    public string Outcome { get; init; } = "";

    public string? File { get; init; }

    public int? Line { get; init; }

    /// <summary>The file and line relative to the repository, or the layer when it has no file.</summary>
    public string Source { get; init; } = "";

    /// <summary>The value as it is written in the layer, before any handler runs.</summary>
    public object? Offered { get; init; }

    /// <summary>The offer on one line, or null when there is none.</summary>
    public string? OfferedText { get; init; }

    /// <summary>The merge strategy that decided the outcome.</summary>
    public string? Rule { get; init; }

    /// <summary>Where Datum.yml asks for that strategy.</summary>
    public string? RuleSource { get; init; }

    /// <summary>What overrode the offer or knocked it out, wholly or in part.</summary>
    public string? Reason { get; init; }

    public override string ToString() => $"{Source} ({Outcome})";
}
