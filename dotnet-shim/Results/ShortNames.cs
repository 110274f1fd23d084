/// <summary>The name under which engines written for the script module create their result.</summary>
[System.Diagnostics.CodeAnalysis.SuppressMessage("Design", "CA1050", Justification = "Scripts write [DscMethodResult], with no namespace.")]
public sealed class DscMethodResult : Dsc.PipelineRunner.DscMethodResult;
