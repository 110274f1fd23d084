using System.Runtime.InteropServices;

namespace Dsc.PipelineRunner.Interop;

// These mirror native/ffi/include/dsc_pipeline_runner.h, which documents them. A test compares the two.

internal enum Status : uint { Ok, Failed, Cancelled, Broken }

internal enum Operation : uint
{
    Begin, Throw,
    WriteOutput, WriteInformation, WriteVerbose, WriteWarning, WriteError, WriteRelayed, WriteScriptError, WriteProgress,
    Invoke, Open, Members, TextOf, IsTrue, Pin, Dispose,
    GetVariable, SetVariable, RemoveVariable,
    GetEnvironment, GetEnvironmentVariable, SetEnvironmentVariable,
    ResolvePath, TemporaryDirectory, SetExitCode,
    StartWorker, ReadWorker,
}

internal enum ScriptKind : uint { Source, Block, File, Private }

internal enum ContentsKind : uint { Scalar, Bytes, ScriptBlock, List, Dictionary, Properties }

internal enum Tag : byte
{
    Null, False, True, Int, Long, Big, Decimal, Double, Written, String, List,
    Hashtable, OrderedDictionary, CustomObject, Class, Secret, Handle,
}

[StructLayout(LayoutKind.Sequential)]
internal readonly unsafe struct Bytes(byte* data, nuint length)
{
    public readonly byte* Data = data;
    public readonly nuint Length = length;
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct Callbacks
{
    public nint Context;
    public delegate* unmanaged<nint, Operation, Bytes, nint, Status> Call;
    public delegate* unmanaged<long, void> Release;
}
