using System.Collections;
using Dsc.PipelineRunner.Interop;
using Dsc.PipelineRunner.Workers;

namespace Dsc.PipelineRunner.Hosting;

/// <summary>The PowerShell side of Rust's Host trait.</summary>
internal sealed class PowerShellHost : IDisposable
{
    private readonly PSCmdlet _cmdlet;
    private readonly ModuleScope _module;
    private readonly ScriptRunner _scripts;

    public PowerShellHost(PSCmdlet cmdlet, ModuleScope module, Preferences preferences, Action<string, WireMap> runCommand)
    {
        _cmdlet = cmdlet;
        _module = module;
        _scripts = new ScriptRunner(cmdlet, module, preferences, runCommand);
        Streams = new Streams(cmdlet, preferences, _scripts);
    }

    public Streams Streams { get; }

    public object?[] Perform(Operation operation, object?[] request)
    {
        string Text(int index) => (string)request[index]!;

        switch (operation)
        {
            case Operation.Invoke: return Invoke(request);
            case Operation.Open: return ObjectReader.Open(request[0]!);
            case Operation.Members: return [ObjectReader.Members(request[0]!, (object?[])request[1]!)];
            case Operation.TextOf: return [LanguagePrimitives.ConvertTo<string>(request[0])];
            case Operation.IsTrue: return [LanguagePrimitives.IsTrue(request[0])];
            case Operation.Pin: return request;
            case Operation.GetVariable: return _module.FindVariable(Text(0)) is { } found ? [found.Value] : [];
            case Operation.GetEnvironment: return NamesAndValues(Environment.GetEnvironmentVariables());
            case Operation.GetEnvironmentVariable: return [Environment.GetEnvironmentVariable(Text(0))];
            case Operation.ResolvePath: return [Paths.Resolve(_cmdlet.SessionState.Path, Text(0))];
            case Operation.TemporaryDirectory: return [Path.GetTempPath()];
            case Operation.StartWorker: return [new Worker(_cmdlet, _module, (bool)request[0]!, (IDictionary)request[1]!)];
            case Operation.ReadWorker: return ((Worker)request[0]!).Read();
            case Operation.Dispose: ObjectReader.Dispose(request[0]!); break;
            case Operation.SetVariable: _module.SetVariable(Text(0), request[1]); break;
            case Operation.RemoveVariable: _module.RemoveVariable(Text(0)); break;
            case Operation.SetEnvironmentVariable: Environment.SetEnvironmentVariable(Text(0), (string?)request[1]); break;
            case Operation.SetExitCode: ExitCode.Set(_cmdlet.SessionState, (int)request[0]!); break;
            default: Streams.Write(operation, request); break;
        }

        return [];
    }

    public void Dispose() => _scripts.Dispose();

    private object?[] Invoke(object?[] request)
    {
        try
        {
            object command = _scripts.Resolve((ScriptKind)(int)request[0]!, request[1]!);
            return _scripts.Invoke(command, (object?[])request[2]!, (IDictionary)request[3]!, (bool)request[4]!);
        }
        catch (Exception) when (_cmdlet.Stopping)
        {
            // A stop reaches the script before it reaches the cmdlet, and can come out of it as any error.
            throw new PipelineStoppedException();
        }
        finally
        {
            Streams.WriteHeldErrors();
        }
    }

    private static object?[] NamesAndValues(IDictionary variables) =>
        [.. variables.Cast<DictionaryEntry>().SelectMany(variable => new[] { variable.Key, variable.Value })];
}
