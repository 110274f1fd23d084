using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using Dsc.PipelineRunner.Hosting;

namespace Dsc.PipelineRunner.Interop;

/// <summary>Carries one cmdlet's command into Rust and Rust's callbacks out. No exception crosses it.</summary>
internal sealed unsafe class Bridge : IDisposable
{
    // A configuration cannot publish a name with a space in it.
    private const string InnermostVariable = "innermost bridge";

    private readonly Native.Token _token = Native.NewToken();
    private readonly int _thread = Environment.CurrentManagedThreadId;
    private readonly ModuleScope _module;
    private readonly PowerShellHost _host;
    private readonly Bridge? _outer;
    private nint _session;
    private ExceptionDispatchInfo? _interruption;

    public Bridge(PSCmdlet cmdlet, ModuleScope module, Preferences preferences)
    {
        _module = module;
        _host = new PowerShellHost(cmdlet, module, preferences, (name, parameters) => Run(name, parameters));
        _outer = module.GetVariable(InnermostVariable) as Bridge;
        module.SetVariable(InnermostVariable, this);
    }

    public Streams Streams => _host.Streams;

    /// <summary>Safe on any thread, at any time.</summary>
    public void Cancel()
    {
        try
        {
            Native.Cancel(_token);
        }
        catch (ObjectDisposedException)
        {
            // The command has already ended.
        }
    }

    public void Run(string name, WireMap parameters)
    {
        nint own = _session;
        nint parent = own != 0 ? own : _outer?._thread == _thread ? _outer._session : 0;
        ReadOnlySpan<byte> command = ValueWriter.Encode([name, _module.Folder, Streams.WantsVerbose, Streams.WantsProgress, parameters]);
        GCHandle self = GCHandle.Alloc(this);
        Callbacks callbacks = new() { Context = GCHandle.ToIntPtr(self), Call = &Call, Release = &Release };
        Status status;
        fixed (byte* data = command)
        {
            status = Native.Run(callbacks, _token, parent, new Bytes(data, (nuint)command.Length));
        }

        self.Free();
        _session = own;
        _interruption?.Throw();
        if (status == Status.Cancelled)
        {
            throw new PipelineStoppedException();
        }

        if (status == Status.Broken)
        {
            throw new InvalidOperationException("Dsc.PipelineRunner's native library failed, and could not say why.");
        }
    }

    public void Dispose()
    {
        _module.SetVariable(InnermostVariable, _outer);
        _host.Dispose();
        _token.Dispose();
    }

    [UnmanagedCallersOnly]
    private static void Release(long handle) => GCHandle.FromIntPtr((nint)handle).Free();

    [UnmanagedCallersOnly]
    private static Status Call(nint context, Operation operation, Bytes request, nint reply)
    {
        Bridge bridge = (Bridge)GCHandle.FromIntPtr(context).Target!;
        try
        {
            object?[] arguments = ValueReader.Decode(request, isPinned: operation == Operation.Pin);
            if (operation == Operation.Begin)
            {
                bridge._session = (nint)(long)arguments[0]!;
                return Status.Ok;
            }

            return Answer(reply, Status.Ok, bridge._host.Perform(operation, arguments));
        }
        catch (Exception error) when (error is PipelineStoppedException || operation <= Operation.WriteProgress)
        {
            // Ctrl+C, or a write that the caller made fatal, as -WarningAction Stop does.
            bridge._interruption ??= ExceptionDispatchInfo.Capture(error);
            return Status.Cancelled;
        }
        catch (Exception error)
        {
            Exception cause = error is ScriptFailure { InnerException: { } thrown } ? thrown : error;
            return Answer(reply, Status.Failed, [error.Message, cause]);
        }
    }

    private static Status Answer(nint reply, Status status, object?[] values)
    {
        if (values.Length == 0)
        {
            return status;
        }

        ReadOnlySpan<byte> encoded = ValueWriter.Encode(values);
        fixed (byte* data = encoded)
        {
            return Native.Reply(reply, new Bytes(data, (nuint)encoded.Length)) == Status.Ok ? status : Status.Broken;
        }
    }
}
