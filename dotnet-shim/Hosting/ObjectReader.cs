using System.Collections;
using System.Collections.Specialized;
using System.Globalization;
using System.Management.Automation.Runspaces;
using System.Text;
using Dsc.PipelineRunner.Interop;

namespace Dsc.PipelineRunner.Hosting;

/// <summary>Looks into the objects that Rust holds as handles.</summary>
internal static class ObjectReader
{
    // One more than Rust will copy, so that an endless sequence is refused there.
    private const int MostItems = 10_000_001;

    public static object?[] Open(object value) => Unwrap(value) switch
    {
        byte[] bytes => [(int)ContentsKind.Bytes, Encoding.Latin1.GetString(bytes)],
        ScriptBlock block => [(int)ContentsKind.ScriptBlock, block.ToString()],
        IDictionary dictionary => [(int)ContentsKind.Dictionary, Entries(dictionary)],
        var other when AsScalar(other) is { } scalar => [(int)ContentsKind.Scalar, scalar],
        var other when LanguagePrimitives.GetEnumerable(other) is { } items =>
            [(int)ContentsKind.List, new WireList(items.Cast<object?>().Take(MostItems))],
        _ => Properties(PSObject.AsPSObject(value)),
    };

    public static WireMap Members(object value, object?[] names)
    {
        WireMap found = [];
        IDictionary? dictionary = Unwrap(value) as IDictionary;
        foreach (string name in names.Cast<string>())
        {
            if (dictionary is null)
            {
                if (PSObject.AsPSObject(value).Properties[name] is { } property)
                {
                    found.Add((name, property.Value));
                }
            }
            else if (dictionary.Contains(name))
            {
                found.Add((name, dictionary[name]));
            }
        }

        return found;
    }

    public static void Dispose(object value) => (Unwrap(value) switch
    {
        PSSession session => session.Runspace,
        var other => other as IDisposable,
    })?.Dispose();

    private static object Unwrap(object value) => (value as PSObject)?.BaseObject ?? value;

    private static object? AsScalar(object value) => value switch
    {
        Enum or char or Guid or TimeSpan or Version or SemanticVersion or Uri or Type or FileSystemInfo => value.ToString(),
        byte or sbyte or short or ushort or uint => Convert.ToInt64(value, CultureInfo.InvariantCulture),
        ulong large => large <= long.MaxValue ? (long)large : (object)(decimal)large,
        float real => double.Parse(real.ToString(CultureInfo.InvariantCulture), CultureInfo.InvariantCulture),
        DateTime { Kind: DateTimeKind.Unspecified } time => AsScalar(DateTime.SpecifyKind(time, DateTimeKind.Utc)),
        DateTime time => time.ToUniversalTime().ToString("o", CultureInfo.InvariantCulture),
        DateTimeOffset or DateOnly or TimeOnly => ((IFormattable)value).ToString("o", CultureInfo.InvariantCulture),
        _ => null,
    };

    private static WireMap Entries(IDictionary dictionary)
    {
        WireMap entries = new(ordered: dictionary is IOrderedDictionary or OrderedHashtable || WrittenOrder.IsKept(dictionary));
        for (IDictionaryEnumerator entry = dictionary.GetEnumerator(); entry.MoveNext();)
        {
            entries.Add((LanguagePrimitives.ConvertTo<string>(entry.Key), entry.Value));
        }

        if (!entries.Ordered)
        {
            // A hashtable's own order differs from process to process.
            entries.Sort((left, right) => StringComparer.OrdinalIgnoreCase.Compare(left.Key, right.Key));
        }

        return entries;
    }

    private static object?[] Properties(PSObject value)
    {
        WireMap readable = [];
        WireList unreadable = new([]);
        foreach (PSPropertyInfo property in value.Properties)
        {
            try
            {
                readable.Add((property.Name, property.Value));
            }
            catch (GetValueException)
            {
                unreadable.Add(property.Name);
            }
        }

        return [(int)ContentsKind.Properties, readable, unreadable];
    }
}
