using System.Globalization;
using System.Management.Automation.Internal;
using System.Net;
using System.Numerics;
using System.Runtime.InteropServices;
using System.Security;
using System.Text;

namespace Dsc.PipelineRunner.Interop;

/// <summary>Items that cross as a list. Any other collection stays in PowerShell, as a handle.</summary>
internal sealed class WireList(IEnumerable<object?> items) : List<object?>(items);

/// <summary>Entries that cross as a map.</summary>
internal sealed class WireMap(bool ordered = false) : List<(string Key, object? Value)>
{
    public bool Ordered => ordered;
}

/// <summary>Encodes values for Rust, which becomes the owner of each handle.</summary>
internal sealed class ValueWriter() : BinaryWriter(new MemoryStream(), Encoding.UTF8)
{
    public static ReadOnlySpan<byte> Encode(IReadOnlyList<object?> values)
    {
        using ValueWriter writer = new();
        writer.WriteValues(values);
        return ((MemoryStream)writer.OutStream).GetBuffer().AsSpan(0, (int)writer.OutStream.Length);
    }

    private void WriteValues(IReadOnlyList<object?> values)
    {
        Write7BitEncodedInt(values.Count);
        foreach (object? value in values)
        {
            WriteValue(value);
        }
    }

    private void WriteValue(object? value)
    {
        object? bare = value == AutomationNull.Value ? null : (value as PSObject)?.BaseObject ?? value;
        if ((Spellings.Of(bare) ?? Spellings.OfArgument(value)) is string spelling)
        {
            Begin(Tag.Written).Write(spelling);
        }

        switch (bare)
        {
            case null: Begin(Tag.Null); break;
            case bool flag: Begin(flag ? Tag.True : Tag.False); break;
            case string text: Begin(Tag.String).Write(text); break;
            case int whole: Begin(Tag.Int).Write(whole); break;
            case long whole: Begin(Tag.Long).Write(whole); break;
            case double real: Begin(Tag.Double).Write(real); break;
            case decimal exact: Begin(Tag.Decimal).Write(exact.ToString(CultureInfo.InvariantCulture)); break;
            case BigInteger big: Begin(Tag.Big).Write(big.ToString(CultureInfo.InvariantCulture)); break;
            case WireList items: Begin(Tag.List).WriteValues(items); break;
            case WireMap map: WriteMap(map); break;
            case PSCredential { UserName: not null } credential: WriteSecret(credential.UserName, credential.Password, credential); break;
            case SecureString secure: WriteSecret(null, secure, secure); break;
            default: WriteHandle(value!); break;
        }
    }

    private void WriteMap(WireMap map)
    {
        Begin(map.Ordered ? Tag.OrderedDictionary : Tag.Hashtable).Write7BitEncodedInt(map.Count);
        foreach ((string key, object? value) in map)
        {
            Write(key);
            WriteValue(value);
        }
    }

    private void WriteSecret(string? userName, SecureString? secret, object original)
    {
        Begin(Tag.Secret).WriteValue(userName);
        WriteValue(new NetworkCredential(null, secret).Password);
        WriteHandle(original);
    }

    private void WriteHandle(object value) => Begin(Tag.Handle).Write((long)GCHandle.ToIntPtr(GCHandle.Alloc(value)));

    private ValueWriter Begin(Tag tag)
    {
        Write((byte)tag);
        return this;
    }
}
