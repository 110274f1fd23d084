namespace Dsc.PipelineRunner;

/// <summary>A schedule of this machine, with the last of its runs that has ended.</summary>
public sealed class RunnerSchedule
{
    public string Name { get; init; } = "";

    /// <summary>Waiting, Running, Overdue when a run should have started by now, or Stopped when none will.</summary>
    public string State { get; init; } = "";

    public string Node { get; init; } = "";

    /// <summary>Test or Set.</summary>
    public string Mode { get; init; } = "";

    /// <summary>Without credentials.</summary>
    public string ConfigurationSourcePath { get; init; } = "";

    public string? ConfigurationRevision { get; init; }

    public int IntervalMinutes { get; init; }

    public int RandomDelayMinutes { get; init; }

    /// <summary>In UTC.</summary>
    public DateTime? LastStartedAt { get; init; }

    /// <summary>The Status of that run's summary; null before the first run has ended.</summary>
    public string? LastStatus { get; init; }

    /// <summary>Why it did not complete: the first reason, if there are several.</summary>
    public string? LastError { get; init; }

    public string? LastCommit { get; init; }

    /// <summary>Whether that run left the machine in need of a restart.</summary>
    public bool RestartDue { get; init; }

    /// <summary>The folder of its reports.</summary>
    public string? LastReportPath { get; init; }

    public override string ToString() => Name;
}
