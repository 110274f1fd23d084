using System.Buffers.Binary;
using System.Collections;
using System.Collections.Specialized;
using System.Globalization;
using System.Net;
using System.Numerics;
using System.Runtime.InteropServices;
using System.Security;
using System.Text;

namespace Dsc.PipelineRunner.Interop;

/// <summary>Decodes values from Rust, in place: a BinaryReader for each callback would cost more than most callbacks do.</summary>
/// <remarks>A pinned value is one that scripts share and may change, so its lists can grow.</remarks>
internal sealed unsafe class ValueReader(Bytes bytes, bool isPinned)
{
    private nuint _position;

    public static object?[] Decode(Bytes bytes, bool isPinned) => new ValueReader(bytes, isPinned).ReadValues();

    private byte* Take(int count)
    {
        byte* start = bytes.Data + _position;
        _position += (uint)count;
        return _position <= bytes.Length ? start : throw new EndOfStreamException();
    }

    private int ReadCount()
    {
        int lowest = *Take(1);
        return lowest < 0x80 ? lowest : (lowest & 0x7F) | (ReadCount() << 7);
    }

    private long ReadInt64() => BinaryPrimitives.ReadInt64LittleEndian(new(Take(sizeof(long)), sizeof(long)));

    private string ReadString()
    {
        int length = ReadCount();
        return Encoding.UTF8.GetString(Take(length), length);
    }

    private object?[] ReadValues()
    {
        object?[] values = new object?[ReadCount()];
        for (int index = 0; index < values.Length; index++)
        {
            values[index] = ReadValue();
        }

        return values;
    }

    private object? ReadValue() => (Tag)(*Take(1)) switch
    {
        Tag.Null => null,
        Tag.False => false,
        Tag.True => true,
        Tag.Int => BinaryPrimitives.ReadInt32LittleEndian(new(Take(sizeof(int)), sizeof(int))),
        Tag.Long => ReadInt64(),
        Tag.Big => BigInteger.Parse(ReadString(), CultureInfo.InvariantCulture),
        Tag.Decimal => decimal.Parse(ReadString(), CultureInfo.InvariantCulture),
        Tag.Double => BitConverter.Int64BitsToDouble(ReadInt64()),
        Tag.Written => Spellings.Keep(ReadString(), ReadValue()!),
        Tag.String => ReadString(),
        Tag.List => isPinned ? new SharedList(ReadValues()) : ReadValues(),
        Tag.Hashtable => ReadHashtable(),
        Tag.OrderedDictionary => ReadOrdered(),
        Tag.CustomObject => ReadCustomObject(),
        Tag.Class => ReadResult(ResultClass.Named(ReadString())),
        Tag.Secret => ReadSecret(),
        Tag.Handle => GCHandle.FromIntPtr((nint)ReadInt64()).Target,
        var tag => throw new InvalidDataException($"Unknown value tag {tag}."),
    };

    private Hashtable ReadHashtable()
    {
        WireMap entries = [];
        for (int left = ReadCount(); left > 0; left--)
        {
            entries.Add((ReadString(), ReadValue()));
        }

        // A handler gets a map with numbered keys as a table, and may give it back.
        return WrittenOrder.Table(entries, isReadAgain: isPinned || entries.Exists(entry => int.TryParse(entry.Key, out _)));
    }

    private OrderedDictionary ReadOrdered()
    {
        OrderedDictionary entries = new(KeyComparer.Instance);
        for (int left = ReadCount(); left > 0; left--)
        {
            entries[ReadString()] = ReadValue();
        }

        return entries;
    }

    private object ReadCustomObject()
    {
        OrderedDictionary entries = ReadOrdered();
        try
        {
            return ToCustomObject(entries);
        }
        catch (Exception error) when (error is ExtendedTypeSystemException or PSArgumentException)
        {
            // A key such as '' or 'PSObject' cannot be a property, and must not be lost.
            return entries;
        }
    }

    private static PSObject ToCustomObject(OrderedDictionary entries)
    {
        PSObject custom = new(entries.Count);
        foreach (DictionaryEntry entry in entries)
        {
            custom.Properties.Add(new PSNoteProperty((string)entry.Key, entry.Value));
        }

        return custom;
    }

    private object ReadResult(ResultClass type)
    {
        object result = type.Create();
        for (int left = ReadCount(); left > 0; left--)
        {
            type.Set(result, ReadString(), ReadValue());
        }

        return result;
    }

    private object ReadSecret()
    {
        (object? userName, object? plain, object? original) = (ReadValue(), ReadValue(), ReadValue());
        if (original is not null)
        {
            return original;
        }

        SecureString secret = new NetworkCredential(null, (string?)plain).SecurePassword;
        return userName is string name ? new PSCredential(name, secret) : secret;
    }
}
