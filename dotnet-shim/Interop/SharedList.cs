namespace Dsc.PipelineRunner.Interop;

/// <summary>A list that scripts share and may change.</summary>
public sealed class SharedList(IEnumerable<object?> items) : List<object?>(items)
{
    /// <summary>As of an array. Without it, PowerShell would give the length of each item.</summary>
    public int Length => Count;

    /// <summary>As of an array. The method of a List would set no $_, and drop the output.</summary>
    public PSObject[] ForEach(ScriptBlock body) => [.. this.SelectMany(item => body.InvokeWithContext(null, [new("_", item)], [item]))];
}
