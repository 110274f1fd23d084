using System.Collections.Specialized;
using System.Diagnostics.CodeAnalysis;
using System.Globalization;

namespace Dsc.PipelineRunner.Interop;

/// <summary>An ordered dictionary that has whole numbers among its keys, so that [12] is a key and no position.</summary>
[SuppressMessage("Design", "CA1010", Justification = "Scripts must take it for the dictionary that [ordered] makes.")]
public sealed class NumberedDictionary() : OrderedDictionary(KeyComparer.Instance)
{
    public new object? this[int number]
    {
        get => base[KeyOf(number)];
        set => base[KeyOf(number)] = value;
    }

    internal static int? NumberIn(object key) => int.TryParse(key as string, CultureInfo.InvariantCulture, out int number) ? number : null;

    // By now a number has lost its spelling, such as 01.
    private object KeyOf(int number) => Contains(number) ? number : Keys.Cast<object>().FirstOrDefault(key => NumberIn(key) == number) ?? number;
}
