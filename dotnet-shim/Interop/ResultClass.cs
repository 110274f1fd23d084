using System.Collections.Concurrent;
using System.Globalization;
using System.Reflection;

namespace Dsc.PipelineRunner.Interop;

/// <summary>Fills one of the classes in Results/ by property name.</summary>
internal sealed class ResultClass(Type type)
{
    private static readonly ConcurrentDictionary<string, ResultClass> Known = new();

    // Reflection compiles a stub for each setter that it calls, and none for a field. That of the property Name is <Name>k__BackingField.
    private readonly Dictionary<string, FieldInfo> _fields =
        type.GetFields(BindingFlags.Instance | BindingFlags.NonPublic).ToDictionary(field => field.Name.Split('<', '>')[1]);

    public static ResultClass Named(string name) => Known.GetOrAdd(
        name, static name => new(typeof(ResultClass).Assembly.GetType($"Dsc.PipelineRunner.{name}", throwOnError: true)!));

    public object Create() => Activator.CreateInstance(type)!;

    /// <summary>A field that the class lacks, because it is there only at times, becomes a note property.</summary>
    public void Set(object result, string name, object? value)
    {
        if (!_fields.TryGetValue(name, out FieldInfo? field))
        {
            PSObject.AsPSObject(result).Properties.Add(new PSNoteProperty(name, value));
        }
        else if (value is not null)
        {
            field.SetValue(result, Convert(value, field.FieldType));
        }
    }

    private static object? Convert(object value, Type wanted) => value switch
    {
        _ when wanted.IsInstanceOfType(value) => value,
        int number when wanted == typeof(long) => (long)number,
        string moment when wanted == typeof(DateTime?) => DateTime.Parse(moment, CultureInfo.InvariantCulture, DateTimeStyles.RoundtripKind),
        object[] { Length: 0 } when wanted.IsArray => Array.CreateInstanceFromArrayType(wanted, 0),
        _ => LanguagePrimitives.ConvertTo(value, wanted, CultureInfo.InvariantCulture),
    };
}
