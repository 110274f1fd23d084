using System.Collections;
using System.Runtime.CompilerServices;

namespace Dsc.PipelineRunner.Interop;

/// <summary>Makes a Hashtable that lists its keys as they were written.</summary>
/// <remarks>
/// An ordered dictionary or a subclass will not do: resources and DscResource.Common test for the very type. A Hashtable
/// lists its buckets from the last to the first, so each key's hash code is its distance from the end. Keys that are
/// added later come where they may. Private/Remote/Invoke-Request.ps1 does the same on a target.
/// </remarks>
internal sealed class WrittenOrder : IEqualityComparer
{
    // A table does not give its comparer away.
    private static readonly ConditionalWeakTable<Hashtable, WrittenOrder> Kept = [];

    private readonly Dictionary<string, int> _distances;

    private WrittenOrder(int count) => _distances = new(count, StringComparer.OrdinalIgnoreCase);

    /// <param name="entries">No two of their keys differ in case alone.</param>
    /// <param name="isReadAgain">Whether Rust will look into the table later, and must find the order there.</param>
    public static Hashtable Table(WireMap entries, bool isReadAgain)
    {
        WrittenOrder order = new(entries.Count);
        Hashtable table = new(entries.Count, order);
        foreach ((string key, object? value) in entries)
        {
            order._distances[key] = entries.Count - order._distances.Count;
            table[key] = value;
        }

        if (isReadAgain)
        {
            Kept.Add(table, order);
        }

        return table;
    }

    /// <summary>Whether <paramref name="dictionary"/> is such a table, and has no key but the written ones.</summary>
    public static bool IsKept(IDictionary dictionary) => dictionary is Hashtable table && Kept.TryGetValue(table, out WrittenOrder? order)
        && table.Keys.Cast<object>().All(key => key is string name && order._distances.ContainsKey(name));

    bool IEqualityComparer.Equals(object? left, object? right) => KeyComparer.Instance.Equals(left, right);

    int IEqualityComparer.GetHashCode(object key) =>
        KeyComparer.AsKey(key) is string name && _distances.TryGetValue(name, out int distance) ? distance : KeyComparer.Instance.GetHashCode(key);
}
