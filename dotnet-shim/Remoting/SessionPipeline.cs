using System.Collections;
using System.Collections.Concurrent;
using System.Management.Automation.Runspaces;

namespace Dsc.PipelineRunner.Remoting;

/// <summary>Private/Remote/Invoke-Request.ps1, running in a session. It is for native/remote, not for other scripts.</summary>
public sealed class SessionPipeline : IDisposable
{
    private static readonly TimeSpan Patience = TimeSpan.FromMilliseconds(100);
    private static readonly TimeSpan Grace = TimeSpan.FromSeconds(2);

    private readonly BlockingCollection<object> _news = [];
    private readonly PSDataCollection<Hashtable> _requests = [];
    private readonly PSDataCollection<PSObject> _replies = [];
    private readonly string _folder;
    private readonly Runspace _runspace;
    private readonly PowerShell _shell;
    private readonly IAsyncResult _running;
    private int _unanswered;

    public SessionPipeline(PSSession session, string folder)
    {
        (_runspace, _folder) = (session.Runspace, folder);
        _shell = PowerShell.Create(_runspace).AddScript(Read("Remote/Invoke-Request.ps1"), useLocalScope: true).AddArgument(Read("Remote/Stop-Overrun.ps1"));
        Collect(_replies, reply =>
        {
            Interlocked.Decrement(ref _unanswered);
            return reply;
        });
        Collect(_shell.Streams.Error, record => News("Error", record));
        Collect(_shell.Streams.Warning, record => News("Warning", record));
        Collect(_shell.Streams.Verbose, record => News("Verbose", record));
        Collect(_shell.Streams.Information, record => News("Information", record));
        _shell.InvocationStateChanged += (_, change) => OnStateChanged(change.InvocationStateInfo);
        _running = _shell.BeginInvoke(_requests, _replies, new PSInvocationSettings { Host = new SilentHost() }, null, null);
    }

    /// <summary>Sends the requests, if any, and returns the next reply or message. Null when there is none after a moment.</summary>
    public object? Exchange(Hashtable[] requests)
    {
        foreach (Hashtable request in requests)
        {
            if (request["IsNew"] is true)
            {
                request["Source"] = Read((string)request["Script"]!);
            }

            Interlocked.Increment(ref _unanswered);
            _requests.Add(request);
        }

        return _news.TryTake(out object? news, Patience) ? news : null;
    }

    /// <summary>Leaves the session free for other commands.</summary>
    public void Dispose()
    {
        if (Volatile.Read(ref _unanswered) > 0)
        {
            _shell.BeginStop(null, null);
        }
        else if (!_running.IsCompleted)
        {
            _requests.Complete();
        }

        // Disposing a command that has not ended would wait for it.
        if (_running.AsyncWaitHandle.WaitOne(Grace))
        {
            _shell.Dispose();
        }
    }

    private static Hashtable News(string kind, object? value) => new() { ["Kind"] = kind, ["Value"] = value?.ToString() };

    private string Read(string script) => File.ReadAllText(Path.Combine(_folder, script));

    private void Collect<T>(PSDataCollection<T> stream, Func<T, object> convert) => stream.DataAdded += (_, _) =>
    {
        foreach (T item in stream.ReadAll())
        {
            _news.Add(convert(item));
        }
    };

    private void OnStateChanged(PSInvocationStateInfo info)
    {
        if (info.State is not (PSInvocationState.NotStarted or PSInvocationState.Running or PSInvocationState.Stopping))
        {
            bool isLost = _runspace.RunspaceStateInfo.State != RunspaceState.Opened
                || info.Reason is System.Management.Automation.Remoting.PSRemotingTransportException;
            _news.Add(News(isLost ? "Lost" : "Ended", (_runspace.RunspaceStateInfo.Reason ?? info.Reason)?.Message));
        }
    }
}
