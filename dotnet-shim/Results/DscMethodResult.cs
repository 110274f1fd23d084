namespace Dsc.PipelineRunner;

/// <summary>What an engine answered for one method of one resource.</summary>
public class DscMethodResult
{
    /// <summary>Whether the resource is as the configuration describes it.</summary>
    public bool InDesiredState { get; init; } = true;

    /// <summary>Whether a Set needs the machine to restart.</summary>
    public bool RebootRequired { get; init; }

    /// <summary>Detail for people, such as the properties that differ.</summary>
    public string? Message { get; init; }

    /// <summary>The underlying result, unmodified.</summary>
    public object? Raw { get; init; }

    /// <summary>What a Get would return now, when the engine knows it.</summary>
    public object? CurrentState { get; init; }
}
