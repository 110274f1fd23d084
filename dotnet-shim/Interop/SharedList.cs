namespace Dsc.PipelineRunner.Interop;

/// <summary>A list that scripts share and may change.</summary>
public sealed class SharedList(IEnumerable<object?> items) : List<object?>(items)
{
    /// <summary>As of an array. Without it, PowerShell would give the length of each item.</summary>
    public int Length => Count;

    /// <summary>Its items, as in a string.</summary>
    public override string ToString() => LanguagePrimitives.ConvertTo<string>(ToArray());
}
