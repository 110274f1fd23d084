namespace Dsc.PipelineRunner;

/// <summary>One value of one node, and each layer's part in it.</summary>
public sealed class ValueTrace
{
    public string Node { get; init; } = "";

    public string Path { get; init; } = "";

    /// <summary>Whether the node has the path at all, which tells a null value from none.</summary>
    public bool Found { get; init; }

    /// <summary>The value as it is compiled.</summary>
    public object? Value { get; init; }

    /// <summary>The value on one line.</summary>
    public string? ValueText { get; init; }

    /// <summary>The merge strategy that decided the value, such as deep or Unique.</summary>
    public string? Rule { get; init; }

    /// <summary>Where Datum.yml asks for that strategy.</summary>
    public string? RuleSource { get; init; }

    /// <summary>Every layer, in precedence order.</summary>
    public ValueTraceLayer[] Layers { get; init; } = [];

    public override string ToString() => $"{Node}: {Path}";
}
