using System.Management.Automation.Runspaces;
using System.Runtime.InteropServices;

namespace Dsc.PipelineRunner.Hosting;

/// <summary>Treats SIGTERM as Ctrl+C, and holds the process's end back until the run has cleaned up.</summary>
internal sealed class TerminationGuard : IDisposable
{
    private static readonly TimeSpan Grace = TimeSpan.FromSeconds(10);

    private readonly TaskCompletionSource _cleanedUp = new();
    private readonly PosixSignalRegistration _registration;
    private volatile bool _signalled;

    public TerminationGuard(Action cancel, Action<string> warn)
    {
        Action? stopPipeline = PipelineStopper(warn);
        _registration = PosixSignalRegistration.Create(PosixSignal.SIGTERM, _ =>
        {
            _signalled = true;
            cancel();
            stopPipeline?.Invoke();
            _cleanedUp.Task.Wait(Grace);
        });
    }

    public void Dispose()
    {
        _cleanedUp.TrySetResult();
        _registration.Dispose();
        if (_signalled)
        {
            // Let the signal end the process: PowerShell would take a stopped pipeline for a success.
            Thread.Sleep(Grace);
        }
    }

    // Without it the run still ends, once the script in hand has returned.
    private static Action? PipelineStopper(Action<string> warn)
    {
        try
        {
            return Internals.PipelineStopper(Runspace.DefaultRunspace);
        }
        catch (MissingMemberException missing)
        {
            warn(missing.Message);
            return null;
        }
    }
}
