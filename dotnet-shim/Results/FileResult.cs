namespace Dsc.PipelineRunner;

/// <summary>The result of one node's configuration file. Rsop, PolicyBypassed and Filter are added when they apply.</summary>
public sealed class FileResult
{
    /// <summary>The file that was run.</summary>
    public string ConfigurationFile { get; init; } = "";

    /// <summary>The node that the file configures.</summary>
    public string NodeName { get; init; } = "";

    /// <summary>Completed (even if resources failed), StoppedByRequest, AbortedByException or ReportFailed.</summary>
    public string Status { get; init; } = "";

    /// <summary>The number of records in Results.</summary>
    public int TotalResources { get; init; }

    /// <summary>The number of OK records.</summary>
    public int PassCount { get; init; }

    /// <summary>The number of FAIL records.</summary>
    public int FailCount { get; init; }

    /// <summary>The number of SKIP records.</summary>
    public int SkipCount { get; init; }

    /// <summary>The time that the file took, to the millisecond.</summary>
    public double DurationSeconds { get; init; }

    /// <summary>Why the file was aborted, or could not be reported.</summary>
    public string? ErrorMessage { get; init; }

    /// <summary>Aborted, or else the worst outcome of its resources, such as Drifted.</summary>
    public string Outcome { get; init; } = "";

    /// <summary>The number of OK records that were set.</summary>
    public int ChangeCount { get; init; }

    /// <summary>The identities of the resources that an abort left without a record.</summary>
    public string[] NotRun { get; init; } = [];

    /// <summary>Whether a machine of the node needs a restart.</summary>
    public bool RestartDue { get; init; }

    /// <summary>Test, Set or DryRun; null in a report of version 1.0.</summary>
    public string? Mode { get; init; }

    /// <summary>When the node started, in UTC.</summary>
    public DateTime? StartedAt { get; init; }

    /// <summary>The commit that the node was held to, when the configuration is in Git.</summary>
    public string? Commit { get; init; }

    /// <summary>A hash of the node's compiled configuration, without its secrets.</summary>
    public string? Fingerprint { get; init; }

    /// <summary>The FAIL records.</summary>
    public ResourceResult[] FailedResources { get; init; } = [];

    /// <summary>One record for each resource, in the order in which they ran.</summary>
    public ResourceResult[] Results { get; init; } = [];

    /// <summary>The node's name.</summary>
    public override string ToString() => NodeName;
}
