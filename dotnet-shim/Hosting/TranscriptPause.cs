using System.Collections;
using System.Management.Automation.Runspaces;

namespace Dsc.PipelineRunner.Hosting;

/// <summary>
/// A transcript records what is thrown, and what Write-Host is given, even when that is caught or redirected. So those of
/// Start-Transcript wait while code that holds secrets runs. One that the machine's policy demands is not among them.
/// </summary>
internal sealed class TranscriptPause
{
    private readonly List<object> _paused = [];

    public void Begin()
    {
        if (Running() is { Count: > 0 } running)
        {
            _paused.AddRange(running.Cast<object>());
            running.Clear();
        }
    }

    public void End()
    {
        for (int index = 0; index < _paused.Count; index++)
        {
            Running().Insert(index, _paused[index]);
        }

        _paused.Clear();
    }

    // Where they cannot be found this throws, and so the code does not run.
    private static IList Running() => Internals.Transcripts(Runspace.DefaultRunspace);
}
