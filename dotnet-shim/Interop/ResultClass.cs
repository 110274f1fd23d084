using System.Collections.Concurrent;
using System.Globalization;
using System.Reflection;

namespace Dsc.PipelineRunner.Interop;

/// <summary>Fills one of the classes in Results/ by property name.</summary>
internal sealed class ResultClass(Type type)
{
    private static readonly ConcurrentDictionary<string, ResultClass> Known = new();

    // What only a view shows is internal, so that it stays out of ConvertTo-Json.
    private readonly Dictionary<string, PropertyInfo> _properties =
        type.GetProperties(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic).ToDictionary(property => property.Name);

    public static ResultClass Named(string name) => Known.GetOrAdd(
        name, static name => new(typeof(ResultClass).Assembly.GetType($"Dsc.PipelineRunner.{name}", throwOnError: true)!));

    public object Create() => Activator.CreateInstance(type)!;

    /// <summary>A field that the class lacks, because it is there only at times, becomes a note property.</summary>
    public void Set(object result, string name, object? value)
    {
        if (!_properties.TryGetValue(name, out PropertyInfo? property))
        {
            PSObject.AsPSObject(result).Properties.Add(new PSNoteProperty(name, value));
        }
        else if (value is not null)
        {
            property.SetValue(result, Convert(value, property.PropertyType));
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
