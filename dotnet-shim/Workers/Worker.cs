using System.Collections;
using System.Collections.Concurrent;
using System.Management.Automation.Runspaces;
using Dsc.PipelineRunner.Hosting;
using Dsc.PipelineRunner.Interop;

namespace Dsc.PipelineRunner.Workers;

/// <summary>A runspace that runs Invoke-RunnerWorker, in this process or in one of its own.</summary>
internal sealed class Worker : IDisposable
{
    // The command is private to the module, but runs in the global scope, as the caller's did.
    private const string Start = """
        $module = Import-Module $args[0] -PassThru -ErrorAction Stop
        & (& $module { $ExecutionContext.InvokeCommand.GetCmdlet('Invoke-RunnerWorker') }) $module $args[1] $args[2]
        """;

    // Half of what TerminationGuard allows, so that the caller still has time for the report.
    private static readonly TimeSpan Grace = TimeSpan.FromSeconds(5);

    private readonly ConcurrentQueue<object> _written = [];
    private readonly CancellationTokenSource _stop;
    private readonly WorkerProcess? _process;
    private readonly Runspace _runspace;
    private readonly Task _run;

    public Worker(PSCmdlet caller, ModuleScope module, bool ownsProcess, IDictionary parameters)
    {
        Hashtable portable = [];
        foreach (DictionaryEntry parameter in parameters)
        {
            portable[parameter.Key] = parameter.Value is object?[] objects ? Array.ConvertAll(objects, item => (item as InlineAction)?.ToPortable() ?? item) : parameter.Value;
        }

        object[] arguments = [Path.Join(module.Folder, "Dsc.PipelineRunner.psd1"), Surroundings.Capture(caller.SessionState, ownsProcess), portable];
        _stop = CancellationTokenSource.CreateLinkedTokenSource(((Commands.RunnerCmdlet)caller).StopToken);
        _stop.Token.Register(() => Task.Delay(Grace).ContinueWith(_ => _process?.Kill(), TaskScheduler.Default));
        _process = ownsProcess ? new WorkerProcess() : null;
        _runspace = _process?.Runspace ?? RunspaceFactory.CreateRunspace(InitialSessionState.CreateDefault2());
        _run = Task.Factory.StartNew(() => Run(arguments), TaskCreationOptions.LongRunning);
        _run.ContinueWith(_ => Close(), CancellationToken.None, TaskContinuationOptions.LongRunning, TaskScheduler.Default);
    }

    /// <summary>The reply to ReadWorker, in the order in which native/ffi/src/workers.rs names its parts.</summary>
    public object?[] Read()
    {
        bool hasEnded = _run.IsCompleted;
        WireList written = new([]);
        while (_written.TryDequeue(out object? item))
        {
            written.Add(item);
        }

        Exception? failure = hasEnded ? _run.Exception?.InnerException : null;
        bool wasStopped = failure is PipelineStoppedException;
        bool threw = _process is null ? failure is RuntimeException && !wasStopped : failure is RemoteException;
        ErrorRecord? thrown = threw ? Localise(((RuntimeException)failure!).ErrorRecord) : null;
        return [written, hasEnded, wasStopped, _process?.Exited.IsCompleted ?? false, failure?.Message, thrown];
    }

    public void Dispose()
    {
        if (!_run.IsCompletedSuccessfully)
        {
            // A stopped command may still be writing its reports.
            _stop.Cancel();
            if (Task.WaitAny([_process?.Exited ?? _run], Grace) < 0)
            {
                _process?.Kill();
            }
        }

        _stop.Dispose();
    }

    // As the error would have been in this process, without the name of the worker's command.
    private static ErrorRecord Localise(ErrorRecord remote)
    {
        bool isOurs = remote.TargetObject is PSObject target && target.TypeNames.Contains($"Deserialized.{typeof(Diagnostic)}");
        return new ErrorRecord(
            new RuntimeException(remote.Exception.Message),
            remote.FullyQualifiedErrorId.Split(',')[0],
            remote.CategoryInfo.Category,
            isOurs ? LanguagePrimitives.ConvertTo<Diagnostic>(remote.TargetObject) : remote.TargetObject)
        { ErrorDetails = remote.ErrorDetails };
    }

    private void Run(object[] arguments)
    {
        _runspace.Open();
        using PowerShell shell = PowerShell.Create(_runspace).AddScript(Start).AddParameters(arguments);
        using PSDataCollection<PSObject> output = [];
        Collect(output, item => item);
        Collect(shell.Streams.Information, record => record);
        Collect(shell.Streams.Verbose, record => record);
        Collect(shell.Streams.Warning, record => record);
        Collect(shell.Streams.Error, Localise);

        IAsyncResult running = shell.BeginInvoke<PSObject, PSObject>(null, output);
        using CancellationTokenRegistration stopping = _stop.Token.Register(() => shell.BeginStop(null, null));
        shell.EndInvoke(running);
        if (shell.InvocationStateInfo.State != PSInvocationState.Completed)
        {
            throw new PipelineStoppedException();
        }
    }

    private void Collect<T>(PSDataCollection<T> stream, Func<T, object> convert) => stream.DataAdded += (_, _) =>
    {
        foreach (T item in stream.ReadAll())
        {
            _written.Enqueue(convert(item));
        }
    };

    // Closing the runspace first lets a stopped command clean up.
    private void Close()
    {
        _runspace.Dispose();
        _process?.Dispose();
    }
}
