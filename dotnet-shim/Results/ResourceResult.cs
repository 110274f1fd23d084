namespace Dsc.PipelineRunner;

/// <summary>What happened to one resource of one node.</summary>
public sealed class ResourceResult
{
    /// <summary>The node that the resource belongs to.</summary>
    public string NodeName { get; init; } = "";

    /// <summary>The resource's type, Module/Resource.</summary>
    public string ResourceType { get; init; } = "";

    /// <summary>The resource's name in the configuration.</summary>
    public string InstanceName { get; init; } = "";

    /// <summary>The file that was run.</summary>
    public string ConfigurationFile { get; init; } = "";

    /// <summary>OK, FAIL or SKIP. Drift in Test mode is FAIL.</summary>
    public string Status { get; init; } = "";

    /// <summary>The time that all of the resource's steps took.</summary>
    public long DurationMs { get; init; }

    /// <summary>Why it failed or was skipped.</summary>
    public string? ErrorMessage { get; init; }

    /// <summary>The Target action.</summary>
    public string Target { get; init; } = "";

    /// <summary>The computer at the other end of the connection; null for a local resource.</summary>
    public string? ComputerName { get; init; }

    /// <summary>Whether the last Test or Set asked for a restart.</summary>
    public bool RebootRequired { get; init; }

    /// <summary>Whether Test found drift; null when it gave no verdict.</summary>
    public bool? Drifted { get; init; }

    /// <summary>Whether Set was called.</summary>
    public bool SetInvoked { get; init; }

    /// <summary>The properties that had drifted.</summary>
    public Difference[] Differences { get; init; } = [];

    /// <summary>Unchanged, Changed, Skipped, Drifted, Unreachable, Error or Interrupted. The last four are FAIL.</summary>
    public string Outcome { get; init; } = "";

    /// <summary>Whether the run restarted the target for it.</summary>
    public bool Restarted { get; init; }

    /// <summary>How often its Test was begun: more than once after retries, and 0 when it did not get so far.</summary>
    public int Attempts { get; init; }

    /// <summary>Whether it is FAIL or SKIP only because a restart is due.</summary>
    public bool AwaitsRestart { get; init; }

    /// <summary>The resource's identity, type/name.</summary>
    public override string ToString() => $"{ResourceType}/{InstanceName}";
}
