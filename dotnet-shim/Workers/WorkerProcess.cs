using System.Management.Automation.Runspaces;

namespace Dsc.PipelineRunner.Workers;

/// <summary>The PowerShell process behind an out-of-process runspace.</summary>
internal sealed class WorkerProcess : IDisposable
{
    private readonly TaskCompletionSource _exited = new();
    private readonly PowerShellProcessInstance _instance = new();

    public WorkerProcess()
    {
        // As on a target, .NET optimises only what is really hot.
        // It takes over the caller's environment once it has started, so its programs do not see these.
        _instance.Process.StartInfo.Environment.TryAdd("DOTNET_TieredPGO", "0");
        _instance.Process.StartInfo.Environment.TryAdd("DOTNET_TC_CallCountThreshold", "2000");
        Runspace = RunspaceFactory.CreateOutOfProcessRunspace(null, _instance);
        _instance.Process.Exited += OnExited;
    }

    public Runspace Runspace { get; }

    public Task Exited => _exited.Task;

    public void Kill()
    {
        try
        {
            _instance.Process.Kill(entireProcessTree: true);
        }
        catch (InvalidOperationException)
        {
            // It never started, or has ended and been closed.
        }
    }

    // PowerShell leaves a process that it did not create running.
    public void Dispose() => _instance.Dispose();

    // This comes before PowerShell's own handler, after which closing waits a minute for the dead process to answer.
    private void OnExited(object? sender, EventArgs arguments)
    {
        _exited.TrySetResult();
        if (Runspace.RunspaceStateInfo.State is RunspaceState.Opening or RunspaceState.Opened)
        {
            Runspace.CloseAsync();
        }
    }
}
