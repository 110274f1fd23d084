namespace Dsc.PipelineRunner;

/// <summary>One resource in a node's order of execution.</summary>
public sealed class PlanStep
{
    public string NodeName { get; init; } = "";

    /// <summary>Counted from 1.</summary>
    public int Order { get; init; }

    /// <summary>The resource's identity, type/name.</summary>
    public string Resource { get; init; } = "";

    public string ResourceType { get; init; } = "";

    public string InstanceName { get; init; } = "";

    /// <summary>The resources that it waits for, those that notify it included.</summary>
    public string[] DependsOn { get; init; } = [];

    /// <summary>The resources that it refreshes when it changes something.</summary>
    public string[] Notify { get; init; } = [];

    /// <summary>The batch in which its node runs, counted from 1.</summary>
    public int Batch { get; init; }

    public string[] Tags { get; init; } = [];

    /// <summary>BeforeChange or AfterChange, for a resource that runs only around a change.</summary>
    public string? Stage { get; init; }

    public override string ToString() => Resource;
}
