using System.Collections;
using System.Globalization;

namespace Dsc.PipelineRunner.Interop;

/// <summary>Ignores case, and finds the key 80 by a number too: every key of a file is text.</summary>
internal sealed class KeyComparer : IEqualityComparer
{
    public static readonly IEqualityComparer Instance = new KeyComparer();

    public static object AsKey(object key) => key is bool or int or long or decimal or double
        ? Spellings.Of(key) ?? Convert.ToString(key, CultureInfo.InvariantCulture)!
        : key;

    bool IEqualityComparer.Equals(object? left, object? right) => StringComparer.OrdinalIgnoreCase.Equals(AsKey(left!), AsKey(right!));

    int IEqualityComparer.GetHashCode(object key) => StringComparer.OrdinalIgnoreCase.GetHashCode(AsKey(key));
}
