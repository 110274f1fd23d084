using System.Collections;
using System.Collections.Concurrent;
using System.Diagnostics;
using System.Management.Automation.Runspaces;
using Dsc.PipelineRunner.Hosting;
using Dsc.PipelineRunner.Interop;

namespace Dsc.PipelineRunner.Workers;

/// <summary>An out-of-process runspace that runs Invoke-RunnerWorker.</summary>
internal sealed class Worker : IDisposable
{
    // The command is private to the module, but runs in the global scope, as the caller's did.
    private const string Start = """
        $module = Import-Module $args[0] -PassThru -ErrorAction Stop
        & (& $module { $ExecutionContext.InvokeCommand.GetCmdlet('Invoke-RunnerWorker') }) $module $args[1] $args[2]
        """;

    // Half of what TerminationGuard allows, so that the caller still has time for the report.
    private static readonly TimeSpan Grace = TimeSpan.FromSeconds(5);

    private readonly PowerShellProcessInstance _instance = new();
    private readonly ConcurrentQueue<object> _written = [];
    private readonly CancellationTokenSource _stop;
    private readonly Task _run;

    public Worker(PSCmdlet caller, ModuleScope module, IDictionary parameters)
    {
        Hashtable portable = [];
        foreach (DictionaryEntry parameter in parameters)
        {
            portable[parameter.Key] = (parameter.Value as InlineAction)?.ToPortable() ?? parameter.Value;
        }

        object[] arguments = [Path.Join(module.Folder, "Dsc.PipelineRunner.psd1"), Surroundings.Capture(caller.SessionState), portable];
        _stop = CancellationTokenSource.CreateLinkedTokenSource(caller.PipelineStopToken);
        _run = Task.Factory.StartNew(() => Run(arguments), TaskCreationOptions.LongRunning);
    }

    /// <summary>The reply to ReadWorker: what was written, whether that is all, why it failed, and the error that it threw.</summary>
    public object?[] Read()
    {
        bool hasEnded = _run.IsCompleted;
        WireList written = new([]);
        while (_written.TryDequeue(out object? item))
        {
            written.Add(item);
        }

        Exception? failure = hasEnded ? _run.Exception?.InnerException : null;
        return [written, hasEnded, failure?.Message, failure is RemoteException thrown ? Localise(thrown.ErrorRecord) : null];
    }

    public void Dispose()
    {
        _stop.Cancel();
        if (Task.WaitAny([_run], Grace) < 0)
        {
            Kill();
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
        using Runspace runspace = RunspaceFactory.CreateOutOfProcessRunspace(null, _instance);
        runspace.Open();
        using PowerShell shell = PowerShell.Create(runspace).AddScript(Start).AddParameters(arguments);
        using PSDataCollection<PSObject> output = [];
        Collect(output, item => item);
        Collect(shell.Streams.Information, record => record);
        Collect(shell.Streams.Verbose, record => record);
        Collect(shell.Streams.Warning, record => record);
        Collect(shell.Streams.Error, Localise);

        IAsyncResult running = shell.BeginInvoke<PSObject, PSObject>(null, output);
        using CancellationTokenRegistration stopping = _stop.Token.Register(() =>
        {
            shell.BeginStop(null, null);
            Task.Delay(Grace).ContinueWith(_ => Kill(), TaskScheduler.Default);
        });
        shell.EndInvoke(running);
    }

    private void Collect<T>(PSDataCollection<T> stream, Func<T, object> convert) => stream.DataAdded += (_, _) =>
    {
        foreach (T item in stream.ReadAll())
        {
            _written.Enqueue(convert(item));
        }
    };

    private void Kill()
    {
        if (!_run.IsCompleted && _instance.Process is Process process)
        {
            process.Kill(entireProcessTree: true);
        }
    }
}
